#include "symbolic/compiled_expression.h"

#include <algorithm>

#include "symbolic/vector_ops.h"

namespace unfog::symbolic {
namespace {

constexpr int kBlockSize = 16;  // SIMD vectors evaluated per pass.

}  // namespace

CompiledExpressions::CompiledExpressions(std::span<const Expression> formulas) {
  for (const Expression& formula : formulas) output_indices_.push_back(compile(formula));
  for (const Instruction& instruction : instructions_)
    values_.insert(values_.end(), kBlockSize, make_constant<Float4>(instruction.immediate));
}

int CompiledExpressions::compile(const Expression& formula) {
  Instruction instruction{formula.get_op()};
  if (instruction.op == Op::constant) {
    instruction.immediate = formula.get_value();
  } else {
    instruction.a =
        instruction.op == Op::variable ? formula.get_variable() : compile(formula.get_child(0));
  }
  if (get_arity(instruction.op) == 2) {
    const Expression second = formula.get_child(1);
    if (instruction.op == Op::pow && second.get_op() == Op::constant) {
      instruction.immediate = second.get_value();
    } else {
      instruction.b = compile(second);
    }
  }
  const auto index = std::ranges::find(instructions_, instruction) - instructions_.begin();
  if (index == std::ssize(instructions_)) instructions_.push_back(instruction);
  return static_cast<int>(index);
}

Float4* CompiledExpressions::get_block(int instruction_index) {
  return &values_[instruction_index * kBlockSize];
}

void CompiledExpressions::evaluate(const Batch& inputs, Batch& outputs) {
  outputs.reshape(static_cast<int>(output_indices_.size()), inputs.columns());
  for (int first = 0; first < inputs.get_packet_count(); first += kBlockSize) {
    const int count = std::min(kBlockSize, inputs.get_packet_count() - first);
    Float4* out = get_block(0);
    for (const auto& [op, a, b, immediate] : instructions_) {
      if (op == Op::variable) {
        fill_elementwise(out, count,
                         [first, row = inputs.row(a)](int i) { return row[first + i]; });
      } else if (op == Op::pow && b < 0) {
        raise_to_power(get_block(a), immediate, out, count);
      } else if (op != Op::constant) {
        apply_operator(op, get_block(a), get_block(b < 0 ? a : b), out, count);
      }
      out += kBlockSize;
    }
    for (int row = 0; row < outputs.rows(); ++row) {
      const Float4* const result = get_block(output_indices_[row]);
      const auto target = outputs.row(row);
      for (int i = 0; i < count; ++i) target[first + i] = result[i];
    }
  }
  // The padding columns of a batch must stay finite.
  for (int row = 0; row < outputs.rows(); ++row) {
    for (int column = inputs.columns(); column < 4 * inputs.get_packet_count(); ++column)
      outputs(row, column) = 0;
  }
}

}  // namespace unfog::symbolic
