#include <set>

#include "evaluation/graph_instances.h"
#include "support/test_support.h"

namespace unfog {
namespace {

constexpr double kInfiniteLength = std::numeric_limits<double>::infinity();

TEST(GraphTest, BinomialBridgeMatchesPublishedSize) {
  const Graph bridge = make_binomial_bridge();
  EXPECT_EQ(bridge.get_positions().size(), 121U);
  EXPECT_EQ(bridge.get_edge_count(), 220);
  EXPECT_EQ(bridge.find_shortest_path(std::vector<double>(220, 1)).size(), 20U);
  EXPECT_TRUE(bridge.find_shortest_path(std::vector<double>(220, kInfiniteLength)).empty());
}

// Maps come from the prior, some with extra obstacles, which may leave no valid path.
TEST(LazySearchTest, EveryMethodAgreesWithExhaustiveSearch) {
  const EdgeValidityPrior& prior = get_roadmap_prior();
  for (int seed = 0; seed < 12; ++seed) {
    Random random(seed);
    TileMap map = sample_obstacles(random);
    for (int obstacle = 0; obstacle < seed % 3 * 25; ++obstacle)
      map.set_tile(random.sample_index(map.get_cell_count()), '#');
    std::vector<double> lengths = prior.lengths;
    for (int edge = 0; edge < prior.graph.get_edge_count(); ++edge) {
      if (!is_edge_free(prior.graph, edge, map)) lengths[edge] = kInfiniteLength;
    }
    const double shortest_length =
        compute_path_length(prior.graph.find_shortest_path(lengths), lengths);
    const bool has_valid_library_path = std::ranges::any_of(
        prior.path_library,
        [&](const Path& path) { return compute_path_length(path, lengths) < kInfiniteLength; });
    for (const std::string method : {"lazysp", "psmp", "bisect", "direct"}) {
      SCOPED_TRACE(method + " " + std::to_string(seed));
      LazySearch search(prior, method, random);
      std::set<int> checked;
      double best_length = kInfiniteLength;
      for (int edge = search.select_edge(); edge >= 0; edge = search.select_edge()) {
        ASSERT_TRUE(checked.insert(edge).second);
        search.record_edge_check(edge, lengths[edge] < kInfiniteLength);
        ASSERT_LE(compute_path_length(search.get_best_path(), lengths), best_length);
        best_length = compute_path_length(search.get_best_path(), lengths);
      }
      for (const int edge : search.get_best_path())
        EXPECT_TRUE(checked.contains(edge) && lengths[edge] < kInfiniteLength);
      EXPECT_EQ(!search.get_best_path().empty(), method == "lazysp" || method == "psmp"
                                                     ? shortest_length < kInfiniteLength
                                                     : has_valid_library_path);
      if (method == "lazysp" && shortest_length < kInfiniteLength) {
        EXPECT_NEAR(compute_path_length(search.get_best_path(), lengths), shortest_length, 1e-9);
      }
    }
  }
}

}  // namespace
}  // namespace unfog
