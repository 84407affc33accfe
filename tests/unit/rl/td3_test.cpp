#include "rl/td3.h"

#include "../../bench/pendulum_training.h"
#include "support/test_support.h"

namespace unfog {
namespace {

#ifdef __EMSCRIPTEN__  // Takes minutes under the sanitizers.
TEST(Td3Test, LearnsPendulumSwingUp) {
  PendulumTrainer trainer(11);
  EXPECT_LT(trainer.compute_mean_return(20), -800);
  for (int step = 0; step < 6000; ++step) trainer.step();
  EXPECT_GT(trainer.compute_mean_return(20), -200);
}
#endif

}  // namespace
}  // namespace unfog
