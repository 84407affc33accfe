// Prunes and rounds constants by Optimal Brain Surgeon (Hassibi and Stork 1993): with C the inverse
// of JᵀJ, changing constant i by d increases the loss by d² / Cᵢᵢ after the others compensate.
#pragma once

#include "symbolic/constant_optimizer.h"

namespace unfog::symbolic {

// Removes terms, sets coefficients to ±1 and rounds exponents to multiples of 0.5, while the
// predicted loss increase is within `max_loss_increase`. Returns whether `form` changed; the caller
// must then simplify and refit it.
template <class Real>
bool prune_constants(Sum& form, ConstantOptimizer<Real>& optimizer, double max_loss_increase);

// Removes one abs, min or max that takes the same branch on every row. Returns false if there is
// none. `optimizer` must have evaluated `form` last, and the caller must simplify the result.
bool remove_inactive_branch(Sum& form, const ConstantOptimizer<Float4>& optimizer);

// Rounds each constant of the fitted `form` to the fewest digits that its standard error allows.
void round_constants(Sum& form, ConstantOptimizer<double>& optimizer);

}  // namespace unfog::symbolic
