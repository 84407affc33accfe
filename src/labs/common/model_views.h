// Views of a learned dynamics model: its equations and its uncertainty.
#pragma once

#include "exploration/model_based_explorer.h"
#include "models/symbolic_ensemble.h"
#include "view/view.h"

namespace unfog {

FormulaGroup build_equation_formulas(const SymbolicEnsemble& model);

// The model's uncertainty over `box`, a region of the first two state variables, as fog opacity.
ScalarField build_model_fog(ModelBasedExplorer& explorer, const Box& box);

}  // namespace unfog
