// Adam (Kingma and Ba 2015) with the default β₁, β₂ and ε, and decoupled weight decay (Loshchilov
// and Hutter 2019).
#pragma once

#include <vector>

#include "math/batch.h"
#include "math/serializer.h"

namespace unfog {

class Adam {
 public:
  explicit Adam(float weight_decay = 0) : weight_decay_(weight_decay) {}

  void step(std::vector<Batch>& parameters, const std::vector<Batch>& gradients,
            float learning_rate);
  void serialize(Serializer& serializer) { serializer(moments_, beta1_power_, beta2_power_); }

 private:
  struct Moments {
    Float4 first_moment, second_moment;
  };

  float weight_decay_;
  std::vector<Moments> moments_;
  double beta1_power_ = 1;  // β₁ᵗ, where t is the step count
  double beta2_power_ = 1;
};

}  // namespace unfog
