// Several expressions compiled to one instruction list that runs on batches, for planning. A common
// subexpression, such as the sine of an angle, is evaluated once.
#pragma once

#include <span>
#include <vector>

#include "math/batch.h"
#include "symbolic/expression.h"

namespace unfog::symbolic {

class CompiledExpressions {
 public:
  explicit CompiledExpressions(std::span<const Expression> formulas);

  // Evaluates in single precision. `inputs` has one row per variable and `outputs` one per formula.
  // Undefined values are NaN, as are sin and cos of |x| > 1e4 and exp of x > 80.
  void evaluate(const Batch& inputs, Batch& outputs);

 private:
  // `pow` with no second operand raises to `immediate`.
  struct Instruction {
    Op op;
    int a = -1;  // An earlier instruction, or a variable index.
    int b = -1;
    double immediate = 0;
    bool operator==(const Instruction&) const = default;
  };

  int compile(const Expression& formula);
  Float4* get_block(int instruction_index);

  std::vector<Instruction> instructions_;
  std::vector<int> output_indices_;
  std::vector<Float4> values_;  // One block per instruction.
};

}  // namespace unfog::symbolic
