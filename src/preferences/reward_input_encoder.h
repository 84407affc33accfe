// The input of a neural reward: a state's observation and any distractors, standardized and then
// projected by a self-supervised encoder.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/preference_task.h"

namespace unfog {

// The reward's input at one step: the task's features, scaled so that their mean over a clip is the
// clip's features, followed by the encoded state if the features are engineered.
class RewardObservation final : public FeatureMap {
 public:
  explicit RewardObservation(const PreferenceTask& task) : task_(task) {}

  [[nodiscard]] int get_feature_count() const override {
    return task_.get_feature_count() +
           (task_.has_engineered_features ? task_.get_encoded_dim() : 0);
  }

  // `sums` must be zero on entry.
  void accumulate_features(int step, const Batch& states, Batch& sums) const override;

 private:
  const PreferenceTask& task_;
};

class RewardInputEncoder {
 public:
  // `pretraining` is one of `get_pretraining_names()`. A distractor is white noise with the
  // variance of a standardized input.
  RewardInputEncoder(const PreferenceTask& task, std::span<const Trajectory> episodes,
                     const std::string& pretraining, int distractor_count, std::uint64_t seed);

  [[nodiscard]] int get_output_size() const { return static_cast<int>(encoder_.cols()); }

  // Encodes each column of `observations` with independent distractor noise.
  [[nodiscard]] Eigen::MatrixXf encode(const Eigen::MatrixXf& observations, Random& noise) const;

  // Encodes the states after `step`. They share one noise sample, so a planner cannot exploit it.
  // The result is valid until the next call.
  const Batch& encode(int step, const Batch& states) const;

  // A row for each input and each distractor, and a last row of biases.
  [[nodiscard]] const Eigen::MatrixXf& get_matrix() const { return encoder_; }

 private:
  [[nodiscard]] Eigen::MatrixXf append_distractors(const Eigen::MatrixXf& observations,
                                                   Random& noise) const;

  RewardObservation observation_;
  int distractor_count_;
  Eigen::MatrixXf encoder_;
  std::vector<Batch> step_encoders_;  // with each step's distractor noise folded into the biases
  mutable Batch observations_, encoded_;
};

}  // namespace unfog
