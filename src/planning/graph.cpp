#include "planning/graph.h"

#include <algorithm>
#include <limits>
#include <queue>

namespace unfog {

void Graph::add_edge(int from, int to, bool is_bidirectional) {
  outgoing_edges_[from].push_back(get_edge_count());
  if (is_bidirectional) outgoing_edges_[to].push_back(get_edge_count());
  endpoints_.push_back({from, to});
}

std::vector<Graph::Position> Graph::get_path_positions(const Path& path) const {
  std::vector<Position> positions{positions_[0]};
  for (int vertex = 0; const int edge : path)
    positions.push_back(positions_[vertex = get_other_endpoint(edge, vertex)]);
  return positions;
}

Path Graph::find_shortest_path(const std::vector<double>& lengths) const {
  std::vector<double> distances(positions_.size(), kInfiniteLength);
  std::vector<int> parent_edges(positions_.size());
  std::priority_queue<std::pair<double, int>> queue;  // Keyed by negated distance.
  queue.emplace(distances[0] = 0, 0);
  while (!queue.empty()) {
    const auto [negated_distance, vertex] = queue.top();
    queue.pop();
    if (-negated_distance > distances[vertex]) continue;
    for (const int edge : outgoing_edges_[vertex]) {
      const int neighbor = get_other_endpoint(edge, vertex);
      if (lengths[edge] - negated_distance >= distances[neighbor]) continue;
      distances[neighbor] = lengths[edge] - negated_distance;
      parent_edges[neighbor] = edge;
      queue.emplace(-distances[neighbor], neighbor);
    }
  }
  Path path;
  for (int vertex = static_cast<int>(positions_.size()) - 1;
       vertex != 0 && distances.back() < kInfiniteLength;
       vertex = get_other_endpoint(parent_edges[vertex], vertex))
    path.push_back(parent_edges[vertex]);
  std::ranges::reverse(path);
  return path;
}

double compute_path_length(const Path& path, const std::vector<double>& lengths) {
  double total = path.empty() ? kInfiniteLength : 0;
  for (const int edge : path) total += lengths[edge];
  return total;
}

}  // namespace unfog
