#include "symbolic/expression_printer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <string_view>

#include "symbolic/vector_ops.h"

namespace unfog::symbolic {
namespace {

enum class Language : std::uint8_t { text, latex, python, c };

// The precedence of an expression's outermost operator, lowest first.
enum class Precedence : std::uint8_t { sum, sign, product, power, atom };

struct PrintedExpression {
  std::string text;
  Precedence precedence = Precedence::atom;
};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

std::string format_text_name(const std::string& name) {
  const bool is_identifier = !is_digit(name[0]) && std::ranges::all_of(name, [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80;
  });
  if (is_identifier) return name;
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string escape_latex_character(char c) {
  if (c == '\\') return "\\textbackslash{}";
  if (c == '^') return "\\textasciicircum{}";
  if (c == '~') return "\\textasciitilde{}";
  if (static_cast<unsigned char>(c) < ' ') return " ";
  if (std::string_view("#$%&_{}").contains(c)) return {'\\', c};
  return {c};
}

std::string format_latex_name(const std::string& name) {
  constexpr std::array<std::string_view, 22> kGreekLetters{
      "alpha", "beta",    "gamma",  "delta", "epsilon", "zeta", "eta", "theta",
      "iota",  "kappa",   "lambda", "mu",    "nu",      "xi",   "rho", "sigma",
      "tau",   "upsilon", "phi",    "chi",   "psi",     "omega"};
  if (std::ranges::find(kGreekLetters, name) != kGreekLetters.end()) return '\\' + name;
  if (is_letter(name[0]) && std::all_of(name.begin() + 1, name.end(), is_digit)) {
    return name.size() == 1 ? name : name.substr(0, 1) + "_{" + name.substr(1) + '}';
  }
  std::string escaped = "\\text{";
  for (const char c : name) escaped += escape_latex_character(c);
  return escaped + '}';
}

struct Printer {
  Language language;
  std::span<const std::string> names;

  [[nodiscard]] bool is_latex() const { return language == Language::latex; }

  [[nodiscard]] std::string parenthesize(const std::string& text) const {
    return is_latex() ? "\\left(" + text + "\\right)" : '(' + text + ')';
  }

  [[nodiscard]] std::string print_operand(const Expression& operand,
                                          Precedence min_precedence) const {
    const PrintedExpression printed = print(operand);
    return printed.precedence < min_precedence ? parenthesize(printed.text) : printed.text;
  }

  // A right operand with a leading minus sign also needs parentheses.
  [[nodiscard]] std::string print_right_operand(const Expression& operand,
                                                Precedence min_precedence) const {
    const PrintedExpression printed = print(operand);
    return printed.precedence < min_precedence || printed.text[0] == '-'
               ? parenthesize(printed.text)
               : printed.text;
  }

  [[nodiscard]] PrintedExpression print_constant(double value) const {
    PrintedExpression printed{to_text(value),
                              std::signbit(value) ? Precedence::sign : Precedence::atom};
    const std::size_t exponent_position = printed.text.find('e');
    if (language == Language::c && printed.text.find_first_of(".e") == std::string::npos) {
      printed.text += ".0";
    } else if (is_latex() && exponent_position != std::string::npos) {
      printed.text = printed.text.substr(0, exponent_position) + " \\times 10^{" +
                     printed.text.substr(exponent_position + 1) + '}';
      printed.precedence = std::min(printed.precedence, Precedence::product);
    }
    return printed;
  }

  [[nodiscard]] std::string print_variable(std::size_t index) const {
    if (language >= Language::python) return "x[" + std::to_string(index) + ']';
    const bool has_name = index < names.size() && !names[index].empty();
    const std::string name = has_name ? names[index] : 'x' + std::to_string(index);
    return is_latex() ? format_latex_name(name) : format_text_name(name);
  }

  [[nodiscard]] PrintedExpression print_call(const Expression& expression) const {
    const Op op = expression.get_op();
    std::string arguments = print(expression.get_child(0)).text;
    if (get_arity(op) == 2) arguments += ", " + print(expression.get_child(1)).text;
    const std::string function(get_operator_name(op));
    const bool is_piecewise = op == Op::abs || op == Op::min || op == Op::max;
    if (language == Language::c && is_piecewise) return {'f' + function + parenthesize(arguments)};
    if (language == Language::python && !is_piecewise)
      return {"math." + function + parenthesize(arguments)};
    if (!is_latex()) return {function + parenthesize(arguments)};
    if (op == Op::sqrt) return {"\\sqrt{" + arguments + '}', Precedence::power};
    if (op == Op::abs) return {"\\left|" + arguments + "\\right|"};
    return {(op == Op::log ? "\\ln" : '\\' + function) + parenthesize(arguments),
            Precedence::power};
  }

  [[nodiscard]] PrintedExpression print_power(const Expression& expression) const {
    const Expression exponent = expression.get_child(1);
    // Python's ** returns a complex number for a negative base, unless the exponent is an integer.
    const bool is_integer_exponent =
        exponent.get_op() == Op::constant && is_integer(exponent.get_value());
    if (language == Language::c || (language == Language::python && !is_integer_exponent))
      return print_call(expression);
    const std::string base = print_operand(expression.get_child(0), Precedence::atom);
    if (is_latex()) return {base + "^{" + print(exponent).text + '}', Precedence::power};
    return {base + (language == Language::python ? "**" : "^") +
                print_operand(exponent, Precedence::atom),
            Precedence::power};
  }

  [[nodiscard]] PrintedExpression print_product(const Expression& expression) const {
    if (is_latex() && expression.get_op() == Op::div) {
      return {"\\frac{" + print(expression.get_child(0)).text + "}{" +
                  print(expression.get_child(1)).text + '}',
              Precedence::power};
    }
    const std::string right = print_right_operand(expression.get_child(1), Precedence::power);
    std::string operator_text = expression.get_op() == Op::mul ? "*" : "/";
    if (is_latex())
      operator_text = is_digit(right[0]) || right.starts_with("\\frac") ? " \\cdot " : " \\, ";
    return {print_operand(expression.get_child(0), Precedence::sign) + operator_text + right,
            Precedence::product};
  }

  [[nodiscard]] PrintedExpression print(const Expression& expression) const {
    switch (expression.get_op()) {
      case Op::constant:
        return print_constant(expression.get_value());
      case Op::variable:
        return {print_variable(expression.get_variable())};
      case Op::add:
      case Op::sub:
        return {print(expression.get_child(0)).text +
                    (expression.get_op() == Op::add ? " + " : " - ") +
                    print_right_operand(expression.get_child(1), Precedence::product),
                Precedence::sum};
      case Op::mul:
      case Op::div:
        return print_product(expression);
      case Op::pow:
        return print_power(expression);
      case Op::neg:
        return {'-' + print_right_operand(expression.get_child(0), Precedence::product),
                Precedence::sign};
      default:
        return print_call(expression);
    }
  }
};

}  // namespace

std::string to_text(double value) {
  const auto format_shortest = [&](std::chars_format format) {
    std::array<char, 40> buffer{};
    return std::string(buffer.data(),
                       std::to_chars(buffer.data(), &buffer.back(), value, format).ptr);
  };
  std::string text = format_shortest(std::chars_format::scientific);
  const std::size_t exponent_position = text.find('e');
  if (exponent_position == std::string::npos) return text;
  const int exponent = std::stoi(text.substr(exponent_position + 1));
  if (exponent < -4 || exponent > 6)
    return text.substr(0, exponent_position + 1) + std::to_string(exponent);
  return format_shortest(std::chars_format::fixed);
}

std::string to_text(const Expression& expression, std::span<const std::string> names) {
  return Printer{Language::text, names}.print(expression).text;
}

std::string to_latex(const Expression& expression, std::span<const std::string> names) {
  return Printer{Language::latex, names}.print(expression).text;
}

std::string to_python(const Expression& expression) {
  return Printer{Language::python, {}}.print(expression).text;
}

std::string to_c(const Expression& expression) {
  return Printer{Language::c, {}}.print(expression).text;
}

}  // namespace unfog::symbolic
