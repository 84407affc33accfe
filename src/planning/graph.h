// A graph embedded in the plane, and shortest paths from its first vertex to its last.
#pragma once

#include <array>
#include <limits>
#include <utility>
#include <vector>

namespace unfog {

inline constexpr double kInfiniteLength = std::numeric_limits<double>::infinity();

using Path = std::vector<int>;  // Edge indices, in order.

class Graph {
 public:
  using Position = std::array<float, 2>;

  explicit Graph(std::vector<Position> positions)
      : positions_(std::move(positions)), outgoing_edges_(positions_.size()) {}

  void add_edge(int from, int to, bool is_bidirectional);

  [[nodiscard]] int get_edge_count() const { return static_cast<int>(endpoints_.size()); }
  [[nodiscard]] const std::vector<Position>& get_positions() const { return positions_; }
  [[nodiscard]] std::vector<Position> get_edge_positions(int edge) const {
    return {positions_[endpoints_[edge][0]], positions_[endpoints_[edge][1]]};
  }
  [[nodiscard]] std::vector<Position> get_path_positions(const Path& path) const;

  // Dijkstra's algorithm. `lengths` may contain infinity. Returns an empty path if the last vertex
  // is unreachable.
  [[nodiscard]] Path find_shortest_path(const std::vector<double>& lengths) const;

 private:
  [[nodiscard]] int get_other_endpoint(int edge, int vertex) const {
    return endpoints_[edge][0] + endpoints_[edge][1] - vertex;
  }

  std::vector<Position> positions_;
  std::vector<std::array<int, 2>> endpoints_;
  std::vector<std::vector<int>> outgoing_edges_;
};

// Returns infinity for an empty path.
double compute_path_length(const Path& path, const std::vector<double>& lengths);

}  // namespace unfog
