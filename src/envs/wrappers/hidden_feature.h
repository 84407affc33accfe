// A misspecified reward: an environment's true features, plus one that no learner observes.
#pragma once

#include <span>

#include "core/feature_map.h"
#include "math/random.h"

namespace unfog {

// The hidden feature is a sinusoid of the first state variable with a random phase, so the teacher
// prefers alternating bands of the state space.
class HiddenFeature final : public FeatureMap {
 public:
  // The frequency is 1.5 radians per standard deviation of the variable over `clips`. The amplitude
  // gives the feature's return the same standard deviation as the return under `weights`.
  HiddenFeature(const FeatureMap& base_features, const Eigen::VectorXd& weights,
                std::span<const Trajectory> clips, Random random);

  [[nodiscard]] int get_feature_count() const override {
    return base_features_.get_feature_count() + 1;
  }
  void accumulate_features(int step, const Batch& states, Batch& feature_sums) const override;

 private:
  const FeatureMap& base_features_;
  float frequency_ = 0, phase_, amplitude_ = 1;
};

}  // namespace unfog
