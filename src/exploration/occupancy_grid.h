// Occupancy grid mapping (Moravec and Elfes 1985), with viewpoint selection by information gain.
// Cells are indexed in row-major order.
//
// The sensor casts rays, each of which stops at the first wall. It measures every visible cell
// once, with a known error rate. A viewpoint's gain is the sum of each cell's gain times the
// probability, under the belief, that the cell is visible.
#pragma once

#include <array>
#include <vector>

#include "math/random.h"

namespace unfog {

class OccupancyGrid {
 public:
  OccupancyGrid(int width, int height, double error_rate);

  // The cells along each ray from `origin`, nearest first.
  [[nodiscard]] std::vector<std::vector<int>> cast_rays(int origin) const;

  void add_measurement(int cell, bool is_wall);
  void set_cell(int cell, bool is_wall) {
    wall_probabilities_[cell] = is_wall ? 1 : 0;
  }  // A noise-free observation: from occupying the cell, or colliding with it.

  [[nodiscard]] const std::vector<double>& get_wall_probabilities() const {
    return wall_probabilities_;
  }  // For each cell.
  [[nodiscard]] double compute_entropy() const;
  [[nodiscard]] double compute_information_gain(int viewpoint) const;

  // Returns a path over probably free cells, last cell first, or an empty path if none is
  // reachable. It leads to the viewpoint with the largest gain per step if `greedy`, or else to a
  // random one.
  [[nodiscard]] std::vector<int> plan_path_to_viewpoint(int origin, bool greedy,
                                                        Random& random) const;

 private:
  [[nodiscard]] int get_offset_cell(int cell, int dx, int dy) const;

  int width_, height_;
  double error_rate_;
  std::vector<double> wall_probabilities_;
  std::vector<std::vector<std::array<int, 2>>> ray_offsets_;  // (dx, dy) along each ray.
};

}  // namespace unfog
