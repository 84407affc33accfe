#include "nn/soap.h"

#include "nn/adam.h"
#include "nn/mlp.h"
#include "support/test_support.h"

namespace unfog {
namespace {

// The final error of a linear regression with highly correlated inputs.
template <class Optimizer>
float compute_final_error(Optimizer optimizer) {
  constexpr int kStepCount = 600;
  Random random(1);
  Eigen::MatrixXf inputs = make_normal_matrix(10, 64, random);
  const Batch targets = to_batch(make_normal_matrix(3, 10, random).lazyProduct(inputs));
  const Eigen::RowVectorXf shared = inputs.colwise().sum();
  inputs = (0.1F * inputs).rowwise() + shared;
  Mlp linear_model({10, 3}, random);
  float error = 0;
  for (int step = 0; step < kStepCount; ++step) {
    error = linear_model.backpropagate_mse(to_batch(inputs), targets);
    optimizer.step(linear_model.get_weights(), linear_model.get_gradients(),
                   0.2F * (1 - static_cast<float>(step) / kStepCount));
  }
  return error;
}

TEST(SoapTest, ConvergesFasterThanAdamOnCorrelatedInputs) {
  const float adam = compute_final_error(Adam());
  EXPECT_LT(compute_final_error(Soap()), adam / 10) << adam;
}

}  // namespace
}  // namespace unfog
