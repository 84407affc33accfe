#include "nn/mlp.h"

#include "nn/adam.h"
#include "support/test_support.h"

namespace unfog {
namespace {

// A reference forward pass in double precision.
double compute_reference_loss(const std::vector<Eigen::MatrixXd>& layers, Eigen::MatrixXd x,
                              const Eigen::MatrixXd& targets) {
  for (const Eigen::MatrixXd& layer : layers) {
    x = (layer.topRows(x.rows()).transpose().lazyProduct(x).colwise() +
         layer.row(x.rows()).transpose())
            .eval();
    if (&layer != &layers.back()) x = x.cwiseMax(0);
  }
  return (x - targets).array().square().mean();
}

TEST(MlpTest, GradientsMatchFiniteDifferences) {
  Random random(2);
  for (int trial = 0; trial < 12; ++trial) {
    const std::vector<int> layer_sizes{1 + random.sample_index(9), 1 + random.sample_index(12),
                                       1 + random.sample_index(12), 1 + random.sample_index(9)};
    const int sample_count = 1 + random.sample_index(19);
    Mlp network(layer_sizes, random);
    std::vector<Eigen::MatrixXd> layers;
    for (Batch& weights : network.get_weights()) {
      weights = to_batch(0.5F * make_normal_matrix(weights.rows(), weights.columns(), random));
      layers.emplace_back(to_matrix(weights).cast<double>());
    }
    const Eigen::MatrixXf inputs = make_normal_matrix(layer_sizes.front(), sample_count, random);
    const Eigen::MatrixXf targets = make_normal_matrix(layer_sizes.back(), sample_count, random);
    const auto loss = [&] {
      return compute_reference_loss(layers, inputs.cast<double>(), targets.cast<double>());
    };
    const double initial_loss = loss();
    ASSERT_NEAR(network.backpropagate_mse(to_batch(inputs), to_batch(targets)), initial_loss,
                1e-5 * initial_loss);
    for (std::size_t i = 0; i < layers.size(); ++i) {
      const Eigen::MatrixXf gradient = to_matrix(network.get_gradients()[i]);
      for (Eigen::Index index = 0; index < gradient.size(); ++index) {
        layers[i](index) += 1e-7;
        ASSERT_NEAR(gradient(index), (loss() - initial_loss) / 1e-7, 1e-4)
            << "trial " << trial << ", layer " << i;
        layers[i](index) -= 1e-7;
      }
    }
  }
}

TEST(MlpTest, LearnsProductOfInputs) {
  Random random(4);
  Mlp network({2, 24, 24, 1}, random);
  Adam adam;
  float loss = 0;
  for (int step = 0; step < 1500; ++step) {
    const Eigen::MatrixXf inputs = make_normal_matrix(2, 64, random).cwiseMin(2).cwiseMax(-2);
    loss = network.backpropagate_mse(to_batch(inputs),
                                     to_batch(inputs.row(0).cwiseProduct(inputs.row(1))));
    adam.step(network.get_weights(), network.get_gradients(), 0.003F);
  }
  EXPECT_LT(loss, 0.005);  // the targets' variance is 0.85
}

TEST(MlpTest, InputGradientMatchesFiniteDifferences) {
  Random random(6);
  Mlp network({5, 12, 12, 1}, random);
  const Eigen::MatrixXf inputs = make_normal_matrix(5, 8, random);
  network.forward(to_batch(inputs));
  Batch gradient(2, 8);
  network.compute_input_gradient(to_batch(Eigen::MatrixXf::Ones(1, 8)), gradient);
  for (const int row : {0, 1}) {
    const auto evaluate_perturbed = [&](float epsilon) {
      Eigen::MatrixXf perturbed = inputs;
      perturbed.row(row).array() += epsilon;
      return to_matrix(network.forward(to_batch(perturbed)));
    };
    const Eigen::MatrixXf expected =
        (evaluate_perturbed(2e-4F) - evaluate_perturbed(-2e-4F)) / 4e-4F;
    EXPECT_LT((expected - to_matrix(gradient).row(row)).cwiseAbs().maxCoeff(), 0.01);
  }
}

}  // namespace
}  // namespace unfog
