// Forward kinematics of an articulated body, for both doubles and SIMD vectors.
#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "envs/mujoco/articulated_body.h"
#include "math/simd.h"

namespace unfog {

// Each limb's fraction of the total mass, and its moment of inertia about its own center divided by
// the total mass.
struct MassProperties {
  explicit MassProperties(const ArticulatedBody& body) {
    double total = 0;
    for (const Limb& limb : body.limbs) {
      const double length = std::hypot(limb.to[0] - limb.from[0], limb.to[1] - limb.from[1]);
      const double radius = limb.radius;
      const double cylinder = radius * radius * length;
      const double caps = radius * radius * radius * 4 / 3;
      mass_fractions.push_back(cylinder + caps);
      inertias.push_back(
          cylinder * (length * length / 12 + radius * radius / 4) +
          caps * (radius * radius * 2 / 5 + length * length / 4 + length * radius * 3 / 8));
      total += cylinder + caps;
    }
    for (std::vector<double>* values : {&mass_fractions, &inertias}) {
      for (double& value : *values) value /= total;
    }
  }

  std::vector<double> mass_fractions, inertias;
};

// Positions and velocities are relative to the origin of the root limb.
template <class Real>
class ForwardKinematics {
 public:
  struct PointState {
    Real x{}, z{}, x_velocity{}, z_velocity{};
  };
  // Inertia and angular momentum are per unit mass, about the center of mass, and signed like the
  // pitch.
  struct CentroidalState {
    PointState center;
    Real inertia{}, momentum{};
  };

  // `angles` and `velocities` hold the pitch, then each joint.
  ForwardKinematics(const ArticulatedBody& body, const Real* angles, const Real* velocities)
      : body_(body) {
    frames_[0] = {-angles[0], -velocities[0], sincos(-angles[0])};
    for (int i = 1; i <= body.get_joint_count(); ++i) {
      const Limb& limb = body.limbs[i];
      const Frame& parent = frames_[limb.parent];
      const Real angle = parent.angle + angles[i];
      frames_[i] = {angle, parent.angular_velocity + velocities[i], sincos(angle),
                    transform_point(limb.parent, limb.origin)};
    }
  }

  [[nodiscard]] Real get_angle(int limb) const { return frames_[limb].angle; }  // anticlockwise
  [[nodiscard]] const SinCos<Real>& get_direction(int limb) const { return frames_[limb].rotation; }

  [[nodiscard]] PointState transform_point(int limb, const std::array<double, 2>& point) const {
    const auto& [angle, angular_velocity, rotation, origin] = frames_[limb];
    const Real x =
        rotation.cos * make_constant<Real>(point[0]) - rotation.sin * make_constant<Real>(point[1]);
    const Real z =
        rotation.sin * make_constant<Real>(point[0]) + rotation.cos * make_constant<Real>(point[1]);
    return {origin.x + x, origin.z + z, origin.x_velocity - angular_velocity * z,
            origin.z_velocity + angular_velocity * x};
  }

  [[nodiscard]] CentroidalState compute_centroidal_state(const MassProperties& masses) const {
    CentroidalState sum;
    PointState& center = sum.center;
    for (int i = 0; i <= body_.get_joint_count(); ++i) {
      const Limb& limb = body_.limbs[i];
      const PointState limb_center =
          transform_point(i, {(limb.from[0] + limb.to[0]) / 2, (limb.from[1] + limb.to[1]) / 2});
      const Real mass_fraction = make_constant<Real>(masses.mass_fractions[i]);
      const Real inertia = make_constant<Real>(masses.inertias[i]);
      center = {center.x + mass_fraction * limb_center.x, center.z + mass_fraction * limb_center.z,
                center.x_velocity + mass_fraction * limb_center.x_velocity,
                center.z_velocity + mass_fraction * limb_center.z_velocity};
      sum.inertia +=
          mass_fraction * (limb_center.x * limb_center.x + limb_center.z * limb_center.z) + inertia;
      sum.momentum += mass_fraction * (limb_center.z * limb_center.x_velocity -
                                       limb_center.x * limb_center.z_velocity) -
                      inertia * frames_[i].angular_velocity;
    }
    sum.inertia -= center.x * center.x + center.z * center.z;
    sum.momentum -= center.z * center.x_velocity - center.x * center.z_velocity;
    return sum;
  }

 private:
  struct Frame {
    Real angle, angular_velocity;
    SinCos<Real> rotation;
    PointState origin;
  };

  const ArticulatedBody& body_;
  std::array<Frame, ArticulatedBody::kMaxLimbCount> frames_;
};

}  // namespace unfog
