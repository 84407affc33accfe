// Posterior sampling for reinforcement learning (PSRL; Osband, Russo and Van Roy 2013), on Deep
// Sea. Each episode follows the optimal policy of one MDP sampled from the posterior.
//
// Transitions have a Beta(½, ½) prior over left and right, and rewards an N(0, 1) prior with an
// assumed noise of 0.01.
#pragma once

#include <algorithm>
#include <cmath>

#include "exploration/deep_sea_agents.h"

namespace unfog {

class Psrl final : public DeepSeaAgent {
 public:
  using DeepSeaAgent::DeepSeaAgent;

  Eigen::Matrix2Xd sample_q_values(Random& random) override { return solve_mdp(&random); }
  Eigen::Matrix2Xd estimate_q_values() override { return solve_mdp(nullptr); }

  void learn_from_episode(const std::vector<DeepSeaTransition>& episode,
                          Random& /*random*/) override {
    for (const auto& [cell, action, reward, next_cell, moved_right] : episode) {
      ++(moved_right ? right_counts_ : left_counts_)(action, cell);
      reward_sums_(action, cell) += reward;
    }
  }

 private:
  // Solves a posterior sample, or the posterior mean if `random` is null.
  Eigen::Matrix2Xd solve_mdp(Random* random) const {
    constexpr double kRewardNoiseStddev = 0.01;
    Eigen::Matrix2Xd values(2, get_cell_count());
    for (int row = get_size(); row-- > 0;) {
      const auto get_next_value = [&](int column) {
        return row + 1 == get_size()
                   ? 0
                   : values.col(get_deep_sea_cell_index(row + 1, std::max(0, column))).maxCoeff();
      };
      for (int offset = 0; offset < 2 * (row + 1); ++offset) {
        const int column = offset / 2;
        const int index = 2 * get_deep_sea_cell_index(row, 0) + offset;
        const double visit_count = right_counts_(index) + left_counts_(index);
        double right_probability = (right_counts_(index) + 0.5) / (visit_count + 1);
        double reward =
            reward_sums_(index) / (visit_count + kRewardNoiseStddev * kRewardNoiseStddev);
        if (random != nullptr) {
          right_probability =
              random->sample_beta(right_counts_(index) + 0.5, left_counts_(index) + 0.5);
          reward += kRewardNoiseStddev /
                    std::sqrt(visit_count + kRewardNoiseStddev * kRewardNoiseStddev) *
                    random->sample_normal();
        }
        values(index) = reward + right_probability * get_next_value(column + 1) +
                        (1 - right_probability) * get_next_value(column - 1);
      }
    }
    return values;
  }

  Eigen::Matrix2Xd right_counts_ = Eigen::Matrix2Xd::Zero(2, get_cell_count());
  Eigen::Matrix2Xd left_counts_ = right_counts_, reward_sums_ = right_counts_;
};

}  // namespace unfog
