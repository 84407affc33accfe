// Continuous-action bandit: the reward is a noisy paraboloid over [-1, 1]².
#include "bandits/one_point_gradient.h"
#include "labs/common/lecture_labs.h"

namespace unfog {
namespace {

struct ContinuousBanditConfig {
  int round_count;
  bool has_full_feedback;
};

class ContinuousBanditTrial final : public Trial {
 public:
  ContinuousBanditTrial(ContinuousBanditConfig config, const std::string& method,
                        std::uint64_t seed)
      : random_(seed, "hill"),
        round_count_(config.round_count),
        has_full_feedback_(config.has_full_feedback),
        learner_({-0.8, -0.8}, method == "one-point") {
    for (double& coordinate : optimum_) coordinate = random_.sample_uniform(0, 0.6F);
    record_point();
  }

  bool step() override {
    for (const int end = std::min(round_count_, get_next_evaluation_step(round_)); round_ < end;
         ++round_) {
      const Eigen::Vector2d action =
          has_full_feedback_ ? learner_.get_position() : learner_.sample_action(random_);
      regret_ += 1 - compute_mean_reward(action);
      learner_.apply_gradient(has_full_feedback_
                                  ? Eigen::Vector2d((optimum_ - action) / 2)
                                  : learner_.estimate_gradient(compute_mean_reward(action) +
                                                               0.05 * random_.sample_normal()));
    }
    record_point();
    return round_ < round_count_;
  }

  [[nodiscard]] std::vector<Metric> get_metrics() const override {
    return {{"regret", "Regret", regret_},
            {"distance", "Distance from the top", (learner_.get_position() - optimum_).norm()}};
  }

  [[nodiscard]] Scene build_scene(const std::string& color) const override {
    constexpr int kGridSize = 21;
    Scene scene{.caption = "Yellow pays most. The line is its best guess over time.",
                .ground = "card",
                .actors = {{color,
                            {{"disc", "card", {{0, 0}}, 0.06F}, {"disc", "own", {{0, 0}}, 0.045F}},
                            path_}},
                .camera = {{-1, -1, 1, 1}},
                .framed = true,
                .heat = {{-1, -1, 1, 1}, kGridSize}};
    for (int cell = 0; cell < kGridSize * kGridSize; ++cell) {
      const Eigen::Vector2d position =
          (2 * Eigen::Vector2i(cell % kGridSize, cell / kGridSize).cast<double>().array() + 1) /
              kGridSize -
          1;
      scene.heat.values.push_back(
          static_cast<float>(std::pow(std::max(0.0, compute_mean_reward(position)), 3)));
    }
    return scene;
  }

 private:
  [[nodiscard]] double compute_mean_reward(const Eigen::Vector2d& position) const {
    return 1 - (position - optimum_).squaredNorm() / 4;
  }

  void record_point() {
    curves[0].add(round_, regret_);
    path_.push_back({static_cast<float>(learner_.get_position().x()),
                     static_cast<float>(learner_.get_position().y()), 0});
  }

  Random random_;
  int round_count_;
  bool has_full_feedback_;
  OnePointGradientAscent learner_;
  Eigen::Vector2d optimum_;
  int round_ = 0;
  double regret_ = 0;
  std::vector<Pose> path_;
};

}  // namespace

LectureSpec make_continuous_bandit_spec(const Settings& settings) {
  const ContinuousBanditConfig config{settings.get_int("rounds"),
                                      settings.get_string("feedback") == "full"};
  return {.headline = "A gradient from one reward",
          .note = config.has_full_feedback
                      ? "With full feedback both are told the gradient itself."
                      : "Each tries one point nearby, and leans that way by its reward. Both "
                        "estimates have the right mean. A baseline takes most of the noise out.",
          .methods = {{"one-point", "With a baseline"}, {"no-baseline", "Without"}},
          .create_trial = make_trial_factory<ContinuousBanditTrial>(config),
          .trial_seconds = 3e-7 * (config.round_count + 1000),
          .plots = {{"What each has lost", "Rounds", "Regret"}},
          .display_seconds = 0.06F,
          .default_seed_count = 16};
}

}  // namespace unfog
