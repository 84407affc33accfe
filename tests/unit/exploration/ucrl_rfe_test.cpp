#include "exploration/ucrl_rfe.h"

#include "evaluation/grid_world.h"
#include "exploration/hf_ucrl_rfe.h"
#include "support/test_support.h"

namespace unfog {
namespace {

GridWorld make_rotated_rooms(double slip_probability) {
  Maze maze{TileMap(kFourRooms, kMazeTiles)};
  const TransitionNoise noise{.slip = slip_probability, .zone_rotations = rotate_rooms(maze)};
  return {maze, noise, 40};
}

TEST(UcrlRfeTest, FourRoomsHas104StatesAnd16Parameters) {
  const GridWorld environment = make_rotated_rooms(0.1);
  EXPECT_EQ(environment.get_topology().get_state_count(), 104);
  EXPECT_EQ(environment.get_topology().get_max_distance(), 20);
  EXPECT_EQ(LinearMixtureModel(environment.get_topology(), 1).get_dimension(), 16);
}

TEST(UcrlRfeTest, ConvergesToTrueModelWithNonIncreasingWidths) {
  Random random(3);
  const GridWorld environment = make_rotated_rooms(0.2);
  const auto explorer = make_reward_free_explorer("ucrl-rfe", environment.get_topology(), 40);
  const SuccessorValues f{0.3, 1, 0, 0.6, 0};
  const int state = 50;
  Eigen::Vector4d widths =
      explorer->get_mixture_model().get_state_estimate(state).compute_widths(f);
  EXPECT_NEAR(widths[0], f.norm(), 1e-12);
  for (int episode = 0; episode < 200; ++episode) {
    explorer->learn_from_episode(environment.rollout(explorer->plan_episode(random), random));
    const Eigen::Vector4d new_widths =
        explorer->get_mixture_model().get_state_estimate(state).compute_widths(f);
    ASSERT_LE((new_widths - widths).maxCoeff(), 1e-12);
    ASSERT_NEAR(new_widths[2], explorer->get_mixture_model().compute_width({state, 2}, f), 1e-9);
    widths = new_widths;
  }
  const Eigen::VectorXd empty_reward;
  const TransitionModel model = explorer->get_transition_model();
  for (const int checked_state : {0, state, 103})
    EXPECT_LT((model[checked_state] - environment.make_mdp(empty_reward).model[checked_state])
                  .cwiseAbs()
                  .maxCoeff(),
              0.07)
        << checked_state;
}

TEST(HfUcrlRfeTest, EstimatesNextValueVariance) {
  for (const double slip_probability : {0.0, 0.3}) {
    Random random(4);
    const GridWorld environment(Maze(TileMap(".../.S./...", kMazeTiles)),
                                {.slip = slip_probability}, 1);
    Eigen::VectorXd values(9);
    values << 0, 0.9, 0.1, 0.5, 0.3, 0, 0, 0, 0;
    MomentRegression regression(environment.get_topology(), 1);
    for (int episode = 0; episode < 8000; ++episode)
      regression.learn_from_episode(environment.rollout(TabularPolicy(9, 1), random), values);
    const SuccessorValues f = environment.get_topology().get_successor_values(0, values.data());
    const auto probabilities = environment.make_mdp(values).model[0].row(0);
    EXPECT_NEAR(regression.estimate_variance({0, 0}, f),
                probabilities.dot(f.cwiseAbs2()) - std::pow(probabilities.dot(f), 2), 0.01);
  }
}

}  // namespace
}  // namespace unfog
