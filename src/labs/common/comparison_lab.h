// The base of the labs that run a grid of independent trials, methods × seeds.
//
// Trial i is method i % method_count on seed index i / method_count. The first seed's trials run in
// lockstep in this engine, which keeps them for display. It then runs the others in ascending
// order, and hands them out as jobs in descending order. It never waits for a job: it runs any
// trial that still has no result. Results are aggregated in index order, so they do not depend on
// which engine ran a trial, or on when its result arrived.
//
// A job is the lab's own source with the extra key `job`: [begin, end), a range of trial indices.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "labs/common/lab.h"
#include "labs/common/trial.h"

namespace unfog {

struct TrialGrid {
  int method_count = 1;  // Methods that share data or a random stream form one trial.
  int seed_count = 1;
  int sweep_count = 0;  // Further seed indices, after `seed_count`, which only find_result returns.
  std::function<std::unique_ptr<Trial>(int method_index, int seed_index)> create_trial;

  // An order-of-magnitude estimate of a trial's run time. It only determines the size of jobs.
  double trial_seconds = 0;

  float display_seconds = 0;             // For each step of the first seed.
  bool runs_first_seed_on_open = false;  // So that no view lacks its results.
  bool can_pause_within_trial = false;
};

struct TrialResult {
  std::vector<double> metrics;
  std::vector<Curve> curves;

  void serialize(auto& serializer) { serializer(metrics, curves); }
};

class ComparisonLab : public Lab, public JobSource {
 public:
  [[nodiscard]] bool is_busy() const final { return next_index_ < range_.end; }
  float step() final;
  Json claim_job() final;
  void submit_job_result(const Json& result) final;
  [[nodiscard]] const Record& get_record() const final { return record_; }
  [[nodiscard]] View build_view() const final;
  [[nodiscard]] Json get_metrics() const final;
  [[nodiscard]] std::uint64_t compute_digest() const final;

 protected:
  // The subclass's constructor must call start().
  ComparisonLab(Record record, const LabContext& context);

  // Replaces the settings and the grid, and discards all results. If it throws, nothing changes.
  void start(const Settings& settings, TrialGrid grid);

  // On entry, `view.progress` is set and `view.tally` counts the finished seeds.
  virtual void populate_view(View& view) const = 0;
  [[nodiscard]] virtual Json compute_metrics() const = 0;

  // Whether the grid must include the trials that are only displayed. Also true within a job.
  [[nodiscard]] bool needs_display_trials() const { return is_interactive_ || job_ != nullptr; }

  template <class TrialType = Trial>
  [[nodiscard]] const TrialType& get_first_trial(int method_index = 0) const {
    return static_cast<const TrialType&>(*first_trials_[method_index]);
  }

  // Null until both that trial and the method's first trial have finished.
  [[nodiscard]] const TrialResult* find_result(int method_index, int seed_index) const;

  // One element for each finished seed, in seed order.
  [[nodiscard]] std::vector<Curve> collect_curves(int method_index, int curve_index) const;
  [[nodiscard]] std::vector<double> collect_metric(int method_index, int metric_index) const;

 private:
  struct TrialRange {
    int begin, end;
  };

  static TrialRange parse_job(const Json& job, const TrialGrid& grid);
  [[nodiscard]] bool is_first_seed_running() const { return next_index_ < grid_.method_count; }
  [[nodiscard]] float compute_progress() const;
  void step_trial(Trial& trial, int index);
  void record_result(int index, TrialResult result);

  Record record_;
  bool is_interactive_;
  std::shared_ptr<const Json> job_;
  TrialGrid grid_;
  TrialRange range_{};     // The trials that this engine must finish.
  int next_index_ = 0;     // The first of them that has no result.
  int unclaimed_end_ = 0;  // Trials from this index on have been handed out.
  std::vector<std::optional<TrialResult>> results_;
  std::vector<std::unique_ptr<Trial>> first_trials_;
  std::unique_ptr<Trial> background_trial_;  // Trial `next_index_`, after the first seed.
};

template <class LabType>
std::unique_ptr<Lab> create_lab(Record record, const LabContext& context) {
  return std::make_unique<LabType>(std::move(record), context);
}

}  // namespace unfog
