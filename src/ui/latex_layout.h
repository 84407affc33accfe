// Lays out the LaTeX subset that formulas use: \frac, \sqrt, ^ and _, \left and \right with ( or |,
// \text and similar commands, and named functions. A combining dot is placed above its letter.
#pragma once

#include <string>
#include <vector>

#include "ui/draw_context.h"

namespace unfog::ui {

// Positions are relative to the left end of the math axis, on which fraction bars lie.
struct FormulaLayout {
  struct TextRun {
    ImVec2 position;  // of the middle of the left edge
    std::string text;
    float font_size;
  };

  float width = 0, ascent = 0, descent = 0;
  std::vector<TextRun> text_runs;
  std::vector<std::vector<ImVec2>> strokes;

  // Adds `other` at `offset`, and expands the bounding box.
  void add(const FormulaLayout& other, ImVec2 offset);
  void draw(const DrawContext& context, ImVec2 top_left) const;
};

// Breaks lines at sums, then at products, and reduces the font size until the formula fits in
// `width`.
FormulaLayout layout_formula(const DrawContext& context, const std::string& latex, float width);

}  // namespace unfog::ui
