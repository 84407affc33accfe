// Query candidates that the labeller might really want: the optimum of each of a set of posterior
// samples, from one initial state. Only pairs that look different are asked.
//
// With a hybrid reward, the rule `regret` is the expected utility of the better clip (EUBO; Lin et
// al. 2022). Departures: each sample's regret is normalized and capped, and the information gain of
// the answer is added, since EUBO assumes a noise-free answer. Every other rule, and every rule for
// a neural reward, is that of acquisition.h.
#pragma once

#include "preferences/query_synthesis.h"

namespace unfog {

class OptimalClips {
 public:
  // `rollout_engine` must use the feature map of `model`, and both must outlive this object. The
  // search starts from the model's library and from `recent_controls`, which may have no columns.
  OptimalClips(const RewardModel& model, const RolloutEngine& rollout_engine,
               Eigen::MatrixXf recent_controls)
      : model_(model),
        rollout_engine_(rollout_engine),
        recent_controls_(std::move(recent_controls)) {}

  // `rule` is one of `get_query_rules()`. Clips near a column of `excluded`, which holds features,
  // are not selected. The order of the sides is random.
  [[nodiscard]] Query select_query(const std::string& rule, const Eigen::MatrixXf& excluded,
                                   Random& random) const;

  // The best controls that the search finds for the posterior mean.
  [[nodiscard]] Eigen::VectorXf find_best_controls(Random& random) const;

 private:
  // Returns a column of controls for each column of `rewards`.
  [[nodiscard]] Eigen::MatrixXf find_optima(const Eigen::MatrixXf& rewards, Random& random) const;

  const RewardModel& model_;
  const RolloutEngine& rollout_engine_;
  Eigen::MatrixXf recent_controls_;
};

}  // namespace unfog
