#include "labs/teach/preference_agent.h"

#include <utility>

#include "planning/extremal_trajectory_search.h"
#include "preferences/hybrid_reward.h"
#include "preferences/linear_reward.h"
#include "preferences/optimal_clips.h"
#include "preferences/random_feature_reward.h"

namespace unfog {

PreferenceAgent::PreferenceAgent(const TeachConfig& config, const EnvironmentCache& environments,
                                 const RewardFreePretraining& pretraining, std::string rule)
    : config_(config),
      rule_(std::move(rule)),
      environments_(environments),
      environment_(environments.get_environment(config.map)),
      pretraining_(pretraining),
      learner_(make_model(), config.seed) {
  const PreferenceTask& task = environment_.get_task();
  if (config.get_reward_kind(task) != RewardKind::kLinear || task.is_expensive || rule_ == "random")
    return;
  extremal_clips_ = ExtremalTrajectorySearch(
                        learner_.get_model().get_library(), {task, pretraining.get_dynamics()},
                        !config.uses_real_clips, Random(config.seed, "frontier"))
                        .run_to_completion();
}

std::unique_ptr<RewardModel> PreferenceAgent::make_model() const {
  const PreferenceTask& task = environment_.get_task();
  const TrajectoryLibrary library = pretraining_.get_library().recompute_features(task);
  const RewardKind kind = config_.get_reward_kind(task);
  if (kind == RewardKind::kHybrid)
    return std::make_unique<HybridReward>(task, library, pretraining_.get_dynamics(), config_.seed);
  if (kind == RewardKind::kLinear)
    return std::make_unique<LinearReward>(task, library, config_.seed, config_.selection_threshold);
  RewardInputEncoder encoder(task, pretraining_.get_pretraining_episodes(), config_.pretraining,
                             config_.distractor_count, config_.seed);
  return std::make_unique<RandomFeatureReward>(task, std::move(encoder), library, config_.seed);
}

void PreferenceAgent::sync_with_record(const Record& record, int unchanged_count) {
  if (unchanged_count < 0) {
    learner_.truncate(0);
    demonstrated_controls_.clear();
    for (const Demonstration& demonstration : record.demonstrations)
      add_demonstration(demonstration);
    demonstration_pair_count_ = learner_.get_pair_count();
  }
  answers_.resize(std::max(0, unchanged_count));
  learner_.truncate(demonstration_pair_count_ + answers_.size());
  for (const Answer& answer : std::span(record.answers).subspan(answers_.size()))
    add_answer(answer);
}

void PreferenceAgent::add_answer(const Answer& answer) {
  const Environment& environment = environments_.get_environment(answer.map);
  const Trajectory left = decode_clip(environment, answer.left);
  const Trajectory right = decode_clip(environment, answer.right);
  const RewardModel& model = learner_.get_model();
  learner_.add(
      {{model.observe(environment.get_task(), left), model.observe(environment.get_task(), right)},
       answer.choice});
  answers_.push_back({{left.actions.cast<float>(), right.actions.cast<float>()},
                      static_cast<int>(environment.is_unsafe(left)) +
                          static_cast<int>(environment.is_unsafe(right))});
  if (answer.choice == Choice::kRight)
    answers_.back().controls[0].swap(answers_.back().controls[1]);
}

void PreferenceAgent::add_demonstration(const Demonstration& demonstration) {
  constexpr int kLibraryClipCount = 10;
  const PreferenceTask& task = environments_.get_environment(demonstration.map).get_task();
  const Trajectory demonstrated = environments_.decode(demonstration.clip, demonstration.map);
  const RewardModel& model = learner_.get_model();
  const auto add_worse_clip = [&](const Eigen::VectorXf& controls) {
    const Trajectory worse = RolloutEngine(task, pretraining_.get_dynamics())
                                 .predict_trajectory(controls.cast<double>());
    learner_.add({{model.observe(task, demonstrated), model.observe(task, worse)},
                  Choice::kLeft,
                  kDemonstrator});
  };
  const Eigen::VectorXf& controls =
      demonstrated_controls_.emplace_back(demonstrated.actions.cast<float>());
  Random random(config_.seed, "demonstration", learner_.get_pair_count());
  for (const float noise : {0.5F, 0.7F, 1.F, 1.5F, 2.F, 3.F})
    add_worse_clip(sample_gaussian_controls(
        controls, Eigen::VectorXf::Constant(controls.size(), noise), 1, random));
  if (config_.get_reward_kind(task) != RewardKind::kHybrid) return;
  const Eigen::MatrixXf& library = model.get_library().controls;
  for (int i = 0; i < kLibraryClipCount; ++i)
    add_worse_clip(library.col(random.sample_index(static_cast<int>(library.cols()))));
}

int PreferenceAgent::count_crashes_shown() const {
  int count = 0;
  for (const AnswerSummary& answer : answers_) count += answer.crash_count;
  return count;
}

Eigen::MatrixXf PreferenceAgent::get_recent_controls() const {
  const std::size_t max_answer_count = environment_.get_task().is_expensive ? 4 : 12;
  std::vector<Eigen::VectorXf> columns = demonstrated_controls_;
  for (const AnswerSummary& answer :
       std::span(answers_).last(std::min(answers_.size(), max_answer_count)))
    columns.append_range(answer.controls);
  Eigen::MatrixXf controls(environment_.get_task().get_action_sequence_size(), columns.size());
  for (int i = 0; i < controls.cols(); ++i) controls.col(i) = columns[i];
  return controls;
}

RolloutEngine PreferenceAgent::make_rollout_engine() const {
  return {environment_.get_task(), pretraining_.get_dynamics(),
          learner_.get_model().get_feature_map()};
}

PlanningObjective PreferenceAgent::make_objective() const {
  return learner_.make_objective(static_cast<float>(config_.pessimism));
}

EncodedPair PreferenceAgent::generate_query() const {
  if (config_.clip_source == "episodes") return generate_episode_query();
  const PreferenceTask& task = environment_.get_task();
  const bool uses_optimal_clips = config_.uses_optimal_clips(task);
  // Both clips have the same initial state and the same noise.
  Random noise(config_.seed, "query scenario", learner_.get_pair_count());
  const Eigen::VectorXd initial_state = environment_.reset(noise);
  const RolloutEngine model = task.is_stochastic() && uses_optimal_clips
                                  ? make_rollout_engine().with_scenario(initial_state, noise)
                                  : make_rollout_engine();
  const auto encode = [&](const Eigen::VectorXf& raw_controls) {
    const Eigen::VectorXd controls = quantize_controls(raw_controls);
    return encode_clip(environment_,
                       config_.uses_real_clips
                           ? environment_.rollout(model.get_start().state,
                                                  make_open_loop_policy(task, controls), noise)
                           : model.predict_trajectory(controls));
  };
  Random random = learner_.make_query_random();
  const auto [left, right] =
      uses_optimal_clips
          ? OptimalClips(learner_.get_model(), model, get_recent_controls())
                .select_query(rule_, learner_.compute_skipped_features(), random)
          : learner_.generate_query(
                rule_, extremal_clips_ ? *extremal_clips_ : learner_.get_model().get_library(),
                model);
  return {encode(left), encode(right)};
}

// The other clip replays the last preferred controls, or at first a library clip's.
EncodedPair PreferenceAgent::generate_episode_query() const {
  Random random = learner_.make_query_random();
  const Eigen::MatrixXf& library = learner_.get_model().get_library().controls;
  const Eigen::VectorXf controls =
      answers_.empty()
          ? Eigen::VectorXf(library.col(random.sample_index(static_cast<int>(library.cols()))))
          : answers_.back().controls[0];
  EncodedPair pair{encode_clip(environment_, run_policy(true)),
                   encode_open_loop(environment_.get_task(), controls)};
  if (random.sample_index(2) == 1) std::swap(pair[0], pair[1]);
  return pair;
}

Trajectory PreferenceAgent::run_policy(bool use_default_scenario) const {
  struct PlannerConfig {
    int start_count;
    CemConfig plan, replan;
  };
  const PreferenceTask& task = environment_.get_task();
  const auto [start_count, planning, replanning] =
      task.is_expensive ? PlannerConfig{2, {32, 10, 0.2F}, {32, 3, 0.2F}}
                        : PlannerConfig{3, {32, 10, 0.3F}, {32, 3, 0.1F}};
  Random noise(0);
  Eigen::VectorXd initial_state = task.initial_state;
  if (task.is_stochastic() && !use_default_scenario) {
    noise = Random(config_.seed, "policy scenario", learner_.get_pair_count());
    initial_state = environment_.reset(noise);
  }
  Random random(config_.seed, "drive");
  const RolloutEngine model = make_rollout_engine().with_scenario(initial_state);
  const PlanningObjective reward = make_objective();
  Plan plan = plan_from_library(learner_.get_model().get_library(), start_count, model, reward,
                                planning, random);
  if (config_.uses_optimal_clips(task)) {
    const Plan refined = optimize_plan(
        model, reward, model.get_start(),
        OptimalClips(learner_.get_model(), model, get_recent_controls()).find_best_controls(random),
        replanning, random);
    if (refined.value > plan.value) plan = refined;
  }
  return environment_.rollout(initial_state, Mpc(model, reward, plan.controls, replanning, random),
                              noise);
}

Eigen::VectorXd PreferenceAgent::compute_rewards(const Trajectory& clip) const {
  const RewardModel& model = learner_.get_model();
  const Eigen::MatrixXf step_features = model.get_feature_map().compute_step_features(clip);
  return step_features.transpose().lazyProduct(model.get_weights()).cast<double>();
}

}  // namespace unfog
