// The preference-learning agent: converts a record to labelled pairs, learns a reward from them,
// generates queries, and plans.
//
// A demonstration is labelled as preferred to six model rollouts of its own controls with
// increasing noise. That is the noise ranking of D-REX (Brown et al. 2019). It replaces the
// demonstration likelihood of DemPref (Palan et al. 2019), and works for every reward model. For a
// hybrid reward it is also preferred to library clips, since noisy rollouts only confirm common
// sense.
#pragma once

#include <array>
#include <memory>

#include "labs/common/environment_cache.h"
#include "labs/teach/reward_free_pretraining.h"
#include "preferences/reward_learner.h"

namespace unfog {

using EncodedPair = std::array<EncodedClip, 2>;

class PreferenceAgent {
 public:
  // `pretraining` must be ready. For `rule`, see `RewardLearner::generate_query`.
  PreferenceAgent(const TeachConfig& config, const EnvironmentCache& environments,
                  const RewardFreePretraining& pretraining, std::string rule);
  PreferenceAgent(const PreferenceAgent&) = delete;
  PreferenceAgent& operator=(const PreferenceAgent&) = delete;

  // The first `unchanged_count` answers of `record` are already known. If it is negative, the
  // demonstrations have changed too.
  void sync_with_record(const Record& record, int unchanged_count);
  void add_answer(const Answer& answer);

  RewardLearner& get_learner() { return learner_; }
  [[nodiscard]] const RewardLearner& get_learner() const { return learner_; }

  // The number of clips in the answers that contain a crash.
  [[nodiscard]] int count_crashes_shown() const;

  // The methods below require an up-to-date learner. The pair is quantized as it will be displayed.
  [[nodiscard]] EncodedPair generate_query() const;
  // One real episode. In a stochastic task it has a new scenario, unless `use_default_scenario`.
  [[nodiscard]] Trajectory run_policy(bool use_default_scenario = false) const;
  [[nodiscard]] RolloutEngine make_rollout_engine() const;
  [[nodiscard]] PlanningObjective make_objective() const;

  // The learned reward of each step.
  [[nodiscard]] Eigen::VectorXd compute_rewards(const Trajectory& clip) const;

 private:
  [[nodiscard]] std::unique_ptr<RewardModel> make_model() const;
  void add_demonstration(const Demonstration& demonstration);
  [[nodiscard]] EncodedPair generate_episode_query() const;

  // The controls of the latest answers' clips, and of the demonstrations, one in each column.
  [[nodiscard]] Eigen::MatrixXf get_recent_controls() const;

  const TeachConfig& config_;
  std::string rule_;

  const EnvironmentCache& environments_;
  const Environment& environment_;
  const RewardFreePretraining& pretraining_;
  std::optional<TrajectoryLibrary> extremal_clips_;  // if set, queries start from these
  RewardLearner learner_;
  std::size_t demonstration_pair_count_ = 0;  // labelled pairs derived from demonstrations
  std::vector<Eigen::VectorXf> demonstrated_controls_;

  struct AnswerSummary {
    std::array<Eigen::VectorXf, 2> controls;  // those of the preferred clip, if any, come first
    int crash_count;
  };
  std::vector<AnswerSummary> answers_;
};

}  // namespace unfog
