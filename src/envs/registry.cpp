// Every environment, in the order in which its lab lists it.
#include <array>
#include <functional>
#include <string_view>

#include "core/error.h"
#include "envs/environment.h"

namespace unfog {

using EnvironmentFactory = std::unique_ptr<Environment>(const EnvironmentOptions& options);
EnvironmentFactory make_driver, make_traffic, make_garden, make_pendulum_preference_task,
    make_cartpole_preference_task, make_hopper, make_cartpole_continuous, make_cartpole,
    make_cartpole_swingup, make_pendulum, make_mountaincar, make_mountaincar_continuous,
    make_acrobot, make_scalar_integrator, make_point_maze, make_mountaincar_exploration,
    make_acrobot_exploration, make_cartpole_exploration, make_walker;

namespace {

struct Registration {
  Suite suite;
  std::string_view name;
  EnvironmentFactory* make;
};

constexpr auto kRegistry = std::to_array<Registration>({
    {Suite::kPreference, "driver", make_driver},
    {Suite::kPreference, "traffic", make_traffic},
    {Suite::kPreference, "garden", make_garden},
    {Suite::kPreference, "pendulum", make_pendulum_preference_task},
    {Suite::kPreference, "cartpole", make_cartpole_preference_task},
    {Suite::kPreference, "hopper", make_hopper},
    {Suite::kControl, "cartpole-continuous", make_cartpole_continuous},
    {Suite::kControl, "cartpole", make_cartpole},
    {Suite::kControl, "cartpole-swingup", make_cartpole_swingup},
    {Suite::kControl, "pendulum", make_pendulum},
    {Suite::kControl, "mountaincar", make_mountaincar},
    {Suite::kControl, "mountaincar-continuous", make_mountaincar_continuous},
    {Suite::kControl, "acrobot", make_acrobot},
    {Suite::kControl, "toy", make_scalar_integrator},
    {Suite::kExploration, "point-maze", make_point_maze},
    {Suite::kExploration, "mountaincar", make_mountaincar_exploration},
    {Suite::kExploration, "acrobot", make_acrobot_exploration},
    {Suite::kExploration, "cartpole-swingup", make_cartpole_exploration},
    {Suite::kLocomotion, "walker", make_walker},
});

}  // namespace

std::vector<std::string> get_environment_names(Suite suite) {
  std::vector<std::string> names;
  for (const Registration& entry : kRegistry) {
    if (entry.suite == suite) names.emplace_back(entry.name);
  }
  return names;
}

std::unique_ptr<Environment> make_environment(Suite suite, const std::string& name,
                                              const EnvironmentOptions& options) {
  for (const Registration& entry : kRegistry) {
    if (entry.suite == suite && entry.name == name) return entry.make(options);
  }
  throw InputError(ErrorCode::kUnknownName,
                   "The environment is " + quote_text(name) + "; expected one of " +
                       join_names(get_environment_names(suite), std::identity()) + ".");
}

}  // namespace unfog
