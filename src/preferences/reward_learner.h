// Keeps a reward model synchronized with a list of labelled pairs that can grow and shrink, and
// derives queries and planning objectives from it. Results depend only on the seed and the list.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "planning/mpc.h"
#include "preferences/query_synthesis.h"

namespace unfog {

class RewardLearner {
 public:
  RewardLearner(std::unique_ptr<RewardModel> model, std::uint64_t seed)
      : model_(std::move(model)), seed_(seed) {}

  // These two only update the list; `fit_pending` updates the model.
  void add(ObservationLabel pair) { pairs_.push_back(std::move(pair)); }
  void truncate(std::size_t count);
  [[nodiscard]] std::size_t get_pair_count() const { return pairs_.size(); }

  // Fits a bounded number of pending pairs.
  void fit_pending();
  [[nodiscard]] bool is_up_to_date() const {
    return has_started_ && fitted_count_ == pairs_.size();
  }
  [[nodiscard]] float get_progress() const {
    return static_cast<float>(fitted_count_) / static_cast<float>(pairs_.size() + 1);
  }

  // Oldest first. A nonlinear model has a summary only for the counts at which it was fitted.
  [[nodiscard]] std::vector<PosteriorSummary> get_summary_history() const;

  // The methods below require `is_up_to_date()`.
  [[nodiscard]] const PosteriorSummary& get_summary() const { return summaries_.back().second; }
  [[nodiscard]] const RewardModel& get_model() const { return *model_; }

  // The random stream of the next query.
  [[nodiscard]] Random make_query_random() const { return Random(seed_, "query", pairs_.size()); }

  // A column for each clip of a recently skipped pair.
  [[nodiscard]] Eigen::MatrixXf compute_skipped_features() const;

  // `rule` is one of `get_query_rules()`. For the other parameters, see `SynthesizedClips`.
  [[nodiscard]] Query generate_query(const std::string& rule,
                                     const TrajectoryLibrary& initial_clips,
                                     const RolloutEngine& rollout_engine) const;

  // The return minus `pessimism` standard deviations of its advantage over the mean labelled clip.
  // A negative value is an exploration bonus.
  [[nodiscard]] PlanningObjective make_objective(float pessimism) const;

  // For each answer, whether it is improbable and the posterior gives over 90% to a side that was
  // not chosen.
  [[nodiscard]] std::vector<bool> find_contradictions() const;

  [[nodiscard]] std::span<const ObservationLabel> get_pairs() const { return pairs_; }

 private:
  void record_summary();

  std::unique_ptr<RewardModel> model_;
  std::uint64_t seed_;
  std::vector<ObservationLabel> pairs_;
  std::size_t fitted_count_ = 0;
  bool has_started_ = false;  // whether `fit_pending` has run since the model was cleared
  std::vector<std::pair<std::size_t, PosteriorSummary>> summaries_;  // keyed by pair count
};

}  // namespace unfog
