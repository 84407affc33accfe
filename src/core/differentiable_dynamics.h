#pragma once

#include "math/batch.h"

namespace unfog {

// A learned dynamics model with a backward pass. Each column of `state_actions` is an action
// followed by an encoded state.
class DifferentiableDynamics {
 public:
  virtual ~DifferentiableDynamics() = default;

  // Writes `next_states`, each variable perturbed by `noise` times its predicted standard
  // deviation, and the magnitude of those deviations to the single row of `uncertainty`. Stores the
  // activations under `step_index`.
  virtual void predict_step(int step_index, const Batch& states, const Batch& state_actions,
                            const Batch& noise, Batch& next_states, Batch& uncertainty) = 0;

  // Backpropagates through rollout step `step_index`. On entry `state_gradient` is
  // dL/d(next_states); on return it is dL/d(states), excluding the path through the network input,
  // which is written to `input_gradient`. The sampled noise is treated as constant.
  virtual void backward(int step_index, Batch& state_gradient, float uncertainty_gradient,
                        Batch& input_gradient) = 0;
};

}  // namespace unfog
