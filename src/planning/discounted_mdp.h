// A known tabular MDP with a discount and an infinite horizon.
#pragma once

#include "core/tabular_mdp.h"

namespace unfog {

struct DiscountedMdp {
  const GridTopology& topology;
  const TransitionModel& model;
  const Eigen::VectorXd& reward;  // Received for each step spent in a state.
  double discount;

  [[nodiscard]] Eigen::Vector4d compute_action_values(int state,
                                                      const Eigen::VectorXd& values) const {
    return (discount * (model[state] * topology.get_successor_values(state, values.data())))
               .array() +
           reward[state];
  }
};

}  // namespace unfog
