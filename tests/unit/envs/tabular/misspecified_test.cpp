#include "envs/tabular/misspecified.h"

#include "support/test_support.h"

namespace unfog {
namespace {

TEST(BanditInstanceTest, HasRequestedZetaAndGap) {
  for (int seed = 0; seed < 30; ++seed) {
    Random random(seed);
    const double zeta = random.sample_uniform(0, 0.5F);
    const double gap = random.sample_uniform(0.01F, 1);
    for (const BanditInstance& instance :
         {make_paper_instance(2 + seed, 2 + 3 * seed, zeta, gap, random),
          make_trap_instance(zeta, gap)}) {
      EXPECT_NEAR(instance.compute_misspecification(), zeta, 1e-12);
      EXPECT_NEAR(instance.compute_gap(), gap, 1e-12);
    }
  }
}

}  // namespace
}  // namespace unfog
