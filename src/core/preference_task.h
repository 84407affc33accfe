// The part of a preference task that is visible to a learner: the state and action spaces, and the
// reward features. It excludes the dynamics.
#pragma once

#include <Eigen/Core>
#include <functional>
#include <string>
#include <vector>

#include "core/dynamics_model.h"
#include "core/feature_map.h"
#include "core/trajectory.h"

namespace unfog {

struct Feature {
  std::string name;
  std::string negative_description;  // the behaviour that a negative weight prefers
  std::string positive_description;
};

// Something that people usually do not want. Its per-step value is in [0, 1].
struct Event {
  std::string name;
  std::string absent_description, present_description;
  float prior_penalty = 0;  // the median cost of a whole episode of it, where a goal is worth 1
};

// The values of an attribute up to `upper_bound`, and above the previous range's.
struct AttributeRange {
  float upper_bound = 0;
  std::string description;  // empty if the range is not worth reporting
};

// A per-step scalar that a viewer can see: a state variable, or a relation to another object.
struct Attribute {
  std::string name;
  std::vector<float> knots;  // increasing; a reward is piecewise linear between them
  std::vector<AttributeRange> ranges;
};

// Other agents, whose states follow the agent's own in the state vector.
struct ActorLayout {
  int count = 0;
  EnvironmentSpec spec;  // of one actor; its "actions" are what it observes of its surroundings
};

struct PreferenceTaskConfig {
  Eigen::VectorXd initial_state;
  int action_count = 0;   // per episode
  int action_repeat = 0;  // steps per action
  std::vector<Feature> features;
  bool has_engineered_features = true;  // if false, the features are the encoded state
  Eigen::VectorXd initial_state_range;  // maximum offset of a query's initial state; may be empty
  // Whether planning uses a slow simulator. If so, no model is learned and search budgets are
  // smaller.
  bool is_expensive = false;
  std::vector<Event> events;
  std::vector<Attribute> attributes;
  // For the first state variables, the root mean square difference at which two clips look
  // different.
  std::vector<float> visible_differences;
  // If there are actors, initial states and dynamics are random, and `initial_state` is one
  // example.
  ActorLayout actors;
};

class PreferenceTask : public EnvironmentSpec, public PreferenceTaskConfig, public FeatureMap {
 public:
  PreferenceTask(EnvironmentSpec spec, PreferenceTaskConfig config)
      : EnvironmentSpec(std::move(spec)), PreferenceTaskConfig(std::move(config)) {}

  [[nodiscard]] int get_feature_count() const final { return static_cast<int>(features.size()); }
  [[nodiscard]] int get_step_count() const { return action_count * action_repeat; }
  [[nodiscard]] int get_action_sequence_size() const { return action_count * get_action_dim(); }

  // The offset in Trajectory::actions of the action that applies at `step`.
  [[nodiscard]] int get_action_offset(int step) const {
    return step / action_repeat * get_action_dim();
  }

  [[nodiscard]] bool is_stochastic() const { return actors.count > 0; }

  // The first state row of `actor`. That of actor 0 is the size of the agent's own state.
  [[nodiscard]] int get_actor_offset(int actor) const {
    return get_state_dim() - (actors.count - actor) * actors.spec.get_state_dim();
  }

  // Writes a row of `surroundings` for each of `actors.spec.action_names`.
  virtual void observe_surroundings(int /*actor*/, const Batch& /*states*/,
                                    Batch& /*surroundings*/) const {}

  // Writes a row of `values` for each event and then each attribute, for the states after `step`.
  virtual void compute_attributes(int /*step*/, const Batch& /*states*/, Batch& /*values*/) const {}

  // The feature sums of `trajectory`. An override may use double precision, to match a reference
  // implementation.
  [[nodiscard]] virtual Eigen::VectorXd compute_features(const Trajectory& trajectory) const {
    return compute_step_features(trajectory).cast<double>().rowwise().sum();
  }
};

// Returns the action for `state`. Called when `step` is a multiple of action_repeat.
using Policy = std::function<Eigen::VectorXd(const Eigen::VectorXd& state, int step)>;

inline Transitions make_transitions(const PreferenceTask& task, const Trajectory& episode) {
  Eigen::MatrixXd actions(task.get_action_dim(), task.get_step_count());
  for (int step = 0; step < task.get_step_count(); ++step)
    actions.col(step) =
        episode.actions.segment(task.get_action_offset(step), task.get_action_dim());
  return {episode.states.leftCols(task.get_step_count()), actions,
          episode.states.rightCols(task.get_step_count())};
}

// A policy that replays `actions` and ignores the state.
inline Policy make_open_loop_policy(const PreferenceTask& task, const Eigen::VectorXd& actions) {
  return [&task, actions](const Eigen::VectorXd& /*state*/, int step) -> Eigen::VectorXd {
    return actions.segment(task.get_action_offset(step), task.get_action_dim());
  };
}

}  // namespace unfog
