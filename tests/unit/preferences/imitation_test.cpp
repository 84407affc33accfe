#include "preferences/imitation.h"

#include "evaluation/grid_world.h"
#include "support/test_support.h"

namespace unfog {
namespace {

GridWorld make_small_grid(double slip) {
  return {Maze(TileMap("S../.#./...", kMazeTiles)), {.slip = slip}, 6};
}

TEST(MaxEntropyIrlTest, GradientIsVisitDifferenceAndFitMatchesFeatures) {
  Random random(1);
  const GridWorld environment = make_small_grid(0.2);
  const Eigen::VectorXd reward = make_normal_matrix(8, 1, random).cast<double>();
  const SoftValueIteration plan(environment.make_mdp(reward));
  const Eigen::VectorXd expert_reward = make_normal_matrix(8, 1, random).cast<double>();
  const SoftValueIteration expert(environment.make_mdp(expert_reward));
  // With exact visit frequencies, the expert's log likelihood is its return minus the soft value.
  const auto likelihood = [&](const Eigen::VectorXd& candidate) {
    return expert.visits.dot(candidate) - SoftValueIteration(environment.make_mdp(candidate)).value;
  };
  for (int state = 0; state < 8; ++state) {
    const Eigen::VectorXd perturbation = 1e-5 * Eigen::VectorXd::Unit(8, state);
    EXPECT_NEAR((likelihood(reward + perturbation) - likelihood(reward - perturbation)) / 2e-5,
                expert.visits[state] - plan.visits[state], 1e-7);
  }
  const Eigen::MatrixXd features = make_normal_matrix(2, 8, random).cast<double>();
  std::vector<TabularTrajectory> demonstrations(40);
  Eigen::Vector2d mean_features = Eigen::Vector2d::Zero();
  for (TabularTrajectory& trajectory : demonstrations)
    mean_features += features *
                     count_visits(trajectory = environment.rollout(
                                      environment.make_mdp(expert_reward).solve(), random, 0.7F),
                                  8) /
                     40;
  const Eigen::VectorXd learned =
      features.transpose() * fit_max_entropy_irl(environment.get_topology(),
                                                 environment.get_true_model(), features,
                                                 demonstrations);
  EXPECT_LT(
      (features * SoftValueIteration(environment.make_mdp(learned)).visits - mean_features).norm(),
      0.02);
}

// Two steps of two actions, with a policy column for each history. Labels have their exact
// Bradley-Terry frequencies.
TEST(DpoTest, LossStartsAtLn2AndPolicyConvergesToTiltedReference) {
  constexpr double kBeta = 0.5;
  const std::array odds{1, 1, 2, 3};  // exp(return)
  const auto trajectory = [](int index) {
    return TabularTrajectory{{0, index / 2}, {1 + index / 2, index % 2}};
  };
  std::vector<TrajectoryPreference> preferences;
  for (int pair = 0; pair < 16; ++pair) {
    const int wins = 60 / (odds[pair / 4] + odds[pair % 4]) * odds[pair / 4];
    if (pair / 4 != pair % 4)
      preferences.insert(preferences.end(), wins,
                         {{trajectory(pair / 4), trajectory(pair % 4)}, Choice::kLeft});
  }
  Random random(2);
  const Logits reference = make_normal_matrix(4, 3, random).cast<double>();
  Logits policy = reference;
  EXPECT_NEAR(run_dpo_step(reference, preferences, kBeta, 10, policy), std::numbers::ln2, 1e-12);
  for (int step = 0; step < 60; ++step) run_dpo_step(reference, preferences, kBeta, 10, policy);
  Logits unused = policy;
  const auto excess = [&](int index) {
    return kBeta * (accumulate_policy_gradient(policy, trajectory(index), 0, unused) -
                    accumulate_policy_gradient(reference, trajectory(index), 0, unused)) -
           std::log(odds[index]);
  };
  for (const int index : {1, 2, 3}) EXPECT_NEAR(excess(index), excess(0), 0.05);
}

}  // namespace
}  // namespace unfog
