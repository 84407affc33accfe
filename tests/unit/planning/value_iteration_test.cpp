#include "planning/value_iteration.h"

#include "evaluation/grid_world.h"
#include "models/tabular_models.h"
#include "support/test_support.h"

namespace unfog {
namespace {

GridWorld make_grid_world(std::string_view map, double slip_probability, int horizon) {
  return {Maze(TileMap(map, kCliffTiles)), {.slip = slip_probability}, horizon};
}

Eigen::VectorXd sample_reward(const GridWorld& environment, Random& random) {
  return Eigen::VectorXd::NullaryExpr(environment.get_topology().get_state_count(),
                                      [&] { return random.sample_uniform(); });
}

TEST(ValueIterationTest, MatchesClosedForms) {
  // Reaching the last state takes three steps, which leaves seven rewarded steps.
  const GridWorld corridor = make_grid_world("S...", 0, 10);
  EXPECT_EQ(corridor.get_optimal_return(Eigen::VectorXd::Unit(4, 3)), 7);
  // An adjacent absorbing goal is entered with probability 0.7 at each step.
  const GridWorld slippery = make_grid_world("SG", 0.3, 6);
  double expected = 0;
  for (int attempt = 1; attempt < 6; ++attempt) expected += 1 - std::pow(0.3, attempt);
  EXPECT_NEAR(slippery.get_optimal_return(Eigen::Vector2d(0, 1)), expected, 1e-12);
}

TEST(ValueIterationTest, PolicyEvaluationMatchesMeanReturn) {
  Random random(1);
  const GridWorld environment = make_grid_world("S../.#./...", 0.3, 8);
  const Eigen::VectorXd reward = sample_reward(environment, random);
  for (const TabularPolicy& policy : {environment.make_mdp(reward).solve(), TabularPolicy(8, 8)}) {
    double total = 0;
    for (int episode = 0; episode < 4000; ++episode) {
      for (const TabularTransition& transition : environment.rollout(policy, random))
        total += reward[transition.state];
    }
    EXPECT_NEAR(total / 4000, environment.make_mdp(reward).evaluate_policy(policy), 0.05);
  }
}

TEST(ValueIterationTest, ValidBonusBoundsTrueValue) {
  for (int seed = 0; seed < 8; ++seed) {
    Random random(seed);
    const GridWorld environment = make_grid_world("S./..", 0.3, 5);
    const Eigen::VectorXd reward = sample_reward(environment, random);
    CountModel counts(environment.get_topology());
    for (int episode = 0; episode < 20 << seed; ++episode) {
      for (const TabularTransition& transition : environment.rollout(TabularPolicy(4, 5), random))
        counts.add_transition(transition);
    }
    const FiniteHorizonMdp estimated{environment.get_topology(), counts.get_transition_model(),
                                     reward, 5};
    const Eigen::Matrix4Xd bonus =
        5 * std::sqrt(std::log(2 * 16 * 5 / 0.01) / 2) * counts.compute_widths();
    EXPECT_GE(estimated.solve_with_bonus(bonus).value, environment.get_optimal_return(reward));
    const TabularPolicy pessimistic = estimated.solve_with_bonus(-bonus);
    EXPECT_LE(pessimistic.value, environment.make_mdp(reward).evaluate_policy(pessimistic));
    EXPECT_NEAR(estimated.solve_with_bonus(Eigen::Matrix4Xd::Zero(4, 4)).value,
                estimated.solve().value, 1e-12);
  }
}

TEST(ValueIterationTest, RobustValueIsLowerBoundWithinRadius) {
  Random random(2);
  const GridWorld environment = make_grid_world("..../..../SXXG", 0.1, 14);
  const Eigen::VectorXd reward = sample_reward(environment, random);
  const FiniteHorizonMdp nominal = environment.make_mdp(reward);
  double previous_value = nominal.solve().value;
  EXPECT_NEAR(nominal.solve_robust(0).value, previous_value, 1e-12);
  for (const double radius : {0.1, 0.4, 1.0, 2.0}) {
    const TabularPolicy policy = nominal.solve_robust(radius);
    EXPECT_LT(policy.value, previous_value);
    previous_value = policy.value;
    for (int trial = 0; trial < 20; ++trial) {
      TransitionModel perturbed = nominal.model;
      for (TransitionProbabilities& probabilities : perturbed) {
        probabilities *= 1 - radius / 2;
        probabilities.col(random.sample_index(kDirectionCount + 1)).array() += radius / 2;
      }
      EXPECT_GE(
          (FiniteHorizonMdp{environment.get_topology(), perturbed, reward, 14}.evaluate_policy(
              policy)),
          policy.value - 1e-12);
    }
  }
  // One step from the goal, the worst-case model lowers the success probability by radius / 2.
  EXPECT_NEAR(make_grid_world("SG", 0.3, 2).make_mdp(Eigen::Vector2d(0, 1)).solve_robust(0.4).value,
              0.5, 1e-12);
}

}  // namespace
}  // namespace unfog
