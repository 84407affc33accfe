#include "evaluation/graph_instances.h"

#include <cmath>

namespace unfog {
namespace {

constexpr int kWidth = 25;
constexpr int kHeight = 15;

// A vertex on every second cell, from the bottom left to the top right.
Graph make_lattice() {
  constexpr int kColumnCount = (kWidth + 1) / 2;
  constexpr int kRowCount = (kHeight + 1) / 2;
  const TileMap tile_map(kWidth, kHeight, '.');
  std::vector<Point> positions(kColumnCount * kRowCount);
  for (int vertex = 0; vertex < kColumnCount * kRowCount; ++vertex)
    positions[vertex] = tile_map.get_center(
        tile_map.get_cell(vertex % kColumnCount * 2, vertex / kColumnCount * 2));
  Graph graph(positions);
  for (int vertex = 0; vertex < kColumnCount * kRowCount; ++vertex) {
    for (const auto& [right, up] : {std::pair(1, 0), {0, 1}, {1, 1}, {1, -1}}) {
      const int row = vertex / kColumnCount + up;
      if (vertex % kColumnCount + right < kColumnCount && row >= 0 && row < kRowCount)
        graph.add_edge(vertex, vertex + right + up * kColumnCount, true);
    }
  }
  return graph;
}

}  // namespace

Graph make_binomial_bridge() {
  constexpr int kSide = 11;
  std::vector<Point> positions(kSide * kSide);
  for (int vertex = 0; vertex < kSide * kSide; ++vertex) {
    const int down = vertex / kSide;
    positions[vertex] = {static_cast<float>(vertex % kSide + down),
                         0.6F * static_cast<float>(vertex % kSide - down)};
  }
  Graph graph(positions);
  for (int vertex = 0; vertex < kSide * kSide; ++vertex) {
    if (vertex % kSide + 1 < kSide) graph.add_edge(vertex, vertex + 1, false);
    if (vertex / kSide + 1 < kSide) graph.add_edge(vertex, vertex + kSide, false);
  }
  return graph;
}

TileMap sample_obstacles(Random& random) {
  TileMap tile_map(kWidth, kHeight, '.');
  for (const int column : {7, 17}) {
    const int gap = 4 * random.sample_index(4);
    for (int row = 0; row < kHeight; ++row)
      tile_map.set_tile(tile_map.get_cell(column, row), row >= gap && row < gap + 3 ? '.' : '#');
  }
  const int rock = 1 + 4 * random.sample_index(3);
  for (int cell = 0; cell < 15; ++cell)
    tile_map.set_tile(tile_map.get_cell(11 + cell % 3, rock + cell / 3), '#');
  return tile_map;
}

const EdgeValidityPrior& get_roadmap_prior() {
  static const EdgeValidityPrior kPrior = [] {
    const Graph graph = make_lattice();
    std::vector<SampleMask> validity(graph.get_edge_count());
    Random random(0, "examples");
    for (int sample = 0; sample < kPriorSampleCount; ++sample) {
      const TileMap obstacles = sample_obstacles(random);
      for (int edge = 0; edge < graph.get_edge_count(); ++edge)
        validity[edge][sample] = is_edge_free(graph, edge, obstacles);
    }
    return EdgeValidityPrior(graph, validity);
  }();
  return kPrior;
}

// An edge passes through three cells.
bool is_edge_free(const Graph& graph, int edge, const TileMap& obstacles) {
  const std::vector<Point> ends = graph.get_edge_positions(edge);
  const auto is_clear = [&](float fraction) {
    return obstacles.get_tile_at(std::lerp(ends[0][0], ends[1][0], fraction),
                                 std::lerp(ends[0][1], ends[1][1], fraction)) != '#';
  };
  return is_clear(0) && is_clear(0.5F) && is_clear(1);
}

}  // namespace unfog
