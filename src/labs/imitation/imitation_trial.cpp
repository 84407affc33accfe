#include "labs/imitation/imitation_trial.h"

#include <algorithm>

#include "core/string_utils.h"

namespace unfog {
namespace {

constexpr std::array<TileType, 5> kTileTypes{
    {{'#', "Wall"}, {'.', "Floor"}, {'S', "Start"}, {'G', "Goal"}, {'~', "Mud"}}};
constexpr std::string_view kActionLetters = "NESW";
constexpr std::array kVariants{"nothing", "start", "walls"};

std::string_view get_map_text(const std::string& variant) {
  if (variant == "start")
    return "........./...~~~.../...~~~..G/...~~~.../...~~~.../.S.~~~.../.........";
  if (variant == "walls")
    return "....#..../...~#~.../S..~~~..G/...~~~.../...~~~.../...~~~.../.........";
  return "........./...~~~.../S..~~~..G/...~~~.../...~~~.../...~~~.../.........";
}

std::vector<TrajectoryPreference> collect_preferences(const ImitationConfig& config,
                                                      const ImitationGridWorld& environment,
                                                      const Logits& cloned_policy,
                                                      std::uint64_t seed) {
  if (!config.user_preferences.empty()) return config.user_preferences;
  std::vector<TrajectoryPreference> comparisons;
  Random random(seed, "teacher");
  for (int i = 0; i < config.comparison_count; ++i) {
    TrajectoryPreference& pair = comparisons.emplace_back(
        sample_comparison_pair(environment, cloned_policy, Random(seed, "pair", i)));
    if (random.sample_uniform() > 1 / (1 + std::exp(environment.compute_return(pair.clips[1]) -
                                                    environment.compute_return(pair.clips[0]))))
      pair.choice = Choice::kRight;
  }
  return comparisons;
}

class ImitationTrial final : public Trial {
 public:
  ImitationTrial(ImitationConfig config, std::string method, std::uint64_t seed)
      : config_(std::move(config)), method_(std::move(method)), seed_(seed) {}

  bool step() override {
    train();
    for (const char* variant : kVariants) {
      const ImitationGridWorld environment(variant);
      Random random(seed_, variant);
      const std::vector<TabularTrajectory> trajectories = roll_out_policy(environment, random);
      double total_return = 0;
      for (const TabularTrajectory& trajectory : trajectories)
        total_return += environment.compute_return(trajectory);
      scores_.push_back(total_return / static_cast<double>(trajectories.size()) /
                        environment.get_grid_world().get_optimal_return(environment.get_reward()));
      if (variant == config_.displayed_variant)
        displayed_trajectories_.assign(trajectories.begin(), trajectories.begin() + 4);
    }
    curves[0] = {{0, 1, 2}, scores_};
    return false;
  }

  [[nodiscard]] std::vector<Metric> get_metrics() const override {
    const auto get_score = [&](std::size_t index) {
      return index < scores_.size() ? scores_[index] : 0;
    };
    return {{"score", "Score where it was taught", get_score(0)},
            {"moved_start", "With the start moved", get_score(1)},
            {"moved_walls", "With a new wall", get_score(2)}};
  }

  [[nodiscard]] Scene build_scene(const std::string& color) const override {
    Scene scene =
        ImitationGridWorld(config_.displayed_variant).build_scene(displayed_trajectories_, color);
    const auto index = std::ranges::find(kVariants, config_.displayed_variant) - kVariants.begin();
    scene.caption = std::string(weights_.size() > 0 ? "Learns a reward." : "Learns a policy.") +
                    " Scores " + format_fixed(get_metrics()[index].value, 2) + ".";
    return scene;
  }

 private:
  void train() {
    const GridWorld& grid_world = training_environment_.get_grid_world();
    const int state_count = grid_world.get_topology().get_state_count();
    const std::vector<TabularTrajectory> demonstrations =
        collect_demonstrations(config_, training_environment_, Random(seed_, "shown"));
    const Logits cloned_policy = policy_ = fit_behaviour_cloning(demonstrations, state_count);
    if (method_ == "inverse-rl")
      weights_ = fit_max_entropy_irl(grid_world.get_topology(), grid_world.get_true_model(),
                                     training_environment_.get_features(), demonstrations);
    if (method_ == "reward")
      weights_ = fit_preference_weights(
          training_environment_.get_features(),
          collect_preferences(config_, training_environment_, cloned_policy, seed_));
    if (method_ == "dpo") {
      const std::vector<TrajectoryPreference> pairs =
          collect_preferences(config_, training_environment_, cloned_policy, seed_);
      for (int step = 0; step < 60; ++step) run_dpo_step(cloned_policy, pairs, 0.3, 8, policy_);
    }
    Random random(seed_, "practice");
    double baseline = 0;
    for (int episode = 0; method_ == "cloning-rl" && episode < 1500; ++episode) {
      const TabularTrajectory trajectory = training_environment_.roll_out(policy_, random);
      const double advantage = training_environment_.compute_return(trajectory) - baseline;
      baseline += advantage / std::min(episode + 1, 20);
      if (episode > 0)
        accumulate_policy_gradient(Logits(policy_), trajectory, 0.03 * advantage, policy_);
    }
  }

  // A learned reward is optimized in `environment`. A learned policy is transferred cell by cell.
  [[nodiscard]] std::vector<TabularTrajectory> roll_out_policy(
      const ImitationGridWorld& environment, Random& random) const {
    const GridWorld& grid_world = environment.get_grid_world();
    std::vector<TabularTrajectory> trajectories(100);
    if (weights_.size() > 0) {
      const Eigen::VectorXd reward = environment.get_features().transpose().lazyProduct(weights_);
      const TabularPolicy plan = grid_world.make_mdp(reward).solve();
      for (TabularTrajectory& trajectory : trajectories)
        trajectory = grid_world.rollout(plan, random);
      return trajectories;
    }
    Logits logits_by_cell =
        Logits::Zero(kDirectionCount, grid_world.get_maze().get_tile_map().get_cell_count());
    for (int state = 0; state < policy_.cols(); ++state)
      logits_by_cell.col(training_environment_.get_grid_world().get_maze().get_cell(state)) =
          policy_.col(state);
    Logits transferred_policy(kDirectionCount, grid_world.get_topology().get_state_count());
    for (int state = 0; state < transferred_policy.cols(); ++state)
      transferred_policy.col(state) = logits_by_cell.col(grid_world.get_maze().get_cell(state));
    for (TabularTrajectory& trajectory : trajectories)
      trajectory = environment.roll_out(transferred_policy, random);
    return trajectories;
  }

  ImitationConfig config_;
  std::string method_;
  std::uint64_t seed_;
  ImitationGridWorld training_environment_{"nothing"};
  Logits policy_;
  Eigen::VectorXd weights_;
  std::vector<double> scores_;
  std::vector<TabularTrajectory> displayed_trajectories_;
};

}  // namespace

ImitationGridWorld::ImitationGridWorld(const std::string& variant)
    : grid_world_(Maze(TileMap(get_map_text(variant), kTileTypes)), {}, kHorizon),
      features_(2, grid_world_.get_topology().get_state_count()) {
  features_.row(0) = grid_world_.get_maze().make_tile_indicator('~').transpose();
  features_.row(1) = grid_world_.get_maze().make_tile_indicator('G').transpose();
  reward_ = features_.row(1) - 3 * features_.row(0);
}

TabularTrajectory ImitationGridWorld::roll_out(const std::string& action_letters) const {
  if (action_letters.empty() || action_letters.size() > kHorizon ||
      action_letters.find_first_not_of(kActionLetters) != std::string::npos)
    throw InputError(ErrorCode::kInvalidSetting,
                     "A walk is " + quote_text(action_letters) +
                         "; expected 1 to 20 of the letters N, E, S and W.");
  TabularTrajectory transitions;
  for (int state = 0; std::ssize(transitions) < kHorizon; state = transitions.back().next_state) {
    const auto action = static_cast<int>(kActionLetters.find(
        action_letters[std::min(transitions.size(), action_letters.size() - 1)]));
    transitions.push_back({state, action, grid_world_.get_topology().successors[state][action]});
  }
  return transitions;
}

TabularTrajectory ImitationGridWorld::roll_out(const Logits& policy, Random& random) const {
  TabularTrajectory transitions;
  for (int state = 0; std::ssize(transitions) < kHorizon; state = transitions.back().next_state) {
    const int action = sample_categorical(compute_softmax(policy.col(state)), random);
    transitions.push_back({state, action, grid_world_.get_topology().successors[state][action]});
  }
  return transitions;
}

Scene ImitationGridWorld::build_scene(const std::vector<TabularTrajectory>& trajectories,
                                      const std::string& color) const {
  const TileMap& tile_map = grid_world_.get_maze().get_tile_map();
  Scene scene = render_maze(tile_map);
  scene.scenery.push_back({"tiles", "soil", tile_map.find_centers("~"), 0.5F});
  for (float shift = 0; const TabularTrajectory& trajectory : trajectories) {
    std::vector<Point> path = grid_world_.get_path(trajectory);
    for (auto& [x, y] : path) std::tie(x, y) = std::pair(x + shift, y + shift);
    scene.actors.push_back(make_agent_marker(tile_map, path, color));
    shift = (shift > 0 ? 0 : 0.12F) - shift;
  }
  if (!trajectories.empty()) scene.seconds = 2.5F;
  return scene;
}

ImitationConfig::ImitationConfig(const Settings& settings)
    : seed(settings.get_int64("seed")),
      displayed_variant(settings.get_string("moved")),
      user_mode(settings.get_string("you")),
      demonstration_count(settings.get_int("demonstrations")),
      comparison_count(settings.get_int("comparisons")),
      demonstrations_text(settings.get_string("shown")),
      partial_actions(settings.get_string("walking")),
      preferences_text(settings.get_string("preferred")) {
  const ImitationGridWorld environment("nothing");
  for (const std::string& action_letters : split_string(demonstrations_text, ","))
    user_demonstrations.push_back(environment.roll_out(action_letters));
  const std::vector<std::string> encoded_trajectories = split_string(preferences_text, ",-");
  if (encoded_trajectories.size() % 2 == 1) {
    throw InputError(ErrorCode::kInvalidSetting,
                     "The setting preferred has " +
                         format_count(std::ssize(encoded_trajectories), "walk") +
                         "; expected pairs of walks.");
  }
  for (std::size_t i = 0; i < encoded_trajectories.size(); i += 2)
    user_preferences.push_back({{environment.roll_out(encoded_trajectories[i]),
                                 environment.roll_out(encoded_trajectories[i + 1])},
                                Choice::kLeft});
  if (partial_actions.size() >= ImitationGridWorld::kHorizon) {
    throw InputError(ErrorCode::kInvalidSetting,
                     "The setting walking has " +
                         format_count(std::ssize(partial_actions), "move") +
                         "; expected fewer than 20.");
  }
  if (!partial_actions.empty()) std::ignore = environment.roll_out(partial_actions);
}

std::string encode_actions(const TabularTrajectory& trajectory) {
  std::string action_letters;
  for (const TabularTransition& transition : trajectory)
    action_letters += kActionLetters[transition.action];
  return action_letters;
}

// The simulated expert is ε-greedy with ε = 0.1.
std::vector<TabularTrajectory> collect_demonstrations(const ImitationConfig& config,
                                                      const ImitationGridWorld& environment,
                                                      Random random) {
  if (!config.user_demonstrations.empty()) return config.user_demonstrations;
  std::vector<TabularTrajectory> demonstrations;
  const TabularPolicy expert =
      environment.get_grid_world().make_mdp(environment.get_reward()).solve();
  while (std::ssize(demonstrations) < config.demonstration_count)
    demonstrations.push_back(environment.get_grid_world().rollout(expert, random, 0.1F));
  return demonstrations;
}

TrajectoryPreference sample_comparison_pair(const ImitationGridWorld& environment,
                                            const Logits& cloned_policy, Random random) {
  const Logits tempered_policy = 0.6 * cloned_policy;
  return {{environment.roll_out(tempered_policy, random),
           environment.roll_out(tempered_policy, random)},
          Choice::kLeft};
}

TrialFactory make_imitation_trial_factory(const ImitationConfig& config) {
  return make_trial_factory<ImitationTrial>(config);
}

}  // namespace unfog
