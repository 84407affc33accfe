#include "envs/tile_map.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>

#include "core/error.h"
#include "core/string_utils.h"

namespace unfog {
namespace {

std::string format_legend(std::span<const TileType> tile_types) {
  return join_names(tile_types, [](const TileType& tile_type) {
    return std::string{tile_type.symbol, ' '} + std::string(tile_type.name);
  });
}

}  // namespace

TileMap::TileMap(std::string_view text, std::span<const TileType> tile_types,
                 const std::string& parameter_name) {
  const auto to_lower = [](char tile) { return std::tolower(static_cast<unsigned char>(tile)); };
  for (std::string& row : split_string(text, "/")) {
    const std::string location =
        "Row " + std::to_string(get_height() + 1) + " of the " + parameter_name;
    for (char& tile : row) {
      const auto match =
          std::ranges::find(tile_types, to_lower(tile),
                            [&](const TileType& tile_type) { return to_lower(tile_type.symbol); });
      if (match == tile_types.end()) {
        throw InputError(ErrorCode::kInvalidSetting,
                         location + " is " + quote_text(row) + ", with an unknown tile in column " +
                             std::to_string(&tile - row.data() + 1) + "; expected one of " +
                             format_legend(tile_types) + ".");
      }
      tile = match->symbol;
    }
    if (tiles_.empty()) width_ = static_cast<int>(row.size());
    if (std::ssize(row) != width_) {
      throw InputError(ErrorCode::kInvalidSetting,
                       location + " has " + format_count(std::ssize(row), "tile") + "; expected " +
                           std::to_string(width_) + ", as in row 1.");
    }
    tiles_.insert(0, row);
  }
}

std::string TileMap::format_size() const {
  return format_count(get_height(), "row") + " of " + format_count(width_, "tile");
}

std::string TileMap::to_string() const {
  std::string text;
  for (int row = get_height(); row-- > 0;)
    text.append(text.empty() ? "" : "/").append(tiles_, row * width_, width_);
  return text;
}

Box TileMap::get_bounds() const {
  const float x = static_cast<float>(get_width()) / 2;
  const float y = static_cast<float>(get_height()) / 2;
  return {-x, -y, x, y};
}

int TileMap::get_cell(int column, int row) const {
  const bool inside = column >= 0 && column < get_width() && row >= 0 && row < get_height();
  return inside ? row * width_ + column : -1;
}

int TileMap::get_cell_at(double x, double y) const {
  const auto to_index = [](double coordinate, int cell_count) {
    const double index = std::floor(coordinate + 0.5 * cell_count);
    return index >= 0 && index < cell_count ? static_cast<int>(index) : -1;
  };
  return get_cell(to_index(x, get_width()), to_index(y, get_height()));
}

int TileMap::parse_pointer_cell(const std::string& location) const {
  char* comma = nullptr;
  const double x = std::strtod(location.c_str(), &comma);
  return *comma == ',' ? get_cell_at(x, std::strtod(comma + 1, nullptr)) : -1;
}

Point TileMap::get_center(int cell) const {
  const int row = cell / width_;
  return {static_cast<float>(2 * (cell % width_) + 1 - get_width()) / 2,
          static_cast<float>(2 * row + 1 - get_height()) / 2};
}

void TileMap::set_tile(int cell, char tile) {
  if (cell >= 0) tiles_[cell] = tile;
}

std::vector<int> TileMap::find_cells(std::string_view tiles) const {
  std::vector<int> matches;
  for (int cell = 0; cell < get_cell_count(); ++cell) {
    if (tiles.contains(tiles_[cell])) matches.push_back(cell);
  }
  return matches;
}

std::vector<Point> TileMap::find_centers(std::string_view tiles) const {
  std::vector<Point> points;
  for (const int cell : find_cells(tiles)) points.push_back(get_center(cell));
  return points;
}

}  // namespace unfog
