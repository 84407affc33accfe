// Writes a learned reward as a Python module that needs only NumPy.
#pragma once

#include <string>

#include "envs/environment.h"

namespace unfog {

// `layers` is the result of `RewardModel::export_layers`.
std::string export_reward_as_python(const Environment& environment,
                                    const std::vector<Eigen::MatrixXf>& layers, int answer_count);

// `tables` is the result of `HybridReward::export_layers`.
std::string export_hybrid_reward_as_python(const Environment& environment,
                                           const std::vector<Eigen::MatrixXf>& tables,
                                           int answer_count);

// Like the first, for the features of a user's clips.
std::string export_reward_as_python(const std::vector<std::string>& features,
                                    const std::vector<Eigen::MatrixXf>& layers, int answer_count);

}  // namespace unfog
