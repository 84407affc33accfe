// The controls common to all labs: the sidebar or its collapsed menu, playback controls, and
// settings.
#pragma once

#include "ui/draw_context.h"
#include "ui/shell_state.h"

namespace unfog::ui {

void draw_logo(const DrawContext& context, ImVec2 left_middle);

// These use the position and width of `bounds`, and return the height drawn.
float draw_navigation(DrawContext& context, const Rect& bounds, const ShellState& state);
float draw_guide(DrawContext& context, const Rect& bounds, const ShellState& state);
float draw_settings(DrawContext& context, const Rect& bounds, const ShellState& state);

// Pause, step, speed and reset.
void draw_playback_controls(DrawContext& context, const Rect& box, const ShellState& state);

void draw_share_button(DrawContext& context, const Rect& box);

}  // namespace unfog::ui
