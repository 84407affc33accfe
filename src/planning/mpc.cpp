#include "planning/mpc.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "math/top_k.h"

namespace unfog {

Eigen::RowVectorXf PlanningObjective::compute_values(const RolloutResults& results) const {
  Eigen::RowVectorXf values =
      weights.transpose().lazyProduct(results.features) + uncertainty_weight * results.uncertainty;
  if (reward_uncertainty_factor.rows() == 0) return values;
  const Eigen::MatrixXf feature_offsets = results.features.colwise() - reference_features;
  return values + (is_optimistic ? 1.F : -1.F) *
                      reward_uncertainty_factor.lazyProduct(feature_offsets).colwise().norm();
}

Plan optimize_plan(const RolloutEngine& rollout_engine, const PlanningObjective& objective,
                   const RolloutStart& start, const Eigen::VectorXf& initial_controls,
                   const CemConfig& config, Random& random) {
  const ObjectiveFunction evaluate = [&](const Eigen::MatrixXf& controls) -> Eigen::RowVectorXf {
    return objective.compute_values(rollout_engine.evaluate_controls(start, controls));
  };
  return optimize_cem(evaluate, initial_controls, config, random);
}

Plan plan_from_library(const TrajectoryLibrary& library, int start_count,
                       const RolloutEngine& rollout_engine, const PlanningObjective& objective,
                       const CemConfig& config, Random& random) {
  constexpr float kMinStartDistance =
      0.5F;  // Root mean square difference between starts' controls.
  const Eigen::RowVectorXf values = objective.compute_values(library);
  const auto min_squared_distance =
      kMinStartDistance * kMinStartDistance * static_cast<float>(library.controls.rows());
  std::vector<int> start_indices;
  Plan best{.controls = {}, .value = -std::numeric_limits<float>::infinity()};
  for (const int candidate : find_top_k(values, 32 * start_count)) {
    const auto initial_controls = library.controls.col(candidate);
    const auto is_similar = [&](int other) {
      return (library.controls.col(other) - initial_controls).squaredNorm() < min_squared_distance;
    };
    if (std::ranges::any_of(start_indices, is_similar)) continue;
    Plan plan = optimize_plan(rollout_engine, objective, rollout_engine.get_start(),
                              initial_controls, config, random);
    if (plan.value > best.value) best = std::move(plan);
    start_indices.push_back(candidate);
    if (std::ssize(start_indices) == start_count) break;
  }
  return best;
}

Eigen::VectorXd Mpc::operator()(const Eigen::VectorXd& state, int step) {
  controls_ = optimize_plan(rollout_engine_, objective_, {state, step}, controls_, config_, random_)
                  .controls;
  const PreferenceTask& task = rollout_engine_.get_task();
  return controls_.segment(task.get_action_offset(step), task.get_action_dim()).cast<double>();
}

}  // namespace unfog
