#include "planning/cem.h"

#include <algorithm>
#include <vector>

#include "math/top_k.h"

namespace unfog {

Plan optimize_cem(const ObjectiveFunction& objective, const Eigen::VectorXf& initial_controls,
                  const CemConfig& config, Random& random) {
  constexpr float kStddevSmoothing =
      0.4F;  // Weight of the previous stddev: few elites underestimate it.
  Plan best{initial_controls};
  Eigen::VectorXf mean = initial_controls;
  Eigen::VectorXf stddev =
      Eigen::VectorXf::Constant(initial_controls.size(), config.initial_stddev);
  for (int iteration = 0; iteration < config.iteration_count; ++iteration) {
    Eigen::MatrixXf controls =
        sample_gaussian_controls(mean, stddev, config.population_size, random);
    controls.col(0) = best.controls;
    controls.col(1) = mean;
    const Eigen::RowVectorXf values = objective(controls);
    const std::vector<int> elite_indices = find_top_k(values, config.population_size / 8);
    best = {controls.col(elite_indices[0]), values[elite_indices[0]]};

    const Eigen::MatrixXf elites = controls(Eigen::placeholders::all, elite_indices);
    // Measured from the previous mean, so that it stays large in the direction in which the mean
    // moves.
    const Eigen::VectorXf elite_stddev =
        (elites.colwise() - mean).array().square().rowwise().mean().sqrt();
    stddev = kStddevSmoothing * stddev + (1 - kStddevSmoothing) * elite_stddev;
    mean = elites.rowwise().mean();
  }
  return best;
}

Eigen::MatrixXf sample_gaussian_controls(const Eigen::VectorXf& mean, const Eigen::VectorXf& stddev,
                                         int count, Random& random) {
  Eigen::MatrixXf controls(mean.size(), count);
  for (int column = 0; column < count; ++column) {
    for (Eigen::Index row = 0; row < mean.size(); ++row) {
      controls(row, column) =
          std::clamp(mean[row] + stddev[row] * random.sample_normal(), -1.F, 1.F);
    }
  }
  return controls;
}

}  // namespace unfog
