#include "ui/formulas.h"

#include <algorithm>
#include <map>

#include "ui/controls.h"
#include "ui/latex_layout.h"

namespace unfog::ui {
namespace {

// Cached, since every frame draws the same formulas.
const FormulaLayout& get_cached_layout(const DrawContext& context, const std::string& latex,
                                       float width) {
  constexpr std::size_t kMaxCacheSize = 200;
  static std::map<std::pair<std::string, float>, FormulaLayout> cache;
  if (cache.size() > kMaxCacheSize) cache.clear();
  const auto [entry, is_new] = cache.try_emplace({latex, width});
  if (is_new) entry->second = layout_formula(context, latex, width);
  return entry->second;
}

// Returns the bottom y coordinate.
float draw_formula(DrawContext& context, const Rect& bounds, const Formula& formula) {
  constexpr float kButtonWidth = 62;
  constexpr float kButtonHeight = 30;
  // The note and the buttons are to the right of the formula, or below it in a narrow layout.
  const float buttons_width = static_cast<float>(formula.controls.size()) * (kButtonWidth + 6);
  const float note_width = context.measure_text(formula.note, kSmallStyle).x;
  const bool is_single_row = bounds.width > 640;
  const FormulaLayout& layout = get_cached_layout(
      context, formula.latex, bounds.width - (is_single_row ? buttons_width + note_width + 24 : 0));
  const float height = std::max(layout.ascent + layout.descent, is_single_row ? kButtonHeight : 0);
  context.get_draw_list().PushClipRect({bounds.x - 2, bounds.y - 4},
                                       {bounds.get_right() + 8, bounds.y + height + 4}, true);
  layout.draw(context, {bounds.x, bounds.y + (height - layout.ascent - layout.descent) / 2});
  context.get_draw_list().PopClipRect();
  context.add_overlay_node({.role = "text",
                            .name = formula.text + "; " + formula.note,
                            .box = {bounds.x, bounds.y, layout.width, height}});

  const float footer_height = formula.controls.empty() ? 16 : 22 + kButtonHeight;
  const float middle = std::round(
      bounds.y + (is_single_row ? height / 2 : height + 4 + footer_height - kButtonHeight / 2));
  float x = is_single_row ? bounds.get_right() - buttons_width + 6 : bounds.x;
  context.draw_text(
      is_single_row ? ImVec2(x - 12 - note_width, middle) : ImVec2(x, bounds.y + height + 12),
      formula.note, kSmallStyle, {0, 0.5F});
  for (const Control& control : formula.controls) {
    draw_control(context, {x, middle - kButtonHeight / 2, kButtonWidth, kButtonHeight}, control,
                 "Copy");
    x += kButtonWidth + 6;
  }
  return std::round(bounds.y + height + (is_single_row ? 0 : 4 + footer_height));
}

}  // namespace

float draw_formulas(DrawContext& context, const Rect& bounds, const FormulaGroup& group) {
  return context.draw_fitted_card(bounds, [&](const Rect& inner) {
    float y = inner.y + context.draw_paragraph(inner.get_top_left(), inner.width, group.title,
                                               kTitleStyle, "heading");
    for (const Formula& formula : group.formulas) {
      context.get_draw_list().AddLine({inner.x, y + 5}, {inner.get_right(), y + 5},
                                      context.get_colour("line", 0.6F));
      y = draw_formula(context, {inner.x, y + 11, inner.width, 0}, formula);
    }
    return y;
  });
}

}  // namespace unfog::ui
