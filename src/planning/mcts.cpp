#include "planning/mcts.h"

#include <cmath>

#include "math/top_k.h"

namespace unfog {

int Mcts::sample_next_state(int state, int action, Random& random) const {
  return mdp_.topology.get_successor(state,
                                     sample_categorical(mdp_.model[state].row(action), random));
}

void Mcts::run_simulation(Random& random) { simulate_from_node(0, 0, random); }

int Mcts::select_action(Random& random) const { return argmax(nodes_[0].visit_counts, random); }

double Mcts::simulate_from_node(int node, int depth, Random& random) {
  constexpr double kExplorationConstant = 2;
  if (depth == kMaxDepth) return 0;
  const Node current = nodes_[node];
  const Eigen::Array4d scores =
      (current.visit_counts > 0)
          .select(current.return_sums / current.visit_counts +
                      kExplorationConstant *
                          (std::log(1 + current.visit_counts.sum()) / current.visit_counts).sqrt(),
                  1e9);
  const int action = argmax(scores, random);
  int state = sample_next_state(current.state, action, random);
  const auto [child, is_new] =
      children_.try_emplace({node, action, state}, static_cast<int>(nodes_.size()));
  double future_return = 0;
  if (is_new) {
    nodes_.push_back({state, node});
    double weight = 1;
    for (int step = depth + 1; step < kMaxDepth; ++step, weight *= mdp_.discount) {
      future_return += weight * mdp_.reward[state];
      state = sample_next_state(state, random.sample_index(kDirectionCount), random);
    }
  } else {
    future_return = simulate_from_node(child->second, depth + 1, random);
  }
  const double value = mdp_.reward[current.state] + mdp_.discount * future_return;
  ++nodes_[node].visit_counts[action];
  nodes_[node].return_sums[action] += value;
  return value;
}

}  // namespace unfog
