// Query selection: a rule (acquisition.h) searches a set of candidate clips under a posterior
// (posterior.h). The candidates are a fixed pool (clip_pool.h) or synthesized trajectories
// (query_synthesis.h).
#pragma once

#include <array>
#include <utility>

#include "preferences/acquisition.h"

namespace unfog {

template <class Clip>
class CandidateSet {
 public:
  using Pair = std::array<Clip, 2>;

  // See `make_acquisition`. `features` must outlive this object.
  CandidateSet(const Eigen::MatrixXf& features, bool is_linear)
      : features_(features), is_linear_(is_linear) {}
  virtual ~CandidateSet() = default;

  // `rule` is one of `get_query_rules()`. The order of the sides is random.
  Pair select_query(const std::string& rule, const Posterior& posterior, Random& random) const {
    if (rule == "random") return sample_pair(random);
    Pair pair = maximize_acquisition(
        make_acquisition(rule, posterior, features_, is_linear_, random), posterior, random);
    if (random.sample_index(2) == 1) std::swap(pair[0], pair[1]);
    return pair;
  }

  virtual Pair sample_pair(Random& random) const = 0;
  virtual Pair maximize_acquisition(const AcquisitionFunction& acquisition,
                                    const Posterior& posterior, Random& random) const = 0;

 protected:
  [[nodiscard]] const Eigen::MatrixXf& get_features() const { return features_; }

 private:
  const Eigen::MatrixXf& features_;
  bool is_linear_;
};

}  // namespace unfog
