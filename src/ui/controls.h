// Draws a lab's buttons and sliders. draw_controls and draw_sliders use the position and width of
// `bounds`, and return the height drawn.
#pragma once

#include <span>

#include "ui/draw_context.h"
#include "view/view.h"

namespace unfog::ui {

// The accessible name is `name_prefix` followed by the label.
void draw_control(DrawContext& context, const Rect& box, const Control& control,
                  const std::string& name_prefix);

float draw_controls(DrawContext& context, const Rect& bounds, std::span<const ControlGroup> groups);
float draw_sliders(DrawContext& context, const Rect& bounds, std::span<const Slider> sliders);

}  // namespace unfog::ui
