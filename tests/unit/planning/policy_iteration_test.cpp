#include "planning/policy_iteration.h"

#include "evaluation/grid_world.h"
#include "planning/mcts.h"
#include "support/test_support.h"

namespace unfog {
namespace {

TEST(DiscountedMdpTest, ValueIterationContractsAndAllPlannersAgree) {
  const GridWorld environment{Maze(TileMap("S../.#./...", kMazeTiles)), {.slip = 0.1}, 6};
  const Eigen::VectorXd reward = Eigen::VectorXd::Unit(8, 3);
  const DiscountedMdp task{environment.get_topology(), environment.get_true_model(), reward, 0.9};
  DynamicProgrammingSolver value_iteration(task, false);
  DynamicProgrammingSolver policy_iteration(task, true);
  double change = 2;
  for (bool has_changed = true; has_changed;) {
    const Eigen::VectorXd previous_values = value_iteration.get_values();
    has_changed = value_iteration.run_sweep();
    const double residual = (value_iteration.get_values() - previous_values).cwiseAbs().maxCoeff();
    ASSERT_LE(residual, 0.9 * change + 1e-12);
    change = residual;
  }
  while (policy_iteration.run_sweep()) {
  }
  EXPECT_NEAR(evaluate_discounted_policy(task, policy_iteration.get_policy()),
              value_iteration.get_values()[0], 0.01);
  Random random(3);
  Mcts search(task, 0);
  for (int i = 0; i < 1500; ++i) search.run_simulation(random);
  EXPECT_EQ(search.select_action(random), value_iteration.get_policy()[0]);
}

}  // namespace
}  // namespace unfog
