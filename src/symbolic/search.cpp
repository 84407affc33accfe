#include "symbolic/search.h"

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <utility>

#include "symbolic/archive.h"
#include "symbolic/evolution.h"
#include "symbolic/form_conversion.h"
#include "symbolic/sampling.h"

namespace unfog::symbolic {
namespace {

constexpr OperationCount kOperationsPerEvaluation = 32 * 128 / 4;
constexpr OperationCount kOperationsPerStep = 3000 * kOperationsPerEvaluation;
constexpr std::size_t kMaxHints = 8;

// Whether y^power, or ln y for 0, is defined on `targets` and can be inverted with `operators`.
bool is_transform_applicable(int power, const Column& targets, const OperatorSet& operators) {
  if (power == 1) return true;
  const auto [low, high] = std::ranges::minmax(targets);
  const double min_magnitude = power == 0 ? 1e-300 : 1e-12;
  const bool is_nonzero =
      std::ranges::all_of(targets, [&](double y) { return std::abs(y) > min_magnitude; });
  if (!is_nonzero || (power < 0 && !is_operator_available(Op::div, operators))) return false;
  return power == -1 || ((low > 0 || high < 0) &&
                         is_operator_available(power == 0 ? Op::exp : Op::sqrt, operators));
}

// Whether over 10% of `targets` are too small to affect a sum of squares. Incorrect formulas can
// then appear exact.
bool has_wide_dynamic_range(const Column& targets) {
  const auto [low, high] = std::ranges::minmax(targets);
  const double negligible_magnitude = 1e-6 * std::max(-low, high);
  return 10 * std::ranges::count_if(
                  targets, [&](double y) { return y != 0 && std::abs(y) < negligible_magnitude; }) >
         std::ssize(targets);
}

}  // namespace

struct Search::State {
  explicit State(const SearchOptions& options)
      : operators(options.operators), seed(options.seed), random(seed, "symbolic") {}

  OperatorSet operators;
  std::uint64_t seed;
  Random random;
  OperationCount operation_count = 0;
  std::vector<Sum> hints;  // In original units.
  std::unique_ptr<Archive> archive;
  std::optional<Evolution> evolution;
  std::vector<Sum> pending_candidates;     // Not yet added to `evolution`.
  int run_count = 0;                       // Since the last `set_data`.
  OperationCount operations_at_start = 0;  // At the last `set_data`.
  // At the last significant improvement of the best individual.
  OperationCount operations_at_improvement = 0;
  double best_description_length = kInfinity;  // At that improvement.
  // An exact formula for the previous data also fits the current data.
  bool is_confirmed = false;
  std::optional<double> noise_fraction;

  [[nodiscard]] Archive& get_archive() const {
    if (!archive) throw std::logic_error("Search::set_data() must be called first.");
    return *archive;
  }

  // The first run has a fixed configuration, suited to small problems and warm starts.
  EvolutionConfig sample_config(bool is_warm_start) {
    if (run_count == 0)
      return {.operator_level = 1, .max_complexity = 60, .max_stalled_children = 150};
    constexpr std::array kPowers{1, 1, 0, -1, 1, 2, 1, -2, 1, -1, 0, 1, 2};
    EvolutionConfig config;
    const int power = is_warm_start ? 1 : kPowers[run_count % kPowers.size()];
    if (is_transform_applicable(power, archive->get_dataset().get_working_table().targets,
                                operators))
      config.target_power = power;
    config.use_relative_error = sample_bernoulli(config.target_power == 1 ? 0.4F : 0.7F, random);
    config.operator_level = random.sample_index(3);
    config.max_complexity = is_warm_start ? kMaxComplexity
                                          : 18 + random.sample_index(20 << random.sample_index(2)) +
                                                random.sample_index(12);
    config.max_stalled_children = 150 << random.sample_index(std::min(1 + run_count / 6, 3));
    return config;
  }

  // Samples rows uniformly, and sometimes includes those with the largest residuals, so that rare
  // regimes such as saturation are represented.
  Table sample_rows(bool is_warm_start) {
    const Table& table = archive->get_dataset().get_working_table();
    const int row_count = is_warm_start && run_count > 0 && sample_bernoulli(0.4F, random)
                              ? 384
                              : 64 << random.sample_index(2);
    if (table.get_row_count() <= row_count) return table;
    std::vector<int> rows = sample_permutation(table.get_row_count(), random);
    rows.resize(row_count);
    if (run_count > 0 && sample_bernoulli(0.5F, random)) {
      std::ranges::copy(archive->find_largest_residual_rows(
                            sample_element(archive->get_pareto_forms(), random), row_count / 8),
                        rows.begin());
    }
    return table.select_rows(rows);
  }

  void start_run() {
    const bool is_exact = archive->get_best_individual().loss <= kExactLoss;
    const bool is_warm_start = run_count == 0 || sample_bernoulli(is_exact ? 0.6F : 0.25F, random);
    const EvolutionConfig config = sample_config(is_warm_start);
    std::vector<Sum> building_blocks;
    if (is_warm_start || archive->get_dataset().get_variable_count() > 9 ||
        sample_bernoulli(0.3F, random)) {
      building_blocks = archive->get_pareto_forms();
    }
    for (const Sum& hint : hints)
      building_blocks.push_back(archive->get_dataset().to_working_units(hint));
    pending_candidates = is_warm_start ? building_blocks : std::vector<Sum>{};
    evolution.emplace(sample_rows(is_warm_start), config, operators, std::move(building_blocks),
                      Random(seed, "symbolic run", operation_count), operation_count);
    ++run_count;
  }

  void advance_run() {
    if (!evolution) return start_run();
    if (pending_candidates.empty()) return evolution->generate_child();
    evolution->add_candidate(std::move(pending_candidates.back()));
    pending_candidates.pop_back();
  }

  void record_progress() {
    if (archive->get_description_length(archive->get_best_individual()) >
        best_description_length - 1.9)
      return;
    archive->update_row_weights();
    best_description_length = archive->get_description_length(archive->get_best_individual());
    operations_at_improvement = operation_count;
    noise_fraction.reset();
  }
};

Search::Search(const SearchOptions& options) : state_(std::make_unique<State>(options)) {}
Search::Search(Search&&) noexcept = default;
Search& Search::operator=(Search&&) noexcept = default;
Search::~Search() = default;

void Search::set_data(const Eigen::Ref<const Eigen::MatrixXd>& inputs,
                      const Eigen::Ref<const Eigen::VectorXd>& targets) {
  State& state = *state_;
  auto new_archive = std::make_unique<Archive>(Dataset(inputs, targets, state.random),
                                               state.operators, state.operation_count);
  state.is_confirmed = false;
  if (state.archive && state.archive->get_dataset().get_variable_count() == inputs.cols()) {
    for (Sum& form : state.archive->get_pareto_forms()) {
      const Dataset& previous_data = state.archive->get_dataset();
      form = previous_data.to_original_units(std::move(form));
      if (!new_archive->get_dataset().has_same_offset_variables(previous_data))
        form = previous_data.inline_offset_variables(std::move(form));
      new_archive->insert_warm_start(new_archive->get_dataset().to_working_units(std::move(form)));
    }
    state.is_confirmed = state.archive->get_best_individual().loss <= kExactLoss && is_solved();
  } else {
    state.hints.clear();
  }
  state.archive = std::move(new_archive);
  state.evolution.reset();
  state.run_count = 0;
  state.operations_at_start = state.operation_count;
  state.best_description_length = kInfinity;
  state.record_progress();
}

void Search::add_hint(const Expression& expression) {
  State& state = *state_;
  const Dataset& data = state.get_archive().get_dataset();
  const std::vector<int> variables = expression.get_variables();
  if (variables.empty() || variables.back() >= data.get_variable_count()) return;
  if (state.hints.size() == kMaxHints) state.hints.erase(state.hints.begin());
  state.hints.push_back(to_form(expression));
  state.archive->insert_warm_start(data.to_working_units(state.hints.back()));
  state.record_progress();
}

void Search::step() {
  State& state = *state_;
  Archive& archive = state.get_archive();
  const OperationCount operation_limit = state.operation_count + kOperationsPerStep;
  do {
    state.advance_run();
  } while (state.operation_count < operation_limit && !state.evolution->is_stalled());
  for (Sum& form : state.evolution->take_new_front()) archive.try_insert(std::move(form));
  if (state.evolution->is_stalled()) state.evolution.reset();
  state.operation_count += kOperationsPerEvaluation;
  state.record_progress();
}

std::int64_t Search::get_evaluation_count() const {
  return state_->operation_count / kOperationsPerEvaluation;
}

bool Search::is_solved() const {
  State& state = *state_;
  const Individual& best = state.get_archive().get_best_individual();
  const Dataset& data = state.archive->get_dataset();
  if (data.get_target_stddev() == 0) return true;
  if (data.get_working_table().get_row_count() < best.parameter_count + 3) return false;
  const OperationCount stalled_operations = state.operation_count - state.operations_at_improvement;
  // A larger formula is more likely to have a smaller equivalent, so the limit grows with it.
  const OperationCount exact_stall_limit = kOperationsPerEvaluation * best.complexity *
                                           best.complexity * best.complexity * best.complexity / 3;
  if (best.loss <= kExactLoss) {
    return state.is_confirmed ||
           stalled_operations >=
               exact_stall_limit + (has_wide_dynamic_range(data.get_working_table().targets)
                                        ? 200 * kOperationsPerStep
                                        : 0);
  }
  // An approximation to noiseless data keeps growing, so high complexity indicates one.
  if (best.complexity > kMaxComplexity / 2 || best.loss > 0.5) return false;
  const bool is_quantization_limited = state.archive->is_quantization_limited();
  const OperationCount noisy_stall_limit = is_quantization_limited || best.loss < 1e-11
                                               ? 300 * kOperationsPerStep
                                               : 1000 * kOperationsPerStep;
  if (stalled_operations < std::max(noisy_stall_limit, 2 * (state.operations_at_improvement -
                                                            state.operations_at_start)))
    return false;
  if (is_quantization_limited) return true;
  if (!state.noise_fraction)
    state.noise_fraction =
        data.estimate_noise_fraction(data.build_expression(data.to_original_units(best.form)));
  return *state.noise_fraction > 0.85;
}

const std::vector<ScoredFormula>& Search::get_pareto_front() const {
  return state_->get_archive().get_pareto_front();
}

ScoredFormula Search::get_best_formula() const { return state_->get_archive().get_best_formula(); }

double Search::estimate_noise_stddev() const {
  const ScoredFormula formula = get_best_formula();
  const Dataset& data = state_->archive->get_dataset();
  const double row_count = data.get_refinement_table().get_row_count();
  const double degrees_of_freedom =
      std::max(row_count - state_->archive->get_best_individual().parameter_count, 1.);
  return formula.rmse * std::sqrt(std::min(data.estimate_noise_fraction(formula.expression), 1.) *
                                  row_count / degrees_of_freedom);
}

std::vector<Expression> Search::sample_ensemble(int member_count) const {
  Random random(state_->seed, "symbolic ensemble", state_->operation_count);
  return state_->get_archive().sample_ensemble(member_count, random);
}

}  // namespace unfog::symbolic
