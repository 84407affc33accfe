#include "ui/page.h"

#include <algorithm>
#include <cmath>

#include "ui/controls.h"
#include "ui/estimates.h"
#include "ui/formulas.h"
#include "ui/history.h"
#include "ui/navigation.h"
#include "ui/plot.h"
#include "ui/table.h"

namespace unfog::ui {
namespace {

constexpr float kSidebarWidth = 216;
constexpr float kSidebarBreakpoint = 1100;  // minimum window widths, in CSS pixels
constexpr float kTwoColumnBreakpoint = 760;
constexpr float kMaxContentWidth = 1360;
constexpr float kTopBarHeight = 36;
constexpr float kPrimaryButtonHeight = 48;
constexpr float kSecondaryButtonHeight = 40;
constexpr float kAnswerPanelHeight = kPrimaryButtonHeight + 8 + kSecondaryButtonHeight;
constexpr float kScrubberHeight = 28;

Command make_answer_command(const char* choice) { return {"answer", choice}; }

}  // namespace

float Page::draw(const Rect& window) const {
  if (view.bare) return draw_participant_page(window);
  const bool has_sidebar = window.width >= kSidebarBreakpoint;
  const bool has_two_columns = window.width >= kTwoColumnBreakpoint;
  const float margin = has_two_columns ? 24 : kSpacing;
  const float available_width = window.width - (has_sidebar ? kSidebarWidth : 0);
  const float width = std::min(kMaxContentWidth, available_width - 2 * margin);
  const float left = std::round(window.get_right() - (available_width + width) / 2);
  const auto make_bounds = [&](float y) { return Rect{left, y, width, 0}; };

  const float sidebar_bottom = has_sidebar ? draw_sidebar(window) : window.y;
  float y = draw_top_bar(make_bounds(window.y + (has_two_columns ? 16 : 10)), has_sidebar,
                         has_two_columns);
  y = view.takes_answers ? draw_question_layout(make_bounds(y), window)
                         : draw_results_layout(make_bounds(y), window);
  if (!has_two_columns) {
    draw_playback_controls(context, {left, y, width, kSecondaryButtonHeight}, state);
    y += kSecondaryButtonHeight + kSpacing;
  }
  y = draw_plot_grid(make_bounds(y));
  for (const TableView& table : view.sheets)
    y += draw_table(context, make_bounds(y), table) + kSpacing;
  for (std::size_t i = view.takes_answers ? 0 : 1; i < view.formulas.size(); ++i)
    y += draw_formulas(context, make_bounds(y), view.formulas[i]) + kSpacing;
  if (!has_sidebar) y += draw_guide(context, make_bounds(y + 4), state) + 16;
  return std::max(y, sidebar_bottom) + kSpacing - window.y;
}

float Page::draw_participant_page(const Rect& window) const {
  const float width = std::min(1000.F, window.width - 2 * kSpacing);
  const Rect bounds{std::round((window.width - width) / 2), window.y + 52, width, 0};
  draw_logo(context, {bounds.x, window.y + 28});
  context.draw_text({bounds.get_right(), window.y + 28}, view.tally,
                    {.colour = "muted", .bold = true}, {1, 0.5F});
  if (!view.takes_answers) return draw_results_layout(bounds, window) - window.y;
  const float viewport_bottom =
      draw_viewport(bounds, bounds.y + std::clamp(window.height - 124, 420.F, 720.F));
  return draw_controls_and_history({bounds.x, viewport_bottom + kSpacing, bounds.width, 0}) -
         window.y;
}

float Page::draw_question_layout(const Rect& bounds, const Rect& window) const {
  const float estimates_height = get_estimates_height(view);
  if (window.width < kTwoColumnBreakpoint) {
    const float viewport_bottom =
        draw_viewport(bounds, bounds.y + std::clamp(window.height - 180, 400.F, 490.F));
    const Rect behaviour_box{bounds.x, viewport_bottom + 20, bounds.width, 250};
    draw_behaviour(behaviour_box);
    draw_estimates(
        context, {bounds.x, behaviour_box.get_bottom() + kSpacing, bounds.width, estimates_height},
        view);
    return draw_controls_and_history(
        {bounds.x, behaviour_box.get_bottom() + estimates_height + 2 * kSpacing, bounds.width, 0});
  }
  const float side_width = std::clamp(std::round(bounds.width * 0.33F), 320.F, 400.F);
  const float viewport_bottom =
      draw_viewport({bounds.x, bounds.y, bounds.width - side_width - 2 * kSpacing, 0},
                    bounds.y + std::clamp(window.height - 124, 520.F, 720.F));
  draw_behaviour({bounds.get_right() - side_width, bounds.y, side_width,
                  viewport_bottom - bounds.y - estimates_height - kSpacing});
  draw_estimates(context,
                 {bounds.get_right() - side_width, viewport_bottom - estimates_height, side_width,
                  estimates_height},
                 view);
  return draw_controls_and_history({bounds.x, viewport_bottom + kSpacing, bounds.width, 0});
}

float Page::draw_controls_and_history(const Rect& bounds) const {
  float y = bounds.y;
  if (!view.controls.empty()) y += draw_controls(context, bounds, view.controls) + kSpacing;
  for (const History& history : view.history)
    y += draw_history(context, {bounds.x, y + 4, bounds.width, 0}, history, scene_context);
  return y;
}

float Page::draw_results_layout(const Rect& bounds, const Rect& window) const {
  float y = draw_heading(bounds);
  const auto get_bounds = [&] { return Rect{bounds.x, y, bounds.width, 0}; };
  // With many scenes the controls come first, so that they are visible without scrolling.
  const bool has_many_scenes = view.stage.size() > 4;
  if (!view.stage.empty() && !has_many_scenes) y = draw_scene_grid(get_bounds(), window);
  if (!view.sliders.empty()) y += draw_sliders(context, get_bounds(), view.sliders) + kSpacing;
  for (const auto* groups : {&view.tools, &view.controls}) {
    if (!groups->empty()) y += draw_controls(context, get_bounds(), *groups) + kSpacing;
  }
  if (has_many_scenes) y = draw_scene_grid(get_bounds(), window) + 4;
  if (!view.formulas.empty())
    y += draw_formulas(context, {bounds.x, y, bounds.width, 0}, view.formulas[0]) + kSpacing;
  return y;
}

float Page::draw_scene_grid(const Rect& bounds, const Rect& window) const {
  const auto count = static_cast<int>(view.stage.size());
  const int max_column_count =
      std::max(bounds.width < 340 || count == 2 ? 1 : 2, static_cast<int>(bounds.width / 250));
  const int row_count = (count + max_column_count - 1) / max_column_count;
  const int column_count = (count + row_count - 1) / row_count;
  const float width = bounds.get_column(0, column_count, kSpacing).width;
  float height = std::clamp(std::min(0.33F * window.height, 0.55F * width), 190.F, 380.F);
  if (view.stage[0].stretched) {
    height = 320;
  } else if (view.stage[0].framed) {
    const auto [left, bottom, right, top] = view.stage[0].camera[0];
    height = std::clamp(74 + width * (top - bottom) / (right - left), 190.F,
                        std::max(320.F, 0.56F * window.height));
  }
  height = std::round(height);
  for (int i = 0; i < count; ++i) {
    const int row = i / column_count;
    const Rect row_box{bounds.x, bounds.y + static_cast<float>(row) * (height + 8), bounds.width,
                       height};
    draw_scene(context, row_box.get_column(i % column_count, column_count, 8), view.stage[i],
               scene_context);
  }
  return bounds.y + static_cast<float>(row_count) * (height + 8);
}

float Page::draw_sidebar(const Rect& box) const {
  context.get_draw_list().AddRectFilled({0, 0}, {kSidebarWidth, box.height},
                                        context.get_colour("card"));
  context.get_draw_list().AddLine({kSidebarWidth, 0}, {kSidebarWidth, box.height},
                                  context.get_colour("line"));
  draw_logo(context, {22, box.y + 16 + kTopBarHeight / 2});
  const float y =
      box.y + 72 + draw_navigation(context, {10, box.y + 72, kSidebarWidth - 20, 0}, state);
  return y + 20 + draw_guide(context, {22, y + 20, kSidebarWidth - 40, 0}, state);
}

float Page::draw_top_bar(const Rect& bounds, bool has_sidebar, bool has_playback_controls) const {
  float right = bounds.get_right();
  const auto allocate_slot = [&](float width) {
    right -= width + 6;
    return Rect{right + 6, bounds.y, width, kTopBarHeight};
  };
  const Rect menu = has_sidebar ? Rect() : allocate_slot(66);
  const Rect share_button = allocate_slot(has_playback_controls ? 88 : 66);
  if (has_playback_controls) draw_playback_controls(context, allocate_slot(340), state);
  draw_share_button(context, share_button);

  const ImVec2 start(bounds.x, bounds.y + kTopBarHeight / 2);
  float y = bounds.y + kTopBarHeight + kSpacing;
  if (has_sidebar) {
    context.draw_text(start, view.tally, {.colour = "muted", .bold = true}, {0, 0.5F});
  } else {
    draw_logo(context, start);
    context.draw_button(menu, {.label = "Menu", .command = {"menu"}, .selected = state.menu_open});
    const TextStyle style{.size = 13, .colour = "muted"};
    if (right - context.measure_text(view.tally, style).x > bounds.x + 104)
      context.draw_text({right - 2, start.y}, view.tally, style, {1, 0.5F});
    if (state.menu_open)
      y += draw_navigation(context, {bounds.x, y, bounds.width, 0}, state) + kSpacing;
  }
  if (state.settings_open)
    y += draw_settings(context, {bounds.x, y, bounds.width, 0}, state) + kPadding;
  return y;
}

float Page::draw_heading(const Rect& bounds) const {
  const bool is_narrow = bounds.width < 560;
  float y =
      bounds.y + context.draw_paragraph(bounds.get_top_left(), bounds.width, view.headline,
                                        {.size = is_narrow ? 20.F : 24.F, .bold = true}, "heading");
  // Reserves the height of the longest note, so that the clips do not move when it changes.
  y += std::max(is_narrow ? 38.F : 22.F,
                context.draw_paragraph({bounds.x, y}, bounds.width, view.note,
                                       {.size = is_narrow ? 13.F : 14.F, .colour = "muted"}));
  if (view.progress >= 0) {
    context.get_draw_list().AddRectFilled({bounds.x, y + 1}, {bounds.get_right(), y + 5},
                                          context.get_colour("line"), 2);
    context.get_draw_list().AddRectFilled({bounds.x, y + 1},
                                          {bounds.x + view.progress * bounds.width, y + 5},
                                          context.get_colour("accent"), 2);
  }
  return y + 10;
}

float Page::draw_viewport(const Rect& bounds, float bottom) const {
  const bool is_narrow = bounds.width < 560;
  const float y = draw_heading(bounds);
  const Rect box{bounds.x, y, bounds.width, bottom - kAnswerPanelHeight - kScrubberHeight - y};
  if (!view.question.empty()) {
    for (const bool is_left : {true, false}) {
      const Rect half = box.get_column(is_left ? 0 : 1, 2, is_narrow ? 8 : kSpacing);
      const char* side = is_left ? "left" : "right";
      draw_scene(context, half, is_left ? view.question[0].left : view.question[0].right,
                 scene_context);
      if (view.can_answer && context.add_click_target(half, make_answer_command(side))) {
        context.get_draw_list().AddRect(half.get_top_left(), half.get_bottom_right(),
                                        context.get_colour(side), kCornerRadius, ImDrawFlags_None,
                                        3);
      }
    }
  } else if (!view.stage.empty()) {
    draw_scene(context, box, view.stage[0], scene_context);
  } else {
    context.draw_card(box);
  }
  if (!view.question.empty() && view.question[0].left.seconds > 0) {
    draw_scrubber(context, {box.x, box.get_bottom(), box.width, kScrubberHeight},
                  view.question[0].left, scene_context, state.paused);
  }
  if (view.tools.empty())
    return draw_answer_buttons({bounds.x, box.get_bottom() + kScrubberHeight, bounds.width, 0});
  const Rect tools{bounds.x, box.get_bottom() + kSpacing, bounds.width, 0};
  return std::max(bottom, tools.y + draw_controls(context, tools, view.tools));
}

float Page::draw_answer_buttons(const Rect& bounds) const {
  const bool is_narrow = bounds.width < 560;
  const float gap = is_narrow ? 8 : kSpacing;
  const Rect primary_row{bounds.x, bounds.y, bounds.width, kPrimaryButtonHeight};
  const Rect secondary_row{bounds.x, primary_row.get_bottom() + 8, bounds.width,
                           kSecondaryButtonHeight};
  const auto draw_answer_button = [&](const Rect& box, const Button& button,
                                      const char* key_label) {
    context.draw_button(box, button);
    const TextStyle style{
        .size = 13,
        .colour = std::string_view(button.text_colour) == "ink" ? "muted" : button.text_colour};
    if (!is_narrow && button.enabled)
      context.draw_text({box.get_right() - 20, box.get_centre().y}, key_label, style, {0.5F, 0.5F});
  };
  const bool can_answer = view.can_answer;
  draw_answer_button(primary_row.get_column(0, 2, gap),
                     {.label = "Left is better",
                      .command = make_answer_command("left"),
                      .fill = "left",
                      .text_colour = "tyre",
                      .enabled = can_answer,
                      .key = "ArrowLeft"},
                     "←");
  draw_answer_button(primary_row.get_column(1, 2, gap),
                     {.label = "Right is better",
                      .command = make_answer_command("right"),
                      .fill = "right",
                      .text_colour = "tyre",
                      .enabled = can_answer,
                      .key = "ArrowRight"},
                     "→");
  draw_answer_button(secondary_row.get_column(0, 3, gap),
                     {.label = "About equal",
                      .command = make_answer_command("equal"),
                      .enabled = can_answer,
                      .key = "e"},
                     "E");
  draw_answer_button(
      secondary_row.get_column(1, 3, gap),
      {.label = "Skip", .command = make_answer_command("skip"), .enabled = can_answer, .key = "s"},
      "S");
  draw_answer_button(secondary_row.get_column(2, 3, gap),
                     {.label = "Undo", .command = {"undo"}, .enabled = view.can_undo, .key = "z"},
                     "Z");
  return secondary_row.get_bottom();
}

void Page::draw_behaviour(const Rect& box) const {
  if (view.behaviour.empty()) {
    context.draw_card(box);
    context.draw_text(box.get_centre(), "What it has learned will play here.",
                      {.size = 13, .colour = "muted"}, {0.5F, 0.5F});
  } else {
    draw_scene(context, box, view.behaviour[0], scene_context);
  }
}

float Page::draw_plot_grid(const Rect& bounds) const {
  const auto map_count = static_cast<int>(view.maps.size());
  const int count = map_count + static_cast<int>(view.plots.size());
  // Plots are larger when the page has no other content.
  const bool has_only_plots = !view.takes_answers && view.stage.empty() && view.formulas.empty();
  const float height = has_only_plots ? 360 : 270;
  const int max_column_count =
      std::max(1, static_cast<int>(bounds.width / (has_only_plots ? 420.F : 310.F)));
  const int row_count = std::max(1, (count + max_column_count - 1) / max_column_count);
  const int column_count = (count + row_count - 1) / row_count;
  float y = bounds.y;
  for (int first = 0; first < count; first += column_count, y += height + kSpacing) {
    const int row_size = std::min(column_count, count - first);
    for (int i = first; i < first + row_size; ++i) {
      const Rect box =
          Rect{bounds.x, y, bounds.width, height}.get_column(i - first, row_size, kSpacing);
      if (i < map_count) {
        draw_scene(context, box, view.maps[i], scene_context);
      } else {
        draw_plot(context, box, view.plots[i - map_count], i - map_count);
      }
    }
  }
  return y;
}

}  // namespace unfog::ui
