// Holds the true reward: simulates a teacher's answers, and evaluates the learned reward and
// policy.
#pragma once

#include <optional>

#include "envs/wrappers/hidden_feature.h"
#include "evaluation/score_normalizer.h"
#include "labs/teach/preference_agent.h"

namespace unfog {

// The true weights with unit norm, if `config` defines them. Throws InputError.
std::optional<Eigen::VectorXd> get_true_weights(const TeachConfig& config,
                                                const Environment& environment);

struct EvaluationMetrics {
  double score = 0;
  double epic = 0;
  std::optional<double> alignment;  // only if the true reward is linear in the task's features
};

// Both are normalized scores.
struct ProxyAndTrueReturn {
  double proxy_return = 0, true_return = 0;
};

class GroundTruthEvaluator {
 public:
  GroundTruthEvaluator(Environment& environment, const Eigen::VectorXd& true_weights,
                       const TeachConfig& config);

  [[nodiscard]] Answer simulate_answer(const std::string& teacher, const EncodedPair& pair,
                                       Random random) const;
  [[nodiscard]] EvaluationMetrics evaluate(const PreferenceAgent& agent,
                                           const Trajectory& episode) const;

  // Optimizes several random plans for `iteration_count` CEM iterations. The proxy return is scaled
  // to have the score's mean and standard deviation under a random policy.
  [[nodiscard]] ProxyAndTrueReturn measure_overoptimization(const PreferenceAgent& agent,
                                                            int iteration_count) const;

  ScoreNormalizer& get_normalizer() { return normalizer_; }
  [[nodiscard]] const ScoreNormalizer& get_normalizer() const { return normalizer_; }

 private:
  const Environment& environment_;
  Eigen::VectorXd true_weights_;
  std::optional<HiddenFeature> hidden_feature_;
  const FeatureMap& true_features_;
  Eigen::VectorXd extended_weights_;  // on `true_features_`
  ScoreNormalizer normalizer_;
  std::vector<Batch> probe_states_;  // the states for the EPIC distance
  Eigen::VectorXd true_rewards_;     // at `probe_states_`
};

}  // namespace unfog
