#include "symbolic/guided_mutation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "symbolic/sampling.h"

namespace unfog::symbolic {
namespace {

// Below this fraction of its squared norm, single precision cannot distinguish a column's
// orthogonal component from zero.
constexpr double kMinOrthogonalFraction = 2e-5;

// Returns the dot products of `column` with four columns that are interleaved by SIMD vector.
Float4 dot_four_columns(const Float4* column, const Float4* interleaved_columns, int vector_count) {
  std::array<Float4, 4> sums{};
  for (int i = 0; i < vector_count; ++i) {
    for (int j = 0; j < 4; ++j) sums[j] += column[i] * interleaved_columns[4 * i + j];
  }
  return Float4{sum(sums[0]), sum(sums[1]), sum(sums[2]), sum(sums[3])};
}

// Returns `term` with coefficient 1 and one or more random factors removed.
Term drop_random_factors(Term term, Random& random) {
  term.coefficient = 1;
  while (!term.factors.empty()) {
    pop_random_element(term.factors, random);
    if (sample_bernoulli(0.7F, random)) break;
  }
  return term;
}

}  // namespace

// Stores the adjoints of `target_sum`, a basis of the Jacobian's columns, and the residuals
// orthogonal to that basis, all without `removed_term` if it is not null.
bool GuidedMutator::linearize(Sum& form, const Sum& target_sum, const Term* removed_term) {
  if (optimizer_.compute_loss(form) == kInfinity || !optimizer_.compute_jacobian()) return false;
  adjoints_.assign(optimizer_.get_adjoints(target_sum),
                   optimizer_.get_adjoints(target_sum) + vector_count_);
  residuals_.assign(optimizer_.get_residuals(), optimizer_.get_residuals() + vector_count_);
  if (removed_term != nullptr) {
    const Float4* values = optimizer_.get_values(removed_term);
    for (int i = 0; i < vector_count_; ++i) residuals_[i] += adjoints_[i] * values[i];
  }
  const int parameter_count = static_cast<int>(optimizer_.get_parameters().size());
  basis_.reset(vector_count_);
  for (int i = 0; i < parameter_count; ++i) {
    if (removed_term != nullptr &&
        optimizer_.get_parameters()[i].value == &removed_term->coefficient)
      continue;
    basis_.try_add_column(optimizer_.get_jacobian_column(i), 1e-10);
  }
  basis_.project_out(residuals_.data());
  optimizer_.add_operations(2 * parameter_count * parameter_count * vector_count_);
  return true;
}

// Sets `multiplier_column_` to adjoints × `term`, and rescales `term` to give it unit norm.
bool GuidedMutator::set_multiplier(Term& term) {
  Sum form{Term{1, term.factors}};
  optimizer_.compute_loss(form);
  const Float4* values = optimizer_.get_values(&form);
  multiplier_column_.resize(vector_count_);
  fill_elementwise(multiplier_column_.data(), vector_count_,
                   [&](int i) { return adjoints_[i] * values[i]; });
  const double norm =
      std::sqrt(dot(multiplier_column_.data(), multiplier_column_.data(), vector_count_));
  if (!(norm > 1e-15 && norm < 1e15)) return false;
  for (Float4& x : multiplier_column_) x /= static_cast<float>(norm);
  term.coefficient = 1 / norm;
  return true;
}

// Returns the best entry t, among the first `entry_count`, to add as multiplier · t. The score is
// the decrease in log loss, discounted by complexity, with random jitter so that near-best entries
// are also selected.
GuidedMutator::ScoredEntry GuidedMutator::find_best_entry(int entry_count) {
  const int block_count = (basis_.get_rank() + 4) / 4;  // The residuals, then the basis columns.
  scratch_.assign((4 * block_count + 1) * vector_count_, Float4{});
  for (int j = 0; j <= basis_.get_rank(); ++j) {
    const Float4* column = j == 0 ? residuals_.data() : basis_[j - 1];
    Float4* block = &scratch_[(j & ~3) * vector_count_];
    for (int i = 0; i < vector_count_; ++i)
      block[4 * i + (j & 3)] = column[i] * multiplier_column_[i];
  }
  optimizer_.add_operations(entry_count * ((2 * block_count + 1) * vector_count_ + 40));
  const double loss = dot(residuals_.data(), residuals_.data(), vector_count_);
  const float jitter = sample_bernoulli(0.5F, random_) ? 0.1F : 0.9F;
  ScoredEntry best;
  for (int entry_index = 0; entry_index < entry_count; ++entry_index) {
    const Float4* values = library_.get_values(entry_index);
    Float4 squared_sums{};
    for (int i = 0; i < vector_count_; ++i) {
      const Float4 x = values[i] * multiplier_column_[i];
      squared_sums += x * x;
    }
    Float4 products = dot_four_columns(values, scratch_.data(), vector_count_);
    const double residual_correlation = products[0];
    products[0] = 0;
    Float4 squared_projections = products * products;
    for (int block = 1; block < block_count; ++block) {
      products = dot_four_columns(values, &scratch_[4 * block * vector_count_], vector_count_);
      squared_projections += products * products;
    }
    const double orthogonal_squared_norm =
        sum(squared_sums) - sum(squared_projections) + kMinOrthogonalFraction * sum(squared_sums);
    const double explained_fraction = std::min(
        residual_correlation * residual_correlation / (orthogonal_squared_norm * loss), 0.9999);
    if (!(explained_fraction > best.score * (1 - explained_fraction)))
      continue;  // Because -ln(1 - s) ≤ s / (1 - s).
    const double score = -std::log1p(-explained_fraction) *
                         (1 - jitter * random_.sample_uniform()) /
                         (1 + 0.06 * library_[entry_index].complexity);
    if (score > best.score)
      best = {entry_index,
              residual_correlation / orthogonal_squared_norm / library_[entry_index].rms, score};
  }
  return best;
}

bool GuidedMutator::insert_best_term(Sum& target_sum, std::vector<Term> multipliers) {
  const int entry_count =
      sample_bernoulli(0.25F, random_) ? library_.get_atom_count() : library_.size();
  Term best_term;
  double best_score = 0;
  for (Term& multiplier : multipliers) {
    if (!set_multiplier(multiplier)) continue;
    const ScoredEntry candidate = find_best_entry(entry_count);
    if (candidate.score <= best_score) continue;
    best_score = candidate.score;
    best_term = std::move(multiplier) * library_[candidate.entry_index].term;
    best_term.coefficient *= candidate.coefficient;
  }
  if (best_score > 0) target_sum.push_back(std::move(best_term));
  return best_score > 0;
}

bool GuidedMutator::add_term(Sum& form, Sum& target_sum) {
  if (!linearize(form, target_sum, nullptr)) return false;
  std::vector<Term> multipliers;
  if (!target_sum.empty() && sample_bernoulli(0.7F, random_)) {
    const Term term = sample_element(target_sum, random_);
    multipliers.push_back(sample_bernoulli(0.6F, random_) ? term
                                                          : drop_random_factors(term, random_));
  } else if (sample_bernoulli(0.25F, random_)) {
    multipliers.push_back(library_[library_.sample_entry_index(random_)].term);
  }
  if (multipliers.empty() || (!multipliers[0].factors.empty() && sample_bernoulli(0.3F, random_))) {
    multipliers.emplace_back();
  }
  // The other constants are not yet refitted, so the fit converges better from a small coefficient.
  if (!insert_best_term(target_sum, std::move(multipliers))) return false;
  if (&target_sum != &form)
    target_sum.back().coefficient *= sample_bernoulli(0.7F, random_) ? 0.02 : 1;
  return true;
}

bool GuidedMutator::replace_term(Sum& form, Sum& target_sum) {
  if (target_sum.empty()) return false;
  const auto removed_term =
      target_sum.begin() + random_.sample_index(static_cast<int>(target_sum.size()));
  if (!linearize(form, target_sum, &*removed_term)) return false;
  Term multiplier =
      sample_bernoulli(0.4F, random_) ? *removed_term : drop_random_factors(*removed_term, random_);
  target_sum.erase(removed_term);
  return insert_best_term(target_sum, {std::move(multiplier)});
}

// Returns the loss decrease from adding multiplier · (a sin + b cos)(frequency · angle), and writes
// the optimal a and b to `sin_coefficient` and `cos_coefficient`.
double GuidedMutator::compute_sinusoid_gain(const Float4* angles, float frequency,
                                            double& sin_coefficient, double& cos_coefficient) {
  Float4* s = scratch_.data();
  Float4* c = s + vector_count_;
  for (int i = 0; i < vector_count_; ++i) {
    const auto sinusoid = sincos(frequency * angles[i]);
    s[i] = sinusoid.sin * multiplier_column_[i];
    c[i] = sinusoid.cos * multiplier_column_[i];
  }
  basis_.project_out(s);
  basis_.project_out(c);
  optimizer_.add_operations((14 + 4 * basis_.get_rank()) * vector_count_);
  const double ss = dot(s, s, vector_count_) + kMinOrthogonalFraction;
  const double cc = dot(c, c, vector_count_) + kMinOrthogonalFraction;
  const double sc = dot(s, c, vector_count_);
  const double rs = dot(residuals_.data(), s, vector_count_);
  const double rc = dot(residuals_.data(), c, vector_count_);
  sin_coefficient = (cc * rs - sc * rc) / (ss * cc - sc * sc);
  cos_coefficient = (ss * rc - sc * rs) / (ss * cc - sc * sc);
  return sin_coefficient * rs + cos_coefficient * rc;
}

bool GuidedMutator::add_sinusoid(Sum& form, Sum& target_sum) {
  const int index = random_.sample_index(static_cast<int>(target_sum.size()) + 1);
  const bool multiplies_term = std::cmp_less(index, target_sum.size());
  const bool replaces_term = multiplies_term && sample_bernoulli(0.6F, random_);
  if (!linearize(form, target_sum, replaces_term ? &target_sum[index] : nullptr)) return false;
  Term multiplier = multiplies_term ? target_sum[index] : Term{};
  if (sample_bernoulli(0.4F, random_))
    multiplier = drop_random_factors(std::move(multiplier), random_);
  if (!set_multiplier(multiplier)) return false;
  scratch_.resize(2 * vector_count_);

  struct {
    double gain = 0, frequency = 0, sin_coefficient = 0, cos_coefficient = 0;
    int entry = 0;
  } best;
  for (int attempt = 0; attempt < 3; ++attempt) {
    const int entry =
        attempt == 0 ? library_.sample_ratio_index(random_) : library_.sample_entry_index(random_);
    const Float4* angles = library_.get_values(entry);
    Float4 mean{};
    for (int i = 0; i < vector_count_; ++i)
      mean += angles[i] / static_cast<float>(4 * vector_count_);
    // The width of a spectral peak is about the reciprocal of the angle's standard deviation.
    const float spacing = 0.7F / std::sqrt(std::max(1 - sum(mean) * sum(mean), 1e-3F));
    const float offset = random_.sample_uniform(0.3F, 1.3F);
    const int frequency_count =
        std::min(sample_bernoulli(0.2F, random_) ? 100 : 32, optimizer_.get_data().row_count / 2);
    for (int step = 0; step < frequency_count; ++step) {
      const float frequency = spacing * (offset + static_cast<float>(step));
      double sin_coefficient = 0;
      double cos_coefficient = 0;
      const double gain =
          compute_sinusoid_gain(angles, frequency, sin_coefficient, cos_coefficient);
      if (gain > best.gain) best = {gain, frequency, sin_coefficient, cos_coefficient, entry};
    }
  }
  if (best.gain == 0) return false;
  const TermLibrary::CandidateTerm& entry = library_[best.entry];
  multiplier.coefficient *= std::hypot(best.sin_coefficient, best.cos_coefficient);
  multiplier.factors.push_back(make_function_factor(
      Op::sin, best.frequency / entry.rms * Sum{entry.term} +
                   make_constant_sum(std::atan2(best.cos_coefficient, best.sin_coefficient))));
  if (replaces_term) target_sum.erase(target_sum.begin() + index);
  target_sum.push_back(std::move(multiplier));
  return true;
}

// RANSAC (Fischler and Bolles 1981): each candidate line passes through two rows on which the sum
// overshoots, or through one row with a slope of 0 or ±1. A bound on x + f is a bound of slope -1
// on f.
bool GuidedMutator::add_clamp(Sum& form, Sum& target_sum, Op op) {
  const PackedDataset<Float4>& data = optimizer_.get_data();
  if (data.inputs.empty() || optimizer_.compute_loss(form) == kInfinity ||
      !optimizer_.compute_jacobian()) {
    return false;
  }
  const Float4* values = optimizer_.get_values(&target_sum);
  const Float4* adjoints = optimizer_.get_adjoints(target_sum);
  const Float4* residuals = optimizer_.get_residuals();
  const auto get_correction = [&](int row) {
    return get_lane(residuals, row) / get_lane(adjoints, row);
  };
  const auto sample_overshooting_row = [&] {
    const float sign = op == Op::min ? -1 : 1;
    int worst_row = random_.sample_index(data.row_count);
    for (int remaining_samples = 4 << random_.sample_index(6); remaining_samples > 0;
         --remaining_samples) {
      const int row = random_.sample_index(data.row_count);
      if (sign * get_correction(row) > sign * get_correction(worst_row)) worst_row = row;
    }
    return worst_row;
  };
  constexpr int kLineCount = 48;
  optimizer_.add_operations(kLineCount * (4 * vector_count_ + 400));
  Sum bound;
  float best_loss = 1e30F;
  for (int line = 0; line < kLineCount; ++line) {
    const int variable = random_.sample_index(static_cast<int>(data.inputs.size()));
    const Float4* x = data.inputs[variable].data();
    const int a = sample_overshooting_row();
    const int b = sample_overshooting_row();
    const float corrected_value = get_lane(values, a) + get_correction(a);
    const float rise = get_lane(values, b) + get_correction(b) - corrected_value;
    const float slope =
        line % 2 == 0 ? static_cast<float>(line % 3 - 1) : rise / (get_lane(x, b) - get_lane(x, a));
    const float intercept = corrected_value - slope * get_lane(x, a);
    if (!std::isfinite(intercept)) continue;
    Float4 squared_sums{};
    for (int i = 0; i < vector_count_; ++i) {
      const Float4 limit = intercept + slope * x[i];
      const Float4 clipped = op == Op::min ? min(values[i], limit) : max(values[i], limit);
      const Float4 error = residuals[i] - adjoints[i] * (clipped - values[i]);
      squared_sums += error * error;
    }
    if (!(sum(squared_sums) < best_loss)) continue;
    best_loss = sum(squared_sums);
    bound = make_constant_sum(intercept) +
            make_single_factor_sum(make_variable_factor(variable), slope);
  }
  if (bound.empty()) return false;
  free_unit_coefficients(target_sum);
  target_sum = make_single_factor_sum(make_function_factor(op, target_sum, std::move(bound)));
  return true;
}

}  // namespace unfog::symbolic
