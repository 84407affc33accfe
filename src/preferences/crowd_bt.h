// Learns one reward from many labellers, and estimates each labeller's reliability.
//
// The labellers share the weights. Each has a tie margin and a lapse rate (bradley_terry.h).
// Weights and noise parameters are fitted alternately, after Dawid and Skene (1979) and Crowd-BT
// (Chen et al. 2013), so a labeller who answers at random has almost no influence.
//
// Accuracies and labeller statistics use 5-fold cross-validation: each pair of clips is predicted
// by a fit that excludes all labels of that pair.
#pragma once

#include <optional>
#include <vector>

#include "preferences/clip_features.h"
#include "preferences/laplace_posterior.h"

namespace unfog {

struct LabellerStats {
  int answer_count = 0, skip_count = 0;
  double reliability = 0;                             // 1 − lapse rate under the pooled reward
  bool is_random = false;                             // no reward explains the labels
  bool has_individual_reward = false;                 // only an individual reward explains them
  Eigen::VectorXd weights;                            // that reward, on the linear features
  int repeat_count = 0, consistent_repeat_count = 0;  // repeated pairs; those answered identically
  double median_seconds = 0;                          // median response time; 0 if untimed
};

// Counts correct predictions.
struct AccuracyCounter {
  int correct_count = 0, total_count = 0;

  void add(bool is_correct) {
    correct_count += static_cast<int>(is_correct);
    ++total_count;
  }
  [[nodiscard]] std::optional<double> get_fraction() const {
    return total_count == 0 ? std::nullopt : std::optional(1.0 * correct_count / total_count);
  }
};

class CrowdBtModel {
 public:
  // `model` holds the features of the reward to learn, and may be `linear`. Both must outlive this
  // object.
  CrowdBtModel(const ClipFeatures& linear, const ClipFeatures& model,
               std::span<const IndexLabel> labels, int labeller_count);

  void step();
  [[nodiscard]] float get_progress() const;

  // The accessors below require `get_progress() == 1`.
  [[nodiscard]] const Eigen::VectorXd& get_weights() const { return weights_; }
  [[nodiscard]] const Eigen::MatrixXf& get_linear_samples() const { return linear_samples_; }
  [[nodiscard]] const Eigen::VectorXd& get_linear_weights() const { return linear_weights_; }
  [[nodiscard]] const std::vector<LabellerStats>& get_labeller_stats() const {
    return labeller_stats_;
  }

  // Held-out accuracy on strict preferences.
  [[nodiscard]] AccuracyCounter compute_accuracy(bool exclude_random) const;

  // The rate at which two labellers give one pair the same choice. Empty if no pair is shared.
  [[nodiscard]] std::optional<double> compute_agreement() const;

 private:
  void evaluate_labeller(int labeller);

  const ClipFeatures& linear_;
  const ClipFeatures& model_;
  std::vector<IndexLabel> labels_;           // sorted by labeller, without skips
  std::vector<int> labeller_offsets_;        // into `labels_`
  std::vector<float> held_out_differences_;  // return difference of each label
  AccuracyCounter overall_accuracy_;
  int step_count_ = 0;
  Eigen::VectorXd weights_, linear_weights_;
  Eigen::MatrixXf linear_samples_;
  std::vector<LabellerStats> labeller_stats_;
};

}  // namespace unfog
