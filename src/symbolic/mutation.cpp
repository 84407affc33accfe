#include "symbolic/mutation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "symbolic/algebraic_rewrite.h"
#include "symbolic/sampling.h"

namespace unfog::symbolic {
namespace {

bool has_arguments(const Factor& factor) { return !factor.arguments.empty(); }

}  // namespace

bool VariationOperator::mutate(Sum& form, const Sum& donor) {
  struct Mutation {
    int weight;
    bool (VariationOperator::*apply)(Sum&);
  };
  static constexpr std::array<Mutation, 15> kMutations{{
      {16, &VariationOperator::add_term},
      {14, &VariationOperator::replace_term},
      {14, &VariationOperator::add_correction_factor},
      {5, &VariationOperator::extend_factor},
      {3, &VariationOperator::add_sinusoid},
      {3, &VariationOperator::add_clamp},
      {7, &VariationOperator::mutate_exponents},
      {2, &VariationOperator::mutate_coefficients},
      {6, &VariationOperator::add_function},
      {8, &VariationOperator::replace_function},
      {4, &VariationOperator::wrap_in_function},
      {8, &VariationOperator::mutate_factor},
      {7, &VariationOperator::remove_subexpression},
      {4, &VariationOperator::apply_crossover},
      {9, &VariationOperator::apply_rewrite},
  }};
  if (form.empty()) return guided_mutator_.add_term(form, form);
  donor_ = &donor;
  int total_weight = 0;
  for (const Mutation& mutation : kMutations) total_weight += mutation.weight;
  int remaining_weight = random_.sample_index(total_weight);
  for (const auto& [weight, apply] : kMutations) {
    remaining_weight -= weight;
    if (remaining_weight < 0) return (this->*apply)(form);
  }
  return false;
}

Sum& VariationOperator::sample_sum(Sum& form) {
  return *sample_element(collect_sums(form), random_);
}

// Returns a random term, or several terms of one sum grouped into a single parenthesized term.
Term& VariationOperator::sample_product(Sum& form) {
  Sum& target_sum = sample_bernoulli(0.5F, random_) ? form : sample_sum(form);
  if (target_sum.empty()) target_sum = make_constant_sum(1e-3);
  if (target_sum.size() == 1 || sample_bernoulli(0.55F, random_)) {
    return target_sum[random_.sample_index(static_cast<int>(target_sum.size()))];
  }
  Sum excluded_terms;
  if (target_sum.size() > 2 && sample_bernoulli(0.3F, random_))
    excluded_terms.push_back(pop_random_element(target_sum, random_));
  target_sum =
      std::move(excluded_terms) + make_single_factor_sum(make_function_factor(Op::add, target_sum));
  return target_sum.back();
}

double VariationOperator::sample_exponent() {
  constexpr std::array kPowers{-1., -1., -1., -1., -1., 1., 1., 1., -0.5, -0.5, 0.5, 0.5, 2., -2.};
  const double power = sample_element(kPowers, random_);
  const bool is_expressible = (power > 0 || is_operator_available(Op::div, operators_)) &&
                              (is_integer(power) || is_operator_available(Op::sqrt, operators_));
  return is_expressible ? power : 1;
}

Factor VariationOperator::sample_function(Sum argument) {
  constexpr std::array kFunctions{Op::sin, Op::cos, Op::exp, Op::exp, Op::log,
                                  Op::abs, Op::add, Op::add, Op::add};
  const Op op = sample_element(kFunctions, random_);
  if (op != Op::add && is_operator_available(op, operators_))
    return make_function_factor(op, std::move(argument));
  return make_function_factor(Op::add, std::move(argument), sample_exponent());
}

bool VariationOperator::add_term(Sum& form) {
  return guided_mutator_.add_term(form, sample_bernoulli(0.4F, random_) ? form : sample_sum(form));
}

bool VariationOperator::replace_term(Sum& form) {
  return guided_mutator_.replace_term(form, sample_sum(form));
}

// Multiplies a term by (1 + c t)^p or exp(c t), which equal 1 at c = 0.
bool VariationOperator::add_correction_factor(Sum& form) {
  Term& term = sample_product(form);
  const bool is_exponential =
      is_operator_available(Op::exp, operators_) && sample_bernoulli(0.2F, random_);
  term.factors.push_back(
      is_exponential ? make_function_factor(Op::exp, {})
                     : make_function_factor(Op::add, make_constant_sum(1), sample_exponent()));
  return guided_mutator_.add_term(form, term.factors.back().arguments[0]);
}

// Replaces a factor f with (f + c t).
bool VariationOperator::extend_factor(Sum& form) {
  const std::vector<Factor*> factors = collect_factors(form);
  if (factors.empty()) return false;
  Factor& factor = *sample_element(factors, random_);
  const double outer_power = sample_bernoulli(0.5F, random_) ? factor.power : sample_exponent();
  factor.power /= outer_power;
  factor = make_function_factor(Op::add, make_single_factor_sum(factor), outer_power);
  if (sample_bernoulli(0.7F, random_)) return guided_mutator_.add_term(form, factor.arguments[0]);
  factor.arguments[0].push_back({0.01 * random_.sample_normal(), {}});
  return true;
}

bool VariationOperator::add_sinusoid(Sum& form) {
  return is_operator_available(Op::sin, operators_) &&
         guided_mutator_.add_sinusoid(form,
                                      sample_bernoulli(0.7F, random_) ? form : sample_sum(form));
}

bool VariationOperator::add_clamp(Sum& form) {
  const Op op = sample_bernoulli(0.5F, random_) ? Op::min : Op::max;
  return operators_.contains(op) &&
         guided_mutator_.add_clamp(form, sample_bernoulli(0.7F, random_) ? form : sample_sum(form),
                                   op);
}

bool VariationOperator::mutate_exponents(Sum& form) {
  std::vector<Term*> terms = collect_terms(form);
  if (terms.size() > 3 || sample_bernoulli(0.7F, random_))
    return refit_exponents(form, {sample_element(terms, random_)});
  std::erase_if(terms, [](const Term* term) { return term->factors.empty(); });

  return refit_exponents(form, terms);
}

// Fits, then rounds, the exponent of each positive variable in `terms`, including absent variables.
bool VariationOperator::refit_exponents(Sum& form, const std::vector<Term*>& terms) {
  // Makes a half-integer exponent a free parameter.
  constexpr double kPerturbation = 1e-4;
  constexpr int kMaxFreeExponents = 9;

  std::vector<int> variables =
      sample_permutation(static_cast<int>(optimizer_.get_data().inputs.size()), random_);
  std::erase_if(variables, [&](int variable) { return !library_.is_positive(variable); });
  if (variables.size() > kMaxFreeExponents) variables.resize(kMaxFreeExponents);
  if (variables.empty() || !is_operator_available(Op::div, operators_)) return false;
  for (Term* term : terms) {
    term->coefficient *= 1 + kPerturbation;
    for (const int variable : variables)
      term->factors.push_back(make_variable_factor(variable, kPerturbation));
  }
  simplify(form);
  if (optimizer_.fit_constants(form, 12) == kInfinity) return false;
  if (operators_.contains(Op::pow) && sample_bernoulli(0.15F, random_)) return true;
  const double steps_per_unit =
      is_operator_available(Op::sqrt, operators_) && sample_bernoulli(0.3F, random_) ? 2 : 1;
  for (Factor* factor : collect_factors(form)) {
    if (!is_half_integer(factor->power))
      factor->power = std::nearbyint(steps_per_unit * factor->power) / steps_per_unit;
  }
  return true;
}

bool VariationOperator::mutate_coefficients(Sum& form) {
  if (sample_bernoulli(0.5F, random_)) {
    sample_element(collect_terms(form), random_)->coefficient *= 2 * random_.sample_normal();
  } else {
    sample_sum(form).push_back({0.01 * random_.sample_normal(), {}});
    free_unit_coefficients(form);
  }
  return true;
}

// Inserts f(c t) or f(c t + d) as a factor or as a term.
bool VariationOperator::add_function(Sum& form) {
  const TermLibrary::CandidateTerm& entry = library_[library_.sample_entry_index(random_)];
  Sum argument{entry.term};
  if (sample_bernoulli(0.6F, random_))
    argument[0].coefficient = 1.5 * random_.sample_normal() / entry.rms;
  Factor factor = sample_function(std::move(argument));
  if (factor.op == Op::add || (factor.op != Op::exp && sample_bernoulli(0.4F, random_))) {
    factor.arguments[0].push_back(
        {sample_bernoulli(0.5F, random_) ? 1.0 : random_.sample_normal(), {}});
  }
  if (factor.op == Op::exp && sample_bernoulli(0.4F, random_)) {
    factor = make_function_factor(Op::add,
                                  make_single_factor_sum(factor) +
                                      make_constant_sum(sample_bernoulli(0.5F, random_) ? 1 : -1),
                                  sample_exponent());
  }
  if (sample_bernoulli(0.35F, random_)) {
    sample_sum(form).push_back({1e-3, {std::move(factor)}});
    return true;
  }
  Term& term = sample_product(form);
  if (!term.factors.empty() && sample_bernoulli(0.3F, random_))
    pop_random_element(term.factors, random_);
  term.factors.push_back(std::move(factor));
  return true;
}

// Returns a product of variables, usually a function argument from `form` or the donor.
Term VariationOperator::sample_argument(Sum& form) {
  Sum source = sample_bernoulli(0.5F, random_) ? form : *donor_;
  const std::vector<Term*> inner_terms = collect_inner_terms(source);
  if (!inner_terms.empty() && sample_bernoulli(0.75F, random_)) {
    Term term{1, sample_element(inner_terms, random_)->factors};
    if (sample_bernoulli(0.8F, random_)) std::erase_if(term.factors, has_arguments);
    if (!term.factors.empty()) return sample_bernoulli(0.15F, random_) ? invert_term(term) : term;
  }
  return library_[library_.sample_ratio_index(random_)].term;
}

// An approximate formula often has the correct argument u before it has the correct function. This
// keeps a term's variables, replaces its other factors with g(c u), and refits the exponents.
bool VariationOperator::replace_function(Sum& form) {
  Sum u{sample_argument(form)};
  optimizer_.compute_loss(u);
  const Float4* values = optimizer_.get_values(&u);
  const int vector_count = optimizer_.get_data().vector_count;
  const double rms = std::sqrt(dot(values, values, vector_count) / (4 * vector_count));
  if (!(rms > 1e-15 && rms < 1e15)) return false;
  const double scale =
      sample_bernoulli(0.4F, random_) ? 1 : std::exp(0.7 * random_.sample_normal()) / rms;
  u[0].coefficient = sample_bernoulli(0.5F, random_) ? scale : -scale;
  Factor function = sample_function(u);
  if (function.op == Op::add || function.op == Op::log) function.arguments[0].push_back({});
  if (function.op != Op::add && sample_bernoulli(0.6F, random_)) {
    const double sign = sample_bernoulli(0.5F, random_) ? 1 : -1;
    function = make_function_factor(
        Op::add, make_single_factor_sum(function, sign) + make_constant_sum(1), sample_exponent());
  } else if (sample_bernoulli(0.5F, random_)) {
    function.power *= 2 * sample_exponent();
  }
  Term term = sample_element(form, random_);
  std::erase_if(term.factors, has_arguments);
  term.factors.push_back(std::move(function));
  form = {std::move(term)};
  return optimizer_.fit_constants(form, 2) < kInfinity &&
         (sample_bernoulli(0.3F, random_) || refit_exponents(form, {form.data()}));
}

// Applies a random function to a sum, or to some factors of a term.
bool VariationOperator::wrap_in_function(Sum& form) {
  if (sample_bernoulli(0.3F, random_)) {
    Sum& target_sum = sample_sum(form);
    target_sum = make_single_factor_sum(sample_function(target_sum));
    return true;
  }
  Term& term = *sample_element(collect_terms(form), random_);
  if (term.factors.empty()) return false;
  Term argument;
  do {
    argument.factors.push_back(pop_random_element(term.factors, random_));
  } while (!term.factors.empty() && sample_bernoulli(0.5F, random_));
  if (sample_bernoulli(0.5F, random_)) argument.coefficient = random_.sample_normal();
  term.factors.push_back(sample_function({std::move(argument)}));
  return true;
}

bool VariationOperator::mutate_factor(Sum& form) {
  const std::vector<Factor*> factors = collect_factors(form);
  if (factors.empty()) return false;
  Factor& factor = *sample_element(factors, random_);
  const float selector = random_.sample_uniform();
  if (selector < 0.25F) {
    factor.power += sample_bernoulli(0.5F, random_) ? 1 : -1;
  } else if (selector < 0.45F) {
    factor.power *= sample_exponent();
  } else if (selector < 0.6F && operators_.contains(Op::pow)) {
    factor.power += 1e-3;
  } else if (factor.op == Op::variable) {
    factor.variable = random_.sample_index(static_cast<int>(optimizer_.get_data().inputs.size()));
  } else {
    factor = sample_function(sample_element(factor.arguments, random_));
  }
  return true;
}

bool VariationOperator::remove_subexpression(Sum& form) {
  Sum& target_sum = sample_sum(form);
  if (target_sum.empty()) return false;
  Term term = pop_random_element(target_sum, random_);
  if (!target_sum.empty() && sample_bernoulli(0.5F, random_)) return true;
  if (term.factors.empty()) return false;
  const Factor removed = pop_random_element(term.factors, random_);
  if (!removed.arguments.empty() && sample_bernoulli(0.4F, random_)) {
    term.factors.push_back(
        make_function_factor(Op::add, sample_element(removed.arguments, random_), removed.power));
  }
  target_sum.push_back(std::move(term));
  return true;
}

bool VariationOperator::apply_crossover(Sum& form) {
  if (donor_->empty()) return false;
  Sum donor = *donor_;
  Term donor_term = *sample_element(collect_terms(donor), random_);
  if (donor_term.factors.empty()) return false;
  if (sample_bernoulli(0.5F, random_)) {
    Sum& target_sum = sample_bernoulli(0.6F, random_) ? form : sample_sum(form);
    if (!target_sum.empty() && sample_bernoulli(0.4F, random_))
      pop_random_element(target_sum, random_);
    target_sum.push_back(std::move(donor_term));
    return true;
  }
  Term& term = sample_product(form);
  if (!term.factors.empty() && sample_bernoulli(0.4F, random_))
    pop_random_element(term.factors, random_);
  term.factors.push_back(pop_random_element(donor_term.factors, random_));
  return true;
}

bool VariationOperator::apply_rewrite(Sum& form) { return apply_random_rewrite(form, random_); }

}  // namespace unfog::symbolic
