#include "evaluation/epic.h"

#include "support/test_support.h"

namespace unfog {
namespace {

TEST(EpicTest, MatchesClosedForms) {
  const Eigen::Vector4d reward(1, -1, 1, -1);
  EXPECT_NEAR(compute_epic_distance(reward, 3 * reward.array() + 7), 0, 1e-7);
  EXPECT_NEAR(compute_epic_distance(reward, -reward), 1, 1e-7);
  EXPECT_NEAR(compute_epic_distance(reward, Eigen::Vector4d(1, 1, -1, -1)), std::sqrt(0.5), 1e-7);
}

}  // namespace
}  // namespace unfog
