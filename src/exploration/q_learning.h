// Tabular Q-learning on Deep Sea, with a step size of 1 and ε-greedy exploration with ε = 0.1.
#pragma once

#include "exploration/deep_sea_agents.h"

namespace unfog {

class QLearning final : public DeepSeaAgent {
 public:
  using DeepSeaAgent::DeepSeaAgent;

  Eigen::Matrix2Xd sample_q_values(Random& /*random*/) override { return q_values_; }
  Eigen::Matrix2Xd estimate_q_values() override { return q_values_; }
  [[nodiscard]] float get_epsilon() const override { return 0.1F; }

  void learn_from_episode(const std::vector<DeepSeaTransition>& episode,
                          Random& /*random*/) override {
    for (const DeepSeaTransition& transition : episode)
      q_values_(transition.action, transition.cell) =
          transition.reward +
          (transition.next_cell < 0 ? 0 : q_values_.col(transition.next_cell).maxCoeff());
  }

 private:
  Eigen::Matrix2Xd q_values_ = Eigen::Matrix2Xd::Zero(2, get_cell_count());
};

}  // namespace unfog
