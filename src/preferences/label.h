// Preference labels. A record stores an `Answer`; the learners take a `LabelledPair`, and reduce it
// to a `Comparison`, which is all that the likelihood needs.
#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "core/record.h"

namespace unfog {

// The `labeller` of a pair that was derived from a demonstration.
inline constexpr int kDemonstrator = -1;

template <class Clip>
struct LabelledPair {
  std::array<Clip, 2> clips;
  Choice choice = Choice::kSkip;
  int labeller = 0;
  int milliseconds = 0;

  [[nodiscard]] bool is_skip() const { return choice == Choice::kSkip; }
  [[nodiscard]] bool is_strict() const {
    return choice == Choice::kLeft || choice == Choice::kRight;
  }

  // Both are independent of the order in which the clips were shown.
  [[nodiscard]] std::array<Clip, 2> get_sorted_pair() const {
    return {std::min(clips[0], clips[1]), std::max(clips[0], clips[1])};
  }
  [[nodiscard]] Choice get_sorted_choice() const {
    return is_strict() && clips[0] > clips[1] ? static_cast<Choice>(1 - static_cast<int>(choice))
                                              : choice;
  }
};

// A clip of a fixed pool is its index. Any other is the result of `RewardModel::observe`.
using ClipPair = std::array<int, 2>;
using IndexLabel = LabelledPair<int>;
using ObservationLabel = LabelledPair<Eigen::MatrixXf>;

// The left clip's features minus the right clip's, and the choice, which is never a skip.
struct Comparison {
  Eigen::VectorXf difference;
  Choice choice;
};

// `features` has a column for each clip. Omits skips.
inline std::vector<Comparison> make_comparisons(const Eigen::MatrixXf& features,
                                                std::span<const IndexLabel> labels) {
  std::vector<Comparison> comparisons;
  for (const IndexLabel& label : labels) {
    if (label.is_skip()) continue;
    comparisons.push_back(
        {features.col(label.clips[0]) - features.col(label.clips[1]), label.choice});
  }
  return comparisons;
}

}  // namespace unfog
