// Lazy shortest-path search: edge lengths are known, and each edge validity check is expensive. The
// prior is a set of sampled environments.
//
//   lazysp  LazySP (Dellin and Srinivasa 2016) assumes unchecked edges are valid, and checks the
//           shortest path's least likely valid edge. It ends with the shortest valid path.
//   psmp    PSMP (Hou et al. 2020) checks the shortest path of a posterior sample, and keeps
//           improving on it. Departures: it skips paths that are no shorter than the best, and
//           stops after 200 such samples in a row.
//   bisect  BISECT (Choudhury et al. 2017) seeks any valid path of a library, assuming
//           independent edges.
//   direct  DIRECT (Choudhury et al. 2018) does so with the joint samples, and falls back to
//           BISECT when few remain consistent.
//
// The library holds the samples' shortest paths, so the last two may fail even when a valid path
// exists.
#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <vector>

#include "math/random.h"
#include "planning/graph.h"

namespace unfog {

inline constexpr int kPriorSampleCount = 256;
using SampleMask = std::bitset<kPriorSampleCount>;

struct EdgeValidityPrior {
  // `validity_masks` gives, for each edge, the samples in which it is valid.
  EdgeValidityPrior(Graph graph, std::vector<SampleMask> validity_masks);

  Graph graph;
  std::vector<double> lengths;
  std::vector<SampleMask> validity_masks;
  std::vector<Path> path_library;
};

class LazySearch {
 public:
  enum class EdgeStatus : std::uint8_t { kUnchecked, kValid, kInvalid };

  LazySearch(const EdgeValidityPrior& prior, std::string method, Random random);

  // Returns the next edge to check, or -1 when the search has ended.
  int select_edge();
  void record_edge_check(int edge, bool is_valid);

  [[nodiscard]] const std::vector<EdgeStatus>& get_edge_statuses() const { return statuses_; }
  [[nodiscard]] const Path& get_candidate_path() const { return candidate_path_; }
  [[nodiscard]] const Path& get_best_path() const { return best_path_; }  // Fully checked.

 private:
  [[nodiscard]] double compute_valid_probability(int edge) const;  // Given the checks so far.
  [[nodiscard]] bool has_invalid_edge(const Path& path) const;
  [[nodiscard]] SampleMask get_supporting_samples(const Path& path) const;
  int select_edge_on_path(const Path& path);
  int select_edge_lazysp();
  int select_edge_psmp();
  int select_edge_bisect();
  int select_edge_direct();

  const EdgeValidityPrior& prior_;
  std::string method_;
  Random random_;
  std::vector<EdgeStatus> statuses_;
  SampleMask consistent_samples_;  // Those that agree with every check.
  Path candidate_path_, best_path_;
};

}  // namespace unfog
