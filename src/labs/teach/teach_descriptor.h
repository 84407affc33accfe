// Teach: reward-free exploration, preference queries between model rollouts, and planning with the
// learned reward.
#pragma once

#include "labs/common/lab.h"

namespace unfog {

const LabDescriptor& get_teach_descriptor();

}  // namespace unfog
