#pragma once

#include "labs/common/lab.h"

namespace unfog {

// Compares data-selecting learners with non-selecting ones under model misspecification.
LabDescriptor make_select_descriptor();

// The lab's phase diagram over ζ and Δ (`show=phases`).
std::unique_ptr<Lab> make_phase_diagram(Record record, const LabContext& context);

}  // namespace unfog
