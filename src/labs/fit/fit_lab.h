// The Fit lab: symbolic regression on a user-supplied table.
#pragma once

#include "labs/common/lab.h"

namespace unfog {

LabDescriptor make_fit_descriptor();

}  // namespace unfog
