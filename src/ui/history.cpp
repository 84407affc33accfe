#include "ui/history.h"

#include <algorithm>

#include "ui/controls.h"

namespace unfog::ui {
namespace {

constexpr float kEntryHeaderHeight = 24;
constexpr float kClipHeight = 170;
constexpr float kButtonHeight = 34;
constexpr float kEntryHeight = kEntryHeaderHeight + kClipHeight + 6 + kButtonHeight;

void draw_history_entry(DrawContext& context, const Rect& box, const HistoryEntry& entry,
                        const SceneContext& scene_context) {
  context.draw_text(box.get_top_left(), entry.title, {.size = 13, .bold = true});
  context.draw_text({box.get_right(), box.y}, entry.note,
                    {.size = 13, .colour = entry.flagged ? "red" : "muted", .bold = entry.flagged},
                    {1, 0});
  context.add_overlay_node({.role = "text",
                            .name = entry.title + ". " + entry.note,
                            .box = {box.x, box.y, box.width, kEntryHeaderHeight}});
  const auto scene_count = static_cast<int>(entry.scenes.size());
  for (int i = 0; i < scene_count; ++i) {
    draw_scene(context,
               Rect{box.x, box.y + kEntryHeaderHeight, box.width, kClipHeight}.get_column(
                   i, scene_count, 8),
               entry.scenes[i], scene_context);
  }
  const auto control_count = static_cast<int>(entry.controls.size());
  for (int i = 0; i < control_count; ++i) {
    draw_control(context,
                 Rect{box.x, box.get_bottom() - kButtonHeight, box.width, kButtonHeight}.get_column(
                     i, control_count, 6),
                 entry.controls[i], entry.title);
  }
}

}  // namespace

float draw_history(DrawContext& context, const Rect& bounds, const History& history,
                   const SceneContext& scene_context) {
  float y = bounds.y +
            context.draw_paragraph(bounds.get_top_left(), bounds.width, history.title, kTitleStyle,
                                   "heading") +
            6;
  y += draw_controls(context, {bounds.x, y, bounds.width, 0}, history.controls) + kPadding;
  const int column_count = std::clamp(static_cast<int>(bounds.width / 330), 1, 3);
  const auto entry_count = static_cast<int>(history.memories.size());
  for (int i = 0; i < entry_count; ++i) {
    draw_history_entry(context,
                       Rect{bounds.x, y, bounds.width, kEntryHeight}.get_column(i % column_count,
                                                                                column_count, 24),
                       history.memories[i], scene_context);
    if (i % column_count == column_count - 1 || i == entry_count - 1) y += kEntryHeight + 20;
  }
  return y - bounds.y;
}

}  // namespace unfog::ui
