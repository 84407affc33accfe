#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/string_utils.h"
#include "envs/episode.h"
#include "exploration/exploration_agent.h"
#include "labs/common/transition_export.h"
#include "labs/explore/exploration_trial.h"
#include "rl/offline_td3.h"

namespace unfog {
namespace {

constexpr int kSubdivisions = 2;  // per axis; coverage counts quarter cells
constexpr int kStepsPerCall = 100;
constexpr int kFirstTvPixel = 4;  // in a point maze; 0 away from a noisy TV
constexpr int kWarmupSteps = 500;
constexpr int kStepsPerUpdate = 2;

// One evaluation episode of a learned policy.
struct TaskResult {
  Episode episode;
  double episode_return = 0;
  int success_step = 0;  // first step with a positive reward or task success; 0 if none
};

class ContinuousTrial final : public ExplorationTrial {
 public:
  ContinuousTrial(const Environment& environment, const Maze& maze, const std::string& method,
                  int horizon, int goal_count, std::uint64_t seed)
      : environment_(environment),
        maze_(maze),
        tile_map_(maze.get_tile_map()),
        coverage_map_(kSubdivisions * tile_map_.get_width(), kSubdivisions * tile_map_.get_height(),
                      '.'),
        horizon_(horizon),
        goal_count_(goal_count),
        seed_(seed),
        random_(seed, "explore"),
        agent_(environment.get_encoder(), method, seed),
        visits_(coverage_map_.get_cell_count()) {}

  void explore() override {
    if (!episode_) episode_.emplace(environment_.reset(random_), horizon_);
    ReplayBuffer& replay_buffer = agent_.get_replay_buffer();
    for (int i = 0; i < kStepsPerCall && episode_; ++i) {
      const Eigen::VectorXf observation = environment_.observe(episode_->get_state());
      const Eigen::VectorXd action =
          environment_.quantize_action(agent_.select_action(observation));
      const StepResult result = episode_->step(environment_, action, random_);
      const Eigen::VectorXf next_observation = environment_.observe(result.state);
      replay_buffer.add_transition(observation, action.cast<float>(), next_observation,
                                   result.terminated);
      const auto [x, y] = environment_.get_map_position(next_observation);
      ++visits_[coverage_map_.get_cell_at(kSubdivisions * x, kSubdivisions * y)];
      tv_step_count_ += static_cast<int>(has_tv_ && next_observation[kFirstTvPixel] != 0);
      if (replay_buffer.get_size() >= kWarmupSteps &&
          replay_buffer.get_size() % kStepsPerUpdate == 0)
        agent_.train(1);
      if (!episode_->is_done()) continue;
      episode_lengths_.push_back(episode_->get_step_count());
      last_states_ = episode_->get_states();
      episode_.reset();
    }
  }

  [[nodiscard]] int get_episode_count() const override {
    return static_cast<int>(episode_lengths_.size());
  }

  [[nodiscard]] double get_coverage() const override {
    const auto visited_count =
        std::ranges::count_if(visits_, [](float visits) { return visits > 0; });
    return static_cast<double>(visited_count) /
           (kSubdivisions * kSubdivisions * maze_.get_topology().get_state_count());
  }

  void set_task(const Eigen::VectorXd& reward) override {
    reward_ = reward;
    task_learner_.reset();
  }

  float solve() override { return train_offline(task_learner_, reward_, task_result_); }

  float evaluate_goals() override {
    if (evaluated_count_ == goal_count_) return 1;
    const int goal = Random(seed_, "goal", evaluated_count_)
                         .sample_index(maze_.get_topology().get_state_count());
    std::optional<TaskResult> result;
    const float fraction = train_offline(
        goal_learner_, Eigen::VectorXd::Unit(tile_map_.get_cell_count(), maze_.get_cell(goal)),
        result);
    const float done =
        (static_cast<float>(evaluated_count_) + fraction) / static_cast<float>(goal_count_);
    if (result) {
      ++evaluated_count_;
      reached_count_ += static_cast<int>(result->success_step > 0);
    }
    return done;
  }

  // The fraction of steps near a noisy TV.
  [[nodiscard]] double get_secondary_metric() const override {
    return has_tv_ ? static_cast<double>(tv_step_count_) / agent_.get_replay_buffer().get_size()
                   : -1;
  }

  [[nodiscard]] TrialSnapshot get_snapshot() const override {
    const Eigen::MatrixXd& states =
        task_result_ ? task_result_->episode.get_states() : last_states_;
    TrialSnapshot snapshot{.fog = compute_fog(tile_map_, kSubdivisions, visits_)};
    for (const auto& state : states.colwise())
      snapshot.path.push_back(environment_.get_map_position(environment_.observe(state)));
    if (environment_.get_info().control_task && states.cols() > 0)
      snapshot.body_scenes = {environment_.render(states, "ink")};
    if (task_result_) {
      snapshot.summary = "Earns " + format_fixed(task_result_->episode_return, 0);
      if (task_result_->success_step > 0)
        snapshot.summary += ", and arrives in " + format_count(task_result_->success_step, "step");
    }
    return snapshot;
  }

  void add_metrics(Json& metrics) const override {
    metrics["return"] = task_result_.value().episode_return;
    if (goal_count_ > 0) metrics["goals_reached"] = reached_count_;
    if (get_secondary_metric() >= 0) metrics["television"] = get_secondary_metric();
    metrics["real_steps"] = agent_.get_replay_buffer().get_size();
  }

  [[nodiscard]] std::vector<DatasetArray> export_data() const override {
    std::vector<int> lengths = episode_lengths_;
    if (episode_) lengths.push_back(episode_->get_step_count());
    return export_transitions(environment_.get_spec(), agent_.get_replay_buffer(), lengths);
  }

 private:
  [[nodiscard]] double get_map_reward(const Eigen::VectorXd& reward,
                                      const Eigen::VectorXf& observation) const {
    const auto [x, y] = environment_.get_map_position(observation);
    return reward[tile_map_.get_cell_at(x, y)];
  }

  // Runs a bounded amount of offline training, and returns the progress. The final call also writes
  // an evaluation to `result`.
  float train_offline(std::optional<OfflineTd3>& learner, const Eigen::VectorXd& reward,
                      std::optional<TaskResult>& result) const {
    const auto relabel = [&](const TransitionBatch& batch, Batch& rewards_and_dones) {
      if (reward.size() == 0)
        return environment_.get_control_task().compute_rewards(
            batch.states, batch.actions, batch.next_states, rewards_and_dones);
      for (int i = 0; i < rewards_and_dones.columns(); ++i)
        rewards_and_dones(0, i) =
            static_cast<float>(get_map_reward(reward, batch.next_states.get_column(i)));
    };
    if (!learner)
      learner.emplace(environment_.get_encoder(), agent_.get_replay_buffer(), relabel,
                      Random(seed_, "offline"));
    learner->train_chunk();
    if (learner->get_progress() < 1) return learner->get_progress();
    result = run_episode(*learner, reward);
    learner.reset();
    return 1;
  }

  [[nodiscard]] TaskResult run_episode(OfflineTd3& learner, const Eigen::VectorXd& reward) const {
    Random random(seed_, "try");
    TaskResult task{Episode(environment_.reset(random), horizon_)};
    const bool uses_task_reward = reward.size() == 0;
    while (!task.episode.is_done()) {
      const Eigen::VectorXd action = environment_.quantize_action(
          learner.select_action(environment_.observe(task.episode.get_state())));
      const StepResult result = task.episode.step(environment_, action, random);
      const double step_reward = uses_task_reward
                                     ? result.reward
                                     : get_map_reward(reward, environment_.observe(result.state));
      task.episode_return += step_reward;
      const bool is_success = uses_task_reward ? result.is_success : step_reward > 0;
      if (is_success && task.success_step == 0) task.success_step = task.episode.get_step_count();
      if (is_success && uses_task_reward) break;
    }
    return task;
  }

  const Environment& environment_;
  const Maze& maze_;
  const TileMap& tile_map_;
  bool has_tv_ = !tile_map_.find_cells("T").empty();
  TileMap coverage_map_;
  int horizon_, goal_count_;
  std::uint64_t seed_;
  Random random_;
  ExplorationAgent agent_;
  std::vector<float> visits_;
  std::optional<Episode> episode_;
  Eigen::MatrixXd last_states_;  // of the last complete episode
  std::vector<int> episode_lengths_;
  int tv_step_count_ = 0;
  Eigen::VectorXd reward_;
  std::optional<OfflineTd3> task_learner_, goal_learner_;
  std::optional<TaskResult> task_result_;
  int evaluated_count_ = 0, reached_count_ = 0;
};

}  // namespace

std::unique_ptr<ExplorationTrial> make_continuous_trial(const Environment& environment,
                                                        const Maze& maze, const std::string& method,
                                                        int horizon, int goal_count,
                                                        std::uint64_t seed) {
  return std::make_unique<ContinuousTrial>(environment, maze, method, horizon, goal_count, seed);
}

}  // namespace unfog
