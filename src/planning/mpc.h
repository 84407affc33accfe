// Model-predictive control (MPC) with CEM, for a reward that is linear in features. Unlike PETS, it
// plans with the model's mean prediction, and its horizon is the rest of the episode.
#pragma once

#include <Eigen/Core>

#include "planning/cem.h"
#include "planning/rollout.h"

namespace unfog {

// weights · features + uncertainty_weight × model uncertainty − reward uncertainty. A positive
// `uncertainty_weight` is an exploration bonus, and a negative one is a penalty.
struct PlanningObjective {
  Eigen::VectorXf weights;
  float uncertainty_weight = 0;
  // Reward uncertainty is ‖reward_uncertainty_factor × (features − reference_features)‖, or 0 if
  // the factor has no rows.
  Eigen::MatrixXf reward_uncertainty_factor;
  Eigen::VectorXf reference_features;
  bool is_optimistic = false;  // whether reward uncertainty is added instead

  [[nodiscard]] Eigen::RowVectorXf compute_values(const RolloutResults& results) const;
};

// Optimizes the controls from `start` onwards with CEM, beginning at `initial_controls`.
Plan optimize_plan(const RolloutEngine& rollout_engine, const PlanningObjective& objective,
                   const RolloutStart& start, const Eigen::VectorXf& initial_controls,
                   const CemConfig& config, Random& random);

// Plans a full episode by multi-start CEM, from up to `start_count` high-value, mutually distant
// sequences of `library`. Returns the best plan.
Plan plan_from_library(const TrajectoryLibrary& library, int start_count,
                       const RolloutEngine& rollout_engine, const PlanningObjective& objective,
                       const CemConfig& config, Random& random);

// A policy that replans at every call.
class Mpc {
 public:
  Mpc(const RolloutEngine& rollout_engine, PlanningObjective objective,
      Eigen::VectorXf initial_controls, CemConfig config, Random& random)
      : rollout_engine_(rollout_engine),
        objective_(std::move(objective)),
        controls_(std::move(initial_controls)),
        config_(config),
        random_(random) {}

  Eigen::VectorXd operator()(const Eigen::VectorXd& state, int step);

 private:
  const RolloutEngine& rollout_engine_;
  PlanningObjective objective_;
  Eigen::VectorXf controls_;
  CemConfig config_;
  Random& random_;
};

}  // namespace unfog
