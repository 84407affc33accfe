// Exports transitions as the arrays of a dataset.
#pragma once

#include <vector>

#include "core/dynamics_model.h"
#include "labs/common/lab.h"
#include "rl/replay_buffer.h"

namespace unfog {

// The index arrays `episode` and `step`.
std::vector<DatasetArray> make_index_arrays(const std::vector<int>& episode_lengths);

// The index arrays, followed by the contents of `replay_buffer`, which holds the same episodes.
std::vector<DatasetArray> export_transitions(const EnvironmentSpec& spec,
                                             const ReplayBuffer& replay_buffer,
                                             const std::vector<int>& episode_lengths);

}  // namespace unfog
