// Driver (Sadigh et al. 2017, as Bıyık et al. 2019 set it up): a car on a three-lane road, beside
// another car that cuts across it.
//
// The other car follows a fixed script and never reacts, so it is not part of the state: the
// features look up its position, and a dynamics model has to learn only the agent's car.
#include "core/string_utils.h"
#include "envs/road.h"

namespace unfog {
namespace {

constexpr int kActionCount = 5;
constexpr int kActionRepeat = 10;
constexpr int kStepCount = kActionCount * kActionRepeat;

// The other car's initial state and its state after each step, one per column.
const Eigen::MatrixXd& get_other_car_path() {
  static const auto kPath = [] {
    constexpr std::array<std::array<double, 2>, kActionCount> kScript{
        {{0, 0.41}, {1, 0.41}, {-1, 0.41}, {0, 0.533}, {0, 0.533}}};
    Eigen::MatrixXd path(4, kStepCount + 1);
    path.col(0) << kLaneWidth, 0, kForwardHeading, 0.41;
    for (int step = 0; step < kStepCount; ++step) {
      const auto [steer, accelerate] = kScript[step / kActionRepeat];
      path.col(step + 1) =
          Eigen::Vector4d(step_car(to_array<4>(path.col(step)), steer, accelerate).data());
    }
    return path;
  }();
  return kPath;
}

class DriverTask final : public PreferenceTask {
 public:
  DriverTask() : PreferenceTask(make_car_spec(), make_config()) {}

  void accumulate_features(int step, const Batch& states, Batch& feature_sums) const override {
    const Eigen::Vector2d other = get_other_car_path().col(step + 1).head<2>();
    for (int q = 0; q < states.get_packet_count(); ++q) {
      const auto step_features =
          compute_car_features(load_packets<4>(states, q), make_constant<Float4>(other.x()),
                               make_constant<Float4>(other.y()), kStepCount);
      for (int i = 0; i < 4; ++i) feature_sums.packet_at(i, q) += step_features[i];
    }
  }

  [[nodiscard]] Eigen::VectorXd compute_features(const Trajectory& clip) const override {
    Eigen::Vector4d feature_sums = Eigen::Vector4d::Zero();
    for (int step = 1; step <= kStepCount; ++step) {
      const auto step_features =
          compute_car_features(to_array<4>(clip.states.col(step)), get_other_car_path()(0, step),
                               get_other_car_path()(1, step), kStepCount);
      feature_sums += Eigen::Vector4d(step_features.data());
    }
    return feature_sums;
  }

  void compute_attributes(int step, const Batch& states, Batch& values) const override {
    const PositionPacket other{make_constant<Float4>(get_other_car_path()(0, step + 1)),
                               make_constant<Float4>(get_other_car_path()(1, step + 1))};
    for (int q = 0; q < states.get_packet_count(); ++q)
      compute_road_attributes(load_packets<4>(states, q), {&other, 1}, q, values);
  }

 private:
  static PreferenceTaskConfig make_config() {
    PreferenceTaskConfig config = make_road_config(kActionCount, kActionRepeat, "the other car");
    config.initial_state = Eigen::Vector4d(0, -0.3, kForwardHeading, 0.4);
    config.initial_state_range = Eigen::Vector4d(0.25, 0.3, 1.3, 0.6);
    return config;
  }
};

std::string make_numpy_other_cars() {
  std::string other;
  for (int step = 1; step <= kStepCount; ++step) {
    other += "    [" + format_significant(get_other_car_path()(0, step), 9) + ", " +
             format_significant(get_other_car_path()(1, step), 9) + "],\n";
  }
  return "OTHER_CAR = np.array([  # after each step\n" + other + R"(])


def other_cars(states):
    return OTHER_CAR[: states.shape[-2], None]
)";
}

class Driver : public Environment {
 public:
  static constexpr int kStateDim = 4, kActionDim = 2;

  Driver() : Environment(make_road_info(std::make_shared<DriverTask>(), make_numpy_other_cars())) {}

  template <class Real>
  static std::array<Real, 4> integrate_dynamics(const std::array<Real, 4>& state, Real steer,
                                                Real accelerate) {
    return step_car(state, steer, accelerate);
  }

  [[nodiscard]] bool is_unsafe(const Trajectory& clip) const override {
    return has_collision(clip.states, {get_other_car_path()});
  }

  [[nodiscard]] Scene render(const Eigen::MatrixXd& states,
                             const std::string& color) const override {
    return render_road_clip(states, {get_other_car_path()}, color);
  }

  [[nodiscard]] Scene render_overview(std::span<const Trajectory> clips) const override {
    return render_road_overview(clips, 4.2F);
  }
};

}  // namespace

std::unique_ptr<Environment> make_driver(const EnvironmentOptions& /*options*/) {
  return std::make_unique<AnalyticEnvironment<Driver>>();
}

}  // namespace unfog
