#include <algorithm>
#include <cmath>

#include "bandits/bernoulli_bandit.h"
#include "core/string_utils.h"
#include "labs/common/command.h"
#include "labs/common/lecture_labs.h"

namespace unfog {
namespace {

enum class Command : std::uint8_t { kPull, kRestart };
constexpr std::array<CommandName<Command>, 2> kCommands{
    {{Command::kPull, "pull"}, {Command::kRestart, "again"}}};

struct BernoulliBanditConfig {
  explicit BernoulliBanditConfig(const Settings& settings)
      : seed(settings.get_int64("seed")),
        means(settings.get_list("means")),
        arm_count(means.empty() ? settings.get_int("arms") : static_cast<int>(means.size())),
        round_count(settings.get_int("rounds")),
        has_full_feedback(settings.get_string("feedback") == "full"),
        is_play_mode(settings.get_string("problem") == "play"),
        user_pulls(settings.get_string("plays")) {
    if (arm_count < 2 || arm_count > 12) {
      throw InputError(
          ErrorCode::kInvalidSetting,
          "The setting means has " + format_count(arm_count, "number") + "; expected 2 to 12.");
    }
    const auto is_arm = [&](char letter) { return letter >= 'A' && letter < 'A' + arm_count; };
    if (std::ssize(user_pulls) > round_count || !std::ranges::all_of(user_pulls, is_arm)) {
      throw InputError(ErrorCode::kInvalidSetting,
                       "The setting plays is " + quote_text(user_pulls) +
                           "; expected a capital letter from A to " +
                           static_cast<char>('A' + arm_count - 1) + " for each of at most " +
                           format_count(round_count, "round") + ".");
    }
  }

  std::int64_t seed;
  std::vector<double> means;  // If empty, they are sampled for each seed.
  int arm_count, round_count;
  bool has_full_feedback, is_play_mode;
  std::string user_pulls;
};

// Samples every arm's reward in every round, so all policies share common random numbers.
class BernoulliBanditEnvironment {
 public:
  BernoulliBanditEnvironment(const BernoulliBanditConfig& config, std::uint64_t seed)
      : random_(seed, "rewards"),
        has_full_feedback_(config.has_full_feedback),
        means_(config.arm_count) {
    Random random(seed, "means");
    for (double& mean : means_) mean = random.sample_uniform();
    if (!config.means.empty()) means_ = Eigen::ArrayXd::Map(config.means.data(), config.arm_count);
  }

  void pull_arm(int arm, double probability, BanditPolicy& policy) {
    for (int arm_index = 0; arm_index < means_.size(); ++arm_index) {
      const bool is_success = random_.sample_uniform() < means_[arm_index];
      if (has_full_feedback_ || arm_index == arm)
        policy.observe_reward(arm_index, is_success, has_full_feedback_ ? 1 : probability);
      if (arm_index == arm) win_count_ += static_cast<int>(is_success);
    }
    regret_ += means_.maxCoeff() - means_[arm];
    ++round_;
  }

  // Draws each arm's posterior as a violin plot, next to the standard deviation of its reward.
  [[nodiscard]] Scene build_scene(const ArmCounts& counts, const std::string& color,
                                  bool show_true_means) const {
    constexpr int kPointCount = 60;
    Scene scene{
        .caption = "Won " + std::to_string(win_count_) + " of " + std::to_string(round_) +
                   ". Wide is where an arm's mean may be. A thin bar is one reward's spread" +
                   (show_true_means ? ", and a tick the truth." : "."),
        .ground = "card",
        .camera = {{-0.6F, -0.12F, static_cast<float>(counts.get_arm_count()) - 0.4F, 1}},
        .stretched = true,
        .framed = true};
    for (int arm = 0; arm < counts.get_arm_count(); ++arm) {
      const auto x = static_cast<float>(arm);
      const double mode =
          std::clamp(counts.compute_means()[arm], 0.5 / kPointCount, 1 - 0.5 / kPointCount);
      Shape violin{"polygon", color, std::vector<Point>(2 * kPointCount)};
      for (int i = 0; i < kPointCount; ++i) {
        const double mean = (i + 0.5) / kPointCount;
        const auto half_width = static_cast<float>(
            0.002 + 0.3 * std::exp(counts.successes[arm] * std::log(mean / mode) +
                                   counts.failures[arm] * std::log((1 - mean) / (1 - mode))));
        violin.points[i] = {x - half_width, static_cast<float>(mean)};
        violin.points[2 * kPointCount - 1 - i] = {x + half_width, static_cast<float>(mean)};
      }
      const auto posterior_mean =
          static_cast<float>((counts.successes[arm] + 1) / (counts.get_pull_counts()[arm] + 2));
      const float reward_stddev = std::sqrt(posterior_mean * (1 - posterior_mean));
      const auto true_mean = static_cast<float>(means_[arm]);
      scene.scenery.push_back(violin);
      scene.scenery.push_back({"line",
                               "faint",
                               {{x + 0.38F, std::max(0.F, posterior_mean - reward_stddev)},
                                {x + 0.38F, std::min(1.F, posterior_mean + reward_stddev)}}});
      if (show_true_means)
        scene.scenery.push_back({"line", "ink", {{x - 0.34F, true_mean}, {x + 0.34F, true_mean}}});
      scene.labels.push_back({std::string{static_cast<char>('A' + arm), ' '} +
                                  format_fixed(counts.get_pull_counts()[arm], 0),
                              {x, 0},
                              {0.5F, 0}});
    }
    return scene;
  }

  [[nodiscard]] int get_round() const { return round_; }
  [[nodiscard]] int get_win_count() const { return win_count_; }
  [[nodiscard]] double get_regret() const { return regret_; }

 private:
  Random random_;
  bool has_full_feedback_;
  Eigen::ArrayXd means_;
  int round_ = 0, win_count_ = 0;
  double regret_ = 0;
};

class BernoulliBanditTrial final : public Trial {
 public:
  BernoulliBanditTrial(const BernoulliBanditConfig& config, const std::string& method,
                       std::uint64_t seed)
      : random_(seed, "gambler"),
        environment_(config, seed),
        round_count_(config.is_play_mode ? static_cast<int>(config.user_pulls.size())
                                         : config.round_count),
        show_true_means_(round_count_ >= config.round_count),
        policy_(make_bandit_policy(method, config.arm_count, config.round_count)) {
    curves[0].add(0, 0);
  }

  bool step() override {
    for (const int end = std::min({round_count_, get_next_evaluation_step(environment_.get_round()),
                                   environment_.get_round() + 1 + round_count_ / 50});
         environment_.get_round() < end;) {
      const Eigen::ArrayXd probabilities =
          policy_->compute_action_probabilities(environment_.get_round() + 1, random_);
      const int arm = sample_categorical(probabilities, random_);
      environment_.pull_arm(arm, probabilities[arm], *policy_);
    }
    curves[0].add(environment_.get_round(), environment_.get_regret());
    const ArmCounts& counts = policy_->get_counts();
    int most_pulled_arm = 0;
    const double pseudo_count = counts.get_pull_counts().maxCoeff(&most_pulled_arm) + 2;
    const double variance = (counts.successes[most_pulled_arm] + 1) *
                            (counts.failures[most_pulled_arm] + 1) / (pseudo_count * pseudo_count);
    epistemic_stddev_.add(environment_.get_round(), std::sqrt(variance / (pseudo_count + 1)));
    aleatoric_stddev_.add(environment_.get_round(),
                          std::sqrt(variance * pseudo_count / (pseudo_count + 1)));
    return environment_.get_round() < round_count_;
  }

  [[nodiscard]] std::vector<Metric> get_metrics() const override {
    return {{"regret", "Regret", environment_.get_regret()},
            {"wins", "Wins", 1.0 * environment_.get_win_count()}};
  }
  [[nodiscard]] Scene build_scene(const std::string& color) const override {
    return environment_.build_scene(policy_->get_counts(), color, show_true_means_);
  }

  void populate_view(View& view) const override {
    view.plots.push_back(
        {"Two kinds of doubt about its favourite arm",
         "Rounds",
         "Deviation",
         false,
         {make_line_series("Epistemic: of the mean", "agent", epistemic_stddev_),
          make_line_series("Aleatoric: of a reward", "faint", aleatoric_stddev_)}});
  }

 private:
  Random random_;
  BernoulliBanditEnvironment environment_;
  int round_count_;
  bool show_true_means_;
  std::unique_ptr<BanditPolicy> policy_;
  Curve epistemic_stddev_, aleatoric_stddev_;
};

void extend_view(const BernoulliBanditConfig& config, View& view) {
  view.controls.push_back(
      {"Feedback",
       {{"Only the arm played", "set", "feedback", "bandit", true, !config.has_full_feedback},
        {"Every arm", "set", "feedback", "full", true, config.has_full_feedback}}});
  if (!config.is_play_mode) return;
  BernoulliBanditEnvironment environment(config, config.seed);
  const auto user_posterior = make_bandit_policy("thompson", config.arm_count, 1);
  Curve regret{{0}, {0}};
  for (const char letter : config.user_pulls) {
    environment.pull_arm(letter - 'A', 1, *user_posterior);
    regret.add(environment.get_round(), environment.get_regret());
  }
  const bool is_done = environment.get_round() >= config.round_count;
  view.tally = format_progress(environment.get_round(), config.round_count, "round");
  if (is_done)
    view.headline = "You won " + std::to_string(environment.get_win_count()) +
                    ", with a regret of " + format_fixed(environment.get_regret(), 1);
  view.stage
      .insert(view.stage.begin(),
              environment.build_scene(user_posterior->get_counts(), "ink", is_done))
      ->title = "You";
  view.plots[0].series.push_back(make_line_series("You", "ink", regret));
  if (!is_done) view.plots.erase(view.plots.begin());  // Regret reveals the best arm.
  if (!is_done) view.sheets.clear();
  ControlGroup arm_controls{"Pull"};
  for (const char letter : std::string_view("ABCDEFGHIJKL").substr(0, config.arm_count))
    arm_controls.controls.push_back(
        {{letter}, "nudge", "pull", {letter}, !is_done, false, {letter}});
  arm_controls.controls.push_back({"Play again", "nudge", "again"});
  view.controls.insert(view.controls.begin(), arm_controls);
}

Assignments on_command(const BernoulliBanditConfig& config, const std::string& name,
                       const std::string& value) {
  if (parse_command(kCommands, name) == Command::kPull)
    return {{"plays", config.user_pulls + value}};
  return {{"plays", ""}, {"seed", std::to_string((config.seed + 1) % (1LL << 32))}};
}

LectureSpec make_spec(const Settings& settings) {
  if (settings.get_string("problem") == "hill") return make_continuous_bandit_spec(settings);
  const BernoulliBanditConfig config(settings);
  LectureSpec spec{.headline = config.is_play_mode ? "Pull an arm" : "Which arm pays most?",
                   .note = config.is_play_mode
                               ? "Each arm pays 1 or 0, at a rate that you do not know. The rules "
                                 "play as many rounds as you do, with the same luck."
                               : "More pulls narrow what it believes about an arm's mean. They do "
                                 "nothing to the noise in a reward.",
                   .methods = {{"thompson", "Thompson"},
                               {"epsilon-greedy", "ε-greedy"},
                               {"ucb", "UCB"},
                               {"boltzmann", "Boltzmann"},
                               {"inverse-gap", "Inverse gap"},
                               {"exp3", "EXP3"},
                               {"ids", "IDS"}},
                   .create_trial = make_trial_factory<BernoulliBanditTrial>(config),
                   .trial_seconds = 1e-5 * (config.is_play_mode ? 1 : config.round_count),
                   .plots = {{"What each has lost", "Rounds", "Regret"}},
                   .scene_count = config.is_play_mode ? 1 : 2,
                   .display_seconds = config.is_play_mode ? 0 : 0.04F,
                   .default_seed_count =
                       config.is_play_mode ? 1 : std::clamp(40'000 / config.round_count, 4, 400),
                   .extend_view = std::bind_front(extend_view, config),
                   .on_command = std::bind_front(on_command, config)};
  if (config.arm_count == 2 && config.round_count <= kMaxBayesOptimalRounds)
    spec.methods.insert(spec.methods.begin() + 1, {"bayes-optimal", "Bayes-optimal"});
  return spec;
}

}  // namespace

LabDescriptor make_bandits_descriptor() {
  return make_lecture_lab(
      {.name = "bandits",
       .title = "Bandits",
       .guide =
           "You see only the reward of what you chose, so you must pay to learn. Watch where each "
           "rule spends its pulls. "
           "With feedback on every arm there is nothing to explore, and dithering is pure loss.",
       .settings = {make_choice_setting("problem", "Problem",
                                        "Compare policies on a few arms, play against them, or "
                                        "optimise a continuous action.",
                                        {"arms", "play", "hill"}),
                    make_integer_setting(
                        "arms", "Arms",
                        "Their means are drawn uniformly. Two arms and at most 200 "
                        "rounds add the Bayes-optimal policy.",
                        5, 2, 12),
                    {.name = "means",
                     .label = "Means",
                     .help = "Each arm's success probability. If empty, they are sampled.",
                     .default_value = std::vector<double>(),
                     .high = 1},
                    make_integer_setting("rounds", "Rounds", "Pulls for each player.", 1000, 1,
                                         100'000),
                    make_choice_setting("feedback", "Feedback",
                                        "The reward of the choice alone, or of every choice.",
                                        {"bandit", "full"}),
                    add_dependencies({"problem", "arms", "means", "rounds", "feedback", "seed"},
                                     make_text_setting("plays", "Your pulls",
                                                       "A letter for each arm that you pulled."))},
       .presets = {{"arms", "Seven rules", {}},
                   {"play",
                    "Play against them",
                    {{"problem", "play"}, {"arms", "4"}, {"rounds", "40"}}},
                   {"optimal", "The best possible", {{"arms", "2"}, {"rounds", "100"}}},
                   {"hill", "A continuous action", {{"problem", "hill"}}}}},
      {"thompson", "epsilon-greedy", "ucb", "boltzmann", "inverse-gap", "exp3", "ids",
       "bayes-optimal", "one-point", "no-baseline"},
      make_spec);
}

}  // namespace unfog
