#include "planning/lazy_search.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace unfog {
namespace {

constexpr std::size_t kMinConsistentSamples = 8;  // Below it, DIRECT falls back to BISECT.

template <class Predicate>
Path find_shortest_valid_path(const EdgeValidityPrior& prior, Predicate is_valid) {
  std::vector<double> lengths = prior.lengths;
  for (int edge = 0; edge < prior.graph.get_edge_count(); ++edge) {
    if (!is_valid(edge)) lengths[edge] = kInfiniteLength;
  }
  return prior.graph.find_shortest_path(lengths);
}

}  // namespace

EdgeValidityPrior::EdgeValidityPrior(Graph graph, std::vector<SampleMask> validity_masks)
    : graph(std::move(graph)), validity_masks(std::move(validity_masks)) {
  for (int edge = 0; edge < this->graph.get_edge_count(); ++edge) {
    const std::vector<Graph::Position> endpoints = this->graph.get_edge_positions(edge);
    lengths.push_back(
        std::hypot(endpoints[1][0] - endpoints[0][0], endpoints[1][1] - endpoints[0][1]));
  }
  for (int sample = 0; sample < kPriorSampleCount; ++sample) {
    const Path path = find_shortest_valid_path(
        *this, [&](int edge) { return this->validity_masks[edge].test(sample); });
    if (!path.empty() && !std::ranges::contains(path_library, path)) path_library.push_back(path);
  }
}

LazySearch::LazySearch(const EdgeValidityPrior& prior, std::string method, Random random)
    : prior_(prior),
      method_(std::move(method)),
      random_(random),
      statuses_(prior.graph.get_edge_count()) {
  consistent_samples_.set();
}

void LazySearch::record_edge_check(int edge, bool is_valid) {
  statuses_[edge] = is_valid ? EdgeStatus::kValid : EdgeStatus::kInvalid;
  consistent_samples_ &= is_valid ? prior_.validity_masks[edge] : ~prior_.validity_masks[edge];
}

// The fraction of samples in which the edge is valid, shrunk towards 0.5. Only BISECT uses all
// samples instead of those consistent with the checks.
double LazySearch::compute_valid_probability(int edge) const {
  if (statuses_[edge] != EdgeStatus::kUnchecked)
    return statuses_[edge] == EdgeStatus::kValid ? 1 : 0;
  const SampleMask samples =
      method_ == "bisect" || consistent_samples_.none() ? ~SampleMask() : consistent_samples_;
  return 0.05 + 0.9 * static_cast<double>((prior_.validity_masks[edge] & samples).count()) /
                    static_cast<double>(samples.count());
}

bool LazySearch::has_invalid_edge(const Path& path) const {
  return std::ranges::any_of(path,
                             [&](int edge) { return statuses_[edge] == EdgeStatus::kInvalid; });
}

SampleMask LazySearch::get_supporting_samples(const Path& path) const {
  SampleMask samples = consistent_samples_;
  for (const int edge : path) samples &= prior_.validity_masks[edge];
  return samples;
}

// Returns the unchecked edge of `path` that is least likely valid. If there is none, records `path`
// as the best and returns -1.
int LazySearch::select_edge_on_path(const Path& path) {
  candidate_path_ = path;
  const auto least_likely_edge =
      std::ranges::min_element(path, {}, [&](int edge) { return compute_valid_probability(edge); });
  if (least_likely_edge != path.end() && compute_valid_probability(*least_likely_edge) < 1)
    return *least_likely_edge;
  if (!path.empty()) best_path_ = path;
  return -1;
}

int LazySearch::select_edge() {
  if (method_ == "lazysp") return select_edge_lazysp();
  if (method_ == "psmp") return select_edge_psmp();
  return method_ == "direct" && consistent_samples_.count() >= kMinConsistentSamples
             ? select_edge_direct()
             : select_edge_bisect();
}

int LazySearch::select_edge_lazysp() {
  return select_edge_on_path(find_shortest_valid_path(
      prior_, [&](int edge) { return compute_valid_probability(edge) > 0; }));
}

int LazySearch::select_edge_psmp() {
  for (int attempt = 0; attempt < 200; ++attempt) {
    if (!has_invalid_edge(candidate_path_) && compute_path_length(candidate_path_, prior_.lengths) <
                                                  compute_path_length(best_path_, prior_.lengths)) {
      if (const int edge = select_edge_on_path(Path(candidate_path_)); edge >= 0) return edge;
      attempt = 0;
    }
    int sample = random_.sample_index(kPriorSampleCount);
    while (consistent_samples_.any() && !consistent_samples_.test(sample))
      sample = random_.sample_index(kPriorSampleCount);
    // If the consistent samples yield no path, sample each edge independently.
    const bool sample_independently =
        consistent_samples_.none() || (best_path_.empty() && attempt >= 100);
    candidate_path_ = find_shortest_valid_path(prior_, [&](int edge) {
      return sample_independently ? random_.sample_uniform() < compute_valid_probability(edge)
                                  : prior_.validity_masks[edge].test(sample);
    });
  }
  // Fall back to LazySP, so that a path is found whenever one exists.
  return best_path_.empty() ? select_edge_lazysp() : -1;
}

// F is the probability that every path is invalid. Selects the edge that minimizes the expected
// remainder of F, by the paper's objective. Each outcome's term is stored as a log ratio to F.
int LazySearch::select_edge_bisect() {
  const int edge_count = prior_.graph.get_edge_count();
  std::vector<double> probabilities(edge_count);
  std::vector<std::array<double, 2>> log_terms(edge_count);
  for (int edge = 0; edge < edge_count; ++edge) {
    probabilities[edge] = compute_valid_probability(edge);
    log_terms[edge] = {std::log(1 - probabilities[edge]), std::log(probabilities[edge])};
  }
  std::vector<bool> is_informative(edge_count);
  double max_path_probability = 0;
  for (const Path& path : prior_.path_library) {
    double path_probability = 1;
    for (const int edge : path) path_probability *= probabilities[edge];
    if (path_probability == 1) return select_edge_on_path(path);
    if (path_probability > max_path_probability) candidate_path_ = path;
    max_path_probability = std::max(max_path_probability, path_probability);
    for (const int edge : path) {
      if (path_probability == 0 || probabilities[edge] == 1) continue;
      is_informative[edge] = true;
      log_terms[edge][0] += 2 * std::log(1 - probabilities[edge]) - std::log1p(-path_probability);
      log_terms[edge][1] += 2 * std::log(probabilities[edge]) +
                            std::log1p(-std::min(1.0, path_probability / probabilities[edge])) -
                            std::log1p(-path_probability);
    }
  }
  int best_edge = -1;
  const auto compute_objective = [&](int edge) {
    return std::exp(log_terms[edge][0]) + std::exp(log_terms[edge][1]);
  };
  for (int edge = 0; edge < edge_count; ++edge) {
    if (is_informative[edge] &&
        (best_edge < 0 || compute_objective(edge) < compute_objective(best_edge)))
      best_edge = edge;
  }
  return best_edge;
}

int LazySearch::select_edge_direct() {
  std::vector<SampleMask> regions;
  std::size_t max_region_size = 0;
  for (const Path& path : prior_.path_library) {
    const SampleMask region = get_supporting_samples(path);
    if (region == consistent_samples_) return select_edge_on_path(path);
    if (region.count() > max_region_size) candidate_path_ = path;
    max_region_size = std::max(max_region_size, region.count());
    if (region.any()) regions.push_back(region);
  }
  // log(the outcome's probability × the product of the regions' weights after it).
  const auto compute_log_weight = [&](const SampleMask& remaining) {
    const auto remaining_count = static_cast<double>(remaining.count());
    double total = std::log(remaining_count);
    for (const SampleMask& region : regions) {
      const auto inside_count = static_cast<double>((region & remaining).count());
      total += std::log(
          std::max(1e-300, (remaining_count * remaining_count - inside_count * inside_count -
                            (remaining_count - inside_count)) /
                               2));
    }
    return total;
  };
  int best_edge = -1;
  double min_expected = kInfiniteLength;
  for (int edge = 0; edge < prior_.graph.get_edge_count() && !regions.empty(); ++edge) {
    const SampleMask valid_samples = consistent_samples_ & prior_.validity_masks[edge];
    if (valid_samples.none() || valid_samples == consistent_samples_) continue;
    const auto [low, high] =
        std::minmax({compute_log_weight(valid_samples),
                     compute_log_weight(consistent_samples_ & ~valid_samples)});
    const double expected = high + std::log1p(std::exp(low - high));
    if (expected < min_expected) best_edge = edge;
    min_expected = std::min(min_expected, expected);
  }
  return best_edge >= 0 ? best_edge : select_edge_bisect();
}

}  // namespace unfog
