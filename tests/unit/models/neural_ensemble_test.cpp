#include "models/neural_ensemble.h"

#include "support/test_support.h"

namespace unfog {
namespace {

TEST(NeuralEnsembleTest, LearnsNoiseStandardDeviation) {
  const EnvironmentSpec spec{{{"x", "x"}}, {"a"}};
  Random random(1);
  Transitions transitions{make_normal_matrix(1, 2000, random).cast<double>(),
                          make_normal_matrix(1, 2000, random).cast<double>(),
                          {}};
  transitions.next_states = transitions.states + transitions.actions +
                            0.2 * make_normal_matrix(1, 2000, random).cast<double>();
  NeuralEnsemble model(spec, {.member_count = 1, .probabilistic = true, .updates_per_round = 3000},
                       random);
  model.add_transitions(transitions);
  model.finalize_training(0, 1);
  Eigen::MatrixXd draws(1, 1000);
  for (double& draw : draws.reshaped()) {
    Batch state(1, 1);
    model.sample_next_states(0, state, to_batch(Eigen::MatrixXf::Constant(1, 1, 0.5)), random);
    draw = state(0, 0);
  }
  EXPECT_NEAR(draws.mean(), 0.5, 0.05);
  EXPECT_NEAR(compute_row_stddevs(draws)[0], 0.2, 0.04);
}

}  // namespace
}  // namespace unfog
