#include "ui/controls.h"

#include <algorithm>
#include <cmath>

#include "core/string_utils.h"

namespace unfog::ui {

void draw_control(DrawContext& context, const Rect& box, const Control& control,
                  const std::string& name_prefix) {
  context.draw_button(
      box, {.label = control.label,
            .command = {control.action, control.subject, control.value},
            .enabled = control.enabled,
            .selected = control.selected,
            .key = control.key,
            .name = name_prefix.empty() ? control.label : name_prefix + ": " + control.label});
}

float draw_controls(DrawContext& context, const Rect& bounds,
                    std::span<const ControlGroup> groups) {
  constexpr float kHeight = 38;
  constexpr TextStyle kLabel{.size = 13, .bold = true};
  const auto measure_width = [&](const std::string& text) {
    return std::min(bounds.width, std::round(context.measure_text(text, kLabel).x) + 26);
  };
  ImVec2 cursor = bounds.get_top_left();
  const auto wrap_if_needed = [&](float width) {
    if (cursor.x > bounds.x && cursor.x + width > bounds.get_right())
      cursor = {bounds.x, cursor.y + kHeight + 8};
  };
  for (const ControlGroup& group : groups) {
    const float title_width = group.title.empty() ? 0 : measure_width(group.title) - 16;
    float group_width = title_width;
    for (const Control& control : group.controls) group_width += measure_width(control.label) + 6;
    wrap_if_needed(group_width);
    context.draw_text({cursor.x, cursor.y + kHeight / 2}, group.title,
                      {.size = 13, .colour = "muted", .bold = true}, {0, 0.5F});
    cursor.x += title_width;
    for (const Control& control : group.controls) {
      const float width = measure_width(control.label);
      wrap_if_needed(width);
      draw_control(context, {cursor.x, cursor.y, width, kHeight}, control, group.title);
      cursor.x += width + 6;
    }
    cursor.x += 18;
  }
  return cursor.y + kHeight - bounds.y;
}

float draw_sliders(DrawContext& context, const Rect& bounds, std::span<const Slider> sliders) {
  constexpr float kHeight = 50;
  const auto slider_count = static_cast<int>(sliders.size());
  const int column_count =
      std::clamp(static_cast<int>(bounds.width / 220), 1, std::max(2, slider_count));
  Rect row{bounds.x, bounds.y + 4 - kHeight, bounds.width, kHeight};
  for (int i = 0; i < slider_count; ++i) {
    const auto& [label, setting, value, low, high, step] = sliders[i];
    if (i % column_count == 0) row.y += kHeight;
    const Rect cell = row.get_column(i % column_count, column_count, 24);
    const Rect track{cell.x, cell.y + 16, cell.width, 30};
    context.draw_text(cell.get_top_left(), label + ": " + format_significant(value, 4),
                      {.size = 13, .bold = true});
    context.draw_slider_track(track, std::clamp((value - low) / (high - low), 0.F, 1.F), "accent");
    context.add_overlay_node({.role = "slider",
                              .name = label,
                              .box = track,
                              .command = {"slide", setting, format_significant(value, 6)},
                              .extent = {low, high, step}});
  }
  return row.get_bottom() - 4 - bounds.y;
}

}  // namespace unfog::ui
