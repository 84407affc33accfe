// Transition models of a tabular MDP, with confidence widths: empirical counts, and a linear
// mixture MDP (Ayoub et al. 2020).
#pragma once

#include <vector>

#include "core/tabular_mdp.h"
#include "math/ridge.h"

namespace unfog {

class CountModel {
 public:
  explicit CountModel(const GridTopology& topology);

  void add_transition(const TabularTransition& transition);

  // The visit count n(s, a), with a row for each action and a column for each state.
  [[nodiscard]] const Eigen::Matrix4Xd& get_visit_counts() const { return visit_counts_; }

  // 1 / √n(s, a), which is infinite for an unvisited pair.
  [[nodiscard]] Eigen::Matrix4Xd compute_widths() const {
    return visit_counts_.cwiseSqrt().cwiseInverse();
  }

  // The empirical probabilities. An unvisited pair is a self-loop.
  [[nodiscard]] const TransitionModel& get_transition_model() const { return model_; }

 private:
  const GridTopology& topology_;
  Eigen::Matrix4Xd visit_counts_;
  TransitionModel model_;
};

// In a linear mixture MDP, the expected next value of any state function f is ψ_f ·
// θ. A block of four parameters holds the probabilities that an action is rotated clockwise by 0 to
// 3 quarter turns, and ψ_f holds f at the corresponding successors. There is a block for each zone,
// or without zones for each state-action pair.
class LinearMixtureModel {
 public:
  LinearMixtureModel(const GridTopology& topology, double lambda);

  // The cached estimate for one state's four actions, laid out for fast planning.
  class StateEstimate {
   public:
    [[nodiscard]] Eigen::Vector4d predict_means(const SuccessorValues& f) const {
      return theta_ * f.head<kDirectionCount>();
    }
    [[nodiscard]] Eigen::Vector4d compute_widths(const SuccessorValues& f) const {
      const Eigen::Vector4d sum_of_squares =
          f[0] * (quadratic_forms_.leftCols<4>() * f.head<4>()) +
          f[1] * (quadratic_forms_.middleCols<3>(4) * f.segment<3>(1)) +
          f[2] * (quadratic_forms_.middleCols<2>(7) * f.segment<2>(2)) +
          f[3] * f[3] * quadratic_forms_.col(9);
      return sum_of_squares.cwiseMax(0).cwiseSqrt();
    }

   private:
    friend LinearMixtureModel;
    Eigen::Matrix4d theta_;
    Eigen::Matrix<double, kDirectionCount, 10>
        quadratic_forms_;  // Upper triangle, a row for each action.
  };

  // Regresses f(next state) on ψ_f, with the sample weight 1 / `stddev`².
  void add_transition(const TabularTransition& transition, const SuccessorValues& f,
                      double stddev = 1);
  [[nodiscard]] double predict_mean(const TabularTransition& transition,
                                    const SuccessorValues& f) const;
  [[nodiscard]] double compute_width(const TabularTransition& transition,
                                     const SuccessorValues& f) const;

  // Recomputes the cached state estimates, which nothing else changes. Returns the updated states.
  std::vector<int> refresh_estimates();
  [[nodiscard]] const StateEstimate& get_state_estimate(int state) const {
    return estimates_[state];
  }

  // The estimate with negative entries clipped to 0 and each block normalized to sum to 1. An
  // all-zero block is a self-loop.
  [[nodiscard]] TransitionModel get_transition_model() const;

  [[nodiscard]] int get_dimension() const {
    return kDirectionCount * static_cast<int>(blocks_.size());
  }

 private:
  [[nodiscard]] int get_block_index(int state, int action) const;

  const GridTopology& topology_;
  std::vector<Ridge<kDirectionCount>> blocks_;
  std::vector<bool> is_block_dirty_;
  std::vector<StateEstimate> estimates_;
};

}  // namespace unfog
