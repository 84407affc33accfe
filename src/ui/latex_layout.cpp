#include "ui/latex_layout.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

namespace unfog::ui {
namespace {

// Returns an empty string for an unknown `name`.
std::string find_symbol(const std::string& name) {
  constexpr std::string_view kSymbols =
      " cdot=· times=× textbackslash=\\ textasciitilde=~ textasciicircum=^ alpha=α beta=β gamma=γ "
      "delta=δ "
      "epsilon=ε zeta=ζ eta=η theta=θ iota=ι kappa=κ lambda=λ mu=μ nu=ν xi=ξ rho=ρ sigma=σ tau=τ "
      "upsilon=υ phi=φ chi=χ psi=ψ omega=ω Delta=Δ ";
  const std::size_t offset = kSymbols.find(" " + name + "=");
  if (offset == std::string_view::npos) return "";
  const std::string_view rest = kSymbols.substr(offset + name.size() + 2);
  return std::string(rest.substr(0, rest.find(' ')));
}

class LatexParser {
 public:
  LatexParser(const DrawContext& context, std::string_view latex)
      : context_(context), remaining_(latex) {}

  // Splits the formula into terms, each of which may start a line.
  std::vector<FormulaLayout> parse_terms(float font_size, bool split_products) {
    std::vector<FormulaLayout> terms(1);
    while (!remaining_.empty()) {
      const bool starts_term = remaining_.starts_with('+') || remaining_.starts_with('-') ||
                               (split_products && remaining_.starts_with("\\,"));
      if (starts_term && after_operand_) terms.emplace_back();
      terms.back().add(parse_item(font_size), {terms.back().width, 0});
    }
    return terms;
  }

 private:
  bool consume_prefix(std::string_view text) {
    if (!remaining_.starts_with(text)) return false;
    remaining_.remove_prefix(text.size());
    return true;
  }

  template <class Predicate>
  std::string take_while(std::size_t min_length, Predicate predicate) {
    std::size_t length = std::min(min_length, remaining_.size());
    while (length < remaining_.size() && predicate(static_cast<unsigned char>(remaining_[length])))
      ++length;
    std::string taken(remaining_.substr(0, length));
    remaining_.remove_prefix(length);
    return taken;
  }

  // `space` is the padding on each side, in ems.
  [[nodiscard]] FormulaLayout layout_text(const std::string& text, float font_size,
                                          float space = 0) const {
    const float width = context_.measure_text(text, {.size = font_size}).x;
    return {width + 2 * space * font_size,
            0.6F * font_size,
            0.6F * font_size,
            {{{space * font_size, 0}, text, font_size}},
            {}};
  }

  FormulaLayout parse_until(std::string_view end, float font_size) {
    FormulaLayout row;
    after_operand_ = false;
    while (!remaining_.empty() && !consume_prefix(end))
      row.add(parse_item(font_size), {row.width, 0});
    after_operand_ = true;
    return row;
  }

  FormulaLayout parse_argument(float font_size) {
    return consume_prefix("{") ? parse_until("}", font_size) : parse_item(font_size);
  }

  FormulaLayout parse_item(float font_size) {
    if (consume_prefix(" ") || remaining_.empty()) return {};
    if (remaining_.starts_with('{')) return parse_argument(font_size);
    if (remaining_.starts_with('^') || remaining_.starts_with('_')) return parse_script(font_size);
    if (consume_prefix("\\")) return parse_command(font_size);
    const bool is_binary_operator = std::exchange(after_operand_, false);
    if (verbatim_depth_ == 0) {
      if (consume_prefix("+")) return layout_text("+", font_size, 0.25F);
      if (consume_prefix("-"))
        return layout_text("−", font_size, is_binary_operator ? 0.25F : 0.03F);
      if (consume_prefix("=")) return layout_text("=", font_size, 0.35F);
      if (consume_prefix(",")) return layout_text(", ", font_size);
    }
    after_operand_ = true;
    FormulaLayout letter = layout_text(
        take_while(1, [](unsigned char byte) { return (byte & 0xc0) == 0x80; }), font_size);
    if (verbatim_depth_ > 0 && consume_prefix(" ")) letter.width += 0.28F * font_size;
    if (consume_prefix("\u0307")) {
      const bool tall = letter.text_runs[0].text.size() > 1;  // Greek
      const FormulaLayout dot = layout_text("·", font_size);
      letter.add(dot, {(letter.width - dot.width) / 2, (tall ? -0.58F : -0.4F) * font_size});
      letter.ascent = 0.7F * font_size;
    }
    return letter;
  }

  FormulaLayout parse_script(float font_size) {
    const bool is_superscript = consume_prefix("^");
    consume_prefix("_");
    const FormulaLayout inner = parse_argument(std::max(9.F, 0.72F * font_size));
    FormulaLayout layout;
    layout.add(inner, {0.04F * font_size,
                       is_superscript ? 0.08F * font_size - inner.descent : 0.3F * font_size});
    return layout;
  }

  FormulaLayout parse_command(float font_size) {
    const auto is_letter = [](unsigned char byte) { return std::isalpha(byte) != 0; };
    const std::string name = !remaining_.empty() && is_letter(remaining_[0])
                                 ? take_while(0, is_letter)
                                 : take_while(1, [](auto) { return false; });
    if (name == "frac") return parse_fraction(font_size);
    if (name == "sqrt") return layout_root(parse_argument(font_size), font_size);
    if (name == "left") return parse_delimited(font_size);
    if (name == "text" || name == "mathrm" || name == "mathit" || name == "operatorname") {
      ++verbatim_depth_;
      FormulaLayout text = parse_argument(font_size);
      --verbatim_depth_;
      return text;
    }
    if (name == ",") return {.width = 0.18F * font_size};
    after_operand_ = name != "cdot" && name != "times";
    if (const std::string symbol = find_symbol(name); !symbol.empty())
      return layout_text(symbol, font_size, after_operand_ ? 0 : 0.15F);
    return layout_text(name, font_size,
                       name.size() > 1 ? 0.08F : 0);  // a function or an escaped symbol
  }

  FormulaLayout parse_fraction(float font_size) {
    const FormulaLayout numerator = parse_argument(0.94F * font_size);
    const FormulaLayout denominator = parse_argument(0.94F * font_size);
    const float width = std::max(numerator.width, denominator.width) + 0.5F * font_size;
    FormulaLayout layout{.width = width,
                         .strokes = {{{0.12F * font_size, 0}, {width - 0.12F * font_size, 0}}}};
    layout.add(numerator, {(width - numerator.width) / 2, -numerator.descent - 2});
    layout.add(denominator, {(width - denominator.width) / 2, denominator.ascent + 2});
    return layout;
  }

  static FormulaLayout layout_root(const FormulaLayout& inner, float font_size) {
    const float top = -inner.ascent - 1;
    const float radical_width = 0.65F * font_size;
    FormulaLayout layout{.ascent = 2 - top,
                         .strokes = {{{0.1F * radical_width, 0.1F * font_size},
                                      {0.25F * radical_width, 0},
                                      {0.5F * radical_width, 0.8F * inner.descent},
                                      {0.9F * radical_width, top},
                                      {radical_width + inner.width + 1, top}}}};
    layout.add(inner, {radical_width, 0});
    layout.width += 2;
    return layout;
  }

  FormulaLayout parse_delimited(float font_size) {
    const bool is_absolute_value = consume_prefix("|");
    consume_prefix("(");
    const FormulaLayout inner = parse_until(is_absolute_value ? "\\right|" : "\\right)", font_size);
    const float padding = 0.36F * font_size;
    FormulaLayout layout;
    layout.add(inner, {padding, 0});
    layout.width += padding;
    for (const float side : {-1.F, 1.F}) {
      std::vector<ImVec2>& stroke = layout.strokes.emplace_back();
      for (int i = -4; i <= 4; ++i) {
        const float position = static_cast<float>(i) / 4;
        const float curvature =
            is_absolute_value ? 0.5F : 0.15F + 0.55F * (1 - position * position);
        stroke.emplace_back(layout.width / 2 + side * (inner.width / 2 + curvature * padding),
                            0.9F * std::lerp(-inner.ascent, inner.descent, (position + 1) / 2));
      }
    }
    return layout;
  }

  const DrawContext& context_;
  std::string_view remaining_;
  bool after_operand_ = false;  // if true, a minus is a binary operator
  int verbatim_depth_ = 0;
};

FormulaLayout wrap_terms(const std::vector<FormulaLayout>& terms, float width, float indent) {
  std::vector<FormulaLayout> lines(1);
  for (const FormulaLayout& term : terms) {
    if (lines.back().width > indent && lines.back().width + term.width > width)
      lines.push_back({.width = indent});
    lines.back().add(term, {lines.back().width, 0});
  }
  FormulaLayout layout = lines[0];
  for (std::size_t i = 1; i < lines.size(); ++i)
    layout.add(lines[i], {0, layout.descent + 4 + lines[i].ascent});
  return layout;
}

}  // namespace

void FormulaLayout::add(const FormulaLayout& other, ImVec2 offset) {
  for (const TextRun& run : other.text_runs)
    text_runs.push_back({run.position + offset, run.text, run.font_size});
  for (const auto& stroke : other.strokes) {
    for (ImVec2& point : strokes.emplace_back(stroke)) point += offset;
  }
  width = std::max(width, offset.x + other.width);
  ascent = std::max(ascent, other.ascent - offset.y);
  descent = std::max(descent, other.descent + offset.y);
}

void FormulaLayout::draw(const DrawContext& context, ImVec2 top_left) const {
  const ImVec2 origin(top_left.x, std::round(top_left.y + ascent));
  for (const TextRun& run : text_runs)
    context.draw_text(origin + run.position, run.text, {.size = run.font_size}, {0, 0.54F});
  for (const auto& stroke : strokes) {
    for (const ImVec2 point : stroke)
      context.get_draw_list().PathLineTo(origin + point + ImVec2(0, 0.5F));
    context.get_draw_list().PathStroke(context.get_colour("ink"), ImDrawFlags_None, 1.1F);
  }
}

FormulaLayout layout_formula(const DrawContext& context, const std::string& latex, float width) {
  constexpr float kMaxFontSize = 17;
  constexpr float kMinFontSize = 7;
  float font_size = kMaxFontSize;
  while (true) {
    FormulaLayout layout =
        wrap_terms(LatexParser(context, latex).parse_terms(font_size, font_size < kMaxFontSize),
                   width, font_size);
    if (layout.width <= width || font_size == kMinFontSize) return layout;
    font_size =
        font_size == kMaxFontSize
            ? font_size - 2
            : std::max(kMinFontSize,
                       std::min(font_size - 1, std::floor(font_size * width / layout.width)));
  }
}

}  // namespace unfog::ui
