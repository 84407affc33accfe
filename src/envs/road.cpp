#include "envs/road.h"

#include <algorithm>
#include <cmath>

#include "envs/motion_caption.h"

namespace unfog {
namespace {

constexpr float kRoadHalfWidth = 1.5F * kLaneWidth;
constexpr float kHalfLength = 0.095F;
constexpr float kHalfWidth = 0.047F;

std::vector<Shape> make_car_shapes() {
  constexpr float kL = kHalfLength;
  constexpr float kW = kHalfWidth;
  return {{"box", "tyre", {{0.040F, -kW - 0.007F}, {0.074F, kW + 0.007F}}, 0.005F},
          {"box", "tyre", {{-0.074F, -kW - 0.007F}, {-0.040F, kW + 0.007F}}, 0.005F},
          {"box", "own", {{-kL, -kW}, {kL, kW}}, 0.026F},
          {"box", "glass", {{-0.066F, -0.036F}, {0.044F, 0.036F}}, 0.018F},
          {"box", "own", {{-0.048F, -0.038F}, {0.014F, 0.038F}}, 0.008F},
          {"disc", "lamp", {{0.084F, -0.028F}, {0.084F, 0.028F}}, 0.009F}};
}

Scene render_road() {
  constexpr float kFar = 12;
  constexpr auto kLine = static_cast<float>(kLaneWidth / 2);
  static const std::vector<Point> kBushes = [] {  // motion cues for when the road is out of view
    Random random(0, "bushes");
    std::vector<Point> bushes;
    while (bushes.size() < 390) {
      const Point position{std::round(random.sample_uniform(-4, 4) * 64) / 64,
                           std::round(random.sample_uniform(-5, 10) * 64) / 64};
      if (std::fabs(position[0]) > kRoadHalfWidth + 0.12F) bushes.push_back(position);
    }
    return bushes;
  }();
  Scene scene;
  scene.ground = "grass";
  scene.scenery = {
      {"disc", "bush", kBushes, 0.05F},
      {"box", "marking", {{-kRoadHalfWidth - 0.012F, -kFar}, {kRoadHalfWidth + 0.012F, kFar}}},
      {"box", "road", {{-kRoadHalfWidth, -kFar}, {kRoadHalfWidth, kFar}}},
      {"dashes", "marking", {{-kLine, -kFar}, {-kLine, kFar}}, 0.008F},
      {"dashes", "marking", {{kLine, -kFar}, {kLine, kFar}}, 0.008F}};
  return scene;
}

std::string describe_lanes(const Eigen::RowVectorXd& xs) {
  if (xs.cwiseAbs().maxCoeff() > kRoadHalfWidth) return "leaves the road";
  const Eigen::ArrayXd lanes = (xs.transpose() / kLaneWidth).array().round();
  const Eigen::Index last = lanes.size() - 1;
  const auto change_count = (lanes.tail(last) != lanes.head(last)).count();
  constexpr std::array kNames{"left", "middle", "right"};
  const std::string lane = kNames[std::clamp(static_cast<int>(lanes[last]) + 1, 0, 2)];
  if (change_count > 1) return "changes lanes, ends in the " + lane + " lane";
  return (change_count == 0 ? "in the " : "moves to the ") + lane + " lane";
}

std::string describe_drive(const Eigen::MatrixXd& states, const CarPaths& others) {
  std::string text = describe_motion(states.row(3), {.still = 0.06, .slow = 0.35, .fast = 0.72}) +
                     ", " + describe_lanes(states.row(0));
  if (states.row(2).array().sin().minCoeff() < 0) text += ", turns round";
  if (!has_collision(states, others)) return text;
  return text + (others.size() == 1 ? ", hits the other car" : ", hits a car");
}

std::vector<Attribute> make_road_attributes(float duration, const std::string& other_noun) {
  constexpr float kHalfLane = kLaneWidth / 2;
  const auto scale_values = [](std::vector<float> values, float factor) {
    for (float& value : values) value *= factor;
    return values;
  };
  return {{"x",
           scale_values({-12, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6, 12}, kHalfLane),
           {{-3 * kHalfLane, "drives off to the left"},
            {-kHalfLane, "keeps to the left lane"},
            {kHalfLane, "keeps to the middle lane"},
            {3 * kHalfLane, "keeps to the right lane"},
            {99, "drives off to the right"}}},
          {"y",
           scale_values({-8, -4, -2, -1, 0, 1, 2, 3, 4, 5, 6.5F, 8, 9}, duration / 10),
           {{-0.15F * duration, "goes back down the road"},
            {0.1F * duration, "stays near the start"},
            {0.55F * duration, ""},
            {99, "gets far up the road"}}},
          {"speed",
           {-1, -0.7F, -0.4F, -0.15F, 0, 0.12F, 0.25F, 0.4F, 0.55F, 0.7F, 0.85F, 1},
           {{-0.1F, "drives backwards"},
            {0.1F, "slows to a stop"},
            {0.38F, "drives slowly"},
            {0.75F, "drives at a moderate speed"},
            {99, "drives fast"}}},
          {"heading",
           {-3.2F, -1.6F, -0.7F, -0.3F, -0.12F, 0, 0.12F, 0.3F, 0.7F, 1.6F, 3.2F},
           {{-0.5F, "turns right"}, {0.5F, ""}, {99, "turns left"}}},
          {"offset_across",
           scale_values({-8, -4, -2, -1, 0, 1, 2, 4, 8}, kHalfLane),
           {{-kHalfLane, "keeps to the left of " + other_noun},
            {kHalfLane, "keeps in line with " + other_noun},
            {99, "keeps to the right of " + other_noun}}},
          {"offset_along",
           {-3, -1.8F, -1.2F, -0.8F, -0.55F, -0.35F, -0.18F, 0, 0.18F, 0.35F, 0.6F, 1, 2},
           {{-1.1F, "drops far behind " + other_noun},
            {-0.42F, "follows " + other_noun + " at a distance"},
            {-0.17F, "keeps close behind " + other_noun},
            {0.17F, "drives alongside " + other_noun},
            {99, "gets ahead of " + other_noun}}},
          {"distance",
           {0, 0.17F, 0.3F, 0.45F, 0.65F, 0.9F, 1.3F, 2, 3},
           {{0.35F, "stays close to " + other_noun},
            {0.9F, ""},
            {99, "keeps far from " + other_noun}}}};
}

constexpr const char* kNumpyFeatures = R"(

def nearest_offsets(states):
    offsets = states[..., None, :2] - other_cars(states)
    nearest = (offsets**2).sum(-1).argmin(-1)[..., None, None]
    return np.moveaxis(np.take_along_axis(offsets, nearest, -2)[..., 0, :], -1, 0)


def features(states):
    x, _, theta, v = np.moveaxis(states[..., :4], -1, 0)
    dx, dy = nearest_offsets(states)
    lane = np.exp(-30 * np.minimum(abs(x), abs(abs(x) - 0.17)) ** 2)
    each = [lane, (v - 1) ** 2, np.sin(theta), np.exp(-7 * dx**2 - 3 * dy**2)]
    return np.stack(each, -1) / [0.15343634, 0.42202643, 0.06112367, 0.15258019]
)";

constexpr const char* kNumpyAttributes = R"(def attributes(states):
    x, y, theta, v = np.moveaxis(states[..., :4], -1, 0)
    across, along = np.moveaxis(abs(states[..., None, :2] - other_cars(states)), -1, 0)
    crash = np.minimum(40 * (0.13 - across), 20 * (0.26 - along)).max(-1)
    events = [25 * (abs(x) - 0.215), -20 * v - 0.2, 2 - 4 * np.sin(theta), crash, 2 - 20 * abs(v)]
    dx, dy = nearest_offsets(states)
    return np.stack([*np.clip(events, 0, 1), x, y, v, theta - np.pi / 2, dx, dy, np.hypot(dx, dy)], -1)
)";

}  // namespace

PositionPacket find_nearest_car(const std::array<Float4, 4>& car,
                                std::span<const PositionPacket> others) {
  const auto compute_squared_distance = [&](const PositionPacket& other) {
    return (other[0] - car[0]) * (other[0] - car[0]) + (other[1] - car[1]) * (other[1] - car[1]);
  };
  PositionPacket nearest = others[0];
  for (const PositionPacket& other : others.subspan(1)) {
    const Int4 is_nearer = compute_squared_distance(other) < compute_squared_distance(nearest);
    nearest = {is_nearer ? other[0] : nearest[0], is_nearer ? other[1] : nearest[1]};
  }
  return nearest;
}

// Each event rises from 0 to 1 just before it would show in a caption, which gives plans a margin.
void compute_road_attributes(const std::array<Float4, 4>& car,
                             std::span<const PositionPacket> others, int q, Batch& values) {
  const auto [x, y, heading, speed] = car;
  Float4 crash{};
  for (const auto& [other_x, other_y] : others)
    crash = max(crash, min(40 * (0.13F - abs(x - other_x)), 20 * (0.26F - abs(y - other_y))));
  const auto [nearest_x, nearest_y] = find_nearest_car(car, others);
  const Float4 dx = x - nearest_x;
  const Float4 dy = y - nearest_y;
  store_packets({clamp(25 * (abs(x) - 0.215F), 0, 1), clamp(-20 * speed - 0.2F, 0, 1),
                 clamp(2 - 4 * sincos(heading).sin, 0, 1), clamp(crash, 0, 1),
                 clamp(2 - 20 * abs(speed), 0, 1), x, y, speed,
                 heading - static_cast<float>(kForwardHeading), dx, dy, sqrt(dx * dx + dy * dy)},
                q, values);
}

EnvironmentSpec make_car_spec() {
  return {.state_variables = {{.name = "x", .symbol = "x", .tolerance = 0.005},
                              {.name = "y", .symbol = "y", .tolerance = 0.005},
                              {.name = "theta", .symbol = "θ", .is_angle = true, .tolerance = 0.01},
                              {.name = "v", .symbol = "v", .tolerance = 0.01}},
          .action_names = {"steer", "accel"}};
}

PreferenceTaskConfig make_road_config(int action_count, int action_repeat,
                                      const std::string& other_noun) {
  return {.action_count = action_count,
          .action_repeat = action_repeat,
          .features = {{"lane", "leave the lanes", "stay in lane"},
                       {"speed", "drive fast", "go slow or reverse"},
                       {"heading", "turn away", "face ahead"},
                       {"collision", "avoid " + other_noun, "stay close to it"}},
          .events = {{"off_road", "stays on the road", "leaves the road", 4},
                     {"reversing", "does not reverse", "reverses", 3},
                     {"turned_away", "faces ahead", "turns away from the road", 3},
                     {"crash", "does not crash", "crashes", 8},
                     {"standing_still", "keeps moving", "stands still", 0.1F}},
          .attributes = make_road_attributes(
              static_cast<float>(action_count * action_repeat * kCarTimeStep), other_noun),
          .visible_differences = {0.07F, 0.22F, 0.3F, 0.18F}};
}

EnvironmentInfo make_road_info(std::shared_ptr<const PreferenceTask> task,
                               const std::string& numpy_other_cars) {
  return {.preference_task = std::move(task),
          .agent_noun = "car",
          .episode_noun = "drive",
          .reward_presets = {{"careful", "drive carefully", {0.5, -0.3, 0.3, -0.75}},
                             {"race", "race", {0.1, -1, 0.2, -0.1}},
                             {"tailgate", "stick to the other car", {0.1, 0, 0.1, 1}}},
          .action_bindings = {{"Steer left", "ArrowLeft", 0, 1},
                              {"Steer right", "ArrowRight", 0, -1},
                              {"Speed up", "ArrowUp", 1, 1},
                              {"Brake", "ArrowDown", 1, -1}},
          .reward_map_bounds = {-0.6F, -0.6F, 0.6F, 2.2F},
          .numpy_features = numpy_other_cars + kNumpyFeatures,
          .numpy_attributes = kNumpyAttributes};
}

bool has_collision(const Eigen::MatrixXd& states, const CarPaths& others) {
  for (int step = 0; step < states.cols(); ++step) {
    const auto [sin, cos] = sincos(states(2, step));
    for (const Eigen::MatrixXd& other : others) {
      const double dx = other(0, step) - states(0, step);
      const double dy = other(1, step) - states(1, step);
      if (std::fabs(dx * cos + dy * sin) < 2 * kHalfLength &&
          std::fabs(dy * cos - dx * sin) < 2 * kHalfWidth)
        return true;
    }
  }
  return false;
}

Scene render_road_clip(const Eigen::MatrixXd& states, const CarPaths& others,
                       const std::string& color) {
  Scene scene = render_road();
  for (const Eigen::MatrixXd& other : others) {
    scene.actors.push_back(make_vehicle_sprite(other, "other", make_car_shapes()));
    scene.actors.back().trail = others.size() == 1;
  }
  scene.actors.push_back(make_vehicle_sprite(states, color, make_car_shapes()));
  // The camera tracks the car, and zooms out to keep the road in view.
  for (const auto& [x, y, heading] : scene.actors.back().poses) {
    scene.camera.push_back(
        {std::min(x - 0.3F, -0.5F), y - 0.65F, std::max(x + 0.3F, 0.5F), y + 0.75F});
  }
  scene.seconds = static_cast<float>(static_cast<double>(states.cols() - 1) * kCarTimeStep);
  scene.fog = kModelFog;
  scene.caption = describe_drive(states, others);
  return scene;
}

Scene render_road_overview(std::span<const Trajectory> clips, float radius) {
  Scene scene = render_road();
  scene.scenery.erase(scene.scenery.begin());  // the bushes are too small at this scale
  for (const Trajectory& clip : clips) {
    scene.actors.push_back(&clip == &clips.back()
                               ? make_vehicle_sprite(clip.states, "agent", make_car_shapes())
                               : make_vehicle_sprite(clip.states, "trail", {}, 5));
  }
  scene.camera = {{-radius, -radius, radius, radius}};
  return scene;
}

}  // namespace unfog
