// A grid of tile characters, serialized as rows joined by "/". A cell is a unit square, and the
// origin is the center of the map. Cells are indexed row by row from the bottom; index -1 means
// outside the map.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "view/view.h"

namespace unfog {

struct TileType {
  char symbol;
  std::string_view name;
};

class TileMap {
 public:
  // White space also separates rows, and tiles are case-insensitive. Throws an InputError that
  // names `parameter_name`.
  TileMap(std::string_view text, std::span<const TileType> tile_types,
          const std::string& parameter_name = "map");
  TileMap(int width, int height, char tile) : width_(width), tiles_(width * height, tile) {}

  [[nodiscard]] int get_width() const { return width_; }
  [[nodiscard]] int get_height() const { return get_cell_count() / width_; }
  [[nodiscard]] int get_cell_count() const { return static_cast<int>(tiles_.size()); }
  [[nodiscard]] std::string to_string() const;
  [[nodiscard]] std::string format_size() const;  // for error messages
  [[nodiscard]] Box get_bounds() const;

  [[nodiscard]] int get_cell(int column, int row) const;
  [[nodiscard]] int get_cell_at(double x, double y) const;
  [[nodiscard]] int parse_pointer_cell(const std::string& location) const;  // "x,y"
  [[nodiscard]] Point get_center(int cell) const;

  // One-based, from the top left.
  [[nodiscard]] int get_row_number(int cell) const { return get_height() - cell / width_; }
  [[nodiscard]] int get_column_number(int cell) const { return cell % width_ + 1; }

  // Outside the map, `get_tile` returns a space and `set_tile` has no effect.
  [[nodiscard]] char get_tile(int cell) const { return cell < 0 ? ' ' : tiles_[cell]; }
  [[nodiscard]] char get_tile_at(double x, double y) const { return get_tile(get_cell_at(x, y)); }
  void set_tile(int cell, char tile);

  // The cells whose tile is one of `tiles`, and their centers.
  [[nodiscard]] std::vector<int> find_cells(std::string_view tiles) const;
  [[nodiscard]] std::vector<Point> find_centers(std::string_view tiles) const;

 private:
  int width_ = 1;
  std::string tiles_;
};

}  // namespace unfog
