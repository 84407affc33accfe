// The responsive page layout.
#pragma once

#include "ui/draw_context.h"
#include "ui/scene.h"
#include "ui/shell_state.h"
#include "view/view.h"

namespace unfog::ui {

struct Page {
  DrawContext& context;
  const ShellState& state;
  const View& view;
  SceneContext scene_context;

  // `window` has the window's size, offset by the scroll position. Returns the page height.
  [[nodiscard]] float draw(const Rect& window) const;

 private:
  [[nodiscard]] float draw_participant_page(const Rect& window) const;

  // Each uses the position and width of `bounds`, and returns the bottom y coordinate of its
  // content.
  [[nodiscard]] float draw_top_bar(const Rect& bounds, bool has_sidebar,
                                   bool has_playback_controls) const;
  [[nodiscard]] float draw_heading(const Rect& bounds) const;
  [[nodiscard]] float draw_question_layout(const Rect& bounds, const Rect& window) const;
  [[nodiscard]] float draw_controls_and_history(const Rect& bounds) const;
  [[nodiscard]] float draw_results_layout(const Rect& bounds, const Rect& window) const;
  [[nodiscard]] float draw_scene_grid(const Rect& bounds, const Rect& window) const;
  [[nodiscard]] float draw_viewport(const Rect& bounds, float bottom) const;
  [[nodiscard]] float draw_answer_buttons(const Rect& bounds) const;
  [[nodiscard]] float draw_sidebar(const Rect& box) const;
  [[nodiscard]] float draw_plot_grid(const Rect& bounds) const;

  void draw_behaviour(const Rect& box) const;
};

}  // namespace unfog::ui
