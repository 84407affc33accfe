#include "exploration/occupancy_grid.h"

#include <algorithm>
#include <numbers>

#include "exploration/information_gain.h"

namespace unfog {

OccupancyGrid::OccupancyGrid(int width, int height, double error_rate)
    : width_(width),
      height_(height),
      error_rate_(error_rate),
      wall_probabilities_(width * height, 0.5) {
  constexpr int kRayCount = 32;
  constexpr int kSensorRange = 5;
  for (int ray = 0; ray < kRayCount; ++ray) {
    const auto [sin, cos] = sincos(2 * std::numbers::pi * ray / kRayCount);
    auto& offsets = ray_offsets_.emplace_back();
    for (int distance = 1; distance <= kSensorRange; ++distance) {
      const std::array offset{static_cast<int>(std::lround(distance * cos)),
                              static_cast<int>(std::lround(distance * sin))};
      if (offsets.empty() || offset != offsets.back()) offsets.push_back(offset);
    }
  }
}

int OccupancyGrid::get_offset_cell(int cell, int dx, int dy) const {
  const int column = cell % width_ + dx;
  const int row = cell / width_ + dy;
  return column >= 0 && column < width_ && row >= 0 && row < height_ ? row * width_ + column : -1;
}

std::vector<std::vector<int>> OccupancyGrid::cast_rays(int origin) const {
  std::vector<std::vector<int>> rays(ray_offsets_.size());
  for (std::size_t ray = 0; ray < rays.size(); ++ray) {
    for (const auto& [dx, dy] : ray_offsets_[ray]) {
      if (get_offset_cell(origin, dx, dy) >= 0)
        rays[ray].push_back(get_offset_cell(origin, dx, dy));
    }
  }
  return rays;
}

void OccupancyGrid::add_measurement(int cell, bool is_wall) {
  const double joint_wall_probability =
      wall_probabilities_[cell] * (is_wall ? 1 - error_rate_ : error_rate_);
  wall_probabilities_[cell] =
      joint_wall_probability /
      (joint_wall_probability +
       (1 - wall_probabilities_[cell]) * (is_wall ? error_rate_ : 1 - error_rate_));
}

double OccupancyGrid::compute_entropy() const {
  double bits = 0;
  for (const double probability : wall_probabilities_) bits += compute_binary_entropy(probability);
  return bits;
}

double OccupancyGrid::compute_information_gain(int viewpoint) const {
  constexpr int kWindowSize = 11;  // Side of the square that contains all rays.
  std::array<double, kWindowSize * kWindowSize>
      max_visibility{};  // Of each cell, over the rays so far.
  double bits = 0;
  for (const auto& ray : ray_offsets_) {
    double visibility = 1;
    for (const auto& [dx, dy] : ray) {
      const int cell = get_offset_cell(viewpoint, dx, dy);
      if (cell < 0) break;
      double& previous_visibility =
          max_visibility[(dy + kWindowSize / 2) * kWindowSize + dx + kWindowSize / 2];
      if (visibility > previous_visibility &&
          wall_probabilities_[cell] * (1 - wall_probabilities_[cell]) > 1e-4)
        bits += (visibility - previous_visibility) *
                compute_binary_information_gain(wall_probabilities_[cell], error_rate_);
      previous_visibility = std::max(previous_visibility, visibility);
      visibility *= 1 - wall_probabilities_[cell];
    }
  }
  return bits;
}

std::vector<int> OccupancyGrid::plan_path_to_viewpoint(int origin, bool greedy,
                                                       Random& random) const {
  std::vector<int> queue{origin};
  std::vector<int> parents(wall_probabilities_.size(), -1);
  std::vector<int> distances(wall_probabilities_.size());
  parents[origin] = origin;
  int best = origin;
  double best_score = -1;
  for (std::size_t i = 0; i < queue.size(); ++i) {
    const int cell = queue[i];
    const double score = greedy && i > 0 ? compute_information_gain(cell) / distances[cell]
                                         : random.sample_uniform();
    if (i > 0 && score > best_score) std::tie(best, best_score) = std::pair(cell, score);
    for (const int neighbor : {get_offset_cell(cell, 0, 1), get_offset_cell(cell, 1, 0),
                               get_offset_cell(cell, 0, -1), get_offset_cell(cell, -1, 0)}) {
      if (neighbor < 0 || parents[neighbor] >= 0 || wall_probabilities_[neighbor] >= 0.5) continue;
      parents[neighbor] = cell;
      distances[neighbor] = distances[cell] + 1;
      queue.push_back(neighbor);
    }
  }
  std::vector<int> path;
  for (; best != origin; best = parents[best]) path.push_back(best);
  return path;
}

}  // namespace unfog
