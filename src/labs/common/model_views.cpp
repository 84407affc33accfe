#include "labs/common/model_views.h"

#include <algorithm>
#include <cmath>

#include "core/string_utils.h"

namespace unfog {

FormulaGroup build_equation_formulas(const SymbolicEnsemble& model) {
  FormulaGroup group{.title = "The equations that it has found, for one step"};
  for (const LearnedEquation& equation : model.describe_equations()) {
    std::string note = "no data yet";
    if (equation.is_exact) {
      note = "fits its data exactly";
    } else if (equation.normalized_mse) {
      note = "1 − R² = " + format_significant(*equation.normalized_mse, 2);
    }
    group.formulas.push_back({.latex = equation.latex, .text = equation.text, .note = note});
  }
  return group;
}

ScalarField build_model_fog(ModelBasedExplorer& explorer, const Box& box) {
  constexpr int kResolution = 32;
  // The uncertainties at which opacity is 0 and 1. Opacity is logarithmic between them.
  constexpr float kTransparentUncertainty = 0.05F;
  constexpr float kOpaqueUncertainty = 0.3F;
  ScalarField fog{.box = box,
                  .columns = kResolution,
                  .values = explorer.compute_uncertainty_grid(box, kResolution)};
  for (float& value : fog.values) {
    const float uncertainty = std::clamp(value, kTransparentUncertainty, kOpaqueUncertainty);
    value = std::log(uncertainty / kTransparentUncertainty) /
            std::log(kOpaqueUncertainty / kTransparentUncertainty);
  }
  return fog;
}

}  // namespace unfog
