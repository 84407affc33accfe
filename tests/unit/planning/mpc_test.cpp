#include "planning/mpc.h"

#include "envs/environment.h"
#include "support/test_support.h"

namespace unfog {
namespace {

constexpr CemConfig kCemConfig{
    .population_size = 64, .iteration_count = 12, .initial_stddev = 0.5F};

// A simulator with a steering bias to the left.
class BiasedDynamics final : public DynamicsModel {
 public:
  explicit BiasedDynamics(Environment& environment) : environment_(environment) {}

  void predict_next_states(Batch& states, const Batch& actions, Batch& uncertainty) override {
    Batch biased_actions = actions;
    for (int q = 0; q < biased_actions.get_packet_count(); ++q)
      biased_actions.packet_at(0, q) += 0.25F;
    environment_.predict_next_states(states, biased_actions, uncertainty);
  }

 private:
  Environment& environment_;
};

class MpcTest : public testing::Test {
 protected:
  std::unique_ptr<Environment> environment = make_environment("driver");
  const PreferenceTask& task = environment->get_task();
  Random random{1};
};

TEST_F(MpcTest, FindsFullThrottleForSpeedOnlyReward) {
  const RolloutEngine simulator(task, *environment);
  const Plan plan = optimize_plan(simulator, {Eigen::Vector4f(0, -1, 0, 0)}, simulator.get_start(),
                                  Eigen::VectorXf::Zero(10), kCemConfig, random);
  for (int action_index = 0; action_index < 4; ++action_index)
    EXPECT_GT(plan.controls[2 * action_index + 1], 0.95);
  EXPECT_LE(plan.controls.cwiseAbs().maxCoeff(), 1);
}

TEST_F(MpcTest, ReplanningCompensatesForModelBias) {
  BiasedDynamics model(*environment);
  const RolloutEngine rollout_engine(task, model);
  const PlanningObjective objective{Eigen::Vector4f(1, -1, 1, 0)};
  const Plan plan = optimize_plan(rollout_engine, objective, rollout_engine.get_start(),
                                  Eigen::VectorXf::Zero(10), kCemConfig, random);
  const auto compute_return = [&](const Policy& policy) {
    return objective.weights.cast<double>().dot(
        task.compute_features(environment->rollout(policy)));
  };
  EXPECT_GT(compute_return(Mpc(rollout_engine, objective, plan.controls, kCemConfig, random)),
            compute_return(make_open_loop_policy(task, plan.controls.cast<double>())) + 1);
}

TEST(PlanningObjectiveTest, SubtractsRewardUncertainty) {
  const PlanningObjective objective{.weights = Eigen::Vector2f(1, 1),
                                    .reward_uncertainty_factor = Eigen::Matrix2f::Identity(),
                                    .reference_features = Eigen::Vector2f(1, 1)};
  const Eigen::RowVectorXf values =
      objective.compute_values({Eigen::Matrix2f{{1, 4}, {1, 5}}, Eigen::RowVector2f::Zero()});
  EXPECT_EQ(values, Eigen::RowVector2f(2, 9 - 5));
}

}  // namespace
}  // namespace unfog
