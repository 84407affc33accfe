// What Driver and Traffic share: a three-lane road along y, the agent's car, its features and
// attributes, and their rendering. A car's state begins with x, y, the heading and the speed.
#pragma once

#include <array>
#include <numbers>
#include <span>

#include "envs/analytic_environment.h"

namespace unfog {

inline constexpr double kCarTimeStep = 0.1;  // seconds
inline constexpr double kLaneWidth = 0.17;
inline constexpr double kForwardHeading = std::numbers::pi / 2;

// An Euler step of x, y, heading and speed, with friction equal to the speed.
template <class Real>
std::array<Real, 4> step_car(const std::array<Real, 4>& state, Real steer, Real accelerate) {
  const auto [x, y, heading, speed] = state;
  const auto [sin, cos] = sincos(heading);
  const Real dt = make_constant<Real>(kCarTimeStep);
  const Real distance = dt * speed;
  return {x + distance * cos, y + distance * sin, heading + distance * steer,
          speed + dt * (accelerate - speed)};
}

// One step's share of the features of Bıyık et al. (2019), with their normalization constants.
template <class Real>
std::array<Real, 4> compute_car_features(const std::array<Real, 4>& state, Real other_x,
                                         Real other_y, int step_count) {
  const auto [x, y, heading, speed] = state;
  const Real lane_offset = min(abs(x), abs(abs(x) - make_constant<Real>(kLaneWidth)));
  const Real dx = x - other_x;
  const Real dy = y - other_y;
  const auto normalizer = [=](double divisor) {
    return make_constant<Real>(1 / (step_count * divisor));
  };
  // Values below e^-60 are negligible, and their products would be slow denormals.
  const auto decay = [](Real distance) { return exp(-min(distance, make_constant<Real>(60))); };
  return {decay(30 * lane_offset * lane_offset) * normalizer(0.15343634),
          (speed - 1) * (speed - 1) * normalizer(0.42202643),
          sincos(heading).sin * normalizer(0.06112367),
          decay(7 * dx * dx + 3 * dy * dy) * normalizer(0.15258019)};
}

using PositionPacket = std::array<Float4, 2>;  // x and y

// The element of `others` that is nearest to `car`, in each lane of the packet.
PositionPacket find_nearest_car(const std::array<Float4, 4>& car,
                                std::span<const PositionPacket> others);

// Writes packet `q` of the events and attributes of `make_road_config`.
void compute_road_attributes(const std::array<Float4, 4>& car,
                             std::span<const PositionPacket> others, int q, Batch& values);

EnvironmentSpec make_car_spec();

// Leaves the initial state unset. Descriptions call the nearest car `other_noun`.
PreferenceTaskConfig make_road_config(int action_count, int action_repeat,
                                      const std::string& other_noun);

// `numpy_other_cars` defines `other_cars(states)`, of shape (..., steps, cars, 2).
EnvironmentInfo make_road_info(std::shared_ptr<const PreferenceTask> task,
                               const std::string& numpy_other_cars);

// For each other car, its x, y and heading in each frame.
using CarPaths = std::vector<Eigen::MatrixXd>;

// Whether another car's center comes within one car length and width, in the agent's frame.
bool has_collision(const Eigen::MatrixXd& states, const CarPaths& others);

Scene render_road_clip(const Eigen::MatrixXd& states, const CarPaths& others,
                       const std::string& color);

// The camera covers `radius` around the origin.
Scene render_road_overview(std::span<const Trajectory> clips, float radius);

}  // namespace unfog
