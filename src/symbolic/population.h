// A population that stores the best individual at each complexity.
#pragma once

#include <array>
#include <vector>

#include "math/random.h"
#include "symbolic/canonical_form.h"
#include "symbolic/vector_ops.h"

namespace unfog::symbolic {

inline constexpr int kMaxComplexity = 90;

// The amount by which a formula's complexity can exceed another's while it prints with fewer nodes.
inline constexpr int kComplexitySlack = 3;

struct Individual {
  Sum form;
  double loss = kInfinity;
  int complexity = 0;
  int parameter_count = 0;
  int child_count = 0;
  bool is_new = true;  // Not yet returned by `take_new_front`.
};

class Population {
 public:
  // Returns the minimum loss among individuals of at most `complexity`.
  [[nodiscard]] double get_loss_bound(int complexity) const;
  // Inserts `individual` if its loss improves on or exactly equals that of the incumbent of the
  // same complexity. Ties occur between exact formulas, and allow neutral drift among equivalent
  // forms.
  bool try_insert(Individual individual);

  // Returns the individuals with lower loss than all simpler ones, by ascending complexity.
  std::vector<Individual*> get_pareto_front();
  // Returns the individuals with exactly the loss of the last one on the Pareto front, and at most
  // `kComplexitySlack` more complexity.
  std::vector<Individual*> get_tied_individuals();
  // Binary tournament on `child_count`, usually within the Pareto front. The population must not be
  // empty.
  Individual& select_parent(Random& random);

 private:
  std::array<Individual, kMaxComplexity + 1> individuals_;
};

// Returns the description length in nats, up to a constant. Each of k constants is encoded to the
// precision that the residuals justify, and uses one of n degrees of freedom: (n - k)/2 ln loss +
// k/2 ln n, plus a cost per node.
double compute_description_length(double loss, int row_count, int parameter_count, int node_count);

// Below this loss, formulas differ only by double-precision rounding error.
inline constexpr double kExactLoss = 1e-24;

}  // namespace unfog::symbolic
