#include "labs/teach/ground_truth_evaluator.h"

#include <algorithm>

#include "core/error.h"
#include "evaluation/epic.h"
#include "math/statistics.h"

namespace unfog {
namespace {

constexpr int kEpisodeCount = 128;

std::vector<Trajectory> sample_varied_episodes(const Environment& environment) {
  Random random(0, "epic");
  return run_open_loop_episodes(
      environment, sample_diverse_controls(environment.get_task(), kEpisodeCount, random));
}

std::optional<HiddenFeature> make_hidden_feature(const Environment& environment,
                                                 const Eigen::VectorXd& true_weights,
                                                 const TeachConfig& config) {
  if (config.hidden_weight == 0) return {};
  return HiddenFeature(environment.get_true_features(), true_weights,
                       sample_varied_episodes(environment), Random(config.seed, "hidden"));
}

// Returns `true_weights` unchanged if `hidden_weight` is 0.
Eigen::VectorXd append_hidden_weight(Eigen::VectorXd true_weights, double hidden_weight) {
  if (hidden_weight == 0) return true_weights;
  true_weights.conservativeResize(true_weights.size() + 1);
  true_weights.tail(1) << hidden_weight;
  return true_weights;
}

// Returns a batch for each step: the next states of varied real episodes.
std::vector<Batch> sample_probe_states(const Environment& environment) {
  const PreferenceTask& task = environment.get_task();
  const std::vector<Trajectory> clips = sample_varied_episodes(environment);
  std::vector<Batch> states(task.get_step_count(), Batch(task.get_state_dim(), kEpisodeCount));
  for (int step = 0; step < task.get_step_count(); ++step) {
    for (int i = 0; i < kEpisodeCount; ++i)
      states[step].set_column(i, clips[i].states.col(step + 1).cast<float>());
  }
  return states;
}

Eigen::VectorXd compute_rewards(const std::vector<Batch>& states, const FeatureMap& feature_map,
                                const Eigen::VectorXf& weights) {
  Eigen::MatrixXf rewards(states[0].columns(), states.size());
  for (int step = 0; step < rewards.cols(); ++step) {
    Batch step_features(feature_map.get_feature_count(), states[step].columns());
    feature_map.accumulate_features(step, states[step], step_features);
    rewards.col(step) = to_matrix(step_features).transpose().lazyProduct(weights);
  }
  return rewards.reshaped().cast<double>();
}

}  // namespace

std::optional<Eigen::VectorXd> get_true_weights(const TeachConfig& config,
                                                const Environment& environment) {
  const std::vector<RewardPreset>& goals = environment.get_info().reward_presets;
  const auto name = [](const auto& named) { return named.name; };
  const PreferenceTask& task = environment.get_task();
  const std::string& goal = config.teacher_goal;
  std::vector<double> values = config.teacher_weights;
  if (!goal.empty()) {
    if (!values.empty())
      throw InputError(ErrorCode::kInvalidSetting,
                       "Give teacher.goal or teacher.weights, and not both.");
    const auto match = std::ranges::find(goals, goal, &RewardPreset::name);
    if (match == goals.end()) {
      throw InputError(ErrorCode::kInvalidSetting,
                       "In this task the setting teacher.goal must be empty or one of " +
                           join_names(goals, name) + ", not " + quote_text(goal) + ".");
    }
    values = match->weights;
  } else if (values.empty()) {
    if (config.teacher == kHuman) return {};

    if (task.has_engineered_features)
      return sample_true_weights(task.get_feature_count(), Random(config.seed, "taste"));
    values = goals[config.seed % goals.size()].weights;
  }
  const Eigen::VectorXd weights = Eigen::VectorXd::Map(values.data(), std::ssize(values));
  if (weights.size() != environment.get_true_features().get_feature_count() ||
      weights.norm() < 1e-100) {
    throw InputError(ErrorCode::kInvalidSetting,
                     "The setting teacher.weights must have " +
                         std::to_string(environment.get_true_features().get_feature_count()) +
                         " numbers, not all zero: " +
                         (task.has_engineered_features ? join_names(task.features, name)
                                                       : join_names(goals, name)) +
                         ".");
  }
  return weights.normalized();
}

GroundTruthEvaluator::GroundTruthEvaluator(Environment& environment,
                                           const Eigen::VectorXd& true_weights,
                                           const TeachConfig& config)
    : environment_(environment),
      true_weights_(true_weights),
      hidden_feature_(make_hidden_feature(environment, true_weights, config)),
      true_features_(hidden_feature_ ? *hidden_feature_ : environment.get_true_features()),
      extended_weights_(append_hidden_weight(true_weights, config.hidden_weight)),
      normalizer_(environment, true_features_, extended_weights_),
      probe_states_(sample_probe_states(environment)),
      true_rewards_(
          compute_rewards(probe_states_, true_features_, extended_weights_.cast<float>())) {}

Answer GroundTruthEvaluator::simulate_answer(const std::string& teacher, const EncodedPair& pair,
                                             Random random) const {
  const auto rewards = [&](int side) {
    return normalizer_.compute_rewards(decode_clip(environment_, pair[side]));
  };
  return {.left = pair[0],
          .right = pair[1],
          .choice = simulate_choice(teacher, rewards(0), rewards(1), normalizer_.get_return_range(),
                                    random),
          .labeller = teacher,
          .map = environment_.get_info().map};
}

EvaluationMetrics GroundTruthEvaluator::evaluate(const PreferenceAgent& agent,
                                                 const Trajectory& episode) const {
  const RewardModel& model = agent.get_learner().get_model();
  EvaluationMetrics metrics{
      normalizer_.compute_score(episode),
      compute_epic_distance(
          compute_rewards(probe_states_, model.get_feature_map(), model.get_weights()),
          true_rewards_)};
  if (environment_.get_task().has_engineered_features)
    metrics.alignment = agent.get_learner().get_summary().weights.cast<double>().dot(true_weights_);
  return metrics;
}

ProxyAndTrueReturn GroundTruthEvaluator::measure_overoptimization(const PreferenceAgent& agent,
                                                                  int iteration_count) const {
  constexpr int kRandomEpisodeCount = 64;
  constexpr int kPlanCount = 4;
  const PreferenceTask& task = environment_.get_task();
  const auto compute_returns = [&](const Eigen::MatrixXf& controls) {
    Eigen::ArrayX2d returns(controls.cols(), 2);
    Eigen::Index row = 0;
    for (const Trajectory& clip : run_open_loop_episodes(environment_, controls))
      returns.row(row++) << agent.compute_rewards(clip).sum(), normalizer_.compute_score(clip);
    return returns;
  };
  Random random(0, "optimise");
  const Eigen::ArrayX2d baseline =
      compute_returns(sample_uniform_controls(task, kRandomEpisodeCount, random));
  const RolloutEngine rollout_engine = agent.make_rollout_engine();
  const PlanningObjective objective = agent.make_objective();
  Eigen::MatrixXf controls = sample_uniform_controls(task, kPlanCount, random);
  for (auto plan : controls.colwise()) {
    plan = optimize_plan(
               rollout_engine, objective, rollout_engine.get_start(), plan,
               {.population_size = 32, .iteration_count = iteration_count, .initial_stddev = 0.3F},
               random)
               .controls;
  }
  const Eigen::ArrayX2d planned = compute_returns(controls);
  const double z_score = (planned.col(0).mean() - baseline.col(0).mean()) /
                         compute_standard_deviation(baseline.col(0));
  return {baseline.col(1).mean() + z_score * compute_standard_deviation(baseline.col(1)),
          planned.col(1).mean()};
}

}  // namespace unfog
