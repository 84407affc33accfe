#include "envs/environment.h"
#include "envs/garden_map.h"
#include "support/test_support.h"

namespace unfog {
namespace {

Trajectory drive_straight(const Environment& environment, double drive) {
  return environment.rollout(make_open_loop_policy(
      environment.get_task(),
      Eigen::Vector2d(0, drive).replicate(environment.get_task().action_count, 1)));
}

TEST(GardenTest, TerrainFeaturesAreTimeFractions) {
  const auto lawn = make_environment("garden", "lll/lll/lll");
  Eigen::VectorXd expected = Eigen::VectorXd::Zero(10);
  expected[1] = 10;
  EXPECT_LT((lawn->get_task().compute_features(drive_straight(*lawn, 0)) - expected).norm(), 1e-4);
  const Eigen::VectorXd away = lawn->get_task().compute_features(drive_straight(*lawn, 1));
  EXPECT_NEAR(away[1] + away[6], 10, 1e-4);  // lawn, then outside
  EXPECT_GT(away[6], 7);
}

TEST(GardenTest, FirstRowIsTopAndWaterIsUnsafe) {
  const auto pond = make_environment("garden", "www/.../...");
  EXPECT_TRUE(pond->is_unsafe(drive_straight(*pond, 1)));
  EXPECT_FALSE(pond->is_unsafe(drive_straight(*pond, -1)));
  EXPECT_THAT(pond->render_clip(drive_straight(*pond, 1), "left").caption,
              testing::HasSubstr("enters the water"));
}

TEST(GardenMapTest, NormalizesTextAndReportsErrors) {
  EXPECT_EQ(GardenMap("PL.\r\n\r\nfwt hhh/").to_string(), "pl./fwt/hhh");
  EXPECT_THAT([] { GardenMap("ppp/pxp/ppp"); }, throws_input_error("Row 2 of the map is \"pxp\""));
  EXPECT_THAT([] { GardenMap("ppp/ppp/pp"); },
              throws_input_error("Row 3 of the map has 2 tiles; expected 3"));
  EXPECT_THAT([] { GardenMap("ppp/ppp"); }, throws_input_error("3 to 13 rows"));
  EXPECT_THAT([] { GardenMap("/"); }, throws_input_error("3 to 13 rows"));
}

TEST(GardenMapTest, IgnoresCellsOutsideMap) {
  GardenMap map(".../.../...");
  map.set_tile(map.get_cell_at(-1.4, 1.4), 'w');
  map.set_tile(map.get_cell_at(1.6, 0), 'f');
  map.set_tile(map.get_cell_at(0, -1e300), 'f');
  EXPECT_EQ(map.to_string(), "w../.../...");
}

}  // namespace
}  // namespace unfog
