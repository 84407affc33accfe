// Draws a line plot on a card: axes, legend, bands, tooltip, and download buttons.
#pragma once

#include "ui/draw_context.h"
#include "view/view.h"

namespace unfog::ui {

// `index` is the index of `plot` in View::plots.
void draw_plot(DrawContext& context, const Rect& box, const Plot& plot, int index);

}  // namespace unfog::ui
