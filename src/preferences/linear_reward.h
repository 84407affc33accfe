// A reward that is linear in the task's features, with an SMC posterior over the weights.
//
// It supports the data selection of DS-OFUL (Zhang et al. 2023): a comparison is discarded if the
// confidence width of its feature difference is below `selection_threshold`.
#pragma once

#include "math/ridge.h"
#include "preferences/reward_model.h"
#include "preferences/smc_posterior.h"

namespace unfog {

class LinearReward final : public RewardModel {
 public:
  LinearReward(const PreferenceTask& task, const TrajectoryLibrary& library, std::uint64_t seed,
               double selection_threshold = 0)
      : RewardModel(task, library, seed),
        posterior_(task.get_feature_count(), seed),
        selection_threshold_(selection_threshold),
        design_(task.get_feature_count(), 1) {}

  void add(const ObservationLabel& pair) override {
    const Eigen::VectorXf difference =
        compute_features(pair.clips[0]) - compute_features(pair.clips[1]);
    if (design_.compute_confidence_width(difference.cast<double>()) < selection_threshold_) return;
    design_.add_sample(difference.cast<double>(), 0);
    posterior_.add(difference, pair.choice);
  }
  void clear() override {
    posterior_ = SmcPosterior(task_.get_feature_count(), seed_);
    design_ = Ridge<>(task_.get_feature_count(), 1);
  }
  [[nodiscard]] bool is_linear() const override { return true; }
  [[nodiscard]] const FeatureMap& get_feature_map() const override { return task_; }
  [[nodiscard]] Eigen::VectorXf compute_features(
      const Eigen::MatrixXf& observations) const override {
    return observations.topRows(task_.get_feature_count()).rowwise().mean();
  }
  [[nodiscard]] Eigen::VectorXf get_weights() const override { return summarize().weights; }
  [[nodiscard]] PosteriorSamples sample(int count, Random& random) const override {
    return posterior_.sample(count, random);
  }
  [[nodiscard]] PosteriorSummary summarize() const override { return posterior_.summarize(); }
  [[nodiscard]] std::vector<Eigen::MatrixXf> export_layers() const override {
    Eigen::VectorXf layer(task_.get_feature_count() + 1);
    layer << get_weights() / static_cast<float>(task_.get_step_count()), 0;
    return {layer};
  }

 private:
  SmcPosterior posterior_;
  double selection_threshold_;
  Ridge<> design_;
};

}  // namespace unfog
