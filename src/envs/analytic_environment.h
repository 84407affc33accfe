// Implements `step` and `predict_next_states` from equations that are written once, as templates
// over double and Float4. The class `Equations` derives from Environment, and defines:
//   kStateDim and kActionDim;
//   integrate_dynamics(state, actions...), which returns the next state;
//   for a control task, a static compute_reward(state, action, next_state). Being static, it cannot
//   leak the physical constants to a planner.
#pragma once

#include <array>
#include <numbers>
#include <tuple>

#include "envs/environment.h"

namespace unfog {

template <class Real>
struct StepReward {
  Real reward;
  decltype(Real() < Real()) terminated{};
  Real shaping_reward{};  // added in planning only, if `reward` is too sparse to plan with
};

template <class Real>
Real clip_value(Real x, double low, double high) {
  return min(make_constant<Real>(high), max(make_constant<Real>(low), x));
}

template <int Size>
std::array<double, Size> to_array(const Eigen::Ref<const Eigen::VectorXd>& vector) {
  std::array<double, Size> values{};
  Eigen::Vector<double, Size>::Map(values.data()) = vector;
  return values;
}

// Packet `q` of the first `RowCount` rows of `batch`.
template <int RowCount>
std::array<Float4, RowCount> load_packets(const Batch& batch, int q) {
  std::array<Float4, RowCount> packets{};
  for (int row = 0; row < RowCount; ++row) packets[row] = batch.packet_at(row, q);
  return packets;
}

// Writes packet `q` of the first rows of `batch`.
inline void store_packets(std::initializer_list<Float4> packets, int q, Batch& batch) {
  for (int row = 0; const Float4 packet : packets) batch.packet_at(row++, q) = packet;
}

// A sprite whose pose (x, y, angle) is `get_pose(state)` for each column of `states`.
template <class PoseFunction>
Sprite make_sprite(const Eigen::MatrixXd& states, const std::string& color, std::vector<Shape> body,
                   PoseFunction get_pose) {
  Sprite sprite{.colour = color, .body = std::move(body), .trail = false};
  for (const auto& state : states.colwise()) {
    const std::array<double, 3> pose = get_pose(state);
    sprite.poses.push_back(
        {static_cast<float>(pose[0]), static_cast<float>(pose[1]), static_cast<float>(pose[2])});
  }
  return sprite;
}

// For states that begin with x, y and the heading.
inline Sprite make_vehicle_sprite(const Eigen::MatrixXd& states, const std::string& color,
                                  std::vector<Shape> body, int stride = 1) {
  Sprite sprite{color, std::move(body)};
  for (int i = 0; i < states.cols(); i += stride) {
    const Eigen::Vector3f pose = states.col(i).head<3>().cast<float>();
    sprite.poses.push_back({pose[0], pose[1], pose[2]});
  }
  return sprite;
}

// A rod along x, with a pin at its pivot.
inline std::vector<Shape> make_rod_shapes(double length, float radius) {
  return {
      {"box", "own", {{-radius, -radius}, {static_cast<float>(length) + radius, radius}}, radius},
      {"disc", "sky", {{0, 0}}, 0.45F * radius}};
}

template <class Equations>
class AnalyticTask final : public ControlTask {
 public:
  using ControlTask::ControlTask;

  void compute_rewards(const Batch& states, const Batch& actions, const Batch& next_states,
                       Batch& rewards_and_dones) const override {
    for (int q = 0; q < states.get_packet_count(); ++q) {
      const StepReward<Float4> step_reward = Equations::compute_reward(
          load_packets<Equations::kStateDim>(states, q), actions.packet_at(0, q),
          load_packets<Equations::kStateDim>(next_states, q));
      rewards_and_dones.packet_at(0, q) = step_reward.reward + step_reward.shaping_reward;
      rewards_and_dones.packet_at(1, q) = step_reward.terminated ? splat(1) : Float4{};
    }
  }
};

template <class Equations>
std::shared_ptr<const ControlTask> make_control_task(std::vector<StateVariable> state_variables,
                                                     const ControlTaskConfig& config) {
  return std::make_shared<AnalyticTask<Equations>>(
      EnvironmentSpec{std::move(state_variables), {"a"}}, config);
}

template <class Equations>
class AnalyticEnvironment final : public Equations {
 public:
  using Equations::Equations;

  [[nodiscard]] StepResult step(const Eigen::VectorXd& state, const Eigen::VectorXd& action,
                                Random& /*random*/) const override {
    const auto current = to_array<Equations::kStateDim>(state);
    const auto next = advance(current, to_array<Equations::kActionDim>(action));
    StepResult result{Eigen::VectorXd::Map(next.data(), Equations::kStateDim)};
    if constexpr (requires { Equations::compute_reward(current, action[0], next); }) {
      const StepReward<double> step_reward = Equations::compute_reward(current, action[0], next);
      result.reward = step_reward.reward;
      result.terminated = step_reward.terminated;
    }
    return result;
  }

  void predict_next_states(Batch& states, const Batch& actions, Batch& uncertainty) override {
    for (int q = 0; q < states.get_packet_count(); ++q) {
      const auto next = advance(load_packets<Equations::kStateDim>(states, q),
                                load_packets<Equations::kActionDim>(actions, q));
      for (int row = 0; row < Equations::kStateDim; ++row) states.packet_at(row, q) = next[row];
      uncertainty.packet_at(0, q) = Float4{};
    }
  }

 private:
  [[nodiscard]] auto advance(const auto& state, const auto& action) const {
    return std::apply([&](auto... values) { return this->integrate_dynamics(state, values...); },
                      action);
  }
};

}  // namespace unfog
