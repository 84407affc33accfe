// Traffic: Driver's car on a longer road, among four cars whose initial states and motion are
// random.
//
// Each other car has a position, a speed and an intent, which is a random walk whose nearest
// integer is the lane that it wants. It steers there unless a vehicle is beside it. It drives at
// its lane's speed, and brakes for the vehicle ahead. The agent counts as a vehicle in both rules.
#include <algorithm>

#include "envs/road.h"

namespace unfog {
namespace {

constexpr int kActionCount = 8;
constexpr int kActionRepeat = 10;
constexpr int kCarCount = 4;
constexpr int kVehicleCount = kCarCount + 1;  // the agent is vehicle 0
constexpr int kVehicleDim = 4;                // an other car has x, y, intent and speed
constexpr double kSpeedNoise = 0.012;         // standard deviations per step
constexpr double kIntentNoise = 0.045;

template <class Real>
using Vehicle = std::array<Real, kVehicleDim>;
template <class Real>
using Vehicles = std::array<Vehicle<Real>, kVehicleCount>;

using TrafficNoise = std::array<std::array<float, 2>, kVehicleCount>;

// What `vehicles[index]` observes: the gap to the vehicle ahead and that vehicle's speed, then the
// distance along the road to the nearest vehicle in the lane to its left, and to its right.
template <class Real>
std::array<Real, 4> compute_surroundings(const Vehicles<Real>& vehicles, int index) {
  const auto k = make_constant<Real>;
  Real gap = k(0.8);
  Real leader_speed = k(1);
  Real left_clearance = k(0.5);
  Real right_clearance = k(0.5);
  for (int other = 0; other < kVehicleCount; ++other) {
    if (other == index) continue;
    const Real dx = vehicles[other][0] - vehicles[index][0];
    const Real dy = vehicles[other][1] - vehicles[index][1];
    const Real distance_ahead = min(dy, k(0.125) - abs(dx)) > k(0) ? dy : gap;
    leader_speed = distance_ahead < gap ? vehicles[other][3] : leader_speed;
    gap = min(gap, distance_ahead);
    left_clearance = abs(dx + k(0.16)) < k(0.1) ? min(left_clearance, abs(dy)) : left_clearance;
    right_clearance = abs(dx - k(0.16)) < k(0.1) ? min(right_clearance, abs(dy)) : right_clearance;
  }
  return {gap, leader_speed, left_clearance, right_clearance};
}

template <class Real>
Real get_lane_speed(Real x) {
  return make_constant<Real>(0.5) - make_constant<Real>(0.7) * x;  // faster on the left
}

// `noise` has standard normal samples for the intent and the speed.
template <class Real>
Vehicle<Real> step_other_car(const Vehicles<Real>& vehicles, int index,
                             std::array<float, 2> noise) {
  const auto k = make_constant<Real>;
  const auto [x, y, intent, speed] = vehicles[index];
  const auto [gap, leader_speed, left_clearance, right_clearance] =
      compute_surroundings(vehicles, index);
  const Real lane = clip_value(4 * intent - k(1.5), 0, 1) + clip_value(4 * intent + k(1.5), -1, 0);
  const Real lateral_error = k(kLaneWidth) * lane - x;
  const Real clearance = lateral_error < k(0) ? left_clearance : right_clearance;
  const Real lateral_speed = clip_value(k(3) * lateral_error, -0.2, 0.2) * speed *
                             clip_value(8 * (clearance - k(0.28)), 0, 1);
  const Real target_speed = min(get_lane_speed(x), leader_speed + k(1.2) * (gap - k(0.36)));
  const Real acceleration = clip_value(3 * (target_speed - speed), -1.5, 0.25);
  const Real dt = k(kCarTimeStep);
  return {x + dt * lateral_speed, y + dt * speed,
          clip_value(intent + k(kIntentNoise * noise[0]), -1.3, 1.3),
          max(k(0), speed + dt * acceleration + k(kSpeedNoise * noise[1]))};
}

template <class Real>
Vehicles<Real> step_vehicles(const Vehicles<Real>& vehicles, Real steer, Real accelerate,
                             const TrafficNoise& noise) {
  Vehicles<Real> next{step_car(vehicles[0], steer, accelerate)};
  for (int index = 1; index < kVehicleCount; ++index)
    next[index] = step_other_car(vehicles, index, noise[index]);
  return next;
}

TrafficNoise sample_traffic_noise(Random& random) {
  TrafficNoise noise{};
  for (auto& pair : std::span(noise).subspan(1))
    pair = {random.sample_normal(), random.sample_normal()};
  return noise;
}

Vehicles<Float4> load_vehicles(const Batch& states, int q) {
  return std::bit_cast<Vehicles<Float4>>(load_packets<kVehicleCount * kVehicleDim>(states, q));
}

std::array<PositionPacket, kCarCount> get_other_positions(const Vehicles<Float4>& vehicles) {
  std::array<PositionPacket, kCarCount> positions{};
  for (int car = 0; car < kCarCount; ++car)
    positions[car] = {vehicles[car + 1][0], vehicles[car + 1][1]};
  return positions;
}

// Each car has its own stretch of road, so none starts in contact with another or with the agent.
Eigen::VectorXd sample_traffic(Random& random) {
  constexpr std::array<float, kCarCount> kStretchStarts{-0.7F, 0.42F, 0.95F, 1.5F};
  Eigen::VectorXd state(kVehicleCount * kVehicleDim);
  state.head<kVehicleDim>() << 0, 0, kForwardHeading, 0.5;
  for (int index = 1; const float stretch_start : kStretchStarts) {
    const double lane = random.sample_index(3) - 1;
    const double y = stretch_start + random.sample_uniform(0, 0.25F);
    const double intent = lane + random.sample_uniform(-0.3F, 0.3F);
    const double speed = get_lane_speed(kLaneWidth * lane) + random.sample_uniform(-0.1F, 0.1F);
    state.segment<kVehicleDim>(kVehicleDim * index++) << kLaneWidth * lane, y, intent, speed;
  }
  return state;
}

// The intent is not drawn, so a stored clip keeps it only roughly.
EnvironmentSpec make_other_car_spec(const std::string& suffix) {
  return {.state_variables = {{.name = "x" + suffix, .tolerance = 0.005},
                              {.name = "y" + suffix, .tolerance = 0.01},
                              {.name = "intent" + suffix, .tolerance = 1},
                              {.name = "v" + suffix, .tolerance = 0.1}},
          .action_names = {"gap", "leader_v", "left_clearance", "right_clearance"}};
}

class TrafficTask final : public PreferenceTask {
 public:
  TrafficTask() : PreferenceTask(make_spec(), make_config()) {}

  void accumulate_features(int /*step*/, const Batch& states, Batch& feature_sums) const override {
    for (int q = 0; q < states.get_packet_count(); ++q) {
      const Vehicles<Float4> vehicles = load_vehicles(states, q);
      const auto [x, y] = find_nearest_car(vehicles[0], get_other_positions(vehicles));
      const auto step_features = compute_car_features(vehicles[0], x, y, get_step_count());
      for (int i = 0; i < 4; ++i) feature_sums.packet_at(i, q) += step_features[i];
    }
  }

  void compute_attributes(int /*step*/, const Batch& states, Batch& values) const override {
    for (int q = 0; q < states.get_packet_count(); ++q) {
      const Vehicles<Float4> vehicles = load_vehicles(states, q);
      compute_road_attributes(vehicles[0], get_other_positions(vehicles), q, values);
    }
  }

  void observe_surroundings(int actor, const Batch& states, Batch& surroundings) const override {
    for (int q = 0; q < states.get_packet_count(); ++q) {
      const auto values = compute_surroundings(load_vehicles(states, q), actor + 1);
      store_packets({values[0], values[1], values[2], values[3]}, q, surroundings);
    }
  }

 private:
  static EnvironmentSpec make_spec() {
    EnvironmentSpec spec = make_car_spec();
    for (int car = 1; car <= kCarCount; ++car)
      spec.state_variables.append_range(make_other_car_spec(std::to_string(car)).state_variables);
    return spec;
  }

  static PreferenceTaskConfig make_config() {
    PreferenceTaskConfig config = make_road_config(kActionCount, kActionRepeat, "the nearest car");
    Random random(0, "traffic");
    config.initial_state = sample_traffic(random);
    config.actors = {kCarCount, make_other_car_spec("")};
    return config;
  }
};

// A car's heading is the direction in which it moves.
CarPaths get_other_paths(const Eigen::MatrixXd& states) {
  constexpr int kWindow = 3;  // frames on each side
  const auto last = static_cast<int>(states.cols()) - 1;
  CarPaths paths(kCarCount);
  for (int index = 1; Eigen::MatrixXd& path : paths) {
    path = states.middleRows(kVehicleDim * index++, 3);
    for (int frame = 0; frame <= last; ++frame) {
      const Eigen::Vector2d motion = path.col(std::min(last, frame + kWindow)).head<2>() -
                                     path.col(std::max(0, frame - kWindow)).head<2>();
      path(2, frame) = kForwardHeading - motion.x() / std::max(0.1, motion.y());
    }
  }
  return paths;
}

constexpr const char* kNumpyOtherCars = R"(def other_cars(states):
    return states[..., 4:].reshape(*states.shape[:-1], -1, 4)[..., :2]
)";

class Traffic final : public Environment {
 public:
  Traffic() : Environment(make_road_info(std::make_shared<TrafficTask>(), kNumpyOtherCars)) {}

  [[nodiscard]] Eigen::VectorXd reset(Random& random) const override {
    return sample_traffic(random);
  }

  [[nodiscard]] StepResult step(const Eigen::VectorXd& state, const Eigen::VectorXd& action,
                                Random& random) const override {
    constexpr int kStateDim = kVehicleCount * kVehicleDim;
    const auto next = std::bit_cast<std::array<double, kStateDim>>(
        step_vehicles(std::bit_cast<Vehicles<double>>(to_array<kStateDim>(state)), action[0],
                      action[1], sample_traffic_noise(random)));
    return {Eigen::VectorXd::Map(next.data(), kStateDim)};
  }

  void predict_next_states(Batch& states, const Batch& actions, Batch& uncertainty) override {
    advance(states, actions, {});
    uncertainty.reset(1, states.columns());
  }

  void sample_next_states(int /*member*/, Batch& states, const Batch& actions,
                          Random& random) override {
    advance(states, actions, sample_traffic_noise(random));
  }

  [[nodiscard]] bool is_unsafe(const Trajectory& clip) const override {
    return has_collision(clip.states, get_other_paths(clip.states));
  }

  [[nodiscard]] Scene render(const Eigen::MatrixXd& states,
                             const std::string& color) const override {
    return render_road_clip(states, get_other_paths(states), color);
  }

  [[nodiscard]] Scene render_overview(std::span<const Trajectory> clips) const override {
    return render_road_overview(clips, 7.5F);
  }

 private:
  static void advance(Batch& states, const Batch& actions, const TrafficNoise& noise) {
    for (int q = 0; q < states.get_packet_count(); ++q) {
      const Vehicles<Float4> next = step_vehicles(load_vehicles(states, q), actions.packet_at(0, q),
                                                  actions.packet_at(1, q), noise);
      for (int row = 0; row < states.rows(); ++row)
        states.packet_at(row, q) = next[row / kVehicleDim][row % kVehicleDim];
    }
  }
};

}  // namespace

std::unique_ptr<Environment> make_traffic(const EnvironmentOptions& /*options*/) {
  return std::make_unique<Traffic>();
}

}  // namespace unfog
