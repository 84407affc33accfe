#include "envs/mujoco/body_renderer.h"

#include <algorithm>
#include <cmath>

#include "envs/mujoco/forward_kinematics.h"

namespace unfog {
namespace {

// Fewer digits make the serialized view smaller.
float quantize_coordinate(double value) {
  return static_cast<float>(std::round(value * 256) / 256);
}

std::vector<Shape> make_capsule_shapes(const Limb& limb) {
  const auto corner = [&](int axis, double side) {
    return static_cast<float>((limb.from[axis] + limb.to[axis]) / 2 +
                              side *
                                  (std::fabs(limb.to[axis] - limb.from[axis]) / 2 + limb.radius));
  };
  const auto radius = static_cast<float>(limb.radius);
  const Point eye{0.35F * radius, static_cast<float>(limb.from[1])};
  return {{"box", "own", {{corner(0, -1), corner(1, -1)}, {corner(0, 1), corner(1, 1)}}, radius},
          limb.parent < 0 ? Shape{"disc", "tyre", {eye}, 0.4F * radius}
                          : Shape{"disc", "sky", {{0, 0}}, 0.3F * radius}};
}

}  // namespace

Scene render_floor(float left, float right) {
  constexpr float kMargin = 8;
  constexpr int kMaxMarkerCount = 1000;  // only an edited record exceeds this
  const float first = std::floor(left - kMargin);
  Shape markers{.kind = "tiles", .colour = "bush", .size = 0.25F};
  for (int metre = 0;
       first + static_cast<float>(metre) < right + kMargin && metre < kMaxMarkerCount; ++metre)
    markers.points.push_back({first + static_cast<float>(metre), -0.25F});
  return {.ground = "sky",
          .scenery = {{"box", "grass", {{first, -kMargin}, {right + kMargin, 0}}}, markers}};
}

Scene render_body(const ArticulatedBody& body, const Eigen::MatrixXd& states,
                  const std::string& color, float view_height) {
  Scene scene = render_floor(static_cast<float>(states.row(0).minCoeff()),
                             static_cast<float>(states.row(0).maxCoeff()));
  for (int i = 0; i <= body.get_joint_count(); ++i) {
    constexpr int kLimbsPerLeg = 3;  // the second leg is drawn in the background
    scene.actors.push_back(
        {i > kLimbsPerLeg ? "faint" : color, make_capsule_shapes(body.limbs[i]), {}, false});
  }
  const MassProperties masses(body);
  for (const auto& state : states.colwise()) {
    const ForwardKinematics kinematics(body, &state[2], &state[body.get_dof_count() + 2]);
    for (int i = 0; i <= body.get_joint_count(); ++i) {
      const auto origin = kinematics.transform_point(i, {});
      scene.actors[i].poses.push_back({quantize_coordinate(state[0] + origin.x),
                                       quantize_coordinate(state[1] + origin.z),
                                       quantize_coordinate(kinematics.get_angle(i))});
    }
    const float x =
        quantize_coordinate(state[0] + kinematics.compute_centroidal_state(masses).center.x);
    scene.camera.push_back({x - 1, -0.45F, x + 1, view_height});
  }
  std::ranges::reverse(scene.actors);
  return scene;
}

}  // namespace unfog
