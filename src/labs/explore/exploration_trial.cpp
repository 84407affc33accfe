#include "labs/explore/exploration_trial.h"

#include <algorithm>
#include <cmath>

namespace unfog {

ScalarField compute_fog(const TileMap& tile_map, int subdivisions,
                        const std::vector<float>& visits) {
  constexpr float kMaxOpacity = 0.9F;  // so that walls stay visible
  const TileMap fine(subdivisions * tile_map.get_width(), subdivisions * tile_map.get_height(),
                     '.');
  ScalarField fog{tile_map.get_bounds(), fine.get_width()};
  for (int cell = 0; cell < fine.get_cell_count(); ++cell) {
    const int column = cell % fine.get_width();
    const int row = cell / fine.get_width();
    const bool wall =
        tile_map.get_tile(tile_map.get_cell(column / subdivisions, row / subdivisions)) == '#';
    float max_visits = visits[cell];
    for (int neighbor = 0; wall && neighbor < 9; ++neighbor) {
      const int other = fine.get_cell(column + neighbor % 3 - 1, row + neighbor / 3 - 1);
      if (other >= 0) max_visits = std::max(max_visits, visits[other]);
    }
    fog.values.push_back(kMaxOpacity / std::sqrt(1 + max_visits));
  }
  return fog;
}

}  // namespace unfog
