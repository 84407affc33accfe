#include "exploration/intrinsic_reward.h"

#include "exploration/exploration_agent.h"
#include "support/test_support.h"

namespace unfog {
namespace {

// A 1-D environment in which the action moves x. The second variable is pure noise where x < -0.5.
class IntrinsicRewardTest : public testing::Test {
 protected:
  TransitionBatch sample_transitions(float low, float high) {
    ReplayBuffer replay_buffer(2, 1);
    for (int i = 0; i < 32; ++i) {
      const float x = random_.sample_uniform(low, high);
      const float action = random_.sample_uniform(-1, 1);
      const auto sample_noise = [&] { return x < -0.5F ? random_.sample_uniform(-1, 1) : 0; };
      replay_buffer.add_transition(Eigen::Vector2f(x, 0), Eigen::VectorXf::Constant(1, action),
                                   Eigen::Vector2f(x + 0.1F * action, sample_noise()), false);
    }
    TransitionBatch batch;
    replay_buffer.gather_batch(replay_buffer.sample_indices(32, random_), batch);
    return batch;
  }

  // The mean reward in the visited deterministic region, the noisy region and an unvisited region.
  std::array<float, 3> compute_mean_rewards(const std::string& name, int update_count) {
    const auto intrinsic_reward = make_intrinsic_reward(name, encoder_, Random(1));
    Td3Config config = intrinsic_reward->adapt_config(ExplorationAgentConfig().td3);
    config.hidden_size = 16;
    Td3 td3(2, 1, config, Random(2));
    EncodedTransitionBatch encoded;
    for (int update = 0; update < update_count; ++update)
      intrinsic_reward->train_step(sample_transitions(-1, 0.3F), td3, encoded);
    const auto compute_mean = [&](float low, float high) {
      const TransitionBatch probe = sample_transitions(low, high);
      encoded.encode_transitions(encoder_, probe);
      return to_matrix(intrinsic_reward->compute_reward(probe, encoded, td3)).mean();
    };
    return {compute_mean(-0.2F, 0.2F), compute_mean(-0.9F, -0.6F), compute_mean(2, 3)};
  }

 private:
  Random random_{5};
  ObservationEncoder encoder_{
      {{{"x"}, {"screen"}}, {"a"}}, Eigen::Vector2f::Zero(), Eigen::Vector2f::Ones(), {}};
};

TEST_F(IntrinsicRewardTest, EveryMethodRewardsUnvisitedStatesMore) {
  for (const std::string& name : get_intrinsic_reward_names()) {
    const auto [deterministic, noisy, unvisited] =
        compute_mean_rewards(name, name == "gfa-rfe" ? 1500 : 400);
    EXPECT_GT(unvisited, 2 * deterministic) << name;
  }
}

TEST_F(IntrinsicRewardTest, IcmRewardPersistsOnNoiseWhileDisagreementDecays) {
  const auto icm = compute_mean_rewards("icm", 400);
  EXPECT_GT(icm[1], 0.25);
  EXPECT_LT(icm[0], icm[1] / 3);
  EXPECT_LT(compute_mean_rewards("disagreement", 400)[1],
            0.02 * compute_mean_rewards("disagreement", 0)[1]);
}

}  // namespace
}  // namespace unfog
