#include "planning/extremal_trajectory_search.h"

#include <algorithm>
#include <set>

namespace unfog {
namespace {

struct TrajectorySearchBudget {
  int initial_population_size, direction_count, generation_count, output_size;
};

// With a small rollout budget, more generations gain more than more directions.
TrajectorySearchBudget get_search_budget(const PreferenceTask& task) {
  if (task.is_stochastic()) return {1024, 256, 12, 512};
  return task.is_expensive ? TrajectorySearchBudget{512, 96, 32, 256}
                           : TrajectorySearchBudget{4096, 768, 14, 1024};
}

// A column for each of `count` random directions, scaled by the ranges of `features`.
Eigen::MatrixXf sample_directions(const Eigen::MatrixXf& features, int count, Random& random) {
  const Eigen::VectorXf range = features.rowwise().maxCoeff() - features.rowwise().minCoeff();
  Eigen::MatrixXf directions(features.rows(), count);
  for (float& value : directions.reshaped()) value = random.sample_normal();
  return directions.array().colwise() / (range.array() + range.mean());
}

}  // namespace

ExtremalTrajectorySearch::ExtremalTrajectorySearch(const TrajectoryLibrary& library,
                                                   const RolloutEngine& rollout_engine,
                                                   bool vary_initial_state, Random random)
    : rollout_engine_(rollout_engine),
      random_(random),
      generation_count_(get_search_budget(rollout_engine.get_task()).generation_count),
      max_uncertainty_(library.max_uncertainty),
      search_(
          rollout_engine,
          sample_directions(library.features,
                            get_search_budget(rollout_engine.get_task()).direction_count, random_),
          max_uncertainty_) {
  Eigen::MatrixXf controls = library.controls;
  if (vary_initial_state) {
    controls.conservativeResizeLike(Eigen::MatrixXf::Zero(
        controls.rows() + rollout_engine.get_task().initial_state_range.size(), controls.cols()));
  }
  output_controls_ = controls.leftCols(get_search_budget(rollout_engine.get_task()).output_size);
  search_.add_candidates(controls, library);
}

void ExtremalTrajectorySearch::run_generation() {
  Eigen::MatrixXf children = get_elites();
  for (auto child : children.colwise()) {
    const float mutation_stddev = random_.sample_uniform();
    for (float& control : child) {
      if (random_.sample_index(2) == 0)
        control = std::clamp(control + mutation_stddev * random_.sample_normal(), -1.F, 1.F);
    }
  }
  search_.add_candidates(children);
  ++generation_;
}

TrajectoryLibrary ExtremalTrajectorySearch::run_to_completion() {
  while (generation_ < generation_count_) run_generation();
  std::set<std::vector<float>> distinct;
  for (const auto& elite : get_elites().colwise()) distinct.emplace(elite.begin(), elite.end());
  for (Eigen::Index column = output_controls_.cols(); const std::vector<float>& elite : distinct)
    output_controls_.col(--column) = Eigen::VectorXf::Map(elite.data(), output_controls_.rows());
  TrajectoryLibrary result = rollout_engine_.build_library(output_controls_);
  result.max_uncertainty = max_uncertainty_;
  return result;
}

TrajectoryLibrary make_initial_library(const RolloutEngine& rollout_engine, Random random) {
  const PreferenceTask& task = rollout_engine.get_task();
  return rollout_engine.build_library(
      sample_diverse_controls(task, get_search_budget(task).initial_population_size, random));
}

}  // namespace unfog
