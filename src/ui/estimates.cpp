#include "ui/estimates.h"

#include "core/string_utils.h"

namespace unfog::ui {
namespace {

constexpr float kHeaderHeight = 30;
constexpr float kFooterHeight = 12;

// In the compact layout each estimate takes one line, with the bar between its labels.
bool is_compact(const View& view) { return view.estimates.size() > 5; }
bool has_statements(const View& view) {
  return !view.estimates.empty() && view.estimates[0].less.empty();
}
float get_row_height(const View& view) {
  if (has_statements(view)) return 32;
  return is_compact(view) ? 23 : 44;
}

void draw_statement(DrawContext& context, const Rect& row, const WeightEstimate& estimate) {
  if (estimate.more.empty()) return;
  const TextStyle style{13, estimate.sure ? "ink" : "muted", estimate.sure};
  context.draw_text(row.get_top_left(), estimate.more, style);
  context.draw_text({row.get_right(), row.y}, format_percent(estimate.mean), style, {1, 0});
  const ImVec2 start = row.get_top_left() + ImVec2(0, 18);
  ImDrawList& draw_list = context.get_draw_list();
  draw_list.AddRectFilled(start, start + ImVec2(row.width, 5), context.get_colour("line"), 2);
  draw_list.AddRectFilled(start, start + ImVec2(estimate.mean * row.width, 5),
                          context.get_colour(estimate.sure ? "accent" : "faint"), 2);
  context.add_overlay_node({.role = "text", .name = estimate.verdict, .box = row});
}

void draw_estimate(DrawContext& context, const Rect& row, const WeightEstimate& estimate,
                   bool compact) {
  const auto make_style = [&](bool is_emphasized) {
    return TextStyle{compact ? 12.F : 13.F, is_emphasized ? "ink" : "muted", is_emphasized};
  };
  context.draw_text(row.get_top_left(), estimate.less,
                    make_style(estimate.sure && estimate.mean < 0));
  context.draw_text({row.get_right(), row.y}, estimate.more,
                    make_style(estimate.sure && estimate.mean > 0), {1, 0});

  ImDrawList& draw_list = context.get_draw_list();
  const float y = row.y + (compact ? 7.F : 26.F);
  const float left = row.x + (compact ? 126.F : 0);
  const float right = row.get_right() - (compact ? 106.F : 0);
  const auto to_screen = [&](float value, float y_offset) {
    return ImVec2((left + right) / 2 + value * ((right - left) / 2 - 5), y + y_offset);
  };
  draw_list.AddRectFilled({left, y - 2}, {right, y + 2}, context.get_colour("line"), 2);
  draw_list.AddRectFilled(to_screen(estimate.low, -5) - ImVec2(5, 0),
                          to_screen(estimate.high, 5) + ImVec2(5, 0),
                          context.get_colour("agent", estimate.sure ? 0.45F : 0.22F), 5);
  draw_list.AddRectFilled(to_screen(0, -7) - ImVec2(0.5F, 0), to_screen(0, 7) + ImVec2(0.5F, 0),
                          context.get_colour("faint"));
  draw_list.AddCircleFilled(to_screen(estimate.mean, 0), 6,
                            context.get_colour(estimate.sure ? "accent" : "faint"));
  for (const float true_weight : estimate.truth) {
    draw_list.AddTriangleFilled(
        to_screen(true_weight, 6), to_screen(true_weight, 14) + ImVec2(5, 0),
        to_screen(true_weight, 14) - ImVec2(5, 0), context.get_colour("ink"));
  }
  context.add_overlay_node({.role = "text", .name = estimate.verdict, .box = row});
}

}  // namespace

float get_estimates_height(const View& view) {
  return 2 * kPadding + kHeaderHeight +
         get_row_height(view) * static_cast<float>(view.estimates.size()) + kFooterHeight;
}

void draw_estimates(DrawContext& context, const Rect& box, const View& view) {
  context.draw_card(box);
  const Rect inner = box.shrink_by(kPadding);
  context.draw_text(inner.get_top_left(), view.estimates_title, kTitleStyle);
  context.draw_text({inner.get_right(), inner.y + 1}, view.estimates_note,
                    {.size = 13, .colour = "accent", .bold = true}, {1, 0});
  context.add_overlay_node({.role = "heading",
                            .name = view.estimates_title + ". " + view.estimates_note,
                            .box = {inner.x, inner.y, inner.width, kHeaderHeight}});
  Rect row{inner.x, inner.y + kHeaderHeight, inner.width, get_row_height(view)};
  for (const WeightEstimate& estimate : view.estimates) {
    has_statements(view) ? draw_statement(context, row, estimate)
                         : draw_estimate(context, row, estimate, is_compact(view));
    row.y += row.height;
  }
  context.draw_text(row.get_top_left(),
                    has_statements(view) ? "Bar: how likely it is that you want this."
                                         : "Dot: its best guess. Band: 90% likely.",
                    kSmallStyle);
}

}  // namespace unfog::ui
