#include "ui/navigation.h"

#include <algorithm>
#include <numbers>

namespace unfog::ui {
namespace {

constexpr float kControlHeight = 34;

float draw_setting(DrawContext& context, const Rect& bounds, const SettingState& setting) {
  context.draw_text(bounds.get_top_left(), setting.label, {.size = 13, .bold = true});
  Rect row{bounds.x, bounds.y + 22, bounds.width, kControlHeight};
  const auto choice_count = static_cast<int>(setting.choices.size());
  float max_label_width = 0;
  for (const std::string& choice : setting.choices)
    max_label_width =
        std::max(max_label_width, context.measure_text(choice, {.size = 13, .bold = true}).x);
  const int max_column_count = std::max(
      1, std::min(choice_count, static_cast<int>((bounds.width + 6) / (max_label_width + 12))));
  const int row_count = std::max(1, (choice_count + max_column_count - 1) / max_column_count);
  const int column_count = (choice_count + row_count - 1) / row_count;
  for (int i = 0; i < choice_count; ++i) {
    if (i > 0 && i % column_count == 0) row.y += kControlHeight + 6;
    const std::string& choice = setting.choices[i];
    context.draw_button(row.get_column(i % column_count, column_count, 6),
                        {.label = choice,
                         .command = {"set", setting.name, choice},
                         .selected = choice == setting.value,
                         .name = setting.label + ": " + choice});
  }
  // Text entry uses an HTML input, which provides the virtual keyboard and the clipboard.
  if (choice_count == 0)
    context.add_overlay_node({.role = "input",
                              .name = setting.label,
                              .box = row,
                              .command = {"set", setting.name, setting.value}});
  return row.get_bottom() + 6 +
         context.draw_paragraph({row.x, row.get_bottom() + 6}, row.width, setting.help,
                                kSmallStyle) -
         bounds.y;
}

}  // namespace

void draw_logo(const DrawContext& context, ImVec2 left_middle) {  // a sun above fog
  ImDrawList& draw_list = context.get_draw_list();
  const ImVec2 sun = left_middle + ImVec2(13, 1);
  draw_list.PathArcTo(sun, 11, std::numbers::pi_v<float>, 2 * std::numbers::pi_v<float>);
  draw_list.PathFillConvex(context.get_colour("right"));
  draw_list.AddRectFilled(sun + ImVec2(-13, 2), sun + ImVec2(13, 5), context.get_colour("accent"),
                          1.5F);
  draw_list.AddRectFilled(sun + ImVec2(-8, 7), sun + ImVec2(8, 10),
                          context.get_colour("accent", 0.55F), 1.5F);
  context.draw_text(left_middle + ImVec2(34, 0), "Unfog", {.size = 20, .bold = true}, {0, 0.5F});
}

float draw_navigation(DrawContext& context, const Rect& bounds, const ShellState& state) {
  float y = bounds.y;
  const auto draw_item = [&](float indent, Button button) {
    button.fill = nullptr;
    button.is_left_aligned = true;
    context.draw_button({bounds.x + indent, y, bounds.width - indent, kControlHeight}, button);
    y += kControlHeight + 2;
  };
  for (const NavigationItem& item : state.destinations) {
    draw_item(14 * static_cast<float>(item.depth),
              {.label = item.label,
               .command = {"open", item.link},
               .text_colour = item.depth > 0 && !item.current ? "muted" : "ink",
               .selected = item.current});
  }
  context.get_draw_list().AddLine({bounds.x + 12, y + 6}, {bounds.get_right() - 12, y + 6},
                                  context.get_colour("line"));
  y += 14;
  draw_item(0, {.label = "Saved experiments", .command = {"saved"}});
  draw_item(0, {.label = "Settings", .command = {"settings"}, .selected = state.settings_open});
  draw_item(0, {.label = state.dark ? "Light theme" : "Dark theme", .command = {"theme"}});
  return y - bounds.y;
}

float draw_guide(DrawContext& context, const Rect& bounds, const ShellState& state) {
  const float title_height =
      context.draw_paragraph(bounds.get_top_left(), bounds.width, "What to watch for",
                             {.size = 13, .bold = true}, "heading") +
      4;
  return title_height + context.draw_paragraph({bounds.x, bounds.y + title_height}, bounds.width,
                                               state.guide, {.size = 13, .colour = "muted"});
}

float draw_settings(DrawContext& context, const Rect& bounds, const ShellState& state) {
  return context.draw_fitted_card(bounds, [&](const Rect& inner) {
    context.draw_paragraph(inner.get_top_left(), inner.width, "Settings", kTitleStyle, "heading");
    context.draw_button(
        {inner.get_right() - 60, bounds.y + 10, 66, 30},
        {.label = "Close", .command = {"settings"}, .fill = nullptr, .name = "Close settings"});
    float bottom = inner.y + 26;
    bottom +=
        context.draw_paragraph({inner.x, bottom}, inner.width,
                               "A change starts a new experiment. Any answers of yours come along, "
                               "unless the task or the teacher changes.",
                               kSmallStyle);
    const int columns = std::clamp(static_cast<int>(inner.width / 270), 1, 3);
    float top = 0;
    int column = 0;
    for (const SettingState& setting : state.settings) {
      const bool is_wide = setting.choices.size() > 3;  // spans a full row
      if (is_wide) column = 0;
      if (column == 0) top = bottom + 14;
      const Rect cell =
          Rect{inner.x, top, inner.width, 0}.get_column(column, is_wide ? 1 : columns, 24);
      bottom = std::max(bottom, top + draw_setting(context, cell, setting));
      column = is_wide ? 0 : (column + 1) % columns;
    }
    return bottom;
  });
}

void draw_playback_controls(DrawContext& context, const Rect& box, const ShellState& state) {
  context.draw_button(box.get_column(0, 4, 6),
                      {.label = state.paused ? "Run" : "Pause", .command = {"pause"}, .key = "p"});
  context.draw_button(box.get_column(1, 4, 6), {.label = "Step", .command = {"step"}, .key = "."});
  context.draw_button(
      box.get_column(2, 4, 6),
      {.label = "Speed " + std::to_string(state.speed) + "×", .command = {"speed"}});
  context.draw_button(box.get_column(3, 4, 6), {.label = "Reset", .command = {"reset"}});
}

void draw_share_button(DrawContext& context, const Rect& box) {
  context.draw_button(
      box, {.label = "Share", .command = {"share"}, .fill = "accent", .text_colour = "page"});
}

}  // namespace unfog::ui
