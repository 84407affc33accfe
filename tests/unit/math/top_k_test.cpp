#include "math/top_k.h"

#include "support/test_support.h"

namespace unfog {
namespace {

TEST(TopKTest, BreaksTiesByIndex) {
  EXPECT_THAT(find_top_k(std::vector<float>{1, 3, 2, 3}, 3), testing::ElementsAre(1, 3, 2));
  EXPECT_THAT(find_top_k(std::vector<float>{1}, 3), testing::ElementsAre(0));
}

}  // namespace
}  // namespace unfog
