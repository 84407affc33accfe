// Describes a posterior over rewards in plain words.
//
// A statement is an event, its absence, or a range of an attribute's mean over the later steps. A
// reward implies it if the best library clip satisfies it, and every clip that does not is clearly
// worse. Its probability is the fraction of posterior samples that imply it.
#pragma once

#include <vector>

#include "planning/rollout.h"
#include "preferences/posterior.h"

namespace unfog {

class BeliefDescriber {
 public:
  // `prior_returns` has a row for each clip of `library`, and a column for each prior sample.
  BeliefDescriber(const PreferenceTask& task, const TrajectoryLibrary& library,
                  const Eigen::MatrixXf& prior_returns);

  // The most probable statement about each event and attribute. Those that gained most over the
  // prior come first, and one that follows from an earlier one comes last.
  [[nodiscard]] std::vector<Belief> describe(const Eigen::MatrixXf& returns) const;

 private:
  // The mutually exclusive statements about one event or attribute.
  struct StatementGroup {
    std::vector<std::string> statements;
    std::vector<int> statement_indices;  // the one that each library clip satisfies
    Eigen::VectorXf prior_probabilities;
  };

  static Eigen::VectorXf compute_probabilities(const StatementGroup& group, const Batch& returns);

  // Whether nearly every library clip that satisfies the premise also satisfies the conclusion.
  static bool is_implied(const StatementGroup& premise_group, int premise,
                         const StatementGroup& group, int conclusion);

  std::vector<StatementGroup> groups_;
};

}  // namespace unfog
