// A tile map of floor and walls with one start cell, and the states that are reachable from it.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "core/tabular_mdp.h"
#include "envs/tile_map.h"
#include "math/random.h"

namespace unfog {

inline constexpr int kMaxMazeSize = 64;  // rows or columns

inline constexpr std::array<TileType, 4> kMazeTiles{
    {{'#', "Wall"}, {'.', "Floor"}, {'S', "Start"}, {'T', "Television"}}};

// Goals and pits are absorbing states.
inline constexpr std::array<TileType, 5> kCliffTiles{
    {{'#', "Wall"}, {'.', "Floor"}, {'S', "Start"}, {'G', "Goal"}, {'X', "Pit"}}};

// Sutton, Precup and Singh's (1999) layout.
inline constexpr std::string_view kFourRooms =
    "S....#...../.....#...../.........../.....#...../.....#...../#.####...../"
    ".....###.##/.....#...../.....#...../.........../.....#.....";

// Generates a square maze of corridors with a few loops.
TileMap generate_maze(int side, Random random);

Scene render_maze(const TileMap& tile_map);

// A disc that follows `path`, scaled to be visible on `tile_map`.
Sprite make_agent_marker(const TileMap& tile_map, const std::vector<Point>& path,
                         const std::string& color);

class Maze {
 public:
  // Throws InputError unless `tile_map` has exactly one start and is within `kMaxMazeSize`.
  explicit Maze(TileMap tile_map);

  [[nodiscard]] const TileMap& get_tile_map() const { return tile_map_; }
  [[nodiscard]] const GridTopology& get_topology() const { return topology_; }
  [[nodiscard]] int get_cell(int state) const { return cells_[state]; }
  [[nodiscard]] Point get_center(int state) const { return tile_map_.get_center(cells_[state]); }

  // For each state, 1 if its cell holds `tile`, else 0.
  [[nodiscard]] Eigen::VectorXd make_tile_indicator(char tile) const;

  // Converts values indexed by cell to values indexed by state.
  [[nodiscard]] Eigen::VectorXd gather_by_state(const Eigen::VectorXd& cell_values) const;

  // Assigns each state the zone index `get_zone(row, column)`. All three are zero-based.
  template <class ZoneFunction>
  void assign_zones(ZoneFunction get_zone) {
    for (const int cell : cells_)
      topology_.zones.push_back(
          get_zone(tile_map_.get_row_number(cell) - 1, tile_map_.get_column_number(cell) - 1));
  }

 private:
  TileMap tile_map_;
  GridTopology topology_;
  std::vector<int> cells_;
};

// An empty `text` selects `kFourRooms`. Throws InputError.
Maze parse_maze(std::string_view text);

}  // namespace unfog
