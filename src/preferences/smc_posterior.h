// Particle posterior over the weights of a linear reward and the labeller's noise parameters.
//
// It is updated by resample-move sequential Monte Carlo (Chopin 2002) with differential-evolution
// proposals (ter Braak 2006). Bıyık et al. (2019) fix the labeller's noise; here the inverse
// temperature, indifference threshold and lapse rate are inferred with the weights.
//
// The state depends only on the seed and the comparisons, so refitting a prefix is an exact undo.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <vector>

#include "preferences/posterior.h"

namespace unfog {

class SmcPosterior final : public Posterior {
 public:
  SmcPosterior(int feature_count, std::uint64_t seed);

  // `difference` is the left clip's features minus the right clip's. `choice` must not be a skip.
  void add(const Eigen::VectorXf& difference, Choice choice);

  [[nodiscard]] int get_comparison_count() const { return static_cast<int>(comparisons_.size()); }
  [[nodiscard]] PosteriorSummary summarize() const;
  [[nodiscard]] PosteriorSamples sample(int count, Random& random) const override;

 private:
  [[nodiscard]] Batch resample(int count, Random& random) const;
  void add_log_likelihood(const Batch& particles, int first, std::vector<Float4>& sums) const;
  [[nodiscard]] std::vector<Float4> compute_log_density(const Batch& particles) const;
  void resample_and_move();

  int feature_count_;
  Random random_;
  std::vector<Comparison> comparisons_;
  Batch particles_;  // rows: the weights, then z-scores of indifference and lapse odds
  std::vector<Float4> log_weights_;
  int last_move_count_ = 0;
};

}  // namespace unfog
