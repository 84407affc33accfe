// The acquisition function `regret`: the expected quality of the reward estimate after the answer.
//
// For each possible choice it computes the posterior mean weights. Their value is their norm, which
// is the expected alignment, plus their return on the best of a set of candidate optima. The second
// term is the expected value of information (EVOI) of Viappiani and Boutilier (2010); the first is
// our addition.
//
// A nonlinear reward generalizes poorly from low-return clips to high-return ones, so for it the
// two clips' own returns are added, as QPA (Hu et al. 2024) queries near the current policy.
#pragma once

#include "preferences/acquisition.h"

namespace unfog {

// `rewards` has one posterior sample of the weights in each column. For the other parameters, see
// `make_acquisition`.
AcquisitionFunction make_evoi_acquisition(const Eigen::MatrixXf& rewards,
                                          const Eigen::MatrixXf& features, bool is_linear);

}  // namespace unfog
