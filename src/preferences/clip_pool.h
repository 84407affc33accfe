// Selects pairs from a fixed pool of clips. `features` has a column for each clip. A pair is
// repeated only if the search finds no unqueried pair.
#pragma once

#include "preferences/candidate_set.h"

namespace unfog {

class ClipPool final : public CandidateSet<int> {
 public:
  // `labels` are the earlier queries, and must outlive this object.
  ClipPool(const Eigen::MatrixXf& features, bool is_linear, std::span<const IndexLabel> labels)
      : CandidateSet(features, is_linear), labels_(labels) {}

  ClipPair sample_pair(Random& random) const override;

  // Alternating search over the two sides.
  ClipPair maximize_acquisition(const AcquisitionFunction& acquisition, const Posterior& posterior,
                                Random& random) const override;

 private:
  std::span<const IndexLabel> labels_;
};

// A greedy D-optimal design, which needs no answers: each pair has the largest confidence width of
// 200 random pairs, given the earlier pairs.
std::vector<ClipPair> select_fixed_pairs(const Eigen::MatrixXf& features, int count, Random random);

}  // namespace unfog
