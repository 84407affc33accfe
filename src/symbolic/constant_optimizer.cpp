#include "symbolic/constant_optimizer.h"

#include <algorithm>
#include <cmath>

namespace unfog::symbolic {
namespace {

using Role = Parameter::Role;

constexpr double kZero = 0;
// The cost of copying, simplifying and compiling a formula.
constexpr OperationCount kSetupOperationCount = 1500;

template <class Real>
OperationCount get_operation_cost(Op op) {
  if (op == Op::variable) return 0;
  if (op == Op::pow) return 2;
  if (op < Op::sin || op > Op::log) return 1;
  return std::is_same_v<Real, Float4> ? 6 : 16;
}

template <class Real>
void ensure_size(std::vector<Real>& buffer, std::size_t size) {
  if (buffer.size() < size) buffer.resize(size);
}

// Returns `x` in the lanes where `a == b`, and zero elsewhere.
template <class Real>
Real select_if_equal(Real a, Real b, Real x) {
  return a == b ? x : Real{};
}

}  // namespace

template <class Real>
int ConstantOptimizer<Real>::emit_instruction(Instruction instruction) {
  tape_.push_back(instruction);
  tape_operation_count_ += get_operation_cost<Real>(instruction.op);
  return static_cast<int>(tape_.size()) - 1;
}

template <class Real>
int ConstantOptimizer<Real>::emit_with_immediate(Op op, int operand, double& immediate,
                                                 bool is_parameter, Role role) {
  if (is_parameter) parameters_.push_back({&immediate, role});
  const int parameter_index = is_parameter ? static_cast<int>(parameters_.size()) - 1 : -1;
  return emit_instruction(
      {.op = op, .a = operand, .immediate = &immediate, .parameter_index = parameter_index});
}

template <class Real>
int ConstantOptimizer<Real>::compile(Sum& sum, Role role) {
  int slot = sum.empty() ? emit_instruction({.op = Op::constant, .immediate = &kZero}) : -1;
  for (Term& term : sum) {
    const int operand_slot = compile(term, role);
    slots_.emplace_back(&term, operand_slot);
    slot =
        slot < 0 ? operand_slot : emit_instruction({.op = Op::add, .a = slot, .b = operand_slot});
  }
  slots_.emplace_back(&sum, slot);
  return slot;
}

template <class Real>
int ConstantOptimizer<Real>::compile(Term& term, Role role) {
  int slot = -1;
  for (Factor& factor : term.factors) {
    const bool is_divisor = slot >= 0 && factor.power == -1;
    const int operand_slot = compile(factor, is_divisor);
    slot = slot < 0 ? operand_slot
                    : emit_instruction(
                          {.op = is_divisor ? Op::div : Op::mul, .a = slot, .b = operand_slot});
  }
  const bool is_parameter = role == Role::outer || !is_unit_magnitude(term.coefficient);
  if (slot >= 0 && !is_parameter && term.coefficient == 1) return slot;
  return emit_with_immediate(slot < 0 ? Op::constant : Op::mul, slot, term.coefficient,
                             is_parameter, role);
}

template <class Real>
int ConstantOptimizer<Real>::compile(Factor& factor, bool as_divisor) {
  int slot = factor.op == Op::variable
                 ? emit_instruction({.op = Op::variable, .a = factor.variable})
                 : compile(factor.arguments[0], Role::inner);
  if (factor.op > Op::add) {
    const int second_slot =
        get_arity(factor.op) == 2 ? compile(factor.arguments[1], Role::inner) : -1;
    slot = emit_instruction({.op = factor.op, .a = slot, .b = second_slot});
  }
  if (factor.power == 1 || as_divisor) return slot;
  if (!is_half_integer(factor.power))
    tape_operation_count_ += 2 * get_operation_cost<Real>(Op::exp);
  return emit_with_immediate(Op::pow, slot, factor.power, !is_half_integer(factor.power),
                             Role::power);
}

template <class Real>
int ConstantOptimizer<Real>::find_slot(const void* subexpression) const {
  return std::ranges::find(slots_, subexpression, &std::pair<const void*, int>::first)->second;
}

template <class Real>
const Real* ConstantOptimizer<Real>::get_slot_values(int slot) const {
  if (tape_[slot].op == Op::variable) return data_.inputs[tape_[slot].a].data();
  return &values_[slot * data_.vector_count];
}

template <class Real>
double ConstantOptimizer<Real>::forward() {
  const int vector_count = data_.vector_count;
  add_operations((tape_operation_count_ + 3) * (vector_count + 8));
  Real* out = values_.data();
  for (const Instruction& instruction : tape_) {
    if (instruction.op == Op::constant) {
      std::fill_n(out, vector_count, make_constant<Real>(*instruction.immediate));
    } else if (instruction.op == Op::pow) {
      raise_to_power(get_slot_values(instruction.a), *instruction.immediate, out, vector_count);
    } else if (instruction.immediate != nullptr) {
      const Real scale = make_constant<Real>(*instruction.immediate);
      fill_elementwise(out, vector_count,
                       [=, a = get_slot_values(instruction.a)](int i) { return scale * a[i]; });
    } else if (instruction.op != Op::variable) {
      apply_operator(instruction.op, get_slot_values(instruction.a),
                     get_slot_values(std::max(instruction.a, instruction.b)), out, vector_count);
    }
    out += vector_count;
  }
  const Real* predictions = out - vector_count;
  const Real* targets = data_.targets.data();
  const Real* weights = data_.weights.data();
  fill_elementwise(residuals_.data(), vector_count,
                   [=](int i) { return weights[i] * (targets[i] - predictions[i]); });
  const double loss = dot(get_residuals(), get_residuals(), vector_count);
  return std::isfinite(loss) ? loss : kInfinity;
}

template <class Real>
double ConstantOptimizer<Real>::compute_loss(Sum& form) {
  tape_.clear();
  parameters_.clear();
  slots_.clear();
  tape_operation_count_ = 0;
  compile(form, Role::outer);
  add_operations(kSetupOperationCount + 100 * static_cast<OperationCount>(tape_.size()));
  ensure_size(values_, tape_.size() * data_.vector_count);
  ensure_size(residuals_, data_.vector_count);
  return forward();
}

template <class Real>
void ConstantOptimizer<Real>::backward_immediate(int slot) {
  const Instruction& instruction = tape_[slot];
  const int vector_count = data_.vector_count;
  const Real* output_adjoint = &adjoints_[slot * vector_count];
  Real* jacobian_column = instruction.parameter_index < 0
                              ? nullptr
                              : &jacobian_[instruction.parameter_index * vector_count];
  if (instruction.op == Op::constant) {
    if (jacobian_column != nullptr) std::copy_n(output_adjoint, vector_count, jacobian_column);
    return;
  }
  const Real* a = get_slot_values(instruction.a);
  const Real* out = get_slot_values(slot);
  const Real immediate = make_constant<Real>(*instruction.immediate);
  Real* input_adjoint = &adjoints_[instruction.a * vector_count];
  if (instruction.op == Op::mul) {
    fill_elementwise(input_adjoint, vector_count,
                     [=](int i) { return output_adjoint[i] * immediate; });
    if (jacobian_column != nullptr)
      fill_elementwise(jacobian_column, vector_count,
                       [=](int i) { return output_adjoint[i] * a[i]; });
    return;
  }
  // The derivatives of a power are defined as zero where its base is zero.
  const auto nonzero_base = [=](int i) {
    return a[i] + select_if_equal(a[i], Real{}, make_constant<Real>(1));
  };
  fill_elementwise(input_adjoint, vector_count,
                   [=](int i) { return output_adjoint[i] * immediate * out[i] / nonzero_base(i); });
  if (jacobian_column == nullptr) return;
  fill_elementwise(jacobian_column, vector_count,
                   [=](int i) { return output_adjoint[i] * out[i] * log(abs(nonzero_base(i))); });
}

template <class Real>
void ConstantOptimizer<Real>::backward(int slot) {
  const Instruction& instruction = tape_[slot];
  if (instruction.op == Op::variable) return;
  if (instruction.immediate != nullptr) return backward_immediate(slot);
  const int vector_count = data_.vector_count;
  const Real* output_adjoint = &adjoints_[slot * vector_count];
  const Real* out = get_slot_values(slot);
  const Real* a = get_slot_values(instruction.a);
  const Real* b = get_slot_values(std::max(instruction.a, instruction.b));
  Real* input_adjoint = &adjoints_[instruction.a * vector_count];
  const auto set_first_adjoint = [&](auto compute_element) {
    fill_elementwise(input_adjoint, vector_count, compute_element);
  };
  const auto set_second_adjoint = [&](auto compute_element) {
    fill_elementwise(&adjoints_[instruction.b * vector_count], vector_count, compute_element);
  };
  switch (instruction.op) {
    case Op::add:
      set_first_adjoint([=](int i) { return output_adjoint[i]; });
      return set_second_adjoint([=](int i) { return output_adjoint[i]; });
    case Op::mul:
      set_first_adjoint([=](int i) { return output_adjoint[i] * b[i]; });
      return set_second_adjoint([=](int i) { return output_adjoint[i] * a[i]; });
    case Op::div:
      set_first_adjoint([=](int i) { return output_adjoint[i] / b[i]; });
      return set_second_adjoint([=](int i) { return -input_adjoint[i] * out[i]; });
    case Op::min:
    case Op::max:
      set_first_adjoint([=](int i) { return select_if_equal(a[i], out[i], output_adjoint[i]); });
      return set_second_adjoint([=](int i) { return output_adjoint[i] - input_adjoint[i]; });
    case Op::sin:
      return set_first_adjoint([=](int i) { return output_adjoint[i] * strict_cos(a[i]); });
    case Op::cos:
      return set_first_adjoint([=](int i) { return -output_adjoint[i] * strict_sin(a[i]); });
    case Op::exp:
      return set_first_adjoint([=](int i) { return output_adjoint[i] * out[i]; });
    case Op::log:
      return set_first_adjoint([=](int i) { return output_adjoint[i] / a[i]; });
    default:
      return set_first_adjoint([=](int i) {
        return 2 * select_if_equal(a[i], out[i], output_adjoint[i]) - output_adjoint[i];
      });
  }
}

template <class Real>
bool ConstantOptimizer<Real>::compute_jacobian() {
  const int vector_count = data_.vector_count;
  const int parameter_count = static_cast<int>(parameters_.size());
  const int output_slot = static_cast<int>(tape_.size()) - 1;
  add_operations((2 * tape_operation_count_ + parameter_count * (parameter_count + 3) / 3) *
                 (vector_count + 8));
  ensure_size(adjoints_, tape_.size() * vector_count);
  ensure_size(jacobian_, parameter_count * vector_count);
  std::ranges::copy(data_.weights, &adjoints_[output_slot * vector_count]);
  for (int slot = output_slot; slot >= 0; --slot) backward(slot);

  normal_equations_.resize(parameter_count);
  gradient_.resize(parameter_count);
  double trace = 0;
  for (int i = 0; i < parameter_count; ++i) {
    gradient_[i] = dot(get_jacobian_column(i), get_residuals(), vector_count);
    for (int j = 0; j <= i; ++j)
      normal_equations_(i, j) = dot(get_jacobian_column(i), get_jacobian_column(j), vector_count);
    trace += normal_equations_(i, i);
  }
  return std::isfinite(trace);
}

// Takes one damped Gauss-Newton step from `initial_values`. If it reduces `loss`, updates `loss`
// and returns true.
template <class Real>
bool ConstantOptimizer<Real>::try_step(const std::vector<double>& initial_values, double damping,
                                       double& loss) {
  const auto parameter_count = static_cast<OperationCount>(initial_values.size());
  add_operations(100 + parameter_count * parameter_count * (parameter_count + 12) / 6);
  while (!normal_equations_.solve(gradient_, damping, step_)) {
    damping *= 10;
    if (damping > 1e6) return false;
  }
  for (std::size_t i = 0; i < initial_values.size(); ++i)
    *parameters_[i].value = initial_values[i] + step_[i];
  const double new_loss = forward();
  if (new_loss >= loss) return false;
  loss = new_loss;
  return true;
}

template <class Real>
double ConstantOptimizer<Real>::fit_constants(Sum& form, int max_iterations) {
  constexpr bool kIsSinglePrecision = std::is_same_v<Real, Float4>;
  constexpr double kMinDamping = kIsSinglePrecision ? 2e-7 : 1e-14;
  // The fit stops when new loss / previous loss exceeds this.
  constexpr double kConvergenceRatio = kIsSinglePrecision ? 0.99 : 0.9999;
  constexpr int kMaxAttempts = kIsSinglePrecision ? 4 : 7;
  double loss = compute_loss(form);
  double damping = kIsSinglePrecision ? 1e-5 : 1e-10;
  std::vector<double> initial_values(parameters_.size());
  int iteration = 0;
  for (; iteration < max_iterations && loss < kInfinity && loss > kLossFloor / 10; ++iteration) {
    if (initial_values.empty() || !compute_jacobian()) break;
    for (std::size_t j = 0; j < initial_values.size(); ++j)
      initial_values[j] = *parameters_[j].value;
    const double previous_loss = loss;
    int failure_count = 0;
    for (; failure_count < kMaxAttempts && !try_step(initial_values, damping, loss);
         ++failure_count) {
      damping *= 40;
      // A negligible predicted decrease means that the step failed on rounding error.
      if (dot(step_.data(), gradient_.data(), static_cast<int>(step_.size())) < 1e-4 * loss) break;
    }
    if (loss == previous_loss) {
      for (std::size_t j = 0; j < initial_values.size(); ++j)
        *parameters_[j].value = initial_values[j];
      forward();
    }
    if (loss > kConvergenceRatio * previous_loss) break;
    damping = std::max(kMinDamping, damping / 15);
  }
  converged_ = iteration < max_iterations;
  return loss;
}

template class ConstantOptimizer<Float4>;
template class ConstantOptimizer<double>;

}  // namespace unfog::symbolic
