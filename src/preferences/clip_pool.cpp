#include "preferences/clip_pool.h"

#include <map>

#include "math/ridge.h"

namespace unfog {
namespace {

// Tracks the pair of highest value among the pairs that were queried least often.
class BestPairTracker {
 public:
  explicit BestPairTracker(std::span<const IndexLabel> labels) {
    for (const IndexLabel& label : labels) record_query(label.clips);
  }

  void record_query(ClipPair pair) { ++query_counts_[IndexLabel{pair}.get_sorted_pair()]; }

  void try_candidate(ClipPair pair, double value) {
    const auto entry = query_counts_.find(IndexLabel{pair}.get_sorted_pair());
    const std::pair rank(entry == query_counts_.end() ? 0 : -entry->second, value);
    if (pair[0] == pair[1] || rank <= best_rank_) return;
    best_rank_ = rank;
    best_pair_ = pair;
  }

  // Restarts, and returns the best of 200 random pairs.
  template <class Evaluate>
  ClipPair search_randomly(int clip_count, Random& random, Evaluate evaluate) {
    reset_best();
    for (int i = 0; i < 200; ++i) {
      const ClipPair pair{random.sample_index(clip_count), random.sample_index(clip_count)};
      try_candidate(pair, evaluate(pair));
    }
    return best_pair_;
  }

  [[nodiscard]] ClipPair get_best_pair() const { return best_pair_; }
  void reset_best() { best_rank_ = {-1e9, 0}; }

 private:
  std::map<ClipPair, int> query_counts_;
  std::pair<int, double> best_rank_{-1e9, 0};
  ClipPair best_pair_{0, 1};
};

}  // namespace

ClipPair ClipPool::sample_pair(Random& random) const {
  return BestPairTracker(labels_).search_randomly(static_cast<int>(get_features().cols()), random,
                                                  [](ClipPair /*pair*/) { return 0.0; });
}

ClipPair ClipPool::maximize_acquisition(const AcquisitionFunction& acquisition,
                                        const Posterior& posterior, Random& random) const {
  constexpr int kSampleCount = 64;
  constexpr int kRestartCount = 3;
  constexpr int kSweepCount = 3;
  const Eigen::MatrixXf& features = get_features();
  const auto count = static_cast<int>(features.cols());
  const int scan_count = std::min(count, features.rows() > 64 ? 256 : 1024);
  const PosteriorSamples samples = posterior.sample(kSampleCount, random);
  BestPairTracker overall(labels_);
  BestPairTracker sweep = overall;
  std::array<Eigen::VectorXf, 2> sides;
  for (int round = 0; round < kRestartCount * kSweepCount; ++round) {
    const int fixed_clip =
        round % kSweepCount == 0 ? random.sample_index(count) : sweep.get_best_pair()[1];
    const int fixed_side = acquisition.is_symmetric ? 0 : round % 2;
    sides[fixed_side] = features.col(fixed_clip);
    sweep.reset_best();
    for (int i = 0; i < scan_count; ++i) {
      const int other = scan_count == count ? i : random.sample_index(count);
      sides[1 - fixed_side] = features.col(other);
      const double value = acquisition.evaluate(samples, sides[0], sides[1]);
      for (BestPairTracker* tracker : {&sweep, &overall})
        tracker->try_candidate({fixed_clip, other}, value);
    }
  }
  return overall.get_best_pair();
}

std::vector<ClipPair> select_fixed_pairs(const Eigen::MatrixXf& features, int count,
                                         Random random) {
  const auto difference = [&](ClipPair pair) -> Eigen::VectorXd {
    return (features.col(pair[0]) - features.col(pair[1])).cast<double>();
  };
  Ridge<> design(static_cast<int>(features.rows()), 1);
  const auto width = [&](ClipPair pair) {
    return design.compute_confidence_width(difference(pair));
  };
  BestPairTracker tracker(std::span<const IndexLabel>{});
  std::vector<ClipPair> pairs(count);
  for (ClipPair& pair : pairs) {
    pair = tracker.search_randomly(static_cast<int>(features.cols()), random, width);
    tracker.record_query(pair);
    design.add_sample(difference(pair), 0);
  }
  return pairs;
}

}  // namespace unfog
