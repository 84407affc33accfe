// The tile type that a map editor paints, and the buttons that select it.
#pragma once

#include <algorithm>
#include <span>
#include <string>

#include "envs/tile_map.h"

namespace unfog {

class TileSelector {
 public:
  TileSelector(std::span<const TileType> tile_types, char initial_tile)
      : tile_types_(tile_types), tile_(initial_tile) {}

  [[nodiscard]] char get_tile() const { return tile_; }

  // `name` is the value of the command "brush". Returns whether it names a tile type.
  bool select(const std::string& name) {
    const auto match = std::ranges::find(tile_types_, name, &TileType::name);
    if (match != tile_types_.end()) tile_ = match->symbol;
    return match != tile_types_.end();
  }

  [[nodiscard]] ControlGroup make_controls(const std::string& title = "") const {
    ControlGroup group{title};
    for (const auto& [tile, name] : tile_types_)
      group.controls.push_back(
          {std::string(name), "nudge", "brush", std::string(name), true, tile == tile_});
    return group;
  }

 private:
  std::span<const TileType> tile_types_;
  char tile_;
};

}  // namespace unfog
