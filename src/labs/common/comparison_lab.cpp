#include "labs/common/comparison_lab.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/string_utils.h"
#include "math/hash.h"
#include "math/serializer.h"

namespace unfog {
namespace {

// A shorter job would not amortize a worker's startup and the transfer of its result.
constexpr double kMinJobSeconds = 0.25;

int count_trials(const TrialGrid& grid) {
  return grid.method_count * (grid.seed_count + grid.sweep_count);
}

// Results travel as bytes, two letters from a to p each, since JSON numbers lose NaN and -0.
std::string encode_results(std::vector<TrialResult> results) {
  Serializer writer;
  writer(results);
  std::string text;
  for (const unsigned char byte : std::move(writer).finish_writing())
    text += {static_cast<char>('a' + byte / 16), static_cast<char>('a' + byte % 16)};
  return text;
}

// Returns no results if the checksum does not match.
std::vector<TrialResult> decode_results(const std::string& text) {
  std::string bytes;
  for (std::size_t i = 0; i + 1 < text.size(); i += 2)
    bytes += static_cast<char>(16 * (text[i] - 'a') + text[i + 1] - 'a');
  std::vector<TrialResult> results;
  if (auto reader = Serializer::open_reader(bytes)) (*reader)(results);
  return results;
}

}  // namespace

ComparisonLab::ComparisonLab(Record record, const LabContext& context)
    : record_(std::move(record)), is_interactive_(context.is_interactive), job_(context.job) {
  require_no_events(record_);
}

void ComparisonLab::start(const Settings& settings, TrialGrid grid) {
  const TrialRange range = job_ ? parse_job(*job_, grid) : TrialRange{0, count_trials(grid)};
  std::vector<std::unique_ptr<Trial>> first_trials(grid.method_count);
  for (int i = 0; i < grid.method_count; ++i) first_trials[i] = grid.create_trial(i, 0);
  record_.settings = settings;
  background_trial_.reset();
  first_trials_ = std::move(first_trials);
  grid_ = std::move(grid);
  results_.assign(count_trials(grid_), std::nullopt);
  range_ = range;
  next_index_ = range.begin;
  unclaimed_end_ = job_ ? 0 : range.end;
  while (grid_.runs_first_seed_on_open && is_first_seed_running()) step();
}

float ComparisonLab::step() {
  if (!is_busy()) return 0;
  const float display_seconds = is_first_seed_running() ? grid_.display_seconds : 0;
  const int index = next_index_;
  if (is_first_seed_running()) {
    for (int i = 0; i < grid_.method_count; ++i) step_trial(*first_trials_[i], i);
  } else {
    if (!background_trial_)
      background_trial_ =
          grid_.create_trial(index % grid_.method_count, index / grid_.method_count);
    step_trial(*background_trial_, index);
  }
  const bool can_pause = grid_.can_pause_within_trial || next_index_ > index;
  return std::max(display_seconds, can_pause ? kMinDisplaySeconds : 0);
}

// A job is handed out only if as much work remains for this engine, so a quick run starts no
// worker. Jobs shrink with the unclaimed work, which balances the load at the end.
Json ComparisonLab::claim_job() {
  const int unclaimed_count = unclaimed_end_ - std::max(next_index_ + 1, grid_.method_count);
  const auto min_size =
      static_cast<int>(std::ceil(kMinJobSeconds / std::max(grid_.trial_seconds, 1e-6)));
  if (unclaimed_count < 2 * min_size - 1) return {};
  const int end = unclaimed_end_;
  unclaimed_end_ -= std::clamp(unclaimed_count / 16, min_size, 4 * min_size);
  return {{"lab", record_.lab},
          {"settings", to_json(record_.settings)},
          {"job", {unclaimed_end_, end}}};
}

void ComparisonLab::submit_job_result(const Json& result) {
  const Json& metrics = result.at("metrics");
  Settings settings = record_.settings;
  if (result.at("lab") == record_.lab) settings.assign(to_assignments(result.at("settings")));
  if (result.at("lab") != record_.lab || settings != record_.settings || !metrics.contains("job")) {
    throw InputError(
        ErrorCode::kInvalidRequest,
        "The result is not part of this experiment; expected that of a job of the lab " +
            record_.lab + " with the current settings.");
  }
  const auto [begin, end] = parse_job(metrics.at("job"), grid_);
  std::vector<TrialResult> results = decode_results(metrics.at("trials").get<std::string>());
  if (std::ssize(results) != end - begin) {
    throw InputError(ErrorCode::kInvalidRequest,
                     "The result has " + format_count(std::ssize(results), "readable trial") +
                         "; expected " + std::to_string(end - begin) + ".");
  }
  for (int i = begin; i < end; ++i) record_result(i, std::move(results[i - begin]));
}

View ComparisonLab::build_view() const {
  int finished_seed_count = 0;
  for (int i = 0; i < grid_.seed_count; ++i)
    finished_seed_count += static_cast<int>(find_result(grid_.method_count - 1, i) != nullptr);
  View view{.tally = format_progress(finished_seed_count, grid_.seed_count, "seed")};
  if (is_busy()) view.progress = compute_progress();
  populate_view(view);
  view.status = view.tally + ". " + view.headline;
  return view;
}

Json ComparisonLab::get_metrics() const {
  if (!job_) return compute_metrics();
  std::vector<TrialResult> results(range_.end - range_.begin);
  for (int i = range_.begin; i < range_.end; ++i) results[i - range_.begin] = results_[i].value();
  return {{"job", *job_}, {"trials", encode_results(std::move(results))}};
}

// If the metrics contain no curves, the digest also covers the first trial's first curve.
std::uint64_t ComparisonLab::compute_digest() const {
  const Json metrics = get_metrics();
  if (metrics.contains("curves")) return hash_metrics(metrics);
  return Hash().add(metrics.dump()).add(get_first_trial().curves[0].y).get_value();
}

const TrialResult* ComparisonLab::find_result(int method_index, int seed_index) const {
  const auto& result = results_[seed_index * grid_.method_count + method_index];
  return result && results_[method_index] ? &*result : nullptr;
}

std::vector<Curve> ComparisonLab::collect_curves(int method_index, int curve_index) const {
  std::vector<Curve> curves;
  for (int i = 0; i < grid_.seed_count; ++i) {
    if (const TrialResult* result = find_result(method_index, i))
      curves.push_back(result->curves[curve_index]);
  }
  return curves;
}

std::vector<double> ComparisonLab::collect_metric(int method_index, int metric_index) const {
  std::vector<double> values;
  for (int i = 0; i < grid_.seed_count; ++i) {
    if (const TrialResult* result = find_result(method_index, i))
      values.push_back(result->metrics[metric_index]);
  }
  return values;
}

ComparisonLab::TrialRange ComparisonLab::parse_job(const Json& job, const TrialGrid& grid) {
  const auto is_bound = [&](const Json& index) {
    return index.is_number_integer() && index >= grid.method_count && index <= count_trials(grid);
  };
  if (!job.is_array() || job.size() != 2 || !is_bound(job[0]) || !is_bound(job[1]) ||
      job[0] >= job[1]) {
    throw InputError(ErrorCode::kInvalidRequest,
                     "job is " + quote_text(job.dump()) + "; expected [begin, end] with " +
                         std::to_string(grid.method_count) +
                         " <= begin < end <= " + std::to_string(count_trials(grid)) + ".");
  }
  return {job[0].get<int>(), job[1].get<int>()};
}

float ComparisonLab::compute_progress() const {
  auto finished_count = static_cast<float>(
      std::ranges::count_if(results_, [](const auto& result) { return result.has_value(); }));
  for (int i = 0; i < grid_.method_count; ++i)
    finished_count += results_[i] ? 0 : first_trials_[i]->get_progress();
  if (background_trial_) finished_count += background_trial_->get_progress();
  return finished_count / static_cast<float>(results_.size());
}

void ComparisonLab::step_trial(Trial& trial, int index) {
  if (results_[index] || trial.step()) return;
  TrialResult result{.curves = trial.curves};
  for (const Metric& metric : trial.get_metrics()) result.metrics.push_back(metric.value);
  record_result(index, std::move(result));
}

void ComparisonLab::record_result(int index, TrialResult result) {
  if (!results_[index]) results_[index] = std::move(result);
  for (; is_busy() && results_[next_index_]; ++next_index_) background_trial_.reset();
}

}  // namespace unfog
