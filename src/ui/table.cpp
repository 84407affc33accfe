#include "ui/table.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace unfog::ui {
namespace {

constexpr float kGutter = 10;
constexpr float kNarrowBreakpoint = 420;
constexpr float kNameHeight = 18;

// Column widths are proportional to their longest text, which wraps if necessary. On a narrow card
// they are equal, except for the name column, which cannot wrap. If the names would be truncated,
// that column has width 0 and each name is drawn above its row.
std::vector<float> compute_column_widths(const DrawContext& context, float width,
                                         const TableView& table, const TextStyle& style) {
  std::vector<float> widths(table.rows[0].size(), 70);
  const std::size_t measured_column_count = width < kNarrowBreakpoint ? 1 : widths.size();
  for (std::size_t row = 1; row < table.rows.size(); ++row) {
    for (std::size_t i = 0; i < measured_column_count; ++i) {
      const float text_width = context.measure_text(table.rows[row][i], style).x + kGutter;
      widths[i] = std::max(widths[i], std::min(width / 2, text_width));
    }
  }
  float total = std::accumulate(widths.begin(), widths.end(), 0.F);
  if (width < kNarrowBreakpoint && total > width) total -= std::exchange(widths[0], 0);
  for (float& column_width : widths) column_width *= width / total;
  return widths;
}

// Returns the row's bottom. The first row is the header.
float draw_row(DrawContext& context, Rect row_box, const TableView& table,
               const std::vector<std::string>& row, const std::vector<float>& widths,
               float font_size) {
  const bool is_header = &row == table.rows.data();
  const TextStyle style{font_size, is_header ? "muted" : "ink", is_header};
  const bool is_stacked = widths[0] == 0;
  const float y_offset = is_stacked && !is_header ? kNameHeight : 0;
  if (!is_header) {  // a name may be in any script, so the browser draws it
    const Rect box{row_box.x, row_box.y + 4, is_stacked ? row_box.width : widths[0] - kGutter,
                   kNameHeight};
    context.add_overlay_node({.role = "name", .name = row[0], .box = box});
  }
  float x = row_box.x;
  std::string accessible_text;
  for (std::size_t i = 0; i < widths.size(); x += widths[i++]) {
    accessible_text.append(i > 0 ? "; " : "").append(table.rows[0][i]).append(": ").append(row[i]);
    if (i == 0 && (is_stacked || !is_header)) continue;
    const std::string lines = context.wrap_text(row[i], style, widths[i] - kGutter);
    context.draw_text({x, row_box.y + y_offset + 5}, lines, style);
    row_box.height = std::max(row_box.height, y_offset + context.measure_text(lines, style).y + 10);
  }
  if (!is_header) {
    context.get_draw_list().AddLine(row_box.get_top_left(), {row_box.get_right(), row_box.y},
                                    context.get_colour("line", 0.6F));
    context.add_overlay_node({.role = "text", .name = accessible_text, .box = row_box});
  }
  return row_box.get_bottom();
}

}  // namespace

float draw_table(DrawContext& context, const Rect& bounds, const TableView& table) {
  return context.draw_fitted_card(bounds, [&](const Rect& inner) {
    float y = inner.y + context.draw_paragraph(inner.get_top_left(), inner.width, table.title,
                                               kTitleStyle, "heading");
    y += context.draw_paragraph({inner.x, y}, inner.width, table.note, kSmallStyle) + 6;
    const float font_size = inner.width < kNarrowBreakpoint ? 11 : 13;
    const std::vector<float> widths =
        compute_column_widths(context, inner.width, table, {font_size});
    for (const std::vector<std::string>& row : table.rows)
      y = draw_row(context, {inner.x, y, inner.width, 26}, table, row, widths, font_size);
    return y - 5;
  });
}

}  // namespace unfog::ui
