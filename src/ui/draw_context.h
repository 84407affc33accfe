// Drawing primitives: colours, text, cards and buttons.
//
// A canvas has no DOM, so all readable or interactive content is also recorded as overlay nodes.
// The shell places a transparent HTML element over each, which receives focus, key and click
// events.
#pragma once

#include <imgui.h>

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace unfog::ui {

// In CSS pixels from the top left of the window.
struct Rect {
  float x = 0, y = 0, width = 0, height = 0;

  [[nodiscard]] float get_right() const { return x + width; }
  [[nodiscard]] float get_bottom() const { return y + height; }
  [[nodiscard]] ImVec2 get_top_left() const { return {x, y}; }
  [[nodiscard]] ImVec2 get_bottom_right() const { return {get_right(), get_bottom()}; }
  [[nodiscard]] ImVec2 get_centre() const { return {x + width / 2, y + height / 2}; }
  [[nodiscard]] Rect shrink_by(float margin) const {
    return {x + margin, y + margin, width - 2 * margin, height - 2 * margin};
  }
  // One of `count` equal columns.
  [[nodiscard]] Rect get_column(int index, int count, float spacing) const;
  bool operator==(const Rect&) const = default;
};

struct TextStyle {
  float size = 14;  // as in CSS
  const char* colour = "ink";
  bool bold = false;
};

// A request to the shell. web/page/app.ts lists the actions.
struct Command {
  std::string action, subject, value;

  bool operator==(const Command&) const = default;
};

struct Button {
  std::string label;
  Command command;
  const char* fill = "card";  // null for none
  const char* text_colour = "ink";
  bool enabled = true;
  bool selected = false;
  bool is_left_aligned = false;
  std::string key;   // as KeyboardEvent.key names it
  std::string name;  // for screen readers, if the label is not enough
};

struct OverlayNode {
  // "button", "input", "slider", "surface", "heading", "img" or "text"; or "video" or "name", which
  // the shell also renders
  std::string role;
  std::string name;
  Rect box;  // in page coordinates
  Command command;
  bool enabled = true;
  bool selected = false;
  std::string key;
  // For a surface, its world region: left, bottom, right, top. For a slider: low, high, step.
  std::array<float, 4> extent{};

  bool operator==(const OverlayNode&) const = default;
};

struct Theme {
  std::map<std::string, ImU32, std::less<>> palette;
  std::vector<ImFont*> fonts;  // regular, bold
};

class DrawContext {
 public:
  DrawContext(const Theme& theme, float scroll)
      : theme_(theme), scroll_(scroll), draw_list_(*ImGui::GetWindowDrawList()) {}

  [[nodiscard]] ImDrawList& get_draw_list() const { return draw_list_; }
  [[nodiscard]] ImU32 get_colour(std::string_view name, float opacity = 1) const;

  [[nodiscard]] ImVec2 measure_text(const std::string& text, const TextStyle& style) const;

  // Inserts line breaks so that `text` fits in `width`.
  [[nodiscard]] std::string wrap_text(const std::string& text, const TextStyle& style,
                                      float width) const;

  // `anchor` is the point of the text's box that is placed at `position`; (0, 0) is its top left.
  void draw_text(ImVec2 position, const std::string& text, const TextStyle& style,
                 ImVec2 anchor = {0, 0}) const;

  // Draws wrapped text with an overlay node for screen readers. Returns its height.
  float draw_paragraph(ImVec2 position, float width, const std::string& text,
                       const TextStyle& style, const char* role = "text");

  void draw_card(const Rect& box) const;

  // Draws a card that fits its contents, and returns its height. `draw_contents` takes the inner
  // rectangle and returns the bottom y coordinate.
  float draw_fitted_card(const Rect& bounds,
                         const std::function<float(const Rect&)>& draw_contents) const;

  void draw_button(const Rect& box, const Button& button);

  // Draws a slider track with its knob at `fraction` of the length.
  void draw_slider_track(const Rect& box, float fraction, const char* knob_colour) const;

  // Emits `command` when `box` is clicked or tapped. Returns whether `box` is hovered.
  bool add_click_target(const Rect& box, const Command& command);

  void add_overlay_node(OverlayNode node);
  [[nodiscard]] const std::vector<OverlayNode>& get_overlay_nodes() const { return overlay_nodes_; }
  [[nodiscard]] const std::vector<Command>& get_commands() const { return commands_; }

 private:
  [[nodiscard]] std::vector<std::string> split_lines(const std::string& text,
                                                     const TextStyle& style, float width) const;

  const Theme& theme_;
  float scroll_;
  ImDrawList& draw_list_;
  std::vector<OverlayNode> overlay_nodes_;
  std::vector<Command> commands_;
};

inline constexpr float kCornerRadius = 12;
inline constexpr float kSpacing = 12;
inline constexpr float kPadding = 16;
inline constexpr TextStyle kTitleStyle{.size = 14, .bold = true};
inline constexpr TextStyle kSmallStyle{.size = 12, .colour = "muted"};

}  // namespace unfog::ui
