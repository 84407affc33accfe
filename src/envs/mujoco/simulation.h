// Bindings to MuJoCo, a separate Wasm module that the host loads and passes to the engine.
#pragma once

#include <Eigen/Core>
#include <string>

namespace unfog {

class MujocoSimulation {
 public:
  // `model` is MJCF XML. Throws MujocoNotLoadedError if the host has not provided MuJoCo.
  explicit MujocoSimulation(const std::string& model);

  // Advances `state` (positions, then velocities) by `step_count` physics steps. No solver state
  // persists between calls, so the result depends only on the arguments.
  void advance(Eigen::Ref<Eigen::VectorXd> state, const Eigen::VectorXd& controls,
               int step_count) const;

 private:
  int handle_;
};

}  // namespace unfog
