#include "symbolic/term_library.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "math/indices.h"
#include "symbolic/sampling.h"

namespace unfog::symbolic {
namespace {

constexpr int kMaxPairedVariables = 9;  // Per evolution run.
constexpr int kMaxProducts = 350;
constexpr int kMaxRatios = 100;

// Returns all variables in random order, with those used by `building_blocks` first.
std::vector<int> order_variables_by_relevance(int variable_count,
                                              std::span<const Sum> building_blocks,
                                              Random& random) {
  std::vector<bool> is_used(variable_count);
  for (Sum form : building_blocks) {
    for (const Factor* factor : collect_factors(form)) {
      if (factor->op == Op::variable) is_used[factor->variable] = true;
    }
  }
  std::vector<int> order = sample_permutation(variable_count, random);
  std::ranges::stable_partition(order, [&](int variable) { return is_used[variable]; });
  return order;
}

}  // namespace

TermLibrary::TermLibrary(ConstantOptimizer<Float4>& optimizer, const OperatorSet& operators,
                         std::span<const Sum> building_blocks, int operator_level, Random& random)
    : optimizer_(&optimizer),
      operators_(operators),
      operator_level_(operator_level),
      vector_count_(optimizer.get_data().vector_count) {
  const int variable_count = static_cast<int>(optimizer.get_data().inputs.size());
  for (const std::vector<Float4>& column : optimizer.get_data().inputs) {
    is_positive_.push_back(std::ranges::all_of(
        column, [](Float4 x) { return std::min({x[0], x[1], x[2], x[3]}) > 0; }));
  }
  add_entry(Term{});
  std::vector<int> paired_variables =
      order_variables_by_relevance(variable_count, building_blocks, random);
  paired_variables.resize(std::min(variable_count, kMaxPairedVariables));
  for (const int variable : paired_variables) add_powers(variable);
  for (const int variable : paired_variables)
    add_functions(make_single_factor_sum(make_variable_factor(variable)));
  std::vector<int> atom_indices = make_indices(size() - 1, 1);

  for (int variable = 0; variable < variable_count; ++variable) {
    add_powers(variable);
    add_functions(make_single_factor_sum(make_variable_factor(variable)));
  }
  const int first_compound_index = size();
  for (Sum form : building_blocks) {
    for (const Factor* factor : collect_factors(form)) {
      if (factor->op != Op::variable) add_entry(*factor);
    }
  }
  for (std::size_t i = 0; i < paired_variables.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) add_pair_entries(paired_variables[j], paired_variables[i]);
  }
  atom_count_ = size();
  if (operators_.contains(Op::mul) && !atom_indices.empty()) {
    add_products(atom_indices, kMaxProducts, random);
    for (int i = first_compound_index; i < atom_count_; ++i) atom_indices.push_back(i);
    add_products(atom_indices, kMaxProducts / 4, random);
    add_ratios(paired_variables, random);
  }
  for (int i = 1; i < size(); ++i) {
    const auto is_plain_variable = [](const Factor& f) {
      return f.op == Op::variable && is_unit_magnitude(f.power);
    };
    if (std::ranges::all_of(entries_[i].term.factors, is_plain_variable))
      ratio_indices_.push_back(i);
  }
  for (int i = 0; i < 60 * operator_level_; ++i) {
    constexpr std::array kPowers{1., 1., -1., -1., -1., 0.5, -0.5};
    Factor factor = sample_nonlinear_factor(nullptr, random);
    if (factor.op == Op::add) factor.power = sample_element(kPowers, random);
    add_entry(std::move(factor));
  }
  seen_terms_.clear();
}

void TermLibrary::add_entry(Term term) {
  Sum form{std::move(term)};
  simplify(form);
  if (form.size() != 1) {
    if (form.empty()) return;
    form = make_single_factor_sum(make_function_factor(Op::add, std::move(form)));
  }
  form[0].coefficient = 1;
  if (!seen_terms_.insert(form[0]).second) return;
  optimizer_->compute_loss(form);
  const Float4* values = optimizer_->get_values(&form);
  const double rms = std::sqrt(dot(values, values, vector_count_) / (4 * vector_count_));
  if (!(rms > 1e-15 && rms < 1e15)) return;
  for (int i = 0; i < vector_count_; ++i) values_.push_back(values[i] / static_cast<float>(rms));
  const int complexity = compute_complexity(form[0]);
  entries_.push_back({std::move(form[0]), complexity, rms});
}

void TermLibrary::add_powers(int variable) {
  add_entry(make_variable_factor(variable));
  if (operators_.contains(Op::mul) || operators_.contains(Op::pow))
    add_entry(make_variable_factor(variable, 2));
  if (!is_operator_available(Op::div, operators_)) return;
  add_entry(make_variable_factor(variable, -1));
  if (is_positive(variable)) add_entry(make_variable_factor(variable, -2));
}

void TermLibrary::add_functions(const Sum& argument) {
  if (operator_level_ >= 1 && is_operator_available(Op::sin, operators_)) {
    add_entry(make_function_factor(Op::sin, argument));
    add_entry(make_function_factor(Op::cos, argument));
  }
  if (operator_level_ < 2) return;
  if (operators_.contains(Op::abs)) add_entry(make_function_factor(Op::abs, argument));
  if (argument.size() > 1 || argument[0].factors.size() > 1) return;
  if (is_operator_available(Op::exp, operators_))
    add_entry(make_function_factor(Op::exp, -1 * argument));
  if (operators_.contains(Op::log)) add_entry(make_function_factor(Op::log, argument));
  if (is_operator_available(Op::sqrt, operators_))
    add_entry(make_function_factor(Op::add, argument, 0.5));
}

void TermLibrary::add_pair_entries(int first, int second) {
  const Sum a = make_single_factor_sum(make_variable_factor(first));
  const Sum b = make_single_factor_sum(make_variable_factor(second));
  for (const Sum& pair : {a + b, a + -1 * b}) {
    add_entry(make_function_factor(Op::add, pair));
    if (operators_.contains(Op::mul) || operators_.contains(Op::pow))
      add_entry(make_function_factor(Op::add, pair, 2));
    add_functions(pair);
  }
  if (operators_.contains(Op::mul)) add_functions({a[0] * b[0]});
  if (operator_level_ < 2) return;
  if (operators_.contains(Op::log) && operators_.contains(Op::div)) {
    add_entry(make_function_factor(
        Op::log, {Term{1, {make_variable_factor(first), make_variable_factor(second, -1)}}}));
  }
  for (const Op op : {Op::min, Op::max}) {
    if (operators_.contains(op)) add_entry(make_function_factor(op, a, b));
  }
}

void TermLibrary::add_ratios(std::span<const int> variables, Random& random) {
  for (int i = 0; i < kMaxRatios && variables.size() > 2; ++i) {
    Term ratio;
    for (const int variable : variables) {
      const bool is_divisor = is_positive(variable) && is_operator_available(Op::div, operators_) &&
                              sample_bernoulli(0.5F, random);
      if (random.sample_index(static_cast<int>(variables.size()) + 1) < 4) {
        ratio.factors.push_back(make_variable_factor(variable, is_divisor ? -1 : 1));
      }
    }
    add_entry(std::move(ratio));
  }
}

int TermLibrary::sample_ratio_index(Random& random) const {
  return ratio_indices_.empty() ? 0 : sample_element(ratio_indices_, random);
}

Factor TermLibrary::sample_nonlinear_factor(const Term* argument, Random& random) const {
  Term u = argument != nullptr ? *argument : entries_[sample_ratio_index(random)].term;
  if (argument != nullptr && sample_bernoulli(0.6F, random)) u.coefficient = 1;
  if (sample_bernoulli(0.2F, random)) u = u * entries_[sample_entry_index(random)].term;
  if (sample_bernoulli(0.2F, random)) u = u * u;
  if (sample_bernoulli(0.25F, random)) u.coefficient *= std::exp(random.sample_normal());
  const auto sample_sign = [&] { return sample_bernoulli(0.5F, random) ? 1. : -1.; };
  const auto add_one = [](const Sum& sum) { return make_constant_sum(1) + sum; };
  constexpr std::array kOperators{Op::add, Op::add, Op::add, Op::add, Op::exp,
                                  Op::exp, Op::log, Op::sin, Op::cos};
  const Op op = sample_element(kOperators, random);
  if (op == Op::add || !is_operator_available(op, operators_))
    return make_function_factor(Op::add, add_one(sample_sign() * Sum{u}));
  if (op == Op::log) return make_function_factor(op, add_one({u}));
  Factor function = make_function_factor(op, sample_sign() * Sum{u});
  if (sample_bernoulli(op == Op::exp ? 0.2F : 0.6F, random)) return function;
  return make_function_factor(Op::add,
                              add_one(make_single_factor_sum(std::move(function), sample_sign())));
}

// Adds all pairwise products if there are at most `max_count`, and otherwise a random sample biased
// towards low complexity.
void TermLibrary::add_products(std::span<const int> atom_indices, int max_count, Random& random) {
  const int candidate_count = static_cast<int>(atom_indices.size());
  if (candidate_count * (candidate_count + 1) / 2 <= max_count) {
    for (int i = 0; i < candidate_count; ++i) {
      for (int j = 0; j <= i; ++j)
        add_entry(entries_[atom_indices[i]].term * entries_[atom_indices[j]].term);
    }
    return;
  }
  const auto sample_simple_term = [&] {
    const int a = sample_element(atom_indices, random);
    const int b = sample_element(atom_indices, random);
    return entries_[entries_[a].complexity <= entries_[b].complexity ? a : b].term;
  };
  const int target_size = size() + max_count;
  for (int attempt = 0; attempt < 2 * max_count && size() < target_size; ++attempt) {
    const Term first = sample_simple_term();
    add_entry(first * sample_simple_term());
  }
}

int TermLibrary::sample_entry_index(Random& random) const {
  if (size() == 1) return 0;
  int best = 1 + random.sample_index(size() - 1);
  for (int remaining_samples = random.sample_index(12); remaining_samples > 0;
       --remaining_samples) {
    const int candidate = 1 + random.sample_index(size() - 1);
    if (entries_[candidate].complexity < entries_[best].complexity) best = candidate;
  }
  return best;
}

}  // namespace unfog::symbolic
