#include "models/factored_dynamics.h"

namespace unfog {
namespace {

class AgentTask final : public PreferenceTask {
 public:
  using PreferenceTask::PreferenceTask;

  void accumulate_features(int /*step*/, const Batch& /*states*/, Batch& /*sums*/) const override {}
};

// Applies `update` to `row_count` rows of `states` from `offset`, through `buffer`.
template <class Update>
void update_rows(Batch& states, int offset, int row_count, Batch& buffer, Update update) {
  buffer.reshape(row_count, states.columns());
  for (int row = 0; row < row_count; ++row) buffer.copy_row(row, states, offset + row);
  update();
  for (int row = 0; row < row_count; ++row) states.copy_row(offset + row, buffer, row);
}

}  // namespace

std::unique_ptr<PreferenceTask> make_agent_task(const PreferenceTask& task) {
  EnvironmentSpec spec{task.state_variables, task.action_names};
  spec.state_variables.resize(task.get_actor_offset(0));
  return std::make_unique<AgentTask>(
      spec, PreferenceTaskConfig{.initial_state = task.initial_state.head(spec.get_state_dim()),
                                 .action_count = task.action_count,
                                 .action_repeat = task.action_repeat});
}

// The learning rate is a tenth of the usual one, at which the targets' noise kills most ReLUs.
FactoredDynamics::FactoredDynamics(const PreferenceTask& task, DynamicsModel& agent_model,
                                   std::uint64_t seed)
    : task_(task),
      agent_model_(agent_model),
      actor_model_(task.actors.spec,
                   {.member_count = 1,
                    .probabilistic = true,
                    .updates_per_round = 3000,
                    .learning_rate = 0.001F},
                   Random(seed, "actor model")) {}

void FactoredDynamics::add_episode(const Trajectory& episode) {
  const int step_count = task_.get_step_count();
  const Batch states = to_batch(episode.states.leftCols(step_count).cast<float>());
  Batch surroundings(task_.actors.spec.get_action_dim(), step_count);
  for (int actor = 0; actor < task_.actors.count; ++actor) {
    task_.observe_surroundings(actor, states, surroundings);
    const auto rows =
        episode.states.middleRows(task_.get_actor_offset(actor), task_.actors.spec.get_state_dim());
    actor_model_.add_transitions({rows.leftCols(step_count), to_matrix(surroundings).cast<double>(),
                                  rows.rightCols(step_count)});
  }
}

void FactoredDynamics::predict_next_states(Batch& states, const Batch& actions,
                                           Batch& uncertainty) {
  advance(states, actions, uncertainty, nullptr);
}

void FactoredDynamics::sample_next_states(int /*member*/, Batch& states, const Batch& actions,
                                          Random& random) {
  advance(states, actions, unused_uncertainty_, &random);
}

void FactoredDynamics::advance(Batch& states, const Batch& actions, Batch& uncertainty,
                               Random* random) {
  previous_states_ = states;
  surroundings_.reshape(task_.actors.spec.get_action_dim(), states.columns());
  unused_uncertainty_.reshape(1, states.columns());
  for (int actor = 0; actor < task_.actors.count; ++actor) {
    task_.observe_surroundings(actor, previous_states_, surroundings_);
    update_rows(states, task_.get_actor_offset(actor), task_.actors.spec.get_state_dim(),
                actor_states_, [&] {
                  random != nullptr
                      ? actor_model_.sample_next_states(0, actor_states_, surroundings_, *random)
                      : actor_model_.predict_next_states(actor_states_, surroundings_,
                                                         unused_uncertainty_);
                });
  }
  update_rows(states, 0, task_.get_actor_offset(0), agent_states_,
              [&] { agent_model_.predict_next_states(agent_states_, actions, uncertainty); });
}

}  // namespace unfog
