#include "envs/tabular/maze.h"

#include "support/test_support.h"

namespace unfog {
namespace {

TEST(MazeTest, EveryGeneratedCellIsReachable) {
  for (int side = 3; side <= kMaxMazeSize; side += 1 + side / 4) {
    const Maze maze(generate_maze(side, Random(side)));
    EXPECT_EQ(maze.get_topology().get_state_count(),
              std::ssize(maze.get_tile_map().find_cells(".S")))
        << side;
    EXPECT_GE(2 * maze.get_topology().get_state_count(), (side - 1) * (side - 1));
  }
}

}  // namespace
}  // namespace unfog
