// Laplace approximation to the posterior over reward weights under a standard normal prior: a
// Gaussian centred on the mode, which Newton's method finds.
//
// Lapses make the log likelihood non-concave, so each comparison's curvature is bounded below by
// its squared derivative.
#pragma once

#include <Eigen/Cholesky>
#include <span>
#include <vector>

#include "preferences/posterior.h"

namespace unfog {

// A lapse rate of 0.05, and the tie margin under which clips of equal return tie at twice the tie
// frequency of `comparisons`.
LabellerNoise estimate_default_noise(std::span<const Comparison> comparisons);

class LaplacePosterior final : public Posterior {
 public:
  // These two use the default noise. `features` has a column for each clip.
  LaplacePosterior(const Eigen::MatrixXf& features, std::span<const IndexLabel> labels)
      : LaplacePosterior(static_cast<int>(features.rows()), make_comparisons(features, labels)) {}
  LaplacePosterior(int dimension, std::span<const Comparison> comparisons)
      : LaplacePosterior(dimension, comparisons, estimate_default_noise(comparisons)) {}

  LaplacePosterior(int dimension, std::span<const Comparison> comparisons, LabellerNoise noise)
      : LaplacePosterior(comparisons, std::vector(comparisons.size(), noise),
                         Eigen::VectorXd::Zero(dimension)) {
    noise_ = noise;
  }

  // `noises` has one element for each comparison. Samples have the default noise.
  LaplacePosterior(std::span<const Comparison> comparisons, std::span<const LabellerNoise> noises,
                   Eigen::VectorXd initial_weights);

  [[nodiscard]] const Eigen::VectorXd& get_mode() const { return mode_; }

  // Log marginal likelihood of the comparisons.
  [[nodiscard]] double compute_log_evidence() const;

  // Returns a sample minus the mode.
  [[nodiscard]] Eigen::VectorXd sample_deviation(Random& random) const;

  // Returns one sample in each column. They are antithetic pairs, so their mean is the mode.
  [[nodiscard]] Eigen::MatrixXf sample_weights(int count, Random& random) const;
  [[nodiscard]] PosteriorSamples sample(int count, Random& random) const override {
    return PosteriorSamples::with_shared_noise(to_batch(sample_weights(count, random)), noise_);
  }

 private:
  LabellerNoise noise_;
  Eigen::VectorXd mode_;
  double log_density_at_mode_ = 0;  // up to a constant
  Eigen::LDLT<Eigen::MatrixXd> precision_;
  Batch factor_;  // F, with a row for each comparison: the precision is I + FᵀF
};

}  // namespace unfog
