// A posterior over a reward and the labeller's noise. It depends only on a seed, the observations
// of the queried clips, and the choices.
//
// Every reward is linear in some feature map, so planning, acquisition functions and pessimism are
// written once for task features and for network ensembles.
#pragma once

#include "planning/rollout.h"
#include "preferences/posterior.h"
#include "preferences/reward_input_encoder.h"

namespace unfog {

class RewardModel : public Posterior {
 public:
  // `library` holds the task's features.
  RewardModel(const PreferenceTask& task, TrajectoryLibrary library, std::uint64_t seed)
      : task_(task), library_(std::move(library)), seed_(seed) {}

  // What `add` and `compute_features` take for `clip`. `task` has the map that it was shown on.
  [[nodiscard]] virtual Eigen::MatrixXf observe(const PreferenceTask& task,
                                                const Trajectory& clip) const {
    return RewardObservation(task).compute_step_features(clip);
  }

  // `pair.choice` must not be a skip.
  virtual void add(const ObservationLabel& pair) = 0;
  virtual void clear() = 0;  // returns to the prior

  // Whether the reward is linear in the task's features. If so, `add` updates the posterior, and a
  // summary after every answer is cheap.
  [[nodiscard]] virtual bool is_linear() const = 0;

  // Whether the rewards of `sample` are scaled so that their regrets are comparable.
  [[nodiscard]] virtual bool has_normalized_samples() const { return false; }

  // Must be called between `add` and the methods below.
  virtual void fit() {}

  [[nodiscard]] virtual const FeatureMap& get_feature_map() const = 0;
  [[nodiscard]] virtual Eigen::VectorXf compute_features(
      const Eigen::MatrixXf& observations) const = 0;
  [[nodiscard]] const TrajectoryLibrary& get_library() const { return library_; }

  // Point estimate of the weights on the feature map.
  [[nodiscard]] virtual Eigen::VectorXf get_weights() const = 0;

  [[nodiscard]] virtual PosteriorSummary summarize() const = 0;

  // The per-step reward as dense layers on a `RewardObservation`, with the triangular activation
  // (random_features.h) between layers. A layer has a row for each input and a last row of biases.
  [[nodiscard]] virtual std::vector<Eigen::MatrixXf> export_layers() const = 0;

 protected:
  const PreferenceTask& task_;
  TrajectoryLibrary library_;  // after `fit`, with the features of `get_feature_map()`
  std::uint64_t seed_;
};

}  // namespace unfog
