// Fits a formula's constants by Levenberg-Marquardt (Marquardt 1963), with the Jacobian from one
// reverse-mode pass. `Real` is a SIMD vector of floats for the search and double for refinement.
#pragma once

#include <cstdint>
#include <vector>

#include "symbolic/canonical_form.h"
#include "symbolic/normal_equations.h"
#include "symbolic/packed_dataset.h"

namespace unfog::symbolic {

// The number of operations on a SIMD vector or a double: a deterministic substitute for time.
using OperationCount = std::int64_t;

struct Parameter {
  enum class Role : std::uint8_t { outer, inner, power };
  double* value;
  Role role;
};

template <class Real>
class ConstantOptimizer {
 public:
  // The loss that rounding error alone can cause.
  static constexpr double kLossFloor = std::is_same_v<Real, Float4> ? 1e-13 : 1e-30;

  ConstantOptimizer(PackedDataset<Real> data, OperationCount& operation_count)
      : data_(std::move(data)), operation_count_(&operation_count) {}

  [[nodiscard]] const PackedDataset<Real>& get_data() const { return data_; }
  void add_operations(OperationCount operation_count) const {
    *operation_count_ += operation_count;
  }

  // Compiles `form` and returns its loss, or infinity if it is undefined on any row. The members
  // below refer to the formula last passed here or to `fit_constants`, which must not have been
  // moved or structurally modified since.
  double compute_loss(Sum& form);
  // Updates the constants of `form` in place for at most `max_iterations` steps. Returns the loss.
  double fit_constants(Sum& form, int max_iterations);
  // Whether the last fit stopped before `max_iterations`.
  [[nodiscard]] bool has_converged() const { return converged_; }
  // Computes the adjoints, the Jacobian and JᵀJ. Returns false if they are not finite.
  bool compute_jacobian();

  [[nodiscard]] const std::vector<Parameter>& get_parameters() const { return parameters_; }
  // The per-row values of `subexpression`, which is a Sum or a Term of the formula.
  [[nodiscard]] const Real* get_values(const void* subexpression) const {
    return get_slot_values(find_slot(subexpression));
  }
  // The per-row derivative of the weighted prediction with respect to the value of `subexpression`.
  [[nodiscard]] const Real* get_adjoints(const Sum& subexpression) const {
    return &adjoints_[find_slot(&subexpression) * data_.vector_count];
  }
  // The per-row derivative of the weighted prediction with respect to parameter `index`.
  [[nodiscard]] const Real* get_jacobian_column(int index) const {
    return &jacobian_[index * data_.vector_count];
  }
  // Per row: weight × (target - prediction).
  [[nodiscard]] const Real* get_residuals() const { return residuals_.data(); }
  [[nodiscard]] const NormalEquations& get_normal_equations() const { return normal_equations_; }

 private:
  // `mul` with no second operand multiplies by `*immediate`; `pow` raises to `*immediate`.
  struct Instruction {
    Op op;
    int a = -1;  // An earlier slot, or a variable index.
    int b = -1;
    const double* immediate = nullptr;
    int parameter_index = -1;
  };

  int emit_instruction(Instruction instruction);
  int emit_with_immediate(Op op, int operand, double& immediate, bool is_parameter,
                          Parameter::Role role);
  int compile(Sum& sum, Parameter::Role role);
  int compile(Term& term, Parameter::Role role);
  int compile(Factor& factor, bool as_divisor);
  double forward();
  void backward(int slot);
  void backward_immediate(int slot);
  bool try_step(const std::vector<double>& initial_values, double damping, double& loss);
  [[nodiscard]] int find_slot(const void* subexpression) const;
  [[nodiscard]] const Real* get_slot_values(int slot) const;

  PackedDataset<Real> data_;
  OperationCount* operation_count_;
  std::vector<Instruction> tape_;
  OperationCount tape_operation_count_ = 0;  // The cost of one forward pass over one `Real`.
  std::vector<Parameter> parameters_;
  std::vector<std::pair<const void*, int>> slots_;
  std::vector<Real> values_, adjoints_, jacobian_, residuals_;
  bool converged_ = false;
  NormalEquations normal_equations_;
  std::vector<double> gradient_, step_;
};

}  // namespace unfog::symbolic
