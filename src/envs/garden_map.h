// The tile map of the garden environment.
#pragma once

#include <array>
#include <string_view>

#include "envs/tile_map.h"

namespace unfog {

inline constexpr std::array<TileType, 7> kGardenTiles{{{'p', "Path"},
                                                       {'l', "Lawn"},
                                                       {'f', "Flowers"},
                                                       {'w', "Water"},
                                                       {'t', "Trees"},
                                                       {'h', "Person"},
                                                       {'.', "Soil"}}};

class GardenMap : public TileMap {
 public:
  // An empty `text` selects the default map. Throws InputError.
  explicit GardenMap(std::string_view text);

  [[nodiscard]] Scene render() const;
};

}  // namespace unfog
