// SOAP (Vyas et al. 2024): Adam in the eigenbasis of each layer's gradient covariances. A step
// costs 4 more matrix products per layer, and training needs fewer steps.
//
// Departures from the paper: the covariances are updated with every 4th gradient; the first moment
// is stored in the eigenbasis and has no bias correction, which acts as a learning rate warm-up.
#pragma once

#include <vector>

#include "math/batch.h"
#include "math/serializer.h"

namespace unfog {

class Soap {
 public:
  void step(std::vector<Batch>& parameters, const std::vector<Batch>& gradients,
            float learning_rate);
  void serialize(Serializer& serializer) { serializer(layers_, step_count_, beta2_power_); }

 private:
  // One Kronecker factor: for the rows of a layer, or for its columns.
  struct Preconditioner {
    Batch covariance, basis, basis_transposed;
    Batch scratch;

    void update_covariance(const Batch& gradient);
    void update_basis();
    void serialize(Serializer& serializer) { serializer(covariance, basis, basis_transposed); }
  };
  struct Layer {
    Preconditioner row_preconditioner, column_preconditioner;
    Batch first_moment, second_moment;
    Batch intermediate, rotated;  // scratch

    // Both write their result to `rotated`.
    void rotate_to_eigenbasis(const Batch& matrix);
    void rotate_from_eigenbasis(const Batch& matrix);
    void serialize(Serializer& serializer) {
      serializer(row_preconditioner, column_preconditioner, first_moment, second_moment);
    }
  };

  std::vector<Layer> layers_;
  int step_count_ = 0;
  float beta2_power_ = 1;  // β₂ᵗ, where t is the step count
};

}  // namespace unfog
