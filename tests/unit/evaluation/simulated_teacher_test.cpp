#include "evaluation/simulated_teacher.h"

#include "support/test_support.h"

namespace unfog {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

// The frequencies of the choices left, right, equal and skip, with returns ranging from 0 to 10.
std::array<double, 4> measure_frequencies(const std::string& teacher, const Eigen::Vector2d& left,
                                          const Eigen::Vector2d& right) {
  constexpr int kDraws = 8192;
  Random random(1);
  std::array<double, 4> frequencies{};
  for (int draw = 0; draw < kDraws; ++draw)
    frequencies.at(static_cast<int>(simulate_choice(teacher, left, right, {0, 10}, random))) +=
        1.0 / kDraws;
  return frequencies;
}

auto has_frequencies(double left, double right, double equal) {
  return Pointwise(DoubleNear(0.015), std::array{left, right, equal, 0.0});
}

TEST(SimulatedTeacherTest, StochasticTeachersHaveExpectedErrorRates) {
  const double error_rate = 1 / (1 + std::exp(2));
  EXPECT_THAT(measure_frequencies("weak", {1, 0}, {0, 0}),
              has_frequencies(0.5, error_rate, 0.5 - error_rate));
  EXPECT_THAT(measure_frequencies("noisy", {2, 0}, {0, 0}),
              has_frequencies(1 - error_rate, error_rate, 0));
  EXPECT_THAT(measure_frequencies("mistake", {9, 0}, {0, 0}), has_frequencies(0.9, 0.1, 0));
}

TEST(SimulatedTeacherTest, DeterministicTeachersFollowTheirRules) {
  EXPECT_THAT(measure_frequencies("oracle", {1, 0}, {0, 0.95}), ElementsAre(1, 0, 0, 0));
  EXPECT_THAT(measure_frequencies("myopic", {1, 0}, {0, 0.95}), ElementsAre(0, 1, 0, 0));
  EXPECT_THAT(measure_frequencies("myopic", {1, 0}, {0, 0.85}), ElementsAre(1, 0, 0, 0));
  EXPECT_THAT(measure_frequencies("skip", {0.9, 0}, {0, 0}), ElementsAre(0, 0, 0, 1));
  EXPECT_THAT(measure_frequencies("skip", {1.1, 0}, {0, 0}), ElementsAre(1, 0, 0, 0));
  EXPECT_THAT(measure_frequencies("equal", {5.9, 0}, {0, 5}), ElementsAre(0, 0, 1, 0));
  EXPECT_THAT(measure_frequencies("equal", {6.1, 0}, {0, 5}), ElementsAre(1, 0, 0, 0));
}

}  // namespace
}  // namespace unfog
