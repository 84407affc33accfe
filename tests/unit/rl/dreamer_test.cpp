#include "rl/dreamer.h"

#include "support/pendulum_fixture.h"
#include "support/test_support.h"

namespace unfog {
namespace {

TEST(SlowDreamerTest, SwingUpLearnedInModelTransfersToTrueDynamics) {
  constexpr int kRoundCount = 800;
  PendulumFixture fixture;
  EXPECT_LT(fixture.train_model(500), 0.01);
  const auto height_reward = [](const Batch& observations, Batch& rewards) {
    rewards.reshape(1, observations.columns());
    for (int q = 0; q < observations.get_packet_count(); ++q)
      rewards.packet_at(0, q) = (1 + observations.packet_at(1, q)) / 2;
  };
  Dreamer dreamer(fixture.encoder, height_reward, Random(5));
  for (int round = 0; round < kRoundCount; ++round)
    dreamer.train_step(fixture.model, fixture.replay_buffer,
                       std::min(1.F, 2 - 2.F * static_cast<float>(round) / kRoundCount));
  Mlp actor = dreamer.get_actor();
  for (const float start : {-2.5F, 3.F}) {
    Eigen::VectorXf state = Eigen::Vector2f(start, 0);
    Batch observations;
    for (int step = 0; step < 150; ++step) {
      fixture.encoder.encode_observations(to_batch(state), observations);
      state =
          PendulumFixture::compute_next_state(state, std::tanh(actor.forward(observations)(0, 0)));
    }
    EXPECT_GT(std::cos(state[0]), 0.95) << start;
    EXPECT_LT(std::fabs(state[1]), 0.1) << start;
  }
}

}  // namespace
}  // namespace unfog
