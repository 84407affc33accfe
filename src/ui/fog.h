// Draws a field of uncertainty as fog, with shaders/fog.*.
#pragma once

#include <vector>

#include "ui/draw_context.h"
#include "view/view.h"

namespace unfog::ui {

class Fog {
 public:
  // Call at startup, and again after a context loss.
  void create_gl_objects();

  // Moves the displayed field `fraction` of the way to `target`. Returns whether the animation
  // continues.
  bool interpolate_towards(const ScalarField& target, float fraction);

  [[nodiscard]] const Box& get_box() const { return field_.box; }

  // Draws over the screen rectangle `box`, which displays the world region `view`.
  void draw(const DrawContext& context, const Rect& box, const Box& view) const;

 private:
  struct DrawCall;
  [[nodiscard]] bool is_transparent_over(const Box& view) const;
  void render(const DrawCall& draw_call) const;

  unsigned program_ = 0;
  unsigned texture_ = 0;
  int view_location_ = 0, extent_location_ = 0, colour_location_ = 0;
  ScalarField field_;
};

}  // namespace unfog::ui
