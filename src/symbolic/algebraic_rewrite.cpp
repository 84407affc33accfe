#include "symbolic/algebraic_rewrite.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "symbolic/sampling.h"
#include "symbolic/vector_ops.h"

namespace unfog::symbolic {
namespace {

Sum multiply_terms(Sum sum, const Term& multiplier) {
  for (Term& term : sum) term = std::move(term) * multiplier;
  return sum;
}

// Rewrites (a + b)^p as a^p (1 + b/a)^p, or extracts only one factor of a.
bool extract_common_factor(Term& term, Random& random) {
  if (term.factors.empty()) return false;
  Factor sum_factor = pop_random_element(term.factors, random);
  if (sum_factor.op != Op::add) return false;
  Term common = sample_element(sum_factor.arguments[0], random);
  common.coefficient = std::abs(common.coefficient);
  if (common.factors.empty()) return false;
  if (sample_bernoulli(0.4F, random)) common.factors = {sample_element(common.factors, random)};
  sum_factor.arguments[0] = multiply_terms(std::move(sum_factor.arguments[0]), invert_term(common));
  term.factors.push_back(make_function_factor(Op::add, {common}, sum_factor.power));
  term.factors.push_back(std::move(sum_factor));
  return true;
}

// Rewrites c (a + b) as c a + c b.
bool expand_product(Sum& sum, Random& random) {
  Term term = pop_random_element(sum, random);
  for (Factor& factor : term.factors) {
    if (factor.op != Op::add || factor.power < 1 || !is_integer(factor.power)) continue;
    factor.power -= 1;
    sum = std::move(sum) + multiply_terms(factor.arguments[0], term);
    return true;
  }
  return false;
}

// Rewrites a + b as a (1 + b/a), or extracts only some factors of a.
bool group_terms(Sum& sum, Random& random) {
  if (sum.size() < 2) return false;
  Sum grouped{pop_random_element(sum, random)};
  Term common = grouped[0];
  do {
    grouped.push_back(pop_random_element(sum, random));
  } while (!sum.empty() && sample_bernoulli(0.6F, random));
  if (sample_bernoulli(0.7F, random)) {
    std::erase_if(common.factors, [&](const Factor& factor) {
      return std::ranges::none_of(grouped[1].factors, [&](const Factor& other) {
        return std::is_eq(compare_bases(factor, other));
      });
    });
  }
  if (common.factors.empty()) return false;
  common.factors.push_back(
      make_function_factor(Op::add, multiply_terms(std::move(grouped), invert_term(common))));
  sum.push_back(std::move(common));
  return true;
}

// Rewrites sin² u and cos² u as (1 ∓ cos 2u)/2, and cos u as 1 - 2 sin²(u/2).
bool apply_half_angle_identity(Term& term, Random& random) {
  if (term.factors.empty()) return false;
  const Factor sinusoid = pop_random_element(term.factors, random);
  if (sinusoid.op != Op::sin && sinusoid.op != Op::cos) return false;
  const Sum& angle = sinusoid.arguments[0];
  if (is_integer(sinusoid.power / 2)) {
    const Sum doubled = make_single_factor_sum(make_function_factor(Op::cos, 2 * angle),
                                               sinusoid.op == Op::sin ? -0.5 : 0.5);
    term.factors.push_back(
        make_function_factor(Op::add, make_constant_sum(0.5) + doubled, sinusoid.power / 2));
    return true;
  }
  const Sum halved = make_single_factor_sum(make_function_factor(Op::sin, 0.5 * angle, 2), -2);
  term.factors.push_back(
      make_function_factor(Op::add, make_constant_sum(1) + halved, sinusoid.power));
  return sinusoid.op == Op::cos;
}

// Rewrites min(a, b) + c as min(a + c, b + c), or the reverse. The same applies to max.
bool shift_min_max(Sum& sum, Random& random) {
  Term term = pop_random_element(sum, random);
  if (term.factors.size() != 1 || term.factors[0].power != 1) return false;
  std::vector<Sum>& arguments = term.factors[0].arguments;
  if (arguments.size() != 2) return false;
  const Sum source = sample_bernoulli(0.5F, random) ? 1 / term.coefficient * sum
                                                    : -1 * sample_element(arguments, random);
  if (source.empty()) return false;
  const Sum moved{sample_element(source, random)};
  for (Sum& argument : arguments) argument = std::move(argument) + moved;
  sum = std::move(sum) + -term.coefficient * moved + Sum{term};
  return true;
}

// Rewrites a + b/d as (a d + b)/d.
bool combine_over_denominator(Sum& sum, Random& random) {
  Term divisor{1, sample_element(sum, random).factors};
  std::erase_if(divisor.factors, [](const Factor& factor) { return factor.power > 0; });
  if (sum.size() < 2 || divisor.factors.empty()) return false;
  Sum numerator = multiply_terms(std::move(sum), invert_term(divisor));
  simplify(numerator);
  for (int iteration = 0; iteration < 4 && !numerator.empty(); ++iteration) {
    if (Sum expanded = numerator; expand_product(expanded, random)) numerator = std::move(expanded);
  }
  sum = multiply_terms(make_single_factor_sum(make_function_factor(Op::add, std::move(numerator))),
                       divisor);
  return true;
}

}  // namespace

bool apply_random_rewrite(Sum& form, Random& random) {
  Sum& target_sum = *sample_element(collect_sums(form), random);
  if (target_sum.empty()) return false;
  const int rule_index = random.sample_index(6);
  if (rule_index == 0) return expand_product(target_sum, random);
  if (rule_index == 1) return group_terms(target_sum, random);
  if (rule_index == 2) return combine_over_denominator(target_sum, random);
  if (rule_index == 3) return shift_min_max(target_sum, random);
  Term& term = target_sum[random.sample_index(static_cast<int>(target_sum.size()))];
  if (rule_index == 4) return apply_half_angle_identity(term, random);
  if (!extract_common_factor(term, random)) return false;
  distribute_roots(form);
  return true;
}

void distribute_roots(Sum& form) {
  for (Term& term : form) {
    for (Factor& factor : term.factors) {
      for (Sum& argument : factor.arguments) distribute_roots(argument);
      if (factor.op != Op::add || factor.arguments[0].size() != 1) continue;
      Term& radicand = factor.arguments[0][0];
      radicand.coefficient = std::pow(radicand.coefficient, factor.power);
      for (Factor& inner_factor : radicand.factors) inner_factor.power *= factor.power;
      factor.power = 1;
    }
  }
}

}  // namespace unfog::symbolic
