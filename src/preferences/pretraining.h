// Self-supervised representations, learned from reward-free episodes (Kaufmann et al. 2023, who
// propose the idea but specify no method). Both are linear.
//
// prediction  The least-squares prediction of the next observation, without its unpredictable
//             components.
// contrast    InfoNCE (van den Oord et al. 2018) on squared distances: an observation must be
//             closer to its successor than to the negatives. Half of those are hard negatives,
//             from a few steps away in the same episode.
#pragma once

#include <Eigen/Core>
#include <string>
#include <vector>

#include "math/random.h"

namespace unfog {

std::vector<std::string> get_pretraining_names();

// `observations` has a standardized column for each step, with episodes concatenated. Returns a
// projection with a row for each input and a column for each output.
Eigen::MatrixXf pretrain_encoder(const std::string& method, const Eigen::MatrixXf& observations,
                                 int episode_length, Random& random);

}  // namespace unfog
