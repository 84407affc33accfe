// The interface of the Deep Sea agents. Each provides Q-values for both actions in each cell of a
// triangular grid, fixed for a whole episode.
#pragma once

#include <Eigen/Core>
#include <memory>
#include <string>
#include <vector>

#include "math/random.h"

namespace unfog {

inline int get_deep_sea_cell_index(int row, int column) { return row * (row + 1) / 2 + column; }

struct DeepSeaTransition {
  int cell, action;
  double reward;
  int next_cell;  // -1 after the last row.
  bool moved_right;
};

class DeepSeaAgent {
 public:
  explicit DeepSeaAgent(int size) : size_(size) {}
  virtual ~DeepSeaAgent() = default;

  // The Q-values for the next episode, with a column for each cell.
  virtual Eigen::Matrix2Xd sample_q_values(Random& random) = 0;
  [[nodiscard]] virtual float get_epsilon() const { return 0; }  // Probability of a random action.
  virtual void learn_from_episode(const std::vector<DeepSeaTransition>& episode,
                                  Random& random) = 0;

  // The Q-values without exploration, for evaluation.
  virtual Eigen::Matrix2Xd estimate_q_values() = 0;

 protected:
  [[nodiscard]] int get_size() const { return size_; }
  [[nodiscard]] int get_cell_count() const { return get_deep_sea_cell_index(size_, 0); }

 private:
  int size_;
};

// `name` is "psrl", "boot-dqn" or "epsilon-greedy".
std::unique_ptr<DeepSeaAgent> make_deep_sea_agent(const std::string& name, int size,
                                                  Random& random);

}  // namespace unfog
