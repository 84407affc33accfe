// bsuite's Deep Sea (Osband et al. 2020). The agent descends one row per step through a square
// grid, moving left or right. Which action means right is sampled once for each cell. Moving right
// costs 0.01 / size, and moving right from the last column has reward 1.
#pragma once

#include <algorithm>
#include <vector>

#include "math/random.h"

namespace unfog {

class DeepSea {
 public:
  struct StepResult {
    int column;
    double reward;
  };

  DeepSea(int size, Random random) : size_(size), right_actions_(size * size) {
    for (int& action : right_actions_) action = random.sample_index(2);
  }

  [[nodiscard]] StepResult step(int row, int column, int action) const {
    if (action != right_actions_[row * size_ + column]) return {std::max(0, column - 1), 0};
    return {column + 1, (column == size_ - 1 ? 1 : 0) - 0.01 / size_};
  }

 private:
  int size_;
  std::vector<int> right_actions_;
};

}  // namespace unfog
