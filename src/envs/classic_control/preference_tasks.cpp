// Pendulum and CartPole as preference tasks. Both start hanging at rest, and last three seconds.
// The pendulum is light enough for its motor to hold any angle, and the cart is heavy enough to
// stay near its track.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "envs/analytic_environment.h"
#include "envs/wrappers/preference_wrapper.h"
#include "envs/wrappers/wrapper.h"

namespace unfog {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kTrackHalfLength = 2.4;

Float4 compute_gaussian(Float4 x, float center, float width) {
  const Float4 distance = (x - center) / width;
  return exp(-min(distance * distance, splat(30)));
}

Float4 get_tip_height(Float4 angle) { return (1 + sincos(angle).cos) / 2; }

std::string format_degrees(double angle) {
  return std::to_string(std::lround(angle * 180 / kPi)) + "°";
}

void annotate_pendulum(const Eigen::MatrixXd& states, Scene& scene) {
  const Eigen::RowVectorXd angles = states.row(0).array() - kPi;  // 0 when hanging
  Sprite& trail = scene.actors.emplace_back(Sprite{scene.actors.back().colour});
  for (int step = 0; step < angles.size(); ++step) {  // an outward spiral does not overlap itself
    const double radius = 0.3 + 0.9 * step / static_cast<double>(angles.size());
    trail.poses.push_back({static_cast<float>(radius * std::sin(angles[step])),
                           static_cast<float>(-radius * std::cos(angles[step])), 0});
  }
  const double end = angles[angles.size() - 1];
  const auto late = angles.tail(angles.size() * 2 / 3);
  const double angle_range = late.maxCoeff() - late.minCoeff();
  if (std::fabs(end) > 2 * kPi || angle_range > 2 * kPi) {
    scene.caption = std::string("Spins ") + (end > late.mean() ? "anticlockwise" : "clockwise");
  } else if (angle_range < 0.5) {
    const double mean_angle = wrap_angle(late.mean());
    scene.caption = "Stays near " + format_degrees(std::fabs(mean_angle)) +
                    (mean_angle > 0 ? " right" : " left");
  } else {
    scene.caption = "Swings through " + format_degrees(angle_range);
  }
}

bool leaves_track(const Eigen::MatrixXd& states) {
  return states.row(0).cwiseAbs().maxCoeff() > kTrackHalfLength;
}

void annotate_cartpole(const Eigen::MatrixXd& states, Scene& scene) {
  const auto get_tip_pose = [](const auto& state) {
    return std::array{state[0] + std::sin(state[2]), std::cos(state[2]), 0.0};
  };
  scene.actors.emplace_back(make_sprite(states, scene.actors.back().colour, {}, get_tip_pose))
      .trail = true;
  const Box track = scene.camera[0];
  scene.camera.clear();
  for (const auto& [x, y, angle] : scene.actors[0].poses)
    scene.camera.push_back(
        {std::min(track[0], x - 1), track[1], std::max(track[2], x + 1), track[3]});
  const double end = states(0, states.cols() - 1);
  std::string location = end < 0 ? "on the left" : "on the right";
  if (std::fabs(end) < 0.4) location = "in the middle";
  scene.caption = (leaves_track(states) ? "Leaves the track, ends " : "Ends ") + location +
                  ", swings up to " +
                  format_degrees((states.row(2).array() - kPi).abs().maxCoeff());
}

}  // namespace

std::unique_ptr<Environment> make_pendulum_preference_task(const EnvironmentOptions& /*options*/) {
  return add_preference_task(
      make_environment(Suite::kControl, "pendulum", {.physics = {.mass = 0.4}}),
      {.tolerances = {0.03, 0.15},
       .feature_limits = {1, 1, 8},
       .task_config = {.initial_state = Eigen::Vector2d(kPi, 0),
                       .action_count = 12,
                       .action_repeat = 5,
                       .features = {{"sin_theta", "lean right", "lean left"},
                                    {"cos_theta", "hang low", "stand high"},
                                    {"theta_dot", "turn clockwise", "turn anticlockwise"}},
                       .visible_differences = {0.25F, 1.2F}},
       .info = {.agent_noun = "pendulum",
                .episode_noun = "move",
                .action_bindings = {{"Clockwise", "ArrowLeft", 0, -1},
                                    {"Anticlockwise", "ArrowRight", 0, 1}},
                .reward_map_bounds = {0, -8.5F, static_cast<float>(2 * kPi), 8.5F}},
       .behaviours = {{"spin", "spin anticlockwise",
                       [](const Batch& states, int q) {
                         return (1 + states.packet_at(1, q) / 8) / 2;
                       }},
                      {"hold", "hold 60° to the right",
                       [](const Batch& states, int q) {
                         return compute_gaussian(
                             wrap_angle(states.packet_at(0, q) - static_cast<float>(kPi * 4 / 3)),
                             0, 0.7F);
                       }},
                      {"swing", "swing gently",
                       [](const Batch& states, int q) {
                         return compute_gaussian(abs(states.packet_at(1, q)), 2.5F, 2) *
                                (1 - get_tip_height(states.packet_at(0, q)));
                       }}},
       .axis_labels = {"Up on the left", "Up on the right", "Turning anticlockwise"},
       .annotate_scene = annotate_pendulum});
}

std::unique_ptr<Environment> make_cartpole_preference_task(const EnvironmentOptions& /*options*/) {
  auto cartpole =
      make_environment(Suite::kControl, "cartpole-swingup", {.physics = {.cart_mass = 5}});
  return add_preference_task(
      repeat_actions(std::move(cartpole), 3, true),
      {.tolerances = {0.03, 0.05, 0.03, 0.1},
       .feature_limits = {3, 3, 1, 1, 8},
       .task_config = {.initial_state = Eigen::Vector4d(0, 0, kPi, 0),
                       .action_count = 10,
                       .action_repeat = 5,
                       .features = {{"x", "be on the left", "be on the right"},
                                    {"x_dot", "move left", "move right"},
                                    {"sin_theta", "lean left", "lean right"},
                                    {"cos_theta", "hang low", "swing high"},
                                    {"theta_dot", "turn anticlockwise", "turn clockwise"}},
                       .visible_differences = {0.25F, 0.5F, 0.3F}},
       .info = {.agent_noun = "cart",
                .episode_noun = "move",
                .action_bindings = {{"Push left", "ArrowLeft", 0, -1},
                                    {"Push right", "ArrowRight", 0, 1}},
                .reward_map_bounds = {-4, -4, 4, 4}},
       .behaviours = {{"park", "park on the left",
                       [](const Batch& states, int q) {
                         return compute_gaussian(states.packet_at(0, q), -1.2F, 0.8F);
                       }},
                      {"swing", "swing the pole high",
                       [](const Batch& states, int q) {
                         const Int4 on_track =
                             abs(states.packet_at(0, q)) < static_cast<float>(kTrackHalfLength);
                         return on_track ? get_tip_height(states.packet_at(2, q)) : Float4{};
                       }}},
       .axis_labels = {"On the left", "On the right", "Moving right"},
       .is_unsafe = leaves_track,
       .annotate_scene = annotate_cartpole});
}

}  // namespace unfog
