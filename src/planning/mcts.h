// Monte Carlo tree search with UCT (Kocsis and Szepesvári 2006). A simulation expands one node, and
// ends with a uniformly random rollout.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "math/random.h"
#include "planning/discounted_mdp.h"

namespace unfog {

class Mcts {
 public:
  static constexpr int kMaxDepth = 25;

  struct Node {
    int state = 0, parent = -1;
    Eigen::Array4d visit_counts = Eigen::Array4d::Zero(), return_sums = visit_counts;
  };

  Mcts(const DiscountedMdp& mdp, int state) : mdp_(mdp), nodes_{{state}} {}

  void run_simulation(Random& random);
  [[nodiscard]] int select_action(Random& random) const;  // The root's most visited action.
  [[nodiscard]] const std::vector<Node>& get_nodes() const { return nodes_; }

 private:
  double simulate_from_node(int node, int depth, Random& random);
  int sample_next_state(int state, int action, Random& random) const;

  DiscountedMdp mdp_;
  std::vector<Node> nodes_;
  std::map<std::array<int, 3>, int> children_;  // Keyed by node, action and next state.
};

}  // namespace unfog
