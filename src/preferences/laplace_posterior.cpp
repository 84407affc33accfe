#include "preferences/laplace_posterior.h"

#include <algorithm>

#include "math/matmul.h"

namespace unfog {

LabellerNoise estimate_default_noise(std::span<const Comparison> comparisons) {
  constexpr float kLapseRate = 0.05F;
  const auto tie_count = std::ranges::count(comparisons, Choice::kEqual, &Comparison::choice);
  const float tie_fraction = std::min(0.9F, (2 * static_cast<float>(tie_count) + 0.3F) /
                                                static_cast<float>(comparisons.size() + 3));
  return {(1 + tie_fraction) / (1 - tie_fraction), kLapseRate};
}

LaplacePosterior::LaplacePosterior(std::span<const Comparison> comparisons,
                                   std::span<const LabellerNoise> noises,
                                   Eigen::VectorXd initial_weights)
    : noise_(estimate_default_noise(comparisons)),
      mode_(std::move(initial_weights)),
      factor_(static_cast<int>(comparisons.size()), static_cast<int>(mode_.size())) {
  const auto dimension = static_cast<int>(mode_.size());
  constexpr int kMaxIterationCount = 12;
  constexpr double kTolerance = 1e-3;        // on the squared Mahalanobis norm of a Newton step
  constexpr float kDifferenceStep = 0.125F;  // for finite differences of the log likelihood
  Batch gram(dimension, dimension);
  for (int step = 0; step < kMaxIterationCount; ++step) {
    const Eigen::VectorXf weights = mode_.cast<float>();
    Eigen::VectorXd gradient = -mode_;
    log_density_at_mode_ = -mode_.squaredNorm() / 2;
    for (int i = 0; const auto& [difference, choice] : comparisons) {
      const LabellerNoise noise = noises[i];
      const Float4 return_differences =
          weights.dot(difference) + Float4{-kDifferenceStep, 0, kDifferenceStep, 0};
      const Float4 log_likelihoods =
          log(compute_choice_probabilities(return_differences, splat(noise.tie_margin),
                                           splat(noise.lapse_rate))[static_cast<int>(choice)]);
      const float derivative = (log_likelihoods[2] - log_likelihoods[0]) / (2 * kDifferenceStep);
      const float curvature = (2 * log_likelihoods[1] - log_likelihoods[0] - log_likelihoods[2]) /
                              (kDifferenceStep * kDifferenceStep);
      log_density_at_mode_ += log_likelihoods[1];
      gradient += (derivative * difference).cast<double>();
      const float root = std::sqrt(std::max(curvature, derivative * derivative));
      for (int column = 0; column < dimension; ++column)
        factor_(i, column) = root * difference[column];
      ++i;
    }
    if (!comparisons.empty()) matmul(factor_, factor_, gram);
    precision_.compute(Eigen::MatrixXd(to_matrix(gram).cast<double>() +
                                       Eigen::MatrixXd::Identity(dimension, dimension)));
    const Eigen::VectorXd newton_step = precision_.solve(gradient);
    mode_ += newton_step;
    if (newton_step.dot(gradient) < kTolerance) break;
  }
}

double LaplacePosterior::compute_log_evidence() const {
  double total = log_density_at_mode_;
  for (const double pivot : precision_.vectorD()) total -= std::log(pivot) / 2;
  return total;
}

// `perturbation` has covariance P, the precision, so P⁻¹ times it has covariance P⁻¹.
Eigen::VectorXd LaplacePosterior::sample_deviation(Random& random) const {
  Batch perturbation(1, factor_.columns());
  for (int column = 0; column < perturbation.columns(); ++column)
    perturbation(0, column) = random.sample_normal();
  std::vector<float> normals(factor_.rows());
  for (float& normal : normals) normal = random.sample_normal();
  for (int q = 0; q < perturbation.get_packet_count(); ++q) {
    Float4 total = perturbation.packet_at(0, q);
    for (int row = 0; const float normal : normals) total += normal * factor_.packet_at(row++, q);
    perturbation.packet_at(0, q) = total;
  }
  return precision_.solve(Eigen::VectorXd(to_matrix(perturbation).transpose().cast<double>()));
}

Eigen::MatrixXf LaplacePosterior::sample_weights(int count, Random& random) const {
  Eigen::MatrixXf weights(mode_.size(), count);
  for (int i = 0; i < count; i += 2) {
    const Eigen::VectorXd deviation = sample_deviation(random);
    weights.col(i) = (mode_ + deviation).cast<float>();
    weights.col(i + 1) = (mode_ - deviation).cast<float>();
  }
  return weights;
}

}  // namespace unfog
