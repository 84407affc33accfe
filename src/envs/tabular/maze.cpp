#include "envs/tabular/maze.h"

#include "core/error.h"

namespace unfog {
namespace {

// The cell `steps` cells from `cell` in `direction`, or -1 outside the map.
int get_neighbor(const TileMap& tile_map, int cell, int direction, int steps = 1) {
  constexpr std::array kColumnOffsets{0, 1, 0, -1};
  constexpr std::array kRowOffsets{1, 0, -1, 0};
  return tile_map.get_cell(cell % tile_map.get_width() + steps * kColumnOffsets[direction],
                           cell / tile_map.get_width() + steps * kRowOffsets[direction]);
}

int find_start_cell(const TileMap& tile_map) {
  if (tile_map.get_width() > kMaxMazeSize || tile_map.get_height() > kMaxMazeSize)
    throw InputError(ErrorCode::kLimitExceeded, "The map has " + tile_map.format_size() +
                                                    "; expected at most 64 rows of 64 tiles.");
  const std::vector<int> starts = tile_map.find_cells("S");
  if (starts.empty())
    throw InputError(ErrorCode::kInvalidSetting, "The map has no start; expected one tile S.");
  if (starts.size() == 1) return starts[0];
  const auto format_position = [&](int cell) {
    return "row " + std::to_string(tile_map.get_row_number(cell)) + ", column " +
           std::to_string(tile_map.get_column_number(cell));
  };
  throw InputError(ErrorCode::kInvalidSetting,
                   "The map has a start at " + format_position(starts.back()) + " and another at " +
                       format_position(starts[0]) + "; expected only one.");
}

}  // namespace

// Randomized depth-first search over every second cell.
TileMap generate_maze(int side, Random random) {
  constexpr float kOpenProbability = 0.24F;  // of a dead end opening a random neighbor
  TileMap tile_map(side, side, '#');
  std::vector<int> path{tile_map.get_cell(0, side - 1)};
  tile_map.set_tile(path[0], 'S');
  for (bool advancing = true; !path.empty();) {
    const int cell = path.back();
    std::vector<int> directions;
    for (int direction = 0; direction < kDirectionCount; ++direction) {
      if (tile_map.get_tile(get_neighbor(tile_map, cell, direction, 2)) == '#')
        directions.push_back(direction);
    }
    if (directions.empty()) {
      if (advancing && random.sample_uniform() < kOpenProbability)
        tile_map.set_tile(get_neighbor(tile_map, cell, random.sample_index(kDirectionCount)), '.');
      path.pop_back();
    } else {
      const int direction = directions[random.sample_index(static_cast<int>(directions.size()))];
      for (const int steps : {1, 2})
        tile_map.set_tile(get_neighbor(tile_map, cell, direction, steps), '.');
      path.push_back(get_neighbor(tile_map, cell, direction, 2));
    }
    advancing = !directions.empty();
  }
  return tile_map;
}

Maze parse_maze(std::string_view text) {
  return Maze(TileMap(text.empty() ? kFourRooms : text, kMazeTiles));
}

Scene render_maze(const TileMap& tile_map) {
  const auto [left, bottom, right, top] = tile_map.get_bounds();
  const float border = 0.02F * (right - left);
  const Box outside{left - border, bottom - border, right + border, top + border};
  return {.ground = "card",
          .scenery = {{"box", "hedge", {{outside[0], outside[1]}, {outside[2], outside[3]}}},
                      {"box", "grass", {{left, bottom}, {right, top}}},
                      {"tiles", "hedge", tile_map.find_centers("#"), 0.5F},
                      {"tiles", "water", tile_map.find_centers("X"), 0.5F},
                      {"tiles", "hot", tile_map.find_centers("G"), 0.5F},
                      {"disc", "hedge", tile_map.find_centers("S"), 0.4F},
                      {"disc", "grass", tile_map.find_centers("S"), 0.28F},
                      {"tiles", "tyre", tile_map.find_centers("T"), 0.48F},
                      {"tiles", "left", tile_map.find_centers("T"), 0.34F}},
          .camera = {outside},
          .framed = true};
}

Sprite make_agent_marker(const TileMap& tile_map, const std::vector<Point>& path,
                         const std::string& color) {
  const float radius = std::max(
      0.26F, 0.018F * static_cast<float>(std::max(tile_map.get_width(), tile_map.get_height())));
  Sprite sprite{color,
                {{"disc", "ink", {{0, 0}}, 1.25F * radius}, {"disc", "own", {{0, 0}}, radius}}};
  for (const auto& [x, y] : path) sprite.poses.push_back({x, y, 0});
  return sprite;
}

Maze::Maze(TileMap tile_map) : tile_map_(std::move(tile_map)), cells_{find_start_cell(tile_map_)} {
  std::vector<int> states(tile_map_.get_cell_count(), -1);
  states[cells_[0]] = 0;
  for (int state = 0; state < std::ssize(cells_); ++state) {  // breadth first
    if (state == 0 || state == topology_.reachable_counts.back())
      topology_.reachable_counts.push_back(static_cast<int>(cells_.size()));
    const int cell = cells_[state];
    const bool is_absorbing = tile_map_.get_tile(cell) == 'G' || tile_map_.get_tile(cell) == 'X';
    auto& next = topology_.successors.emplace_back();
    for (int direction = 0; direction < kDirectionCount; ++direction) {
      int to = get_neighbor(tile_map_, cell, direction);
      if (is_absorbing || to < 0 || tile_map_.get_tile(to) == '#') to = cell;
      if (states[to] < 0) {
        states[to] = static_cast<int>(cells_.size());
        cells_.push_back(to);
      }
      next[direction] = states[to];
    }
  }
}

Eigen::VectorXd Maze::make_tile_indicator(char tile) const {
  return Eigen::VectorXd::NullaryExpr(std::ssize(cells_), [&](Eigen::Index state) {
    return tile_map_.get_tile(cells_[state]) == tile ? 1.0 : 0.0;
  });
}

Eigen::VectorXd Maze::gather_by_state(const Eigen::VectorXd& cell_values) const {
  return cell_values(cells_);
}

}  // namespace unfog
