#include "planning/pets.h"

#include <algorithm>
#include <array>

#include "math/top_k.h"

namespace unfog {

double Pets::select_action(DynamicsModel& model, const Eigen::VectorXd& state, int step) {
  constexpr CemConfig kCemConfig{
      .population_size = 48, .iteration_count = 3, .initial_stddev = 0.7F};
  const ControlTask& task = *task_;
  for (; action_index_ < step / task.action_repeat; ++action_index_)
    plan_.head(task.planning_horizon - 1) = plan_.tail(task.planning_horizon - 1).eval();
  // The state changes little within an action repeat, so replan only twice in each.
  if (step % std::max(1, task.action_repeat / 2) == 0) {
    const ObjectiveFunction evaluate = [&](const Eigen::MatrixXf& controls) {
      return evaluate_candidates(model, state, step, controls);
    };
    Eigen::MatrixXf initial_candidates(task.planning_horizon, 3);
    initial_candidates << plan_, Eigen::VectorXf::Ones(task.planning_horizon),
        -Eigen::VectorXf::Ones(task.planning_horizon);
    plan_ = optimize_cem(evaluate,
                         initial_candidates.col(find_top_k(evaluate(initial_candidates), 1)[0]),
                         kCemConfig, random_)
                .controls;
  }
  return task.quantize_action(plan_[0]);
}

Eigen::RowVectorXf Pets::evaluate_candidates(DynamicsModel& model, const Eigen::VectorXd& state,
                                             int step, const Eigen::MatrixXf& controls) {
  const ControlTask& task = *task_;
  const auto count = static_cast<int>(controls.cols());
  const Batch action_sequences =
      to_batch(controls.unaryExpr([&](float action) { return task.quantize_action(action); }));
  const Batch initial_states = to_batch(state.cast<float>().replicate(1, count));
  const int end_step =
      std::min(task.max_episode_steps, step + (task.planning_horizon - 1) * task.action_repeat + 1);
  Batch previous_states;
  Batch states;
  Batch actions(1, count);
  Batch rewards_and_dones(2, count);
  Batch returns(1, count);
  Batch alive_mask(1, count);
  const int vector_count = returns.get_packet_count();
  const auto [reward, terminated, total, alive] = std::array{
      rewards_and_dones.row(0), rewards_and_dones.row(1), returns.row(0), alive_mask.row(0)};
  for (int member_index = 0; member_index < model.get_member_count(); ++member_index) {
    states = initial_states;
    for (int q = 0; q < vector_count; ++q)
      alive[q] = states.get_valid_mask(q) ? splat(1) : Float4{};
    Float4 alive_count = splat(1);
    for (int rollout_step = step; rollout_step < end_step && sum(alive_count) > 0; ++rollout_step) {
      actions.copy_row(0, action_sequences, rollout_step / task.action_repeat - action_index_);
      previous_states = states;
      model.sample_next_states(member_index, states, actions, random_);
      // NOLINTNEXTLINE(readability-suspicious-call-argument): `states` now holds the next states
      task.compute_rewards(previous_states, actions, states, rewards_and_dones);
      alive_count = Float4{};
      for (int q = 0; q < vector_count; ++q) {
        total[q] += alive[q] * clamp(reward[q], -1e9F, 1e9F);
        alive_count += alive[q] *= 1 - terminated[q];
      }
    }
  }
  return to_matrix(returns) / static_cast<float>(model.get_member_count());
}

}  // namespace unfog
