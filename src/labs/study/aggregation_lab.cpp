#include <nlohmann/json.hpp>

#include "core/string_utils.h"
#include "evaluation/simulated_teacher.h"
#include "labs/study/aggregation_report.h"
#include "labs/study/labs.h"
#include "labs/study/simulated_labellers.h"
#include "labs/study/study_export.h"
#include "labs/study/submission_filter.h"

namespace unfog {
namespace {

// A packed study's clips lack the features to learn from.
std::shared_ptr<const ClipSet> get_full_clips(const LabContext& context) {
  return context.clips && !context.clips->is_published ? context.clips : nullptr;
}

// The first kMaxRowCount of `rows`, under `header`.
TableView make_notice_table(const std::string& title, std::vector<std::string> header,
                            std::vector<std::vector<std::string>> rows) {
  constexpr std::size_t kMaxRowCount = 200;
  const bool is_truncated = rows.size() > kMaxRowCount;
  if (is_truncated) rows.resize(kMaxRowCount);
  rows.insert(rows.begin(), std::move(header));
  return {title, is_truncated ? "The first 200. unfog pool lists them all." : "", std::move(rows)};
}

struct PoolConfig {
  std::string reward;
  int simulated_count;
  std::uint64_t seed;
};

class AggregationLab final : public Lab, public RewardExporter, public DataExporter {
 public:
  AggregationLab(Record record, const LabContext& context)
      : record_(std::move(record)),
        config_{record_.settings.get_string("reward"), record_.settings.get_int("simulated"),
                static_cast<std::uint64_t>(record_.settings.get_int64("seed"))},
        true_weights_(sample_true_weights(4, Random(config_.seed, "taste"))) {
    require_no_events(record_);
    const std::shared_ptr<const SubmissionSet> submissions =
        config_.simulated_count > 0 ? std::make_shared<SubmissionSet>(simulate_submissions(
                                          config_.simulated_count, true_weights_, config_.seed))
                                    : context.submissions;
    if (submissions)
      submissions_ = filter_submissions(*submissions, get_full_clips(context), record_);
    if (submissions_.dataset || context.is_interactive) return;
    if (!submissions_.missing_clips.empty())
      throw InputError(ErrorCode::kInvalidData, submissions_.missing_clips);
    const auto& rejected = submissions_.rejected;
    throw InputError(ErrorCode::kInvalidData,
                     rejected.empty()
                         ? "There are no answers to pool. Give results or labels to unfog pool."
                         : "Nothing can be pooled. " + quote_text(rejected[0].source) + ": " +
                               rejected[0].reason);
  }

  [[nodiscard]] bool is_busy() const override { return submissions_.dataset && !is_ready(); }

  float step() override {
    if (!is_busy()) return 0;
    if (report_) {
      report_->step();
    } else {
      features_ = submissions_.dataset->compute_features(config_.reward, config_.seed);
      report_.emplace(*submissions_.dataset, *features_, submissions_.preferences);
    }
    return 0;
  }

  [[nodiscard]] const Record& get_record() const override { return record_; }

  [[nodiscard]] View build_view() const override {
    View view{.tally =
                  format_count(std::ssize(submissions_.preferences.labellers),
                               config_.simulated_count > 0 ? "simulated labeller" : "labeller")};
    if (is_ready()) {
      view.headline = "One reward from " + view.tally;
      report_->populate_view(view);
      view.controls = make_export_controls(true);
      view.controls.back().controls.push_back({"Table of labellers", "data", "labellers.csv"});
      view.controls.append_range(submissions_.dataset->make_column_controls(record_));
    } else if (is_busy()) {
      view.headline = "Pooling";
      view.progress = report_ ? report_->get_progress() : 0;
    } else {
      view.headline = submissions_.missing_clips.empty() ? "Pool the results of a study"
                                                         : "Now add the clips that were shown";
      view.note =
          "Drop result files here, or paste result links, or drop a form's CSV export that has the "
          "links in a column. For your own clips, add their CSV file, and any table of labels.";
      if (!submissions_.missing_clips.empty()) view.note = submissions_.missing_clips;
      view.sheets = {{"What a table of labels looks like",
                      "A choice is first, second, equal or skip. Results from Unfog's own studies "
                      "need no table.",
                      {{"first", "second", "choice", "labeller"},
                       {"walk-1", "walk-2", "first", "p1"},
                       {"walk-2", "walk-3", "equal", "p2"}}}};
    }
    view.controls.insert(view.controls.begin(), {"",
                                                 {{"Add files", "files", "", "", true, !is_ready()},
                                                  {"Paste links", "paste"},
                                                  {"Clear", "clear"}}});
    view.status = view.headline;
    populate_notices(view);
    return view;
  }

  [[nodiscard]] Json get_metrics() const override {
    Json metrics = is_ready() ? report_->get_metrics() : Json::object();
    metrics["study"] = submissions_.study;
    metrics["task"] = submissions_.task;
    Json rejected = Json::array();
    for (const auto& [source, reason] : submissions_.rejected)
      rejected.push_back({{"source", source}, {"cause", reason}});
    metrics["set_aside"] = rejected;
    metrics["warnings"] = submissions_.warnings;
    if (config_.simulated_count > 0 && is_ready()) {
      const auto weights = metrics["weights"].get<std::vector<double>>();
      metrics["alignment"] = Eigen::Vector4d::Map(weights.data()).normalized().dot(true_weights_);
    }
    return metrics;
  }

  [[nodiscard]] std::uint64_t compute_digest() const override {
    return hash_metrics(get_metrics());
  }

  [[nodiscard]] Json export_reward() const override {
    if (!is_ready()) throw InputError(ErrorCode::kInvalidState, "The reward is not ready yet.");
    return report_->export_reward();
  }

  [[nodiscard]] std::vector<DatasetArray> export_data(const std::string& part) const override {
    if (!submissions_.dataset)
      throw InputError(ErrorCode::kInvalidState, "There are no answers to export.");
    return export_study_data(part, submissions_.dataset->get_clips(), submissions_.preferences);
  }

 private:
  [[nodiscard]] bool is_ready() const { return report_ && report_->get_progress() == 1; }

  void populate_notices(View& view) const {
    std::vector<std::vector<std::string>> rows;
    rows.reserve(submissions_.warnings.size());
    for (const std::string& warning : submissions_.warnings)
      rows.push_back({std::to_string(rows.size() + 1), warning});
    if (!rows.empty()) {
      view.note += " See " + format_count(std::ssize(rows), "warning") + " below.";
      view.sheets.insert(view.sheets.begin(),
                         make_notice_table("Warnings", {"No.", "Warning"}, rows));
    }
    rows.clear();
    for (const auto& [source, reason] : submissions_.rejected) rows.push_back({source, reason});
    if (rows.empty()) return;
    view.status += ". " + std::to_string(rows.size()) + " set aside";
    view.note += " " + format_count(std::ssize(rows), "result") + " set aside, as listed below.";
    view.sheets.insert(view.sheets.begin(),
                       make_notice_table("Set aside", {"Source", "Why"}, rows));
  }

  Record record_;
  PoolConfig config_;
  Eigen::VectorXd true_weights_;  // of simulated labellers
  FilteredSubmissions submissions_;
  std::optional<ClipFeatureSets> features_;
  std::optional<AggregationReport> report_;
};

}  // namespace

std::unique_ptr<Lab> make_aggregation_lab(Record record, const LabContext& context) {
  return std::make_unique<AggregationLab>(std::move(record), context);
}

}  // namespace unfog
