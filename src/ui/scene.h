// Draws a scene: static shapes, heatmap, fog, trails and sprites, with its title and caption.
#pragma once

#include <array>

#include "ui/draw_context.h"
#include "ui/fog.h"
#include "view/view.h"

namespace unfog::ui {

// State shared by all scenes.
struct SceneContext {
  const std::array<Fog, kFogCount>& fogs;
  double clock;  // playback time in seconds; if negative, the last frame is shown

  // The playback position of `scene`, in [0, 1].
  [[nodiscard]] float get_phase(const Scene& scene) const;
};

void draw_scene(DrawContext& context, const Rect& box, const Scene& scene,
                const SceneContext& scene_context);

// Draws a slider that shows and sets the playback position of `scene`.
void draw_scrubber(DrawContext& context, const Rect& box, const Scene& scene,
                   const SceneContext& scene_context, bool paused);

}  // namespace unfog::ui
