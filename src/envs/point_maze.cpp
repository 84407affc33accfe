// Our own point maze, modelled on D4RL's (Fu et al. 2020). The action is a force, drag halves the
// velocity at each step, and a wall zeroes it along one axis. The maximum speed is 0.5 cells per
// step. A map with a noisy TV adds four state variables: uniform noise near it, and 0 elsewhere.
#include <algorithm>
#include <cmath>

#include "envs/environment.h"
#include "envs/tabular/maze.h"

namespace unfog {
namespace {

constexpr float kMaxSpeed = 0.5F;
constexpr int kMotionDim = 4;  // x, y and their velocities
constexpr int kNoiseDim = 4;
constexpr float kTvRadius = 1.5F;  // Chebyshev distance in cells

ObservationEncoder make_encoder(const TileMap& tile_map) {
  EnvironmentSpec spec{{{"x"}, {"y"}, {"x_dot"}, {"y_dot"}}, {"push_x", "push_y"}};
  for (int pixel = 1; pixel <= kNoiseDim && !tile_map.find_cells("T").empty(); ++pixel)
    spec.state_variables.push_back({"screen" + std::to_string(pixel)});
  Eigen::VectorXf half_range = Eigen::VectorXf::Ones(spec.get_state_dim());
  half_range.head<kMotionDim>() << tile_map.get_bounds()[2], tile_map.get_bounds()[3], kMaxSpeed,
      kMaxSpeed;
  return {spec, Eigen::VectorXf::Zero(half_range.size()), half_range,
          make_fourier_frequencies(Eigen::Vector2d::Ones(),
                                   2.0 * std::max(tile_map.get_width(), tile_map.get_height()), 4)};
}

// All arithmetic is in single precision.
class PointMaze final : public Environment {
 public:
  explicit PointMaze(const Maze& maze)
      : Environment({.encoder = make_encoder(maze.get_tile_map()),
                     .max_episode_steps = std::max(20, 5 * maze.get_topology().get_max_distance()),
                     .map = maze.get_tile_map().to_string()}),
        tile_map_(maze.get_tile_map()),
        start_(maze.get_center(0)),
        tv_positions_(tile_map_.find_centers("T")) {}

  [[nodiscard]] Eigen::VectorXd reset(Random& random) const override {
    Eigen::VectorXd state = Eigen::VectorXd::Zero(get_spec().get_state_dim());
    for (const int axis : {0, 1}) state[axis] = start_[axis] + random.sample_uniform(-0.25F, 0.25F);
    return state;
  }

  [[nodiscard]] StepResult step(const Eigen::VectorXd& state, const Eigen::VectorXd& action,
                                Random& random) const override {
    Eigen::VectorXf next = state.cast<float>();
    for (const int axis : {0, 1}) {
      next[2 + axis] = (next[2 + axis] + kMaxSpeed * static_cast<float>(action[axis])) / 2;
      next[axis] += next[2 + axis];
      const char tile = tile_map_.get_tile_at(next[0], next[1]);
      if (tile != '#' && tile != ' ') continue;
      next[axis] = static_cast<float>(state[axis]);
      next[2 + axis] = 0;
    }
    const bool near_tv = std::ranges::any_of(tv_positions_, [&](const Point& position) {
      return std::max(std::fabs(position[0] - next[0]), std::fabs(position[1] - next[1])) <
             kTvRadius;
    });
    for (int row = kMotionDim; row < next.size(); ++row)
      next[row] = near_tv ? random.sample_uniform(-1, 1) : 0;
    return {next.cast<double>()};
  }

  [[nodiscard]] Scene render(const Eigen::MatrixXd& states,
                             const std::string& color) const override {
    std::vector<Point> path(states.cols());
    for (int i = 0; i < states.cols(); ++i) path[i] = get_map_position(observe(states.col(i)));
    Scene scene = render_maze(tile_map_);
    scene.actors = {make_agent_marker(tile_map_, path, color)};
    return scene;
  }

  [[nodiscard]] Scene render_overview(std::span<const Trajectory> /*clips*/) const override {
    return render_maze(tile_map_);
  }

 private:
  TileMap tile_map_;
  Point start_;
  std::vector<Point> tv_positions_;
};

}  // namespace

std::unique_ptr<Environment> make_point_maze(const EnvironmentOptions& options) {
  return std::make_unique<PointMaze>(parse_maze(options.map));
}

}  // namespace unfog
