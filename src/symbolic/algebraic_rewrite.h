// Algebraic rewrites that `simplify` does not apply, because they shrink only some formulas or are
// valid only where some factors are positive. The search applies them at random and selects by
// loss.
#pragma once

#include "math/random.h"
#include "symbolic/canonical_form.h"

namespace unfog::symbolic {

// Expands or factors a random subexpression of `form`. Returns false if the sampled rule was not
// applicable.
bool apply_random_rewrite(Sum& form, Random& random);

// Rewrites each (a b)^p in `form` as a^p b^p.
void distribute_roots(Sum& form);

}  // namespace unfog::symbolic
