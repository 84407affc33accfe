// An ensemble of reward networks fitted to comparisons (Christiano et al. 2017).
//
// Departures: the paper trains three deep networks by gradient descent, each on a bootstrap sample.
// Here 16 members share one fixed hidden layer (random_features.h), and their output layers are
// samples from the Laplace posterior. Every fit starts from the prior, so the reward depends only
// on the current answers. The likelihood has ties as well as lapses. `sample` draws from the
// Gaussian with the members' mean and covariance.
#pragma once

#include "preferences/laplace_posterior.h"
#include "preferences/random_features.h"
#include "preferences/reward_input_encoder.h"
#include "preferences/reward_model.h"

namespace unfog {

// As a feature map it outputs each member's return.
class RandomFeatureReward final : public RewardModel, private FeatureMap {
 public:
  RandomFeatureReward(const PreferenceTask& task, RewardInputEncoder encoder,
                      const TrajectoryLibrary& library, std::uint64_t seed);

  void add(const ObservationLabel& pair) override;
  void clear() override { comparisons_.clear(); }
  [[nodiscard]] bool is_linear() const override { return false; }
  void fit() override;
  [[nodiscard]] const FeatureMap& get_feature_map() const override { return *this; }
  [[nodiscard]] Eigen::VectorXf compute_features(
      const Eigen::MatrixXf& observations) const override;
  [[nodiscard]] Eigen::VectorXf get_weights() const override;
  [[nodiscard]] PosteriorSamples sample(int count, Random& random) const override;
  [[nodiscard]] PosteriorSummary summarize() const override;
  [[nodiscard]] std::vector<Eigen::MatrixXf> export_layers() const override;

 private:
  [[nodiscard]] int get_feature_count() const override;
  void accumulate_features(int step, const Batch& states, Batch& sums) const override;
  [[nodiscard]] Eigen::VectorXf sum_activations(const Eigen::MatrixXf& observations,
                                                Random& noise) const;

  RewardInputEncoder encoder_;
  RandomFeatureLayer layer_;
  Eigen::MatrixXf task_features_;  // of each library clip
  Batch library_activations_;      // summed over each clip
  float feature_scale_ = 0;        // makes the prior on the weights standard normal
  std::vector<Comparison> comparisons_;
  Batch heads_;  // a row for each hidden unit, and a column for each member
  mutable Batch outputs_;
};

}  // namespace unfog
