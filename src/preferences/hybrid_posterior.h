// Particle posterior over hybrid rewards (hybrid_prior.h) and the labeller's noise, updated by
// resample-move sequential Monte Carlo (Chopin 2002).
//
// The choice model is that of bradley_terry.h, except that a lapse picks a side at random nine
// times in ten. A labeller who often reports ties can therefore still press the wrong button.
//
// The state depends only on the seed and the comparisons, so refitting a prefix is an exact undo.
#pragma once

#include <vector>

#include "preferences/hybrid_prior.h"
#include "preferences/posterior.h"

namespace unfog {

class HybridPosterior final : public Posterior {
 public:
  // `dictionary` must outlive this object.
  HybridPosterior(const BasisDictionary& dictionary, std::uint64_t seed);

  // `difference` is on the hybrid features. `choice` must not be a skip.
  void add(const Eigen::VectorXf& difference, Choice choice);

  [[nodiscard]] PosteriorSamples sample(int count, Random& random) const override;

 private:
  class MetropolisChain;

  [[nodiscard]] std::vector<int> resample(int count, Random& random) const;
  void resample_and_move();

  const BasisDictionary& dictionary_;
  Random random_;
  std::vector<RewardHypothesis> particles_;
  std::vector<float> log_weights_;

  // A packet holds 4 comparisons, each oriented so that the preferred clip is first.
  std::vector<std::vector<Float4>> basis_differences_;  // for each basis
  std::vector<Int4> is_tie_, is_used_;
  int comparison_count_ = 0;
  int last_move_count_ = 0;
};

}  // namespace unfog
