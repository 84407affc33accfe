#pragma once

#include "labs/common/lab.h"

namespace unfog {

// Compares reward-free exploration methods, which then plan for a reward that the user sets.
LabDescriptor make_explore_descriptor();

}  // namespace unfog
