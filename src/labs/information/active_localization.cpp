// Active localization on a known map. After each action the robot observes which of its four
// neighboring cells are walls, and a Bayes filter updates its belief.
#include <bit>

#include "core/string_utils.h"
#include "evaluation/grid_world.h"
#include "exploration/information_gain.h"
#include "labs/common/lecture_labs.h"
#include "math/top_k.h"

namespace unfog {
namespace {

constexpr int kHorizon = 40;

struct LocalizationConfig {
  Maze maze;  // Shared by all seeds.
  double error_probability;
};

class LocalizationTrial final : public Trial {
 public:
  LocalizationTrial(const LocalizationConfig& config, const std::string& method, std::uint64_t seed)
      : grid_world_(config.maze, {.slip = 0.05}, 1),
        is_greedy_(method == "greedy"),
        random_(seed, "position"),
        state_(random_.sample_index(get_state_count())),
        belief_(Eigen::VectorXd::Constant(get_state_count(), 1.0 / get_state_count())),
        observation_probabilities_(get_state_count(), 1 << kDirectionCount) {
    for (int state = 0; state < get_state_count(); ++state) {
      unsigned wall_mask = 0;
      for (int direction = 0; direction < kDirectionCount; ++direction)
        wall_mask |=
            static_cast<unsigned>(grid_world_.get_topology().successors[state][direction] == state)
            << direction;
      for (int observation = 0; observation < observation_probabilities_.cols(); ++observation) {
        const int flipped_bit_count = std::popcount(wall_mask ^ observation);
        observation_probabilities_(state, observation) =
            std::pow(config.error_probability, flipped_bit_count) *
            std::pow(1 - config.error_probability, kDirectionCount - flipped_bit_count);
      }
    }
    record_point();
  }

  bool step() override {
    Eigen::Vector4d negative_entropy = Eigen::Vector4d::Zero();
    for (int action = 0; is_greedy_ && action < kDirectionCount; ++action)
      negative_entropy[action] =
          -compute_expected_entropy(predict_belief(action), observation_probabilities_);
    // Act randomly if no action gains 0.01 bits; the greedy policy can otherwise stall on aliased
    // states.
    if (negative_entropy.maxCoeff() + compute_entropy(belief_) < 0.01) negative_entropy.setZero();
    const int action = argmax(negative_entropy, random_);
    state_ = grid_world_.sample_next_state(state_, action, random_);
    belief_ = compute_posterior(predict_belief(action),
                                observation_probabilities_.col(sample_categorical(
                                    observation_probabilities_.row(state_), random_)));
    record_point();
    return std::ssize(path_) <= kHorizon;
  }

  [[nodiscard]] std::vector<Metric> get_metrics() const override {
    return {{"moves", "Moves until 90% sure and right", localization_step_},
            {"entropy", "Bits of doubt at the end", compute_entropy(belief_)}};
  }

  [[nodiscard]] Scene build_scene(const std::string& color) const override {
    Scene scene = render_maze(grid_world_.get_maze().get_tile_map());
    scene.scenery.resize(3);  // Removes the start marker.
    scene.caption = "After " + format_count(std::ssize(path_) - 1, "move") +
                    ". Yellow discs are where it may be.";
    for (int state = 0; state < get_state_count(); ++state) {
      if (belief_[state] > 1e-3)
        scene.scenery.push_back({"disc",
                                 "right",
                                 {grid_world_.get_maze().get_center(state)},
                                 static_cast<float>(0.6 * std::cbrt(belief_[state]))});
    }
    scene.actors = {make_agent_marker(grid_world_.get_maze().get_tile_map(), path_, color)};
    return scene;
  }

 private:
  [[nodiscard]] int get_state_count() const { return grid_world_.get_topology().get_state_count(); }

  [[nodiscard]] Eigen::VectorXd predict_belief(int action) const {
    Eigen::VectorXd predicted_belief = Eigen::VectorXd::Zero(get_state_count());
    for (int state = 0; state < get_state_count(); ++state) {
      for (int direction = 0; direction < kDirectionCount; ++direction)
        predicted_belief[grid_world_.get_topology().successors[state][direction]] +=
            belief_[state] * grid_world_.get_true_model()[state](action, direction);
    }
    return predicted_belief;
  }

  void record_point() {
    if (std::isnan(localization_step_) && belief_[state_] >= 0.9)
      localization_step_ = static_cast<double>(path_.size());
    curves[0].add(static_cast<double>(path_.size()), compute_entropy(belief_));
    path_.push_back(grid_world_.get_maze().get_center(state_));
  }

  GridWorld grid_world_;
  bool is_greedy_;
  Random random_;
  int state_;
  Eigen::VectorXd belief_;
  Eigen::MatrixXd observation_probabilities_;  // P(observation | state), a row per state.
  std::vector<Point> path_;
  double localization_step_ = kMissingValue;
};

}  // namespace

LectureSpec make_active_localization_spec(const Settings& settings) {
  const std::string& map = settings.get_string("map");
  const LocalizationConfig config{
      Maze(map.empty() ? generate_maze(13, Random(settings.get_int64("seed"), "maze"))
                       : TileMap(map, kMazeTiles)),
      settings.get_double("error")};
  return {.headline = "Where am I?",
          .note =
              "The robot has the map, and senses only the walls beside it. One makes the move that "
              "should leave it least unsure. The other moves at random.",
          .methods = {{"greedy", "Most information"}, {"random", "Random moves"}},
          .create_trial = make_trial_factory<LocalizationTrial>(config),
          .trial_seconds = 0.003,
          .plots = {{"Doubt about its position", "Moves", "Entropy, in bits"}},
          .display_seconds = 0.1F,
          .default_seed_count = 64};
}

}  // namespace unfog
