// The interface of every environment with continuous states, in Gymnasium's terms. Only labs and
// evaluation code may hold one: learners get a task, an encoder or a DynamicsModel.
//
// As in Gymnasium's functional API, the caller holds the state, so one environment serves any
// number of episodes. envs/episode.h holds the state of one, and applies the time limit.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/control_task.h"
#include "core/observation_encoder.h"
#include "core/preference_task.h"
#include "view/view.h"

namespace unfog {

struct StepResult {
  Eigen::VectorXd state;
  double reward = 0;  // of the control task; 0 if there is none
  bool terminated = false;
  bool truncated = false;   // set by Episode at the time limit
  bool is_success = false;  // set in place of `terminated` by `repeat_actions`
};

// A behaviour that a user can try to teach.
struct RewardPreset {
  std::string name;
  std::string description;
  std::vector<double> weights;  // of the true features, for a simulated teacher
};

// A button that sets one action dimension to `value` while it is pressed.
struct ActionBinding {
  std::string label, key;
  int action = 0;
  double value = 0;
};

// An environment sets the fields that apply to it. Its task supplies the defaults of
// `encoder.spec`, `max_episode_steps` and, for a preference task, the initial state.
struct EnvironmentInfo {
  ObservationEncoder encoder;
  int max_episode_steps = 0;
  double display_seconds = 0;                 // per step
  Eigen::VectorXd initial_low, initial_high;  // bounds of the uniform initial state distribution
  std::string map;                            // the text of the tile map, if there is one

  // A known reward, with one action dimension.
  std::shared_ptr<const ControlTask> control_task;
  Eigen::VectorXd state_low, state_high;  // the range over which a dynamics model is evaluated
  Eigen::VectorXd push_impulse;           // added to the state by a push to the right
  int warmup_steps = 0;                   // random steps before planning begins

  // A reward that is learned from preferences.
  std::shared_ptr<const PreferenceTask> preference_task;
  std::shared_ptr<const FeatureMap> true_features;  // if null, the task's features
  std::string agent_noun, episode_noun;             // such as "car" and "drive"
  std::vector<RewardPreset> reward_presets;
  std::vector<ActionBinding> action_bindings;
  Box reward_map_bounds{};     // the region of `render_overview` over which a reward is drawn
  std::string numpy_features;  // Python for `features(states)`: step features times the step count
  std::string numpy_attributes;  // Python for `attributes(states)`: the events, then the attributes
  // Stored clips depend on the dynamics and the features. A change to either requires a new version
  // and a migration.
  int version = 1;
};

class Environment : public DynamicsModel {
 public:
  explicit Environment(EnvironmentInfo info);
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;

  [[nodiscard]] const EnvironmentInfo& get_info() const { return info_; }
  [[nodiscard]] const ObservationEncoder& get_encoder() const { return info_.encoder; }
  // The observation space and the action space.
  [[nodiscard]] const EnvironmentSpec& get_spec() const { return info_.encoder.spec; }

  // Samples an initial state.
  [[nodiscard]] virtual Eigen::VectorXd reset(Random& random) const;
  [[nodiscard]] virtual StepResult step(const Eigen::VectorXd& state, const Eigen::VectorXd& action,
                                        Random& random) const = 0;
  [[nodiscard]] virtual Eigen::VectorXf observe(const Eigen::VectorXd& state) const {
    return state.cast<float>();
  }

  // The true dynamics in single precision, with zero uncertainty. The default calls `step` for each
  // column.
  void predict_next_states(Batch& states, const Batch& actions, Batch& uncertainty) override;

  // An animation with one frame for each column of `states`. The agent is the last sprite.
  [[nodiscard]] virtual Scene render(const Eigen::MatrixXd& states,
                                     const std::string& color) const = 0;

  // A map of all reachable positions, with one camera. For a preference task it shows `clips`,
  // which may be empty, and highlights the last.
  [[nodiscard]] virtual Scene render_overview(std::span<const Trajectory> /*clips*/) const {
    return {};
  }
  [[nodiscard]] virtual Point get_map_position(const Eigen::VectorXf& observation) const {
    return {observation[0], observation[1]};
  }

  // Whether executing `clip` would cause damage.
  [[nodiscard]] virtual bool is_unsafe(const Trajectory& /*clip*/) const { return false; }

  // Maps `action` in [-1, 1] into the action space, which may be discrete.
  [[nodiscard]] Eigen::VectorXd quantize_action(Eigen::VectorXf action) const;
  [[nodiscard]] Eigen::VectorXd sample_action(Random& random) const;

  // These two require a control task. The transitions have uniformly random states and actions.
  [[nodiscard]] const ControlTask& get_control_task() const { return *info_.control_task; }
  [[nodiscard]] Transitions sample_transitions(int count, Random& random) const;

  // The remaining methods require a preference task.
  [[nodiscard]] const PreferenceTask& get_task() const { return *info_.preference_task; }
  [[nodiscard]] int get_version() const { return info_.version; }

  // The features of a simulated teacher's reward, which learners may not observe.
  [[nodiscard]] const FeatureMap& get_true_features() const {
    return info_.true_features ? *info_.true_features : get_task();
  }

  [[nodiscard]] Eigen::VectorXd compute_next_state(const Eigen::VectorXd& state,
                                                   const Eigen::VectorXd& action) const;
  // Stored clips are encoded against the default `noise`.
  [[nodiscard]] Trajectory rollout(const Eigen::VectorXd& initial_state, const Policy& policy,
                                   Random noise = Random(0)) const;
  [[nodiscard]] Trajectory rollout(const Policy& policy) const {
    return rollout(get_task().initial_state, policy);
  }
  [[nodiscard]] Scene render_clip(const Trajectory& clip, const std::string& color) const {
    return render(clip.states, color);
  }

 private:
  EnvironmentInfo info_;
};

// Multiples of an environment's default physical constants.
struct PhysicsScales {
  double gravity = 1;
  double mass = 1;  // of the pole, the links or the car
  double cart_mass = 1;
  double length = 1;
};

// An environment ignores the options that do not apply to it.
struct EnvironmentOptions {
  std::string map;  // if empty, the default map
  PhysicsScales physics;
};

// The namespaces of the registry (envs/registry.cpp), for Teach, Discover, Explore and Walker.
enum class Suite : std::uint8_t { kPreference, kControl, kExploration, kLocomotion };

std::vector<std::string> get_environment_names(Suite suite);
inline std::vector<std::string> get_preference_environment_names() {
  return get_environment_names(Suite::kPreference);
}

// Throws InputError if `name` is not in `suite`, or if the map is invalid.
std::unique_ptr<Environment> make_environment(Suite suite, const std::string& name,
                                              const EnvironmentOptions& options = {});
inline std::unique_ptr<Environment> make_environment(const std::string& name,
                                                     const std::string& map = "") {
  return make_environment(Suite::kPreference, name, {.map = map});
}

}  // namespace unfog
