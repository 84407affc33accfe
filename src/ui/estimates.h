// Draws the weight estimates on a card, each as an interval between its negative and positive
// labels.
#pragma once

#include "ui/draw_context.h"
#include "view/view.h"

namespace unfog::ui {

float get_estimates_height(const View& view);
void draw_estimates(DrawContext& context, const Rect& box, const View& view);

}  // namespace unfog::ui
