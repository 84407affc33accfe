#include "ui/draw_context.h"

#include <cfloat>
#include <cmath>

namespace unfog::ui {
namespace {

// ImGui's font size is the line height, and CSS's is the em. This is their ratio for Inter.
constexpr float kLinePerEm = 1.21F;

float get_line_height(const TextStyle& style) { return std::round(style.size * kLinePerEm); }

}  // namespace

Rect Rect::get_column(int index, int count, float spacing) const {
  const float pitch = (width + spacing) / static_cast<float>(count);
  const float left = std::round(x + pitch * static_cast<float>(index));
  return {left, y, std::round(x + pitch * static_cast<float>(index + 1) - spacing) - left, height};
}

ImU32 DrawContext::get_colour(std::string_view name, float opacity) const {
  const auto entry = theme_.palette.find(name);
  return ImGui::GetColorU32(
      entry == theme_.palette.end() ? IM_COL32(255, 0, 255, 255) : entry->second, opacity);
}

ImVec2 DrawContext::measure_text(const std::string& text, const TextStyle& style) const {
  return theme_.fonts[style.bold ? 1 : 0]->CalcTextSizeA(get_line_height(style), FLT_MAX, 0,
                                                         text.c_str());
}

void DrawContext::draw_text(ImVec2 position, const std::string& text, const TextStyle& style,
                            ImVec2 anchor) const {
  const ImVec2 corner = position - measure_text(text, style) * anchor + ImVec2(0.5F, 0.5F);
  draw_list_.AddText(theme_.fonts[style.bold ? 1 : 0], get_line_height(style), corner,
                     get_colour(style.colour), text.c_str());
}

std::vector<std::string> DrawContext::split_lines(const std::string& text, const TextStyle& style,
                                                  float width) const {
  std::vector<std::string> lines;
  const char* const end = text.data() + text.size();
  for (const char* line = text.data(); line < end;) {
    const char* line_end = theme_.fonts[style.bold ? 1 : 0]->CalcWordWrapPosition(
        get_line_height(style), line, end, width);
    // ImGui also breaks after a period, which would split a number.
    const std::size_t space = std::string_view(line, line_end).rfind(' ');
    if (line_end < end && *line_end != ' ' && space != std::string_view::npos)
      line_end = line + space;
    lines.emplace_back(line, line_end);
    for (line = line_end; line < end && *line == ' ';) ++line;
  }
  return lines;
}

std::string DrawContext::wrap_text(const std::string& text, const TextStyle& style,
                                   float width) const {
  std::string wrapped;
  for (const std::string& line : split_lines(text, style, width))
    wrapped.append(wrapped.empty() ? "" : "\n").append(line);
  return wrapped;
}

float DrawContext::draw_paragraph(ImVec2 position, float width, const std::string& text,
                                  const TextStyle& style, const char* role) {
  if (text.empty()) return 0;
  // Draws each line separately, because ImGui's wrapping has no line spacing.
  float height = 0;
  for (const std::string& line : split_lines(text, style, width)) {
    draw_text({position.x, position.y + height}, line, style);
    height += std::round(style.size * 1.42F);
  }
  add_overlay_node({.role = role, .name = text, .box = {position.x, position.y, width, height}});
  return height;
}

void DrawContext::draw_card(const Rect& box) const {
  draw_list_.AddRectFilled(box.get_top_left(), box.get_bottom_right(), get_colour("card"),
                           kCornerRadius);
  draw_list_.AddRect(box.get_top_left(), box.get_bottom_right(), get_colour("line"), kCornerRadius);
}

float DrawContext::draw_fitted_card(const Rect& bounds,
                                    const std::function<float(const Rect&)>& draw_contents) const {
  draw_list_.ChannelsSplit(2);  // the card is drawn last, in the lower channel
  draw_list_.ChannelsSetCurrent(1);
  const float height = draw_contents(bounds.shrink_by(kPadding)) + kPadding - bounds.y;
  draw_list_.ChannelsSetCurrent(0);
  draw_card({bounds.x, bounds.y, bounds.width, height});
  draw_list_.ChannelsMerge();
  return height;
}

void DrawContext::draw_button(const Rect& box, const Button& button) {
  constexpr float kButtonCornerRadius = 9;
  const char* fill = button.selected ? "selected" : button.fill;
  if (!button.enabled) fill = "page";
  if (fill != nullptr)
    draw_list_.AddRectFilled(box.get_top_left(), box.get_bottom_right(), get_colour(fill),
                             kButtonCornerRadius);
  if (!button.enabled || (button.fill != nullptr && std::string_view(button.fill) == "card")) {
    draw_list_.AddRect(box.get_top_left(), box.get_bottom_right(),
                       get_colour(button.selected ? "ink" : "line"), kButtonCornerRadius);
  }
  const TextStyle style{.size = box.height >= 44 ? 15.F : 13.F,
                        .colour = button.enabled ? button.text_colour : "faint",
                        .bold = button.selected || button.fill != nullptr};
  if (button.is_left_aligned) {
    draw_text({box.x + 12, box.get_centre().y}, button.label, style, {0, 0.5F});
  } else {
    draw_text(box.get_centre(), button.label, style, {0.5F, 0.5F});
  }
  add_overlay_node({"button", button.name.empty() ? button.label : button.name, box, button.command,
                    button.enabled, button.selected, button.key});
}

void DrawContext::draw_slider_track(const Rect& box, float fraction,
                                    const char* knob_colour) const {
  constexpr float kKnobRadius = 7;
  const ImVec2 start(box.x + kKnobRadius, box.get_centre().y);
  const ImVec2 position = start + ImVec2(fraction * (box.width - 2 * kKnobRadius), 0);
  draw_list_.AddLine(start, {box.get_right() - kKnobRadius, start.y}, get_colour("line"), 4);
  draw_list_.AddLine(start, position, get_colour("faint"), 4);
  draw_list_.AddCircleFilled(position, kKnobRadius, get_colour(knob_colour));
}

bool DrawContext::add_click_target(const Rect& box, const Command& command) {
  ImGui::SetCursorScreenPos(box.get_top_left());
  if (ImGui::InvisibleButton((command.action + command.subject + command.value).c_str(),
                             {box.width, box.height})) {
    commands_.push_back(command);
  }
  if (!ImGui::IsItemHovered()) return false;
  ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  return true;
}

void DrawContext::add_overlay_node(OverlayNode node) {
  node.box.y = std::round(node.box.y + scroll_);
  overlay_nodes_.push_back(std::move(node));
}

}  // namespace unfog::ui
