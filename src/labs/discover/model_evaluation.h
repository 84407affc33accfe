// One dynamics model in Discover, with its error and return curves.
#pragma once

#include <deque>
#include <memory>
#include <string>

#include "evaluation/planner_evaluation.h"
#include "models/ensemble.h"

namespace unfog {

class ModelEvaluation {
 public:
  // `kind` is "symbolic" or "neural".
  ModelEvaluation(const std::string& kind, const EnvironmentSpec& spec,
                  const std::string& operators, std::uint64_t seed);

  [[nodiscard]] Ensemble& get_model() const { return *model_; }
  [[nodiscard]] const std::string& get_color() const { return errors_.colour; }

  // A refit is several calls to `train`. The final refit of a run takes more.
  void begin_refit(bool is_final);
  [[nodiscard]] bool is_training() const { return round_ < round_count_; }
  void train();

  // The out-of-distribution error: the prediction error over the environment's whole state range,
  // relative to the standard deviation of the state changes there.
  [[nodiscard]] float compute_ood_error(const Environment& environment) const;

  // Records the current error, and queues a copy of the model. Calls to `evaluate_pending` compute
  // its return.
  void record_metrics(const std::shared_ptr<const Environment>& environment, int real_steps);
  [[nodiscard]] std::size_t get_pending_count() const { return pending_.size(); }
  void evaluate_pending();

  [[nodiscard]] const Series& get_errors() const { return errors_; }
  [[nodiscard]] const Series& get_returns() const { return returns_; }

 private:
  std::uint64_t seed_;
  std::unique_ptr<Ensemble> model_;
  int round_ = 0, round_count_ = 0;
  std::deque<std::pair<int, PlannerEvaluation>> pending_;
  Series errors_, returns_;
};

}  // namespace unfog
