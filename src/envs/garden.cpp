// A rover in a garden. Terrain affects the features but not the dynamics, so one dynamics model
// serves every map.
#include <algorithm>
#include <array>
#include <numbers>

#include "envs/analytic_environment.h"
#include "envs/garden_map.h"
#include "envs/motion_caption.h"

namespace unfog {
namespace {

constexpr int kActionCount = 6;
constexpr int kActionRepeat = 8;
constexpr int kStepCount = kActionCount * kActionRepeat;
constexpr double kTimeStep = 0.1;  // seconds
constexpr double kMaxSpeed = 2.2;
constexpr float kFeatureScale = 10;      // episode total of a feature that is 1 at every step
constexpr int kTerrainFeatureCount = 7;  // features that depend only on the position

constexpr std::string_view kLandmarkTiles = "plfwth";  // each has an attribute, its distance
constexpr float kMaxLandmarkDistance = 8;

std::vector<Attribute> make_garden_attributes() {
  constexpr float kPi = std::numbers::pi_v<float>;
  const std::vector<float> positions{-7, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 7};
  std::vector<Attribute> attributes{
      {"x",
       positions,
       {{-1.8F, "goes to the left side"}, {1.8F, ""}, {99, "goes to the right side"}}},
      {"y", positions, {{-1.8F, "goes to the bottom"}, {1.8F, ""}, {99, "goes to the top"}}},
      {"speed",
       {-2.2F, -1.4F, -0.7F, -0.25F, 0, 0.25F, 0.6F, 1, 1.4F, 1.8F, 2.2F},
       {{-0.2F, "drives backwards"},
        {0.2F, "comes to a stop"},
        {1, "moves slowly"},
        {1.7F, "moves briskly"},
        {99, "moves at full speed"}}},
      {"turn",
       {-3 * kPi, -2 * kPi, -kPi, -kPi / 2, 0, kPi / 2, kPi, 2 * kPi, 3 * kPi},
       {{-4.2F, "circles clockwise"}, {4.2F, ""}, {99, "circles anticlockwise"}}},
      {"distance_from_home",
       {0, 0.7F, 1.5F, 2.5F, 3.5F, 4.5F, 5.5F, 7},
       {{1.8F, "stays near home"}, {4.2F, ""}, {99, "goes far from home"}}}};
  for (const auto& [name, on, noun] : std::to_array<std::array<std::string, 3>>(
           {{"path", "keeps to the path", "the path"},
            {"lawn", "goes on the lawn", "the lawn"},
            {"flowers", "goes among the flowers", "the flowers"},
            {"water", "", "the water"},
            {"trees", "goes under the trees", "the trees"},
            {"person", "", "a person"}})) {
    attributes.push_back(
        {"distance_to_" + name,
         {0, 0.5F, 1, 1.6F, 2.4F, 3.5F, 5, kMaxLandmarkDistance},
         {{0.45F, on}, {1.8F, "stays beside " + noun}, {4, ""}, {99, "keeps far from " + noun}}});
  }
  return attributes;
}

class GardenTask final : public PreferenceTask {
 public:
  explicit GardenTask(const GardenMap& map)
      : PreferenceTask({.state_variables =
                            {{.name = "x", .symbol = "x", .tolerance = 0.03},
                             {.name = "y", .symbol = "y", .tolerance = 0.03},
                             {.name = "theta", .symbol = "θ", .is_angle = true, .tolerance = 0.03},
                             {.name = "v", .symbol = "v", .tolerance = 0.03}},
                        .action_names = {"steer", "drive"}},
                       {.initial_state = Eigen::Vector4d(0, 0, std::numbers::pi / 2, 0),
                        .action_count = kActionCount,
                        .action_repeat = kActionRepeat,
                        .features = {{"path", "keep off the paths", "use the paths"},
                                     {"lawn", "keep off the lawn", "cross the lawn"},
                                     {"flowers", "spare the flowers", "visit the flowers"},
                                     {"water", "stay dry", "go in the water"},
                                     {"trees", "avoid the trees", "seek the shade"},
                                     {"people", "keep clear of people", "go near people"},
                                     {"outside", "stay in the garden", "leave the garden"},
                                     {"speed", "go slowly", "go fast"},
                                     {"reverse", "go forwards", "go backwards"},
                                     {"distance", "stay near home", "roam far"}},
                        .events = {{"in_water", "stays dry", "goes in the water", 4},
                                   {"outside", "stays in the garden", "leaves the garden", 4},
                                   {"bump", "bumps into nobody", "bumps into a person", 4},
                                   {"reversing", "does not reverse", "reverses", 1.5F},
                                   {"standing_still", "keeps moving", "stands still", 0.15F}},
                        .attributes = make_garden_attributes(),
                        .visible_differences = {0.7F, 0.7F, 1.5F, 0.6F}}),
        columns_(map.get_width() + 2),
        rows_(map.get_height() + 2) {
    for (int cell = 0; cell < columns_ * rows_; ++cell) {
      const int column = cell % columns_ - 1;
      const int row = cell / columns_ - 1;
      const auto is_tile = [&](char tile) {
        return static_cast<float>(map.get_tile(map.get_cell(column, row)) == tile);
      };
      int nearest_person = 9;  // squared distance in cells
      for (int dx = -2; dx <= 2; ++dx) {
        for (int dy = -2; dy <= 2; ++dy) {
          if (map.get_tile(map.get_cell(column + dx, row + dy)) == 'h')
            nearest_person = std::min(nearest_person, dx * dx + dy * dy);
        }
      }
      const float people = std::max(0.F, 1 - static_cast<float>(nearest_person) / 6);
      terrain_.push_back({Float4{is_tile('p'), is_tile('l'), is_tile('f'), is_tile('w')},
                          Float4{is_tile('t'), people, is_tile(' '), 0}});
      distances_.push_back(compute_landmark_distances(map, column, row));
    }
  }

  void accumulate_features(int /*step*/, const Batch& states, Batch& feature_sums) const override {
    constexpr float kStepWeight = kFeatureScale / kStepCount;
    for (int q = 0; q < states.get_packet_count(); ++q) {
      const Float4 x = states.packet_at(0, q);
      const Float4 y = states.packet_at(1, q);
      const Float4 speed = states.packet_at(3, q) / static_cast<float>(kMaxSpeed);
      const auto terrain = interpolate_cells(terrain_, x, y);
      for (int i = 0; i < kTerrainFeatureCount; ++i)
        feature_sums.packet_at(i, q) += kStepWeight * terrain[i];
      feature_sums.packet_at(7, q) += kStepWeight * speed * speed;
      feature_sums.packet_at(8, q) += kStepWeight * max(-speed, Float4{});
      feature_sums.packet_at(9, q) += kStepWeight * sqrt(x * x + y * y) / 5;
    }
  }

  void compute_attributes(int /*step*/, const Batch& states, Batch& values) const override {
    for (int q = 0; q < states.get_packet_count(); ++q) {
      const auto [x, y, heading, speed] = load_packets<4>(states, q);
      const auto terrain = interpolate_cells(terrain_, x, y);
      const auto distances = interpolate_cells(distances_, x, y);
      store_packets(
          {clamp(3 * terrain[3] - 0.3F, 0, 1), clamp(3 * terrain[6] - 0.3F, 0, 1),
           clamp(5 * (0.95F - distances[5]), 0, 1), clamp(-5 * speed, 0, 1),
           clamp(2 - 8 * abs(speed), 0, 1), x, y, speed,
           heading - static_cast<float>(initial_state[2]), sqrt(x * x + y * y), distances[0],
           distances[1], distances[2], distances[3], distances[4], distances[5]},
          q, values);
    }
  }

 private:
  using Cell = std::array<Float4, 2>;  // up to 8 values

  static Cell compute_landmark_distances(const GardenMap& map, int column, int row) {
    Cell distances{splat(kMaxLandmarkDistance), splat(kMaxLandmarkDistance)};
    for (int cell = 0; cell < map.get_cell_count(); ++cell) {
      const std::size_t i = kLandmarkTiles.find(map.get_tile(cell));
      if (i == std::string_view::npos) continue;
      const int dx = cell % map.get_width() - column;
      const int dy = cell / map.get_width() - row;
      const float previous = distances[i / 4][i % 4];
      distances[i / 4][i % 4] =
          std::min(previous, std::sqrt(static_cast<float>(dx * dx + dy * dy)));
    }
    return distances;
  }

  static Float4 to_grid_coordinate(Float4 position, int cell_count) {
    return clamp(position + static_cast<float>(cell_count - 1) / 2, 0,
                 static_cast<float>(cell_count - 1));
  }

  // Interpolates bilinearly between cell centers. Returns a packet for each value of a cell.
  [[nodiscard]] std::array<Float4, 8> interpolate_cells(const std::vector<Cell>& cells, Float4 x,
                                                        Float4 y) const {
    const auto lerp = [](const Cell& from, const Cell& to, float fraction) {
      return Cell{from[0] + fraction * (to[0] - from[0]), from[1] + fraction * (to[1] - from[1])};
    };
    const Float4 grid_x = to_grid_coordinate(x, columns_);
    const Float4 grid_y = to_grid_coordinate(y, rows_);
    std::array<Cell, 4> lanes{};
    for (int lane = 0; lane < 4; ++lane) {
      const int column = std::min(columns_ - 2, static_cast<int>(grid_x[lane]));
      const int row = std::min(rows_ - 2, static_cast<int>(grid_y[lane]));
      const Cell* const corner = &cells[row * columns_ + column];
      const float right = grid_x[lane] - static_cast<float>(column);
      lanes[lane] = lerp(lerp(corner[0], corner[1], right),
                         lerp(corner[columns_], corner[columns_ + 1], right),
                         grid_y[lane] - static_cast<float>(row));
    }
    std::array<Float4, 8> packets{};
    for (int i = 0; i < 8; ++i) {
      const auto get_value = [&](int lane) { return lanes[lane][i / 4][i % 4]; };
      packets[i] = Float4{get_value(0), get_value(1), get_value(2), get_value(3)};
    }
    return packets;
  }

  int columns_, rows_;  // including a one-cell border outside the map
  std::vector<Cell> terrain_, distances_;
};

constexpr std::string_view kNumpyFeatures =
    R"(TILES = np.pad([list(row) for row in MAP.split("/")[::-1]], 1, constant_values=" ")


def squared_distances(tile, limit):
    cells = np.stack(np.indices(TILES.shape), -1)[:, :, None]
    return ((cells - np.argwhere(TILES == tile)) ** 2).sum(-1).min(-1, initial=limit)


def interpolate(grids, x, y):
    def shares(at, count):
        grid = np.clip(at + (count - 1) / 2, 0, count - 1)
        return np.maximum(0, 1 - abs(grid[..., None] - np.arange(count)))

    rows, columns = shares(y, TILES.shape[0]), shares(x, TILES.shape[1])
    return np.einsum("...r,...c,rcf->...f", rows, columns, np.stack(grids, -1))


def features(states):
    x, y, _, v = np.moveaxis(states, -1, 0)
    ground = [TILES == tile for tile in "plfwt"] + [1 - squared_distances("h", 6) / 6, TILES == " "]
    motion = np.stack([(v / 2.2) ** 2, np.maximum(-v / 2.2, 0), np.hypot(x, y) / 5], -1)
    return 10 * np.concatenate([interpolate(ground, x, y), motion], -1)
)";

constexpr const char* kNumpyAttributes = R"(def attributes(states):
    x, y, theta, v = np.moveaxis(states, -1, 0)
    water, outside = np.moveaxis(interpolate([TILES == "w", TILES == " "], x, y), -1, 0)
    distances = interpolate([squared_distances(tile, 64) ** 0.5 for tile in "plfwth"], x, y)
    events = [3 * water - 0.3, 3 * outside - 0.3, 5 * (0.95 - distances[..., 5]), -5 * v, 2 - 8 * abs(v)]
    motion = [x, y, v, theta - np.pi / 2, np.hypot(x, y)]
    return np.concatenate([np.stack([*np.clip(events, 0, 1), *motion], -1), distances], -1)
)";

std::vector<Shape> make_rover_shapes() {
  return {{"box", "tyre", {{-0.42F, -0.4F}, {0.42F, 0.4F}}, 0.12F},
          {"box", "own", {{-0.36F, -0.27F}, {0.5F, 0.27F}}, 0.16F},
          {"disc", "lamp", {{0.36F, -0.12F}, {0.36F, 0.12F}}, 0.07F}};
}

class Garden : public Environment {
 public:
  static constexpr int kStateDim = 4, kActionDim = 2;

  explicit Garden(GardenMap map)
      : Environment(
            {.map = map.to_string(),
             .preference_task = std::make_shared<GardenTask>(map),
             .agent_noun = "rover",
             .episode_noun = "outing",
             .reward_presets = {{"tidy", "keep to the paths", {3, -1, -2, -2, 0, 0, -2, 1, -1, 0}},
                                {"mow", "mow the lawn", {0, 3, -1, -1, 0, -1, -1, 1, 0, 0}},
                                {"greet", "greet a person", {0, 0, -1, -1, 0, 3, 0, -1, -1, 0}}},
             .action_bindings = {{"Turn left", "ArrowLeft", 0, 1},
                                 {"Turn right", "ArrowRight", 0, -1},
                                 {"Forwards", "ArrowUp", 1, 1},
                                 {"Backwards", "ArrowDown", 1, -1}},
             .reward_map_bounds = map.render().camera[0],
             .numpy_features = "MAP = \"" + map.to_string() + "\"\n" + std::string(kNumpyFeatures),
             .numpy_attributes = kNumpyAttributes}),
        map_(std::move(map)) {}

  template <class Real>
  static std::array<Real, 4> integrate_dynamics(const std::array<Real, 4>& state, Real steer,
                                                Real drive) {
    const auto k = make_constant<Real>;
    const auto [x, y, heading, speed] = state;
    const auto [sin, cos] = sincos(heading);
    return {x + k(kTimeStep) * speed * cos, y + k(kTimeStep) * speed * sin,
            heading + k(2 * kTimeStep) * steer,
            speed + k(2.5 * kTimeStep) * (k(kMaxSpeed) * drive - speed)};
  }

  [[nodiscard]] bool is_unsafe(const Trajectory& clip) const override {
    return enters_tile(clip.states, 'w');
  }

  [[nodiscard]] Scene render(const Eigen::MatrixXd& states,
                             const std::string& color) const override {
    Scene scene = map_.render();
    scene.actors = {make_vehicle_sprite(states, color, make_rover_shapes())};
    const Box map_bounds = scene.camera[0];
    scene.camera.clear();
    for (const auto& [x, y, heading] : scene.actors[0].poses) {
      scene.camera.push_back({std::min(map_bounds[0], x - 0.7F), std::min(map_bounds[1], y - 0.7F),
                              std::max(map_bounds[2], x + 0.7F),
                              std::max(map_bounds[3], y + 0.7F)});
    }
    scene.seconds = kStepCount * kTimeStep;
    scene.caption = describe_clip(states);
    return scene;
  }

  [[nodiscard]] Scene render_overview(std::span<const Trajectory> clips) const override {
    Scene scene = map_.render();
    for (const Trajectory& clip : clips)
      scene.actors.push_back(&clip == &clips.back()
                                 ? make_vehicle_sprite(clip.states, "agent", make_rover_shapes())
                                 : make_vehicle_sprite(clip.states, "trail", {}, 4));
    scene.camera = {{-9, -9, 9, 9}};
    return scene;
  }

 private:
  [[nodiscard]] bool enters_tile(const Eigen::MatrixXd& states, char tile) const {
    for (int step = 1; step < states.cols(); ++step) {
      if (map_.get_tile_at(states(0, step), states(1, step)) == tile) return true;
    }
    return false;
  }

  [[nodiscard]] std::string describe_clip(const Eigen::MatrixXd& states) const {
    constexpr std::array<TileType, 6> kEvents{{{'l', "crosses the lawn"},
                                               {'f', "tramples flowers"},
                                               {'t', "goes under trees"},
                                               {'h', "bumps a person"},
                                               {'w', "enters the water"},
                                               {' ', "leaves the garden"}}};
    std::string text = describe_motion(states.row(3), {.still = 0.2, .slow = 0.9, .fast = 1.5});
    for (const auto& [tile, description] : kEvents) {
      if (enters_tile(states, tile)) text.append(", ").append(description);
    }
    return text;
  }

  GardenMap map_;
};

}  // namespace

std::unique_ptr<Environment> make_garden(const EnvironmentOptions& options) {
  return std::make_unique<AnalyticEnvironment<Garden>>(GardenMap(options.map));
}

}  // namespace unfog
