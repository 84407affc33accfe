#include "models/symbolic_ensemble.h"

#include <algorithm>
#include <utility>

#include "symbolic/expression_printer.h"
#include "symbolic/options.h"

namespace unfog {
namespace {

constexpr int kStepsPerUpdate = 6;            // For each unsolved search.
constexpr double kExactFitTolerance = 1e-14;  // Threshold on 1 - R².

}  // namespace

SymbolicEnsemble::SymbolicEnsemble(const EnvironmentSpec& spec, int max_member_count,
                                   const std::string& operators, std::uint64_t seed)
    : Ensemble(spec),
      max_member_count_(max_member_count),
      searches_(std::make_shared<std::vector<symbolic::Search>>()),
      members_(1, std::vector<symbolic::Expression>(spec.get_state_dim())),
      programs_{symbolic::CompiledExpressions(members_[0])},
      predictions_(max_member_count) {
  for (int row = 0; row < spec.get_state_dim(); ++row) {
    if (!spec.state_variables[row].is_output_only) input_indices_.push_back(row);
    searches_->emplace_back(
        symbolic::parse_search_options(operators, seed * spec.get_state_dim() + row));
  }
}

void SymbolicEnsemble::set_search_data() {
  Eigen::MatrixXd inputs(get_data().size(),
                         std::ssize(input_indices_) + get_spec().get_action_dim());
  inputs << get_data().states(input_indices_, Eigen::placeholders::all).transpose(),
      get_data().actions.transpose();
  const Eigen::MatrixXd targets = compute_deltas(get_data()).transpose();
  for (int row = 0; row < get_spec().get_state_dim(); ++row)
    (*searches_)[row].set_data(inputs, targets.col(row));
}

void SymbolicEnsemble::update_members() {
  const bool has_new_data = consume_dirty_flag();
  if (has_new_data) set_search_data();
  std::vector<symbolic::Search>& searches = *searches_;
  if (!has_new_data && std::ranges::all_of(searches, &symbolic::Search::is_solved)) return;
  best_formulas_.resize(searches.size());
  for (std::size_t row = 0; row < searches.size(); ++row) {
    for (int step = 0; step < kStepsPerUpdate && !searches[row].is_solved(); ++step)
      searches[row].step();
    const symbolic::Expression previous_best =
        std::exchange(best_formulas_[row], searches[row].get_best_formula()).expression;
    if (previous_best == best_formulas_[row].expression) continue;
    for (symbolic::Search& other : searches) {
      if (&other != &searches[row]) other.add_hint(best_formulas_[row].expression);
    }
  }
  select_members();
}

void SymbolicEnsemble::select_members() {
  std::vector<std::vector<symbolic::Expression>> members(max_member_count_);
  for (const symbolic::Search& search : *searches_) {
    const std::vector<symbolic::Expression> candidates = search.sample_ensemble(max_member_count_);
    for (int member = 0; member < max_member_count_; ++member)
      members[member].push_back(candidates[member]);
  }
  members_.clear();
  programs_.clear();
  for (auto& member : members) {
    if (std::ranges::contains(members_, member)) continue;
    programs_.emplace_back(member);
    members_.push_back(std::move(member));
  }
}

bool SymbolicEnsemble::is_exact() const {
  return !best_formulas_.empty() &&
         std::ranges::all_of(best_formulas_, [](const symbolic::ScoredFormula& best) {
           return best.normalized_mse < kExactFitTolerance;
         });
}

void SymbolicEnsemble::set_inputs(const Batch& states, const Batch& actions) {
  inputs_.reshape(static_cast<int>(input_indices_.size()) + actions.rows(), states.columns());
  int row = 0;
  for (const int input_index : input_indices_) inputs_.copy_row(row++, states, input_index);
  for (int i = 0; i < actions.rows(); ++i) inputs_.copy_row(row++, actions, i);
}

const Batch& SymbolicEnsemble::predict_member(int member) {
  programs_[member].evaluate(inputs_, predictions_[member]);
  return predictions_[member];
}

void SymbolicEnsemble::add_to_hash(Hash& hash) const {
  for (const auto& member : members_) {
    for (const symbolic::Expression& expression : member) expression.add_to_hash(hash);
  }
}

std::vector<std::string> SymbolicEnsemble::get_input_names(
    std::string StateVariable::* name_field) const {
  std::vector<std::string> names;
  names.reserve(input_indices_.size() + get_spec().action_names.size());
  for (const int input_index : input_indices_)
    names.push_back(get_spec().state_variables[input_index].*name_field);
  names.insert(names.end(), get_spec().action_names.begin(), get_spec().action_names.end());
  return names;
}

std::vector<std::string> SymbolicEnsemble::format_equations() const {
  std::vector<std::string> equations;
  for (std::size_t row = 0; row < best_formulas_.size(); ++row) {
    const StateVariable& variable = get_spec().state_variables[row];
    equations.push_back(
        (variable.is_output_only ? "" : "Δ") + variable.name + " = " +
        symbolic::to_text(best_formulas_[row].expression, get_input_names(&StateVariable::name)));
  }
  return equations;
}

std::vector<LearnedEquation> SymbolicEnsemble::describe_equations() const {
  const std::vector<std::string> texts = format_equations();
  std::vector<LearnedEquation> equations;
  equations.reserve(get_spec().state_variables.size());
  for (int row = 0; row < get_spec().get_state_dim(); ++row) {
    const StateVariable& variable = get_spec().state_variables[row];
    const std::string left_hand_side =
        (variable.is_output_only ? "" : "\\Delta ") + variable.symbol + " = ";
    if (best_formulas_.empty()) {
      equations.push_back({.text = variable.name, .latex = left_hand_side + "?"});
      continue;
    }
    const symbolic::ScoredFormula& best = best_formulas_[row];
    equations.push_back(
        {.text = texts[row],
         .latex = left_hand_side +
                  symbolic::to_latex(best.expression, get_input_names(&StateVariable::symbol)),
         .normalized_mse = best.normalized_mse,
         .is_exact = best.normalized_mse < kExactFitTolerance});
  }
  return equations;
}

}  // namespace unfog
