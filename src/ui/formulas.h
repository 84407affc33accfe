#pragma once

#include "ui/draw_context.h"
#include "view/view.h"

namespace unfog::ui {

// Uses the position and width of `bounds`, and returns the height drawn.
float draw_formulas(DrawContext& context, const Rect& bounds, const FormulaGroup& group);

}  // namespace unfog::ui
