#include "ui/plot.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/string_utils.h"

namespace unfog::ui {
namespace {

std::string format_axis_value(float value, int digits) {
  const float magnitude = std::fabs(value);
  if (magnitude >= 1e5F && magnitude < 1e9F) {
    const bool millions = magnitude >= 999'500;
    return format_significant(value / (millions ? 1e6F : 1e3F), std::max(3, digits)) +
           (millions ? 'M' : 'k');
  }
  return format_significant(value,
                            magnitude >= 99 && magnitude < 1e5F ? std::max(5, digits) : digits);
}

// An axis range that expands to include values, and ends at round ticks.
class Axis {
 public:
  explicit Axis(bool logarithmic) : logarithmic_(logarithmic) {}

  void include_values(const std::vector<float>& values) {
    for (const float value : values) {
      if (!std::isfinite(value)) continue;
      low_ = std::min(low_, apply_scale(value));
      high_ = std::max(high_, apply_scale(value));
    }
  }

  // Call after all calls to include_values.
  std::vector<float> compute_ticks(float min_stride) {
    if (low_ > high_) low_ = high_ = 0;
    high_ = std::max(
        high_, low_ + (low_ == high_ ? std::max(1.F, std::fabs(low_)) : 1e-3F * std::fabs(low_)));
    const float target_stride = std::max(logarithmic_ ? 1 : min_stride, (high_ - low_) / 5);
    float stride = std::pow(10.F, std::floor(std::log10(target_stride)));
    for (const float factor : {2.F, 2.5F, 2.F}) stride *= stride < target_stride ? factor : 1;
    const auto first = static_cast<int>(std::floor(low_ / stride + 1e-3F));
    const auto last = std::max(first + 1, static_cast<int>(std::ceil(high_ / stride - 1e-3F)));
    low_ = static_cast<float>(first) * stride;
    high_ = static_cast<float>(last) * stride;
    std::vector<float> values;
    for (int tick = first; tick <= last; ++tick) {
      const float scaled = static_cast<float>(tick) * stride;
      values.push_back(logarithmic_ ? std::pow(10.F, scaled) : scaled);
    }
    return values;
  }

  // The significant digits needed to distinguish values on this axis, even far from zero.
  [[nodiscard]] int get_significant_digits() const {
    const float relative_magnitude = std::max(std::fabs(low_), std::fabs(high_)) / (high_ - low_);
    return logarithmic_ ? 3 : 3 + static_cast<int>(std::log10(std::max(1.F, relative_magnitude)));
  }

  [[nodiscard]] float normalize_value(float value) const {
    return (apply_scale(value) - low_) / (high_ - low_);
  }

 private:
  [[nodiscard]] float apply_scale(float value) const {
    return logarithmic_ ? std::log10(std::max(value, 1e-20F)) : value;
  }

  bool logarithmic_;
  float low_ = std::numeric_limits<float>::max();
  float high_ = std::numeric_limits<float>::lowest();
};

struct PlotTransform {
  Rect area;
  Axis x, y;

  [[nodiscard]] ImVec2 operator()(float x_value, float value) const {
    return {area.x + x.normalize_value(x_value) * area.width,
            area.get_bottom() - y.normalize_value(value) * area.height};
  }
};

// Returns the bottom y coordinate.
float draw_legend(const DrawContext& context, const Rect& inner, float y, const Plot& plot) {
  float x = inner.x;
  for (const Series& series : plot.series) {
    const float width = 20 + context.measure_text(series.name, kSmallStyle).x;
    if (x > inner.x && x + width > inner.get_right()) {
      x = inner.x;
      y += 17;
    }
    context.get_draw_list().AddLine({x, y + 7}, {x + 14, y + 7}, context.get_colour(series.colour),
                                    series.guide ? 1 : 3);
    context.draw_text({x + 20, y}, series.name, kSmallStyle);
    x += width + 14;
  }
  return y + 17;
}

void draw_axes(const DrawContext& context, const Plot& plot, PlotTransform& transform) {
  bool is_integer = true;  // integer data gets integer ticks
  for (const Series& series : plot.series) {
    if (series.guide) continue;
    is_integer =
        is_integer && std::ranges::all_of(series.x, [](float x) { return x == std::trunc(x); });
    transform.x.include_values(series.x);
    for (const auto* values : {&series.y, &series.low, &series.high})
      transform.y.include_values(*values);
  }
  Rect& area = transform.area;
  const float left = area.x;
  const std::vector<float> ticks = transform.y.compute_ticks(0);
  for (const float tick : ticks)
    area.x = std::max(
        area.x, left + 28 +
                    context
                        .measure_text(format_axis_value(tick, transform.y.get_significant_digits()),
                                      kSmallStyle)
                        .x);
  area.width -= area.x - left;
  for (const float tick : ticks) {
    const float y = std::round(transform(1, tick).y);
    context.get_draw_list().AddLine({area.x, y}, {area.get_right(), y}, context.get_colour("line"));
    context.draw_text({area.x - 6, y},
                      format_axis_value(tick, transform.y.get_significant_digits()), kSmallStyle,
                      {1, 0.5F});
  }
  for (const float tick : transform.x.compute_ticks(is_integer ? 1 : 0)) {
    context.draw_text({transform(tick, 1).x, area.get_bottom() + 5},
                      format_axis_value(tick, transform.x.get_significant_digits()), kSmallStyle,
                      {0.5F, 0});
  }
  context.draw_text({area.get_centre().x, area.get_bottom() + 21}, plot.x_label, kSmallStyle,
                    {0.5F, 0});

  // ImGui draws only horizontal text, so the y label's vertices are rotated by 90° about its
  // centre.
  ImDrawList& draw_list = context.get_draw_list();
  const ImVec2 pivot(std::round(left + 6), std::round(area.get_centre().y));
  const int first = draw_list.VtxBuffer.Size;
  draw_list.PushClipRect({-1e4F, -1e4F}, {1e4F, 1e4F});
  context.draw_text(pivot, plot.y_label, kSmallStyle, {0.5F, 0.5F});
  draw_list.PopClipRect();
  for (int i = first; i < draw_list.VtxBuffer.Size; ++i) {
    const ImVec2 offset = draw_list.VtxBuffer[i].pos - pivot;
    draw_list.VtxBuffer[i].pos = pivot + ImVec2(offset.y, -offset.x);
  }
}

void draw_series(const DrawContext& context, const PlotTransform& transform, const Series& series) {
  ImDrawList& draw_list = context.get_draw_list();
  if (series.dots) {
    for (std::size_t i = 0; i < series.x.size(); ++i)
      draw_list.AddCircleFilled(transform(series.x[i], series.y[i]), 2.5F,
                                context.get_colour(series.colour, 0.7F), 6);
    return;
  }
  if (series.guide) {
    draw_list.PushClipRect(transform.area.get_top_left(), transform.area.get_bottom_right(), true);
    for (std::size_t i = 0; i < series.x.size(); ++i)
      draw_list.PathLineTo(transform(series.x[i], series.y[i]));
    draw_list.PathStroke(context.get_colour(series.colour));
    draw_list.PopClipRect();
    return;
  }
  const ImDrawListFlags flags = draw_list.Flags;
  draw_list.Flags &=
      ~ImDrawListFlags_AntiAliasedFill;  // anti-aliasing would leave seams in the band
  for (std::size_t i = 1; i < series.low.size(); ++i) {
    draw_list.AddQuadFilled(
        transform(series.x[i - 1], series.high[i - 1]), transform(series.x[i], series.high[i]),
        transform(series.x[i], series.low[i]), transform(series.x[i - 1], series.low[i - 1]),
        context.get_colour(series.colour, 0.18F));
  }
  draw_list.Flags = flags;
  for (std::size_t i = 0; i < series.x.size(); ++i)
    draw_list.PathLineTo(transform(series.x[i], series.y[i]));
  draw_list.PathStroke(context.get_colour(series.colour), ImDrawFlags_None, 2);
  if (!series.x.empty())
    draw_list.AddCircleFilled(transform(series.x.back(), series.y.back()), 3.5F,
                              context.get_colour(series.colour));
}

void draw_tooltip(const DrawContext& context, const Rect& box, const PlotTransform& transform,
                  const Plot& plot) {
  if (!ImGui::IsMouseHoveringRect(transform.area.get_top_left(), transform.area.get_bottom_right()))
    return;
  const float pointer = ImGui::GetMousePos().x;
  std::string text;
  for (const Series& series : plot.series) {
    if (series.x.empty() || series.guide) continue;
    const auto nearest = std::ranges::min_element(
        series.x, {}, [&](float x) { return std::fabs(transform(x, 1).x - pointer); });
    const auto i = nearest - series.x.begin();
    const float value = series.y[i];
    context.get_draw_list().AddCircleFilled(transform(*nearest, value), 5,
                                            context.get_colour(series.colour));
    if (text.empty())
      text =
          plot.x_label + ": " + format_axis_value(*nearest, transform.x.get_significant_digits());
    const int digits = transform.y.get_significant_digits();
    text += "\n" + series.name + ": " + format_axis_value(value, digits);
    if (!series.low.empty())
      text += " (" + format_axis_value(series.low[i], digits - 1) + " to " +
              format_axis_value(series.high[i], digits - 1) + ")";
  }
  if (text.empty()) return;
  const TextStyle style{.size = 12, .colour = "page"};
  const ImVec2 size = context.measure_text(text, style) + ImVec2(16, 12);
  const ImVec2 corner(std::max(box.x, std::min(pointer + 12, box.get_right() - size.x)),
                      ImGui::GetMousePos().y - size.y - 12);
  context.get_draw_list().AddRectFilled(corner, corner + size, context.get_colour("ink"), 6);
  context.draw_text(corner + ImVec2(8, 6), text, style);
}

}  // namespace

void draw_plot(DrawContext& context, const Rect& box, const Plot& plot, int index) {
  context.draw_card(box);
  const Rect inner = box.shrink_by(kPadding);
  const float title_height = context.draw_paragraph(inner.get_top_left(), inner.width - 84,
                                                    plot.title, kTitleStyle, "heading");
  const std::string subject = std::to_string(index);
  std::string name = plot.y_label + " against " + plot.x_label;
  for (const Series& series : plot.series) name += "; " + series.name;
  context.add_overlay_node(
      {.role = "img", .name = name, .box = box, .command = {.subject = subject}});
  float x = box.get_right() - 96;
  for (const std::string format : {"CSV", "PNG"}) {
    context.draw_button({x, box.y + 10, 44, 28}, {.label = format,
                                                  .command = {"download", subject, format},
                                                  .fill = nullptr,
                                                  .text_colour = "muted",
                                                  .name = format + " of " + plot.title});
    x += 44;
  }
  if (!ImGui::IsRectVisible(box.get_top_left(), box.get_bottom_right())) return;
  const float top = draw_legend(context, inner, inner.y + title_height + 4, plot) + 12;
  PlotTransform transform{{inner.x, top, inner.width - 10, inner.get_bottom() - 32 - top},
                          Axis(plot.logarithmic_x),
                          Axis(plot.logarithmic)};
  if (std::ranges::all_of(plot.series,
                          [](const Series& series) { return series.x.empty() || series.guide; })) {
    context.draw_text(box.get_centre(), "Fills in as the run goes on.",
                      {.size = 13, .colour = "muted"}, {0.5F, 0.5F});
    return;
  }
  draw_axes(context, plot, transform);
  for (const Series& series : plot.series) draw_series(context, transform, series);
  draw_tooltip(context, box, transform, plot);
}

}  // namespace unfog::ui
