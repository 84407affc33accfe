// The hybrid reward: the task's features and events, and smooth functions of its attributes, under
// a sparse prior (hybrid_prior.h). Its library holds the optima of samples from that prior, so it
// has the behaviours that a person might want.
#pragma once

#include <optional>

#include "preferences/belief_describer.h"
#include "preferences/hybrid_posterior.h"
#include "preferences/reward_model.h"

namespace unfog {

class HybridReward final : public RewardModel {
 public:
  // The search for the library starts from `library`, and rolls out in `dynamics`.
  HybridReward(const PreferenceTask& task, const TrajectoryLibrary& library,
               DynamicsModel& dynamics, std::uint64_t seed);

  // One column: the clip's hybrid features.
  [[nodiscard]] Eigen::MatrixXf observe(const PreferenceTask& task,
                                        const Trajectory& clip) const override {
    return HybridFeatures(task).compute_sums(clip);
  }
  void add(const ObservationLabel& pair) override {
    posterior_->add(pair.clips[0] - pair.clips[1], pair.choice);
  }
  void clear() override { posterior_.emplace(dictionary_, seed_); }
  [[nodiscard]] bool is_linear() const override { return false; }
  [[nodiscard]] bool has_normalized_samples() const override { return true; }
  void fit() override;
  [[nodiscard]] const HybridFeatures& get_feature_map() const override { return features_; }
  [[nodiscard]] Eigen::VectorXf compute_features(
      const Eigen::MatrixXf& observations) const override {
    return observations;
  }

  // A mean that discounts the samples under which the clip of least expected regret is bad. In the
  // plain mean, a few samples with large penalties would outweigh the rest.
  [[nodiscard]] Eigen::VectorXf get_weights() const override { return weights_; }

  // Draws from the samples of the last fit. Their rewards are in units of the best library clip's
  // advantage over the median one.
  [[nodiscard]] PosteriorSamples sample(int count, Random& random) const override;

  // `confidence` is the probability that the library clip of least expected regret is nearly
  // optimal.
  [[nodiscard]] PosteriorSummary summarize() const override;

  // Not layers: a column of per-step weights on the task's features and events, then for each
  // attribute a matrix of the per-step reward at each knot, with a row for each phase.
  [[nodiscard]] std::vector<Eigen::MatrixXf> export_layers() const override;

 private:
  HybridFeatures features_;
  BasisDictionary dictionary_;
  std::optional<HybridPosterior> posterior_;
  Batch library_features_;
  std::optional<BeliefDescriber> describer_;
  PosteriorSamples samples_;
  Eigen::VectorXf weights_;
  float confidence_ = 0;
  Eigen::MatrixXf returns_;  // minus the regret, with a row for each clip and a column per sample
};

}  // namespace unfog
