#include "symbolic/expression.h"

#include <algorithm>
#include <array>
#include <utility>

#include "symbolic/vector_ops.h"

namespace unfog::symbolic {
namespace {

constexpr int kRowBlockSize = 32;  // Rows evaluated per tree traversal.

}  // namespace

Expression::Expression(Op op, Expression argument) : nodes_(std::move(argument.nodes_)) {
  nodes_.push_back({.op = op, .subtree_size = get_node_count() + 1});
}

Expression::Expression(Op op, Expression left, const Expression& right)
    : nodes_(std::move(left.nodes_)) {
  nodes_.insert(nodes_.end(), right.nodes_.begin(), right.nodes_.end());
  nodes_.push_back({.op = op, .subtree_size = get_node_count() + 1});
}

Expression Expression::make_variable(int variable) {
  Expression leaf;
  leaf.nodes_[0] = {.op = Op::variable, .variable = variable};
  return leaf;
}

Expression Expression::get_child(int index) const {
  auto end = nodes_.end() - 1;
  if (index + 1 < get_arity(get_op())) end -= end[-1].subtree_size;
  Expression subtree;
  subtree.nodes_.assign(end - end[-1].subtree_size, end);
  return subtree;
}

std::vector<int> Expression::get_variables() const {
  std::vector<int> variables;
  for (const Node& node : nodes_) {
    if (node.op == Op::variable) variables.push_back(node.variable);
  }
  std::ranges::sort(variables);
  variables.erase(std::ranges::unique(variables).begin(), variables.end());
  return variables;
}

bool Expression::uses_only_operators(const OperatorSet& operators) const {
  return std::ranges::all_of(nodes_, [&](const Node& node) { return operators.contains(node.op); });
}

template <class LoadInput>
void Expression::evaluate_subtree(const Node* node, const LoadInput& load_input, double* out,
                                  int count) {
  if (node->op == Op::constant) {
    std::fill_n(out, count, node->value);
    return;
  }
  if (node->op == Op::variable) {
    fill_elementwise(out, count, [&](int i) { return load_input(node->variable, i); });
    return;
  }
  const Node* last_child = node - 1;
  if (get_arity(node->op) == 1) {
    evaluate_subtree(last_child, load_input, out, count);
    apply_operator(node->op, out, out, out, count);
    return;
  }
  evaluate_subtree(last_child - last_child->subtree_size, load_input, out, count);
  std::array<double, kRowBlockSize> right;
  evaluate_subtree(last_child, load_input, right.data(), count);
  apply_operator(node->op, out, right.data(), out, count);
}

double Expression::operator()(const Eigen::Ref<const Eigen::VectorXd>& row) const {
  double result = 0;
  evaluate_subtree(&nodes_.back(), [&](int variable, int) { return row[variable]; }, &result, 1);
  return result;
}

Eigen::VectorXd Expression::evaluate(const Eigen::Ref<const Eigen::MatrixXd>& table) const {
  const int row_count = static_cast<int>(table.rows());
  Eigen::VectorXd values(row_count);
  for (int first_row = 0; first_row < row_count; first_row += kRowBlockSize) {
    const auto load_input = [&](int variable, int i) { return table(first_row + i, variable); };
    evaluate_subtree(&nodes_.back(), load_input, &values[first_row],
                     std::min(kRowBlockSize, row_count - first_row));
  }
  return values;
}

void Expression::add_to_hash(Hash& hash) const {
  for (const Node& node : nodes_) {
    hash.add(std::array{static_cast<int>(node.op), node.variable}).add(std::array{node.value});
  }
}

}  // namespace unfog::symbolic
