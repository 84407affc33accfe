#include <algorithm>

#include "core/string_utils.h"
#include "envs/tabular/deep_sea.h"
#include "exploration/deep_sea_agents.h"
#include "labs/common/lecture_labs.h"
#include "math/top_k.h"

namespace unfog {
namespace {

constexpr int kEpisodesAfterSolving = 20;  // Episodes run before evaluating the final policy.

struct DeepSeaConfig {
  int size, max_episodes;
};

class DeepSeaTrial final : public Trial {
 public:
  DeepSeaTrial(DeepSeaConfig config, const std::string& method, std::uint64_t seed)
      : size_(config.size),
        max_episodes_(config.max_episodes),
        environment_(size_, Random(seed, "sea")),
        random_(seed, "diver"),
        agent_(make_deep_sea_agent(method, size_, random_)) {}

  // bsuite's criterion: solved once fewer than 90% of the episodes have left the diagonal.
  bool step() override {
    for (const int end = std::min(get_next_evaluation_step(episode_count_), episode_count_ + 50);
         episode_count_ < std::min(end, max_episodes_);) {
      sampled_q_values_ = agent_->sample_q_values(random_);
      episode_ = run_episode(sampled_q_values_, agent_->get_epsilon());
      agent_->learn_from_episode(episode_, random_);
      ++episode_count_;
      const auto diagonal_depth = static_cast<int>(
          std::ranges::find(episode_, false, &DeepSeaTransition::moved_right) - episode_.begin());
      max_depth_ = std::max(max_depth_, diagonal_depth);
      bad_episode_count_ += static_cast<int>(diagonal_depth < size_);
      if (solved_episode_ > 0 || 10 * bad_episode_count_ >= 9 * episode_count_) continue;
      solved_episode_ = episode_count_;
      max_episodes_ = std::min(max_episodes_, solved_episode_ + kEpisodesAfterSolving);
    }
    curves[0].add(episode_count_, 1.0 * max_depth_ / size_);
    if (episode_count_ < max_episodes_) return true;
    for (const DeepSeaTransition& transition : run_episode(agent_->estimate_q_values(), 0))
      final_return_ += transition.reward;
    return false;
  }

  [[nodiscard]] std::vector<Metric> get_metrics() const override {
    return {{"episodes_to_solve", "Episodes to solve",
             solved_episode_ > 0 ? solved_episode_ : kMissingValue},
            {"final_return", "Return of its final policy", final_return_}};
  }

  [[nodiscard]] Scene build_scene(const std::string& color) const override {
    const auto side = static_cast<float>(size_);
    const auto get_cell_center = [&](int row, int column) {
      return Pose{static_cast<float>(column) + 0.5F, side - static_cast<float>(row) - 0.5F, 0};
    };
    Scene scene{
        .caption = "Episode " + std::to_string(episode_count_) +
                   (solved_episode_ > 0 ? ", solved at " + std::to_string(solved_episode_) : "") +
                   ". Yellow is where this episode's belief is richest.",
        .ground = "card",
        .camera = {{0, 0, side, side}},
        .framed = true,
        .heat = {{0, 0, side, side}, size_}};
    if (episode_.empty()) return scene;
    const Eigen::VectorXd values = sampled_q_values_.colwise().maxCoeff();
    scene.heat.values.resize(size_ * size_);
    Sprite sprite{
        color,
        {{"disc", "card", {{0, 0}}, 0.035F * side}, {"disc", "own", {{0, 0}}, 0.027F * side}}};
    for (int row = 0; row < size_; ++row) {
      // Normalized per row, since values decrease with depth.
      const auto row_values = values.segment(get_deep_sea_cell_index(row, 0), row + 1);
      for (int column = 0; column < size_; ++column)
        scene.heat.values[(size_ - 1 - row) * size_ + column] =
            static_cast<float>((row_values[std::min(row, column)] - row_values.minCoeff()) /
                               (row_values.maxCoeff() - row_values.minCoeff() + 1e-3));
      sprite.poses.push_back(
          get_cell_center(row, episode_[row].cell - get_deep_sea_cell_index(row, 0)));
    }
    scene.actors = {
        {"card",
         {{"polygon", "own", {{1, side + 0.1F}, {side + 0.1F, side + 0.1F}, {side + 0.1F, 0.9F}}}},
         {{0, 0, 0}},
         false},
        sprite};
    scene.labels = {{"treasure", {side, 1.5F}, {1, 1}}};
    return scene;
  }

 private:
  std::vector<DeepSeaTransition> run_episode(const Eigen::Matrix2Xd& q_values, float epsilon) {
    std::vector<DeepSeaTransition> episode;
    for (int row = 0, column = 0; row < size_; ++row) {
      const int cell = get_deep_sea_cell_index(row, column);
      const int action = random_.sample_uniform() < epsilon ? random_.sample_index(2)
                                                            : argmax(q_values.col(cell), random_);
      const auto [next_column, reward] = environment_.step(row, column, action);
      episode.push_back({cell, action, reward,
                         row + 1 < size_ ? get_deep_sea_cell_index(row + 1, next_column) : -1,
                         next_column > column});
      column = next_column;
    }
    return episode;
  }

  int size_, max_episodes_;
  DeepSea environment_;
  Random random_;
  std::unique_ptr<DeepSeaAgent> agent_;
  int episode_count_ = 0, bad_episode_count_ = 0, solved_episode_ = 0, max_depth_ = 0;
  double final_return_ = 0;
  Eigen::Matrix2Xd sampled_q_values_;
  std::vector<DeepSeaTransition> episode_;
};

LectureSpec make_spec(const Settings& settings) {
  const DeepSeaConfig config{settings.get_int("size"), settings.get_int("episodes")};
  return {
      .headline = "One way down in 2 to the power " + std::to_string(config.size),
      .note =
          "Only going right at every step finds the treasure, and each step right costs a "
          "little. A belief that is held for a whole episode gets there. Random steps do not.",
      .methods = {{"psrl", "PSRL"},
                  {"boot-dqn", "Bootstrapped DQN"},
                  {"epsilon-greedy", "ε-greedy"}},
      .create_trial = make_trial_factory<DeepSeaTrial>(config),
      .trial_seconds = std::min(0.5, 5e-4 * config.max_episodes),
      .plots = {{"How far each has got", "Episodes", "Share of the way", false, {}, true}},
      .scene_count = 3,
      .display_seconds = 0.015F,
      .default_seed_count = 4,
      .sweep_sizes = {4, 8, 12, 16, 20},
      .sweep_plots = {{"Episodes to solve; the limit if it never did", "Size", "Episodes", true}},
      .missing_value = 1.0 * config.max_episodes};
}

}  // namespace

LabDescriptor make_deep_sea_descriptor() {
  return make_lecture_lab(
      {.name = "deep-sea",
       .title = "Deep Sea",
       .guide = "Posterior sampling draws one guess at the world, and acts on it to the end. Wrong "
                "guesses lead it to new cells, "
                "so it needs a few episodes for each row. Dithering needs twice as many for each "
                "row that is added.",
       .settings = {make_integer_setting("size", "Size", "The number of rows.", 12, 2, 64),
                    make_integer_setting("episodes", "Episodes", "The maximum number of episodes.",
                                         10'000, 1, 100'000)},
       .presets = {{"twelve", "Three divers", {}}, {"twenty", "A deeper sea", {{"size", "20"}}}}},
      {"psrl", "boot-dqn", "epsilon-greedy"}, make_spec);
}

}  // namespace unfog
