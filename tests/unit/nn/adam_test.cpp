#include "nn/adam.h"

#include <cmath>

#include "support/test_support.h"

namespace unfog {
namespace {

TEST(AdamTest, MatchesReferenceUpdate) {
  Random random(3);
  std::vector<Batch> parameters{Batch(1, 1)};
  std::vector<Batch> gradients{Batch(1, 1)};
  Adam adam(0.5F);
  double value = 0;
  double first_moment = 0;
  double second_moment = 0;
  for (int step = 1; step <= 50; ++step) {
    const double gradient = gradients[0](0, 0) = random.sample_normal();
    adam.step(parameters, gradients, 0.01F);
    first_moment = 0.9 * first_moment + 0.1 * gradient;
    second_moment = 0.999 * second_moment + 0.001 * gradient * gradient;
    value -=
        0.01 * (0.5 * value + first_moment / (1 - std::pow(0.9, step)) /
                                  (std::sqrt(second_moment / (1 - std::pow(0.999, step))) + 1e-8));
    ASSERT_NEAR(parameters[0](0, 0), value, 1e-5);
  }
}

}  // namespace
}  // namespace unfog
