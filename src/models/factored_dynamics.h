// A dynamics model for a task with other actors: one model of the agent, and one probabilistic
// network that all the actors share. Sampling it shows what the others may do, as Kaufmann et al.
// (2023) propose for query synthesis.
//
// The factorization is given, not learned: the agent's motion does not depend on the actors, and an
// actor's depends on its own state and on the surroundings that the task computes for it.
#pragma once

#include "core/preference_task.h"
#include "models/neural_ensemble.h"

namespace unfog {

// `task` without its actors and its features, for learning the agent's own dynamics.
std::unique_ptr<PreferenceTask> make_agent_task(const PreferenceTask& task);

class FactoredDynamics final : public DynamicsModel {
 public:
  // `agent_model` is for `make_agent_task(task)`. Both references must outlive this object.
  FactoredDynamics(const PreferenceTask& task, DynamicsModel& agent_model, std::uint64_t seed);

  // Adds each actor's transitions to the training data of `get_actor_model()`.
  void add_episode(const Trajectory& episode);
  Ensemble& get_actor_model() { return actor_model_; }

  // The uncertainty is that of the agent's model. Only the actors' motion is sampled.
  void predict_next_states(Batch& states, const Batch& actions, Batch& uncertainty) override;
  void sample_next_states(int member, Batch& states, const Batch& actions, Random& random) override;

 private:
  void advance(Batch& states, const Batch& actions, Batch& uncertainty, Random* random);

  const PreferenceTask& task_;
  DynamicsModel& agent_model_;
  NeuralEnsemble actor_model_;
  Batch previous_states_, agent_states_, actor_states_, surroundings_, unused_uncertainty_;
};

}  // namespace unfog
