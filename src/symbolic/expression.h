// An expression tree of operators, variables and constants: a formula as it is printed and scored.
//
// Where an expression is undefined (square root of a negative number, division by zero, overflow)
// its value is NaN. Python's `math` raises an error in the same cases.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "math/hash.h"
#include "symbolic/operators.h"

namespace unfog::symbolic {

class Expression {
 public:
  Expression() : Expression(0.0) {}
  explicit Expression(double constant) : nodes_{{.op = Op::constant, .value = constant}} {}
  Expression(Op op, Expression argument);
  Expression(Op op, Expression left, const Expression& right);
  static Expression make_variable(int variable);

  // Accessors of the root node. `get_value` requires a constant, `get_variable` a variable, and
  // `get_child` an `index` below the operator's arity.
  [[nodiscard]] Op get_op() const { return nodes_.back().op; }
  [[nodiscard]] double get_value() const { return nodes_.back().value; }
  [[nodiscard]] int get_variable() const { return nodes_.back().variable; }
  [[nodiscard]] Expression get_child(int index) const;

  // The total number of operators, variables and constants.
  [[nodiscard]] int get_node_count() const { return static_cast<int>(nodes_.size()); }
  [[nodiscard]] std::vector<int> get_variables() const;  // Distinct indices, ascending.
  [[nodiscard]] bool uses_only_operators(const OperatorSet& operators) const;

  double operator()(const Eigen::Ref<const Eigen::VectorXd>& row) const;
  // Evaluates each row of `table`, which has one column per variable.
  [[nodiscard]] Eigen::VectorXd evaluate(const Eigen::Ref<const Eigen::MatrixXd>& table) const;

  void add_to_hash(Hash& hash) const;
  bool operator==(const Expression&) const = default;

 private:
  struct Node {
    Op op;
    int variable = 0;
    int subtree_size = 1;  // Includes this node.
    double value = 0;
    bool operator==(const Node&) const = default;
  };

  template <class LoadInput>
  static void evaluate_subtree(const Node* node, const LoadInput& load_input, double* out,
                               int count);

  std::vector<Node> nodes_;  // In postorder.
};

}  // namespace unfog::symbolic
