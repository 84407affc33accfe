#include "exploration/occupancy_grid.h"

#include "support/test_support.h"

namespace unfog {
namespace {

TEST(OccupancyGridTest, GainCountsEachCellOnceAndExcludesOccludedCells) {
  OccupancyGrid corridor(5, 1, 0);
  corridor.set_cell(0, false);
  EXPECT_NEAR(corridor.compute_information_gain(0), 1 + 0.5 + 0.25 + 0.125, 1e-12);
  corridor.add_measurement(1, false);
  EXPECT_EQ(corridor.compute_entropy(), 3);
  corridor.add_measurement(2, true);
  EXPECT_EQ(corridor.compute_entropy(), 2);
  EXPECT_EQ(corridor.compute_information_gain(0), 0);
  OccupancyGrid noisy(1, 1, 0.1);
  noisy.add_measurement(0, true);
  noisy.add_measurement(0, true);
  EXPECT_NEAR(std::log(noisy.get_wall_probabilities()[0] / (1 - noisy.get_wall_probabilities()[0])),
              2 * std::log(9), 1e-9);
}

}  // namespace
}  // namespace unfog
