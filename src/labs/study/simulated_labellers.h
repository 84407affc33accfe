#pragma once

#include "core/user_data.h"

namespace unfog {

// Simulates the results of a Driver study. Every fifth labeller answers at random; the others are
// `weak` teachers with `true_weights`.
SubmissionSet simulate_submissions(int labeller_count, const Eigen::VectorXd& true_weights,
                                   std::uint64_t seed);

}  // namespace unfog
