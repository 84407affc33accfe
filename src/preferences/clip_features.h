// The feature vector of each clip of a set, scaled so that the prior on the weights is standard
// normal. A linear reward uses each column's sum over the clip. A neural reward uses the sums of
// random features (random_features.h) of each row.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/user_data.h"
#include "preferences/random_features.h"

namespace unfog {

class ClipFeatures {
 public:
  ClipFeatures(const ClipSet& clips, bool is_neural, std::uint64_t seed);

  [[nodiscard]] int get_feature_count() const { return static_cast<int>(matrix_.rows()); }
  [[nodiscard]] const Eigen::MatrixXf& get_matrix() const { return matrix_; }

  // Converts weights on `get_matrix()` to weights on the unscaled sums.
  [[nodiscard]] Eigen::VectorXd unscale_weights(const Eigen::VectorXd& weights) const {
    return weights.cwiseProduct(scales_);
  }

  // The per-step reward, in the format of `RewardModel::export_layers`.
  [[nodiscard]] std::vector<Eigen::MatrixXf> export_layers(const Eigen::VectorXd& weights) const;

 private:
  Eigen::MatrixXd sum_random_features(const ClipSet& clips, std::uint64_t seed);

  Eigen::MatrixXf matrix_;  // a column for each clip
  Eigen::VectorXd scales_;
  std::optional<RandomFeatureLayer> layer_;  // empty for a linear reward
  Eigen::RowVectorXd input_means_;
  Eigen::VectorXd input_scales_;
};

// Linear features are always needed, for the reported weights.
struct ClipFeatureSets {
  [[nodiscard]] const ClipFeatures& get_model_features() const { return neural ? *neural : linear; }

  ClipFeatures linear;
  std::optional<ClipFeatures> neural;
};

}  // namespace unfog
