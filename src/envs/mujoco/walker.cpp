#include "envs/mujoco/walker.h"

#include <numbers>
#include <utility>

#include "envs/mujoco/body_renderer.h"
#include "envs/mujoco/forward_kinematics.h"
#include "envs/mujoco/simulation.h"

namespace unfog::walker {
namespace {

constexpr int kSubsteps = 10;
constexpr int kLegJoints = 6;

// The limb endpoints that can touch the floor.
constexpr std::array kContactPoints{std::pair(0, &Limb::from), std::pair(0, &Limb::to),
                                    std::pair(1, &Limb::to),   std::pair(3, &Limb::from),
                                    std::pair(3, &Limb::to),   std::pair(4, &Limb::to),
                                    std::pair(6, &Limb::from), std::pair(6, &Limb::to)};

// An encoded observation begins with the inputs of the reward: the torso's height, the cosine of
// its pitch, and the horizontal velocity.
constexpr int kEncodedDim = 8 + 4 * kLegJoints + 3 * kContactPoints.size();
constexpr float kHeightOffset = 0.8F;
constexpr float kHeightScale = 0.5F;
constexpr float kSpeedScale = 3;

ArticulatedBody make_walker_body() {
  ArticulatedBody body{.limbs = {{.from = {0, 0.3}, .to = {0, -0.3}, .radius = 0.07}},
                       .physics_step = 0.0025,
                       .damping = 0.1,
                       .armature = 0.01,
                       .friction = 0.7};
  for (const std::string side : {"right_", "left_"}) {
    const int thigh = body.get_joint_count() + 1;
    for (const Limb& limb :
         {Limb{side + "hip", 0, {0, -0.3}, {0, 0}, {0, -0.45}, 0.05, {-20, 100}, 100},
          {side + "knee", thigh, {0, -0.45}, {0, 0}, {0, -0.5}, 0.04, {-150, 0}, 50},
          {side + "ankle", thigh + 1, {0, -0.5}, {-0.04, 0}, {0.16, 0}, 0.05, {-45, 45}, 20}})
      body.limbs.push_back(limb);
  }
  return body;
}

ObservationEncoder make_walker_encoder(const ArticulatedBody& body,
                                       std::function<void(const Batch&, Batch&)> encode) {
  ObservationEncoder encoder{.centre = Eigen::VectorXf(kObservationDim),
                             .half_range = Eigen::VectorXf(kObservationDim),
                             .custom_observation_dim = kEncodedDim,
                             .custom_encoder = std::move(encode)};
  const auto add = [&](const std::string& name, double center, double half_range) {
    const int row = encoder.spec.get_state_dim();
    encoder.spec.state_variables.push_back({.name = name, .is_angle = row == kPitch});
    encoder.centre[row] = static_cast<float>(center);
    encoder.half_range[row] = static_cast<float>(half_range);
  };
  add("height", 0.6, kHeightScale);
  add("pitch", 0, std::numbers::pi);
  for (int i = 1; i <= kLegJoints; ++i) {
    const Limb& limb = body.limbs[i];
    add(limb.joint, limb.get_range_center(), limb.get_half_range());
    encoder.spec.action_names.push_back(limb.joint + "_torque");
  }
  add("speed", 0, kSpeedScale);
  add("climb", 0, 2);
  add("momentum", 0, 0.6);
  for (int i = 1; i <= kLegJoints; ++i) add(body.limbs[i].joint + "_rate", 0, 12);
  return encoder;
}

class Walker final : public Environment {
 public:
  explicit Walker(ArticulatedBody body)
      : Environment({.encoder = make_walker_encoder(body, std::bind_front(&Walker::encode, this)),
                     .max_episode_steps = kEpisodeLength}),
        body_(std::move(body)) {}

  [[nodiscard]] Eigen::VectorXd reset(Random& random) const override {
    const ObservationEncoder& encoder = get_encoder();
    Eigen::VectorXd state = Eigen::VectorXd::Zero(1 + kObservationDim);
    state[1 + kHeight] = 1.3;
    for (int i = kPitch; i < kVelocityX; ++i)
      state[1 + i] = encoder.centre[i] + encoder.half_range[i] * random.sample_uniform(-1, 1);
    return state;
  }

  [[nodiscard]] StepResult step(const Eigen::VectorXd& state, const Eigen::VectorXd& action,
                                Random& /*random*/) const override {
    StepResult result{state};
    simulation_.advance(result.state, action, kSubsteps);
    return result;
  }

  [[nodiscard]] Eigen::VectorXf observe(const Eigen::VectorXd& state) const override {
    Eigen::Vector<double, kObservationDim> observation = state.tail<kObservationDim>();
    const auto centroidal = ForwardKinematics(body_, &observation[kPitch], &observation[kMomentum])
                                .compute_centroidal_state(masses_);
    observation[kHeight] += centroidal.center.z;
    observation[kPitch] = wrap_angle(observation[kPitch]);
    observation[kVelocityX] += centroidal.center.x_velocity;
    observation[kVelocityZ] += centroidal.center.z_velocity;
    observation[kMomentum] = centroidal.momentum;
    return observation.cast<float>();
  }

  [[nodiscard]] Scene render(const Eigen::MatrixXd& states,
                             const std::string& color) const override {
    Scene scene = render_body(body_, states, color, 2.3F);
    for (Box& box : scene.camera) box = {box[0] - 0.6F, -0.05F, box[2] + 0.6F, box[3]};
    scene.framed = true;
    return scene;
  }

 private:
  void encode(const Batch& states, Batch& observations) const {
    const ObservationEncoder& encoder = get_encoder();
    for (int q = 0; q < states.get_packet_count(); ++q) {
      std::array<Float4, kObservationDim> state;  // NOLINT(*-member-init): filled at once
      for (int row = 0; row < kObservationDim; ++row) state[row] = states.packet_at(row, q);
      // Compute the kinematics with a non-rotating torso. The remaining angular momentum gives the
      // rotation of the whole body.
      const Float4 momentum = std::exchange(state[kMomentum], Float4{});
      const ForwardKinematics kinematics(body_, &state[kPitch], &state[kMomentum]);
      const auto [center, inertia, momentum_of_legs] = kinematics.compute_centroidal_state(masses_);
      const Float4 angular_velocity = (momentum - momentum_of_legs) / inertia;
      state[kMomentum] = momentum;

      auto append = [out = &observations.packet_at(0, q), row = 0](Float4 value) mutable {
        out[2 * row++] = value;
      };
      const auto scaled = [&](int row) {
        return (state[row] - encoder.centre[row]) * (1 / encoder.half_range[row]);
      };
      append((state[kHeight] - center.z - kHeightOffset) / kHeightScale);
      append(kinematics.get_direction(0).cos);
      append(scaled(kVelocityX));
      append(kinematics.get_direction(0).sin);
      append(angular_velocity / 8);
      for (const int row : {kHeight, kVelocityZ, kMomentum}) append(scaled(row));
      for (int joint = 0; joint < kLegJoints; ++joint) {
        append(scaled(kJoints + joint));
        append(scaled(kJointVelocities + joint));
        append(kinematics.get_direction(joint + 1).sin);
        append(kinematics.get_direction(joint + 1).cos);
      }
      for (const auto& [index, endpoint] : kContactPoints) {
        const Limb& limb = body_.limbs[index];
        const auto end = kinematics.transform_point(index, limb.*endpoint);
        const Float4 x = end.x - center.x;
        const Float4 z = end.z - center.z;
        // The proximity is 1 on the floor, and 0.25 at a height of 10 cm.
        const Float4 distance =
            1 + max(10 * (state[kHeight] + z - static_cast<float>(limb.radius)), splat(-0.4F));
        const Float4 proximity = 1 / (distance * distance);
        append(2 * proximity);
        append(proximity *
               (state[kVelocityX] + end.x_velocity - center.x_velocity + angular_velocity * z) / 2);
        append(proximity *
               (state[kVelocityZ] + end.z_velocity - center.z_velocity - angular_velocity * x) / 2);
      }
    }
  }

  ArticulatedBody body_;
  MujocoSimulation simulation_{body_.to_mjcf()};
  MassProperties masses_{body_};
};

}  // namespace

void compute_rewards(const Task& task, const Batch& observations, Batch& rewards) {
  rewards.reshape(1, observations.columns());
  for (int q = 0; q < observations.get_packet_count(); ++q) {
    const Float4 height = kHeightOffset + kHeightScale * observations.packet_at(0, q);
    const Float4 height_deficit = max(Float4{}, (1.2F - height) / 0.6F);
    const Float4 standing = exp(-std::numbers::ln10_v<float> * height_deficit * height_deficit);
    Float4 reward = (3 * standing + (1 + observations.packet_at(1, q)) / 2) / 4;
    if (task.target_speed > 0)
      reward *=
          (5 * clamp(kSpeedScale / task.target_speed * observations.packet_at(2, q), 0, 1) + 1) / 6;
    rewards.packet_at(0, q) = reward;
  }
}

}  // namespace unfog::walker

namespace unfog {

std::unique_ptr<Environment> make_walker(const EnvironmentOptions& /*options*/) {
  return std::make_unique<walker::Walker>(walker::make_walker_body());
}

}  // namespace unfog
