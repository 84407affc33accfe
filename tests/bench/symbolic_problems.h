// Ground-truth formulas for the symbolic regression benchmarks, and data sets sampled from them.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <numbers>
#include <string>
#include <string_view>
#include <vector>

#include "math/random.h"
#include "symbolic/expression.h"

namespace unfog::symbolic::bench {

// Parses an expression in the variables a, b, c, ..., with + - * / ^, functions and `pi`.
class ExpressionParser {
 public:
  static Expression parse(const char* text) { return ExpressionParser(text).parse_sum(); }

 private:
  explicit ExpressionParser(const char* text) : cursor_(text) {}

  bool consume_token(std::string_view token) {
    while (*cursor_ == ' ') ++cursor_;
    if (!std::string_view(cursor_).starts_with(token)) return false;
    cursor_ += token.size();
    return true;
  }

  Expression parse_binary_chain(Expression (ExpressionParser::*parse_operand)(),
                                std::string_view symbols, Op first, Op second) {
    Expression left = (this->*parse_operand)();
    while (consume_token(symbols.substr(0, 1)) || consume_token(symbols.substr(1))) {
      const Op op = cursor_[-1] == symbols[0] ? first : second;
      left = {op, left, (this->*parse_operand)()};
    }
    return left;
  }
  Expression parse_sum() {
    return parse_binary_chain(&ExpressionParser::parse_product, "+-", Op::add, Op::sub);
  }
  Expression parse_product() {
    return parse_binary_chain(&ExpressionParser::parse_power, "*/", Op::mul, Op::div);
  }

  Expression parse_power() {
    if (consume_token("-")) {
      const Expression operand = parse_power();
      return operand.get_op() == Op::constant ? Expression(-operand.get_value())
                                              : Expression(Op::neg, operand);
    }
    const Expression base = parse_atom();
    return consume_token("^") ? Expression(Op::pow, base, parse_power()) : base;
  }

  Expression parse_argument() {
    Expression argument = parse_sum();
    if (!consume_token(")")) consume_token(",");
    return argument;
  }

  Expression parse_atom() {
    if (consume_token("(")) return parse_argument();
    if (consume_token("pi")) return Expression(std::numbers::pi);
    for (const Op op : {Op::min, Op::max, Op::sin, Op::cos, Op::exp, Op::log, Op::sqrt, Op::abs}) {
      if (!consume_token(std::string(get_operator_name(op)) + '(')) continue;
      const Expression first = parse_argument();
      return get_arity(op) == 1 ? Expression(op, first) : Expression(op, first, parse_argument());
    }
    if (*cursor_ >= 'a') return Expression::make_variable(*cursor_++ - 'a');
    char* end = nullptr;
    const double value = std::strtod(cursor_, &end);
    cursor_ = end;
    return Expression(value);
  }

  const char* cursor_;
};

struct Range {
  double low = 1, high = 5;
};

struct Problem {
  const char* name;
  const char* ground_truth;
  std::vector<Range> ranges;  // One per variable; [1, 5] if omitted.
  // For a two-variable ODE, whose rows are trajectories that start within `ranges`: the other
  // equation, and the index of the variable whose derivative is `ground_truth`.
  const char* coupled_equation = nullptr;
  int variable = 0;
};

inline std::vector<Problem> make_control_problems() {
  constexpr double kPi = std::numbers::pi;
  const std::vector<Range> cart_pole_ranges{{-2.4, 2.4}, {-3, 3}, {-kPi, kPi}, {-8, 8}, {-1, 1}};
  const std::vector<Range> pendulum_ranges{{-kPi, kPi}, {-8, 8}, {-2, 2}};
  return {
      {"cartpole-spin",
       "0.02*(9.8*sin(c) - cos(c)*(10*e + 0.05*d^2*sin(c))/1.1)/(0.5*(4/3 - 0.1*cos(c)^2/1.1))",
       cart_pole_ranges},
      {"cartpole-speed",
       "0.02*(10*e + 0.05*d^2*sin(c) - 0.735*sin(c)*cos(c))/(1.1 - 0.075*cos(c)^2)",
       cart_pole_ranges},
      {"pendulum-free", "0.75*sin(a) + 0.15*c", pendulum_ranges},
      {"pendulum-clipped", "max(min(b + 0.75*sin(a) + 0.15*c, 8), -8) - b", pendulum_ranges},
      {"pendulum-angle", "0.05*max(min(b + 0.75*sin(a) + 0.15*c, 8), -8)", pendulum_ranges},
      {"mountain-car",
       "max(min(b + 0.0015*c - 0.0025*cos(3*a), 0.07), -0.07) - b",
       {{-1.2, 0.6}, {-0.07, 0.07}, {-1, 1}}},
      {"toy", "cos(2*pi*(a + b))*exp(abs(a + b)/3)", {{-4, 4}, {-1, 1}}},
      {"three-of-thirty", "2*d*sin(k) + 0.5*w^2", std::vector<Range>(30, {-3, 3})},
  };
}

inline std::vector<Problem> make_strogatz_problems() {
  std::vector<Problem> problems;
  const auto add_system = [&](const char* name, const char* x, const char* y, Range a, Range b) {
    problems.push_back({name, x, {a, b}, y, 0});
    problems.push_back({name, y, {a, b}, x, 1});
  };
  add_system("bacteria", "20 - a - a*b/(1 + 0.5*a^2)", "10 - a*b/(1 + 0.5*a^2)", {3, 7}, {9, 11});
  add_system("magnets", "0.5*sin(a - b) - sin(a)", "0.5*sin(b - a) - sin(b)", {0, 6.28}, {0, 6.28});
  add_system("glider", "-0.05*a^2 - sin(b)", "a - cos(b)/a", {3, 7}, {-1, 1});
  add_system("lotka-volterra", "3*a - 2*a*b - a^2", "2*b - a*b - b^2", {1, 8}, {1, 4});
  add_system("predator", "a*(4 - a - b/(1 + a))", "b*(a/(1 + a) - 0.075*b)", {3, 7}, {2, 11});
  add_system("shear", "cos(b)/sin(b)*cos(a)", "(cos(b)^2 + 0.1*sin(b)^2)*sin(a)", {-3.14, 3.14},
             {0.3, 2.8});
  add_system("van-der-pol", "10*(b - (a^3 - a)/3)", "-a/10", {-2, 2}, {-1, 1});
  return problems;
}

// Physics formulas of up to six variables, modelled on the Feynman set (Udrescu and Tegmark 2020).
// Every third one is held out: it was not used to tune the search.
inline std::vector<Problem> make_physics_problems(bool held_out) {
  const Range low{1, 2};
  const Range mid{1, 3};
  const Range high{3, 10};
  const std::vector<Problem> problems{
      {"gaussian", "exp(-a^2/2)/sqrt(2*pi)", {mid}},
      {"gaussian-width", "exp(-(b/a)^2/2)/(sqrt(2*pi)*a)", {mid, mid}},
      {"gaussian-shifted", "exp(-((b - c)/a)^2/2)/(sqrt(2*pi)*a)", {mid, mid, mid}},
      {"distance", "sqrt((b - a)^2 + (d - c)^2)"},
      {"moving-mass", "a/sqrt(1 - b^2/c^2)", {{}, low, high}},
      {"dot-product", "a*d + b*e + c*f"},
      {"coulomb", "a*b/(4*pi*c*d^2)"},
      {"lorentz-force", "a*(b + c*d*sin(e))"},
      {"kinetic", "a*(b^2 + c^2 + d^2)/2"},
      {"gravity-work", "e*a*b*(1/d - 1/c)"},
      {"lorentz-x", "(a - b*d)/sqrt(1 - b^2/c^2)", {{5, 10}, low, {3, 20}, low}},
      {"lorentz-t", "(d - c*a/b^2)/sqrt(1 - c^2/b^2)", {{}, high, low}},
      {"momentum", "a*b/sqrt(1 - b^2/c^2)", {{}, low, high}},
      {"velocity-sum", "(c + b)/(1 + c*b/a^2)"},
      {"centre-of-mass", "(a*c + b*d)/(a + b)"},
      {"angular-momentum", "a*b*c*sin(d)"},
      {"oscillator-energy", "a*(b^2 + c^2)*d^2/4", {mid, mid, mid, mid}},
      {"lens", "1/(1/a + c/b)"},
      {"cosine-rule", "sqrt(a^2 + b^2 - 2*a*b*cos(c - d))"},
      {"grating", "a*sin(c*b/2)^2/sin(b/2)^2"},
      {"larmor", "a^2*b^2/(6*pi*c*d^3)"},
      {"scattering",
       "a*b*c^2/2*(8*pi*d^2/3)*(e^4/(e^2 - f^2)^2)",
       {low, low, low, low, low, {3, 5}}},
      {"doppler", "c/(1 - b/a)", {high, low}},
      {"doppler-relativistic", "(1 + b/a)/sqrt(1 - b^2/a^2)*c", {high, low}},
      {"interference", "a + b + 2*sqrt(a*b)*cos(c)"},
      {"bohr-radius", "4*pi*d*c^2/(a*b^2)"},
      {"gas-energy", "b*c/(a - 1)", {{2, 5}}},
      {"atmosphere", "a*exp(-b*e*c/(f*d))"},
      {"planck", "c*a^3/(pi^2*e^2*(exp(c*a/(d*b)) - 1))"},
      {"conductivity", "b*d/((a - 1)*c)", {{2, 5}}},
      {"isothermal-work", "a*b*c*log(e/d)"},
      {"sound-speed", "sqrt(a*b/c)"},
      {"anharmonic", "a*(cos(b*c) + d*cos(b*c)^2)", {mid, mid, mid, mid}},
      {"heat-flow", "a*(c - b)*d/e"},
      {"dipole-potential", "b*cos(c)/(4*pi*a*d^2)", {mid, mid, mid, mid}},
      {"dipole-field", "3*b*cos(c)*sin(c)/(4*pi*a*d^3)", {mid, mid, mid, mid}},
      {"dipole-transverse", "3*b*f*sqrt(d^2 + e^2)/(4*pi*a*c^5)", {mid, mid, mid, mid, mid, mid}},
      {"dielectric", "a/(b*(1 + c))"},
      {"driven-electron", "a*b/(c*(d^2 - e^2))", {mid, mid, mid, {3, 5}, low}},
      {"polar-density", "a*(1 + e*f*cos(d)/(b*c))", {mid, mid, mid, mid, mid, mid}},
      {"polarisation", "a*b/(1 - a*b/3)*c*d", {{0, 1}, {0, 1}, low, low}},
      {"clausius-mossotti", "1 + a*b/(1 - a*b/3)", {{0, 1}, {0, 1}}},
      {"moving-potential", "a/(4*pi*b*c*(1 - d/e))", {{}, {}, {}, low, high}},
      {"waveguide", "sqrt(a^2/b^2 - pi^2/c^2)", {{4, 6}, low, {2, 4}}},
      {"spin-population", "a/(exp(d*e/(b*c)) + exp(-d*e/(b*c)))", {mid, mid, mid, mid, mid}},
      {"magnetisation", "a*b*(1 - 2/(exp(2*b*c/(d*e)) + 1))"},
      {"shear-modulus", "a/(2*(1 + b))"},
      {"bose", "1/(exp(a*b/(2*pi*c*d)) - 1)"},
      {"transition", "sin(2*pi*a*b/c)^2", {low, low, {1, 4}}},
      {"resonance", "a*b*c/d*sin((e - f)*c/2)^2/((e - f)*c/2)^2", {mid, mid, mid, mid}},
      {"moment-energy", "a*sqrt(b^2 + c^2 + d^2)"},
      {"band", "2*a*(1 - cos(b*c))"},
      {"diode", "a*(exp(b*c/(d*e)) - 1)", {{}, low, low, low, low}},
      {"rydberg", "-a*b^4/(2*(4*pi*e)^2*c^2*d^2)"},
      {"rutherford", "(a*b*c*d/(4*e*sin(f/2)^2))^2", {low, low, low, low, mid, mid}},
      {"compton", "a/(1 + a/(b*c^2)*(1 - cos(d)))", {mid, mid, mid, mid}},
      {"kepler-orbit", "a*(1 - b^2)/(1 + b*cos(c - d))", {mid, {0.1, 0.8}}},
      {"aberration", "(cos(c) - b/a)/(1 - b/a*cos(c))", {{4, 6}, mid, mid}},
      {"orbit-speed", "sqrt(2/a*(b - c - d^2/(2*a*e^2)))", {mid, {8, 12}, mid, mid, mid}},
      {"friedmann", "sqrt(8*pi*a*b/3 - c*d^2/e^2)", {mid, mid, low, low, mid}},
      {"gravity-waves", "-6.4*a^4/b^5*(c*d)^2*(c + d)/e^5", {low, low, {}, {}, low}},
      {"sphere-potential", "a*cos(b)*(d^3/c^2*(e - 1)/(e + 2) - c)"},
      {"charge-potential", "a/(4*pi*e*sqrt(b^2 + c^2 - 2*b*c*cos(d)))", {{}, mid, {4, 6}, {0, 6}}},
      {"damped-spring", "a*exp(-b*c/2)*cos(d*c)", {{}, {0.2, 1}, {0, 3}, mid}},
      {"van-der-waals", "a*b/(c - d) - e/c^2", {{}, {}, {3, 6}, low}},
      {"impedance", "sqrt(a^2 + (b*c - 1/(b*d))^2)", {mid, mid, mid, mid}},
  };
  std::vector<Problem> selected;
  for (std::size_t i = 0; i < problems.size(); ++i) {
    if ((i % 3 == 2) == held_out) selected.push_back(problems[i]);
  }
  return selected;
}

struct RegressionDataset {
  Expression ground_truth;
  Eigen::MatrixXd inputs;
  Eigen::VectorXd targets;
};

inline Eigen::MatrixXd sample_rows(const std::vector<Range>& ranges, int row_count,
                                   Random& random) {
  Eigen::MatrixXd table(row_count, ranges.size());
  for (int j = 0; j < table.cols(); ++j) {
    for (double& x : table.col(j))
      x = ranges[j].low + (ranges[j].high - ranges[j].low) * random.sample_uniform();
  }
  return table;
}

// Returns four trajectories of 100 samples at intervals of 0.1, integrated by RK4 with step 0.001.
inline Eigen::MatrixXd simulate_trajectories(const Problem& problem, Random& random) {
  const Expression equation = ExpressionParser::parse(problem.ground_truth);
  const Expression coupled_equation = ExpressionParser::parse(problem.coupled_equation);
  const auto compute_derivative = [&](const Eigen::Vector2d& state) {
    return problem.variable == 0 ? Eigen::Vector2d(equation(state), coupled_equation(state))
                                 : Eigen::Vector2d(coupled_equation(state), equation(state));
  };
  constexpr double kTimeStep = 0.001;
  Eigen::MatrixXd table(400, 2);
  Eigen::Vector2d state;
  for (int row = 0; row < table.rows(); ++row) {
    if (row % 100 == 0) state = sample_rows(problem.ranges, 1, random).transpose();
    table.row(row) = state;
    for (int i = 0; i < 100; ++i) {
      const Eigen::Vector2d k1 = compute_derivative(state);
      const Eigen::Vector2d k2 = compute_derivative(state + kTimeStep / 2 * k1);
      const Eigen::Vector2d k3 = compute_derivative(state + kTimeStep / 2 * k2);
      state += kTimeStep / 6 * (k1 + 2 * k2 + 2 * k3 + compute_derivative(state + kTimeStep * k3));
    }
  }
  return table;
}

// `relative_noise` is a fraction of the target's root mean square, as in SRBench.
inline RegressionDataset generate_dataset(const Problem& problem, double relative_noise, int seed) {
  Random random(seed, problem.name);
  RegressionDataset dataset{ExpressionParser::parse(problem.ground_truth)};
  std::vector<Range> ranges = problem.ranges;
  ranges.resize(
      std::max<std::size_t>(ranges.size(), dataset.ground_truth.get_variables().back() + 1));
  dataset.inputs = problem.coupled_equation != nullptr ? simulate_trajectories(problem, random)
                                                       : sample_rows(ranges, 500, random);
  dataset.targets = dataset.ground_truth.evaluate(dataset.inputs);
  const double noise_stddev = relative_noise * std::sqrt(dataset.targets.array().square().mean());
  for (double& y : dataset.targets) y += noise_stddev * random.sample_normal();
  return dataset;
}

// Samples 2,000 points where the ground truth is defined, from a box with the same centre as the
// bounding box of `dataset` and twice its width.
inline RegressionDataset make_extrapolation_set(const RegressionDataset& dataset) {
  std::vector<Range> ranges;
  for (int j = 0; j < dataset.inputs.cols(); ++j) {
    const auto [low, high] = std::ranges::minmax(dataset.inputs.col(j));
    ranges.push_back({low - (high - low) / 2, high + (high - low) / 2});
  }
  Random random(0, "wide box");
  RegressionDataset extrapolation_set{dataset.ground_truth, Eigen::MatrixXd(2000, ranges.size()),
                                      Eigen::VectorXd(2000)};
  for (int row = 0; row < extrapolation_set.inputs.rows();) {
    extrapolation_set.inputs.row(row) = sample_rows(ranges, 1, random);
    extrapolation_set.targets[row] =
        dataset.ground_truth(extrapolation_set.inputs.row(row).transpose());
    if (std::isfinite(extrapolation_set.targets[row])) ++row;
  }
  return extrapolation_set;
}

}  // namespace unfog::symbolic::bench
