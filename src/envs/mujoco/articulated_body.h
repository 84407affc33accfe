// A planar body of capsules: the single description used by MuJoCo, rewards and rendering.
//
// The state is MuJoCo's: x, height and pitch of the root limb's origin, one angle per joint, then
// the velocity of each. Positive pitch leans towards +x; joint angles have the opposite sign.
#pragma once

#include <array>
#include <numbers>
#include <string>
#include <vector>

namespace unfog {

// Lengths are in metres, as (x, z) with every angle at 0. A limb's origin is its joint.
struct Limb {
  std::string joint;
  int parent = -1;
  std::array<double, 2> origin{};      // relative to the parent's origin
  std::array<double, 2> from{}, to{};  // the ends of the capsule's axis
  double radius = 0;
  std::array<double, 2> range{};  // of the joint, in degrees
  double max_torque = 0;          // N·m

  // In radians.
  [[nodiscard]] double get_range_center() const {
    return (range[1] + range[0]) * std::numbers::pi / 360;
  }
  [[nodiscard]] double get_half_range() const {
    return (range[1] - range[0]) * std::numbers::pi / 360;
  }
};

struct ArticulatedBody {
  static constexpr int kRootDofCount = 3;  // x, height and pitch
  static constexpr int kMaxLimbCount = 8;

  std::vector<Limb> limbs;  // in depth-first preorder
  double physics_step = 0;  // seconds
  double damping = 0, armature = 0, friction = 0;

  // If 0, an action is a fraction of `max_torque`. Otherwise it is a target angle within the
  // joint's range, and this is the actuator's gain, in units of `max_torque` per radian.
  double stiffness = 0;

  [[nodiscard]] int get_joint_count() const { return static_cast<int>(limbs.size()) - 1; }
  [[nodiscard]] int get_dof_count() const { return kRootDofCount + get_joint_count(); }

  // Limbs collide only with the floor.
  [[nodiscard]] std::string to_mjcf() const;
};

}  // namespace unfog
