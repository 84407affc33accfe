// One run of steady-state evolution, with a row subsample, one target transform and a small initial
// population. The search escapes local optima by restarting when a run stalls.
#pragma once

#include <span>
#include <vector>

#include "symbolic/mutation.h"
#include "symbolic/population.h"
#include "symbolic/power_law.h"

namespace unfog::symbolic {

struct EvolutionConfig {
  // The run fits y^target_power, or ln y for 0. This linearizes a formula whose outermost operation
  // is a root, a reciprocal or an exponential. Values other than ±1 require targets of one sign.
  int target_power = 1;
  bool use_relative_error = false;  // Divides each residual by |target|.
  int operator_level = 2;           // See the TermLibrary constructor.
  int max_complexity = kMaxComplexity;
  // The run stalls after this many children without progress.
  int max_stalled_children = 200;
};

class Evolution {
 public:
  // `building_blocks` supplies factors to the term library and donors to crossover.
  Evolution(const Table& table, const EvolutionConfig& config, const OperatorSet& operators,
            std::vector<Sum> building_blocks, const Random& random,
            OperationCount& operation_count);
  Evolution(const Evolution&) = delete;
  Evolution& operator=(const Evolution&) = delete;

  // Fits, prunes and inserts `form`, a formula for the transformed target.
  void add_candidate(Sum form);
  void generate_child();
  [[nodiscard]] bool is_stalled() const {
    return stalled_child_count_ >= config_.max_stalled_children;
  }

  // Returns the formulas that entered the Pareto front since the last call, converted to predict
  // the untransformed target.
  std::vector<Sum> take_new_front();

 private:
  double fit_and_insert(Sum& form);

  EvolutionConfig config_;
  OperatorSet operators_;
  double target_sign_;  // Sign of the first target.
  std::vector<Sum> building_blocks_;
  Random random_;
  ConstantOptimizer<Float4> optimizer_;
  TermLibrary library_;
  VariationOperator variation_;
  PowerLawRegression power_law_;
  Population population_;
  int stalled_child_count_ = 0;
  double best_description_length_ = kInfinity;  // Updated when it improves by more than 1 nat.
};

// Returns false if `form` needs a function or an exponent that `operators` cannot express.
bool is_expressible(Sum& form, const OperatorSet& operators);

}  // namespace unfog::symbolic
