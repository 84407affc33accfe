// Draws past answers with their clips and edit buttons.
#pragma once

#include "ui/scene.h"

namespace unfog::ui {

// Uses the position and width of `bounds`, and returns the height drawn.
float draw_history(DrawContext& context, const Rect& bounds, const History& history,
                   const SceneContext& scene_context);

}  // namespace unfog::ui
