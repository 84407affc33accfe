#pragma once

#include "labs/common/lab.h"

namespace unfog {

// Compares pessimistic, optimistic and robust planning with standard value iteration.
LabDescriptor make_caution_descriptor();

}  // namespace unfog
