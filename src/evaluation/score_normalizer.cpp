#include "evaluation/score_normalizer.h"

#include "planning/mpc.h"

namespace unfog {

ScoreNormalizer::ScoreNormalizer(Environment& environment, const FeatureMap& true_features,
                                 Eigen::VectorXd weights)
    : environment_(environment),
      true_features_(true_features),
      weights_(std::move(weights)),
      simulator_(environment.get_task(), environment, true_features_) {
  constexpr int kLibrarySize = 16384;
  const PreferenceTask& task = environment.get_task();
  const RolloutResults random_rollouts = simulator_.evaluate_controls(
      simulator_.get_start(),
      sample_uniform_controls(task, task.is_expensive ? 256 : 8192, random_));
  range_.random = weights_.dot(random_rollouts.features.cast<double>().rowwise().mean());
  if (task.is_expensive) {
    search_.emplace(make_initial_library(simulator_, random_), simulator_, false, random_);
    return;
  }
  const Eigen::MatrixXf controls = sample_diverse_controls(task, kLibrarySize, random_);
  plan_expert({simulator_.evaluate_controls(simulator_.get_start(), controls), controls}, 8,
              {.population_size = 256, .iteration_count = 25, .initial_stddev = 0.4F});
}

void ScoreNormalizer::prepare() {
  if (get_progress() < 1) return search_->run_generation();
  plan_expert(search_->run_to_completion(), 2,
              {.population_size = 32, .iteration_count = 25, .initial_stddev = 0.2F});
  search_.reset();
}

void ScoreNormalizer::plan_expert(const TrajectoryLibrary& library, int start_count,
                                  const CemConfig& cem_config) {
  const Plan best = plan_from_library(library, start_count, simulator_, {weights_.cast<float>()},
                                      cem_config, random_);
  range_.expert = compute_rewards(environment_.rollout(make_open_loop_policy(
                                      environment_.get_task(), best.controls.cast<double>())))
                      .sum();
}

Eigen::VectorXd ScoreNormalizer::compute_rewards(const Trajectory& clip) const {
  return true_features_.compute_step_features(clip).cast<double>().transpose().lazyProduct(
      weights_);
}

double ScoreNormalizer::compute_score(const Trajectory& clip) const {
  // The lower bound on the denominator covers rewards for which the random policy is already
  // optimal.
  return 1 + (compute_rewards(clip).sum() - range_.expert) /
                 std::max(1e-3, range_.expert - range_.random);
}

}  // namespace unfog
