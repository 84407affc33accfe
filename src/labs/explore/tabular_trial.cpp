#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/string_utils.h"
#include "exploration/ucrl_rfe.h"
#include "labs/common/transition_export.h"
#include "labs/explore/exploration_trial.h"

namespace unfog {
namespace {

constexpr int kWorkPerCall = 2'000'000;  // states × horizon × goals evaluated in one call

class TabularTrial final : public ExplorationTrial {
 public:
  TabularTrial(const GridWorld& environment, const std::string& method, std::uint64_t seed)
      : environment_(environment),
        seed_(seed),
        random_(seed, "explore"),
        explorer_(make_reward_free_explorer(method, environment.get_topology(),
                                            environment.get_horizon())),
        visited_(environment.get_topology().get_state_count()) {
    visited_[0] = true;
  }

  void explore() override {
    const std::vector<TabularTransition> episode =
        environment_.rollout(explorer_->plan_episode(random_), random_);
    explorer_->learn_from_episode(episode);
    for (const TabularTransition& transition : episode) visited_[transition.next_state] = true;
    transitions_.insert(transitions_.end(), episode.begin(), episode.end());
    if (!has_solution_) displayed_episode_ = episode;
  }

  [[nodiscard]] int get_episode_count() const override {
    return static_cast<int>(transitions_.size()) / environment_.get_horizon();
  }

  [[nodiscard]] double get_coverage() const override {
    return static_cast<double>(std::count(visited_.begin(),
                                          visited_.begin() + environment_.get_goal_count(), true)) /
           environment_.get_goal_count();
  }

  void set_task(const Eigen::VectorXd& reward) override {
    reward_ = environment_.get_maze().gather_by_state(reward);
  }

  float solve() override {
    const TabularPolicy policy =
        FiniteHorizonMdp{environment_.get_topology(), explorer_->get_transition_model(), reward_,
                         environment_.get_horizon()}
            .solve();
    task_result_ = {environment_.make_mdp(reward_).evaluate_policy(policy),
                    environment_.get_optimal_return(reward_)};
    Random random(seed_, "try");
    displayed_episode_ = environment_.rollout(policy, random);
    has_solution_ = true;
    return 1;
  }

  float evaluate_goals() override {
    const TransitionModel model = explorer_->get_transition_model();
    for (int i = 0; i < get_goals_per_call() && std::ssize(gaps_) < environment_.get_goal_count();
         ++i)
      gaps_.push_back(
          environment_.evaluate_model(model, static_cast<int>(gaps_.size())).get_relative_gap());
    return static_cast<float>(gaps_.size()) / static_cast<float>(environment_.get_goal_count());
  }

  // The worst relative gap. Before the final evaluation, a large maze uses a subset of the goals,
  // evenly spaced from the farthest.
  [[nodiscard]] double get_secondary_metric() const override {
    if (std::ssize(gaps_) == environment_.get_goal_count()) return std::ranges::max(gaps_);
    const TransitionModel model = explorer_->get_transition_model();
    double worst = 0;
    for (int goal = environment_.get_goal_count() - 1; goal >= 0 && worst < 1 - 1e-3;
         goal -= 1 + (environment_.get_goal_count() - 1) / get_goals_per_call())
      worst = std::max(worst, environment_.evaluate_model(model, goal).get_relative_gap());
    return worst;
  }

  [[nodiscard]] TrialSnapshot get_snapshot() const override {
    const Maze& maze = environment_.get_maze();
    std::vector<float> visits(maze.get_tile_map().get_cell_count());
    for (int state = 0; state < environment_.get_topology().get_state_count(); ++state)
      visits[maze.get_cell(state)] =
          static_cast<float>(explorer_->get_count_model().get_visit_counts().col(state).sum());
    TrialSnapshot snapshot{environment_.get_path(displayed_episode_), "",
                           compute_fog(maze.get_tile_map(), 1, visits)};
    if (has_solution_) {
      snapshot.summary = "Earns " + format_fixed(task_result_.policy_return, 1) + " of " +
                         format_fixed(task_result_.optimal_return, 1) + ": gap " +
                         format_fixed(task_result_.get_gap(), 2);
    }
    return snapshot;
  }

  void add_metrics(Json& metrics) const override {
    metrics["worst_gap"] = get_secondary_metric();
    metrics["mean_gap"] = compute_mean(gaps_);
    metrics["cells"] = environment_.get_goal_count();
    metrics["return"] = task_result_.policy_return;
    metrics["best_return"] = task_result_.optimal_return;
    metrics["real_steps"] = transitions_.size();
  }

  [[nodiscard]] std::vector<DatasetArray> export_data() const override {
    std::vector<DatasetArray> arrays =
        make_index_arrays(std::vector<int>(get_episode_count(), environment_.get_horizon()));
    const TileMap& tile_map = environment_.get_maze().get_tile_map();
    Eigen::MatrixXf rows(5, transitions_.size());
    for (int index = 0; index < rows.cols(); ++index) {
      const int from = environment_.get_maze().get_cell(transitions_[index].state);
      const int to = environment_.get_maze().get_cell(transitions_[index].next_state);
      rows.col(index) =
          Eigen::Vector<int, 5>(tile_map.get_row_number(from), tile_map.get_column_number(from),
                                transitions_[index].action, tile_map.get_row_number(to),
                                tile_map.get_column_number(to))
              .cast<float>();
    }
    arrays.push_back({"observations", {"row", "column"}, rows.topRows(2), true});
    arrays.push_back({"actions", {"action"}, rows.row(2), true});
    arrays.push_back({"next_observations", {"next_row", "next_column"}, rows.bottomRows(2), true});
    return arrays;
  }

 private:
  [[nodiscard]] int get_goals_per_call() const {
    return std::max(2, kWorkPerCall / (environment_.get_topology().get_state_count() *
                                       environment_.get_horizon()));
  }

  const GridWorld& environment_;
  std::uint64_t seed_;
  Random random_;
  std::unique_ptr<RewardFreeExplorer> explorer_;
  std::vector<bool> visited_;
  std::vector<TabularTransition> transitions_, displayed_episode_;
  Eigen::VectorXd reward_;
  bool has_solution_ = false;
  PolicyGap task_result_;
  std::vector<double> gaps_;
};

}  // namespace

std::unique_ptr<ExplorationTrial> make_tabular_trial(const GridWorld& environment,
                                                     const std::string& method,
                                                     std::uint64_t seed) {
  return std::make_unique<TabularTrial>(environment, method, seed);
}

}  // namespace unfog
