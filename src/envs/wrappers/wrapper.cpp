#include "envs/wrappers/wrapper.h"

#include <algorithm>

#include "envs/tabular/maze.h"

namespace unfog {
namespace {

constexpr int kMapSize = 11;

class ActionRepeat final : public Wrapper {
 public:
  ActionRepeat(std::unique_ptr<Environment> inner, EnvironmentInfo info, int count,
               bool ignore_termination)
      : Wrapper(std::move(inner), std::move(info)),
        count_(count),
        ignore_termination_(ignore_termination) {}

  [[nodiscard]] StepResult step(const Eigen::VectorXd& state, const Eigen::VectorXd& action,
                                Random& random) const override {
    StepResult total{state};
    for (int i = 0; i < count_ && !total.terminated; ++i) {
      StepResult result = Wrapper::step(total.state, action, random);
      total.state = std::move(result.state);
      if (!total.is_success) total.reward += result.reward;
      if (result.terminated) (ignore_termination_ ? total.is_success : total.terminated) = true;
    }
    return total;
  }

  void predict_next_states(Batch& states, const Batch& actions, Batch& uncertainty) override {
    for (int i = 0; i < count_; ++i) Wrapper::predict_next_states(states, actions, uncertainty);
  }

 private:
  int count_;
  bool ignore_termination_;
};

class CoverageMap final : public Wrapper {
 public:
  CoverageMap(std::unique_ptr<Environment> inner, EnvironmentInfo info, std::array<MapAxis, 2> axes)
      : Wrapper(std::move(inner), std::move(info)), axes_(axes) {}

  [[nodiscard]] Eigen::VectorXd reset(Random& random) const override {
    return Wrapper::reset(random).cast<float>().cast<double>();
  }

  [[nodiscard]] StepResult step(const Eigen::VectorXd& state, const Eigen::VectorXd& action,
                                Random& random) const override {
    StepResult result = Wrapper::step(state, action, random);
    result.state = result.state.cast<float>().cast<double>();
    return result;
  }

  // An angle is relative to the mean initial state, so that it wraps as far from there as possible.
  [[nodiscard]] Point get_map_position(const Eigen::VectorXf& observation) const override {
    Point position{};
    for (const int axis : {0, 1}) {
      const int i = axes_[axis].variable;
      const double initial_value = (get_info().initial_low[i] + get_info().initial_high[i]) / 2;
      const double offset = get_spec().state_variables[i].is_angle
                                ? wrap_angle(observation[i] - initial_value)
                                : observation[i] - get_encoder().centre[i];
      position[axis] = static_cast<float>(
          std::clamp(offset / get_encoder().half_range[i], -0.999, 0.999) * kMapSize / 2);
    }
    return position;
  }

  [[nodiscard]] Scene render_overview(std::span<const Trajectory> /*clips*/) const override {
    const TileMap floor(kMapSize, kMapSize, '.');
    const auto [left, bottom, right, top] = floor.get_bounds();
    Scene scene = render_maze(floor);
    scene.labels = {{axes_[0].label, {right, bottom}, {1, 1}}, {axes_[1].label, {left, top}}};
    return scene;
  }

 private:
  std::array<MapAxis, 2> axes_;
};

}  // namespace

std::unique_ptr<Environment> repeat_actions(std::unique_ptr<Environment> inner, int count,
                                            bool ignore_termination) {
  EnvironmentInfo info = inner->get_info();
  info.max_episode_steps /= count;
  info.display_seconds *= count;
  return std::make_unique<ActionRepeat>(std::move(inner), std::move(info), count,
                                        ignore_termination);
}

std::unique_ptr<Environment> add_coverage_map(std::unique_ptr<Environment> inner, MapAxis x_axis,
                                              MapAxis y_axis) {
  EnvironmentInfo info = inner->get_info();
  const Eigen::VectorXd half_range = (info.state_high - info.state_low) / 2;
  info.encoder.centre = (info.state_low + half_range).cast<float>();
  info.encoder.half_range = half_range.cast<float>();
  if (half_range.size() == 2)
    info.encoder.fourier_frequencies = make_fourier_frequencies(half_range, 4, 0.7);
  info.max_episode_steps = std::min(100, info.max_episode_steps);
  TileMap tile_map(kMapSize, kMapSize, '.');
  tile_map.set_tile(tile_map.get_cell_at(0, 0), 'S');
  info.map = tile_map.to_string();
  return std::make_unique<CoverageMap>(std::move(inner), std::move(info),
                                       std::array{x_axis, y_axis});
}

}  // namespace unfog
