#include "preferences/reward_learner.h"

#include <algorithm>
#include <span>

namespace unfog {

void RewardLearner::truncate(std::size_t count) {
  // A model that has received only part of the pending pairs has not been fitted.
  const bool is_model_valid = fitted_count_ < count || (fitted_count_ == count && is_up_to_date());
  pairs_.resize(count);
  std::erase_if(summaries_, [&](const auto& entry) { return entry.first > count; });
  if (is_model_valid || !has_started_) return;
  model_->clear();
  has_started_ = false;
  fitted_count_ = 0;
}

void RewardLearner::fit_pending() {
  constexpr std::size_t kMaxPairsPerCall = 100;
  if (is_up_to_date()) return;
  if (!has_started_ && model_->is_linear()) record_summary();
  has_started_ = true;
  for (const std::size_t end = std::min(pairs_.size(), fitted_count_ + kMaxPairsPerCall);
       fitted_count_ < end;) {
    const ObservationLabel& pair = pairs_[fitted_count_++];
    if (pair.is_skip()) continue;
    model_->add(pair);
    if (model_->is_linear()) record_summary();
  }
  if (!is_up_to_date() || model_->is_linear()) return;
  model_->fit();
  record_summary();
}

void RewardLearner::record_summary() {
  if (!summaries_.empty() && summaries_.back().first >= fitted_count_) return;
  PosteriorSummary& summary = summaries_.emplace_back(fitted_count_, model_->summarize()).second;
  for (const ObservationLabel& pair : std::span(pairs_).first(fitted_count_))
    summary.answer_count += static_cast<int>(pair.labeller != kDemonstrator && !pair.is_skip());
}

std::vector<PosteriorSummary> RewardLearner::get_summary_history() const {
  std::vector<PosteriorSummary> summaries;
  for (const auto& [count, summary] : summaries_) {
    if (!summaries.empty() && summaries.back().answer_count == summary.answer_count)
      summaries.pop_back();
    summaries.push_back(summary);
  }
  return summaries;
}

Eigen::MatrixXf RewardLearner::compute_skipped_features() const {
  constexpr std::size_t kSkipWindow = 6;  // number of later queries that a skip affects
  Eigen::MatrixXf excluded(model_->get_feature_map().get_feature_count(), 0);
  for (const ObservationLabel& pair :
       std::span(pairs_).last(std::min(pairs_.size(), kSkipWindow))) {
    if (!pair.is_skip()) continue;
    excluded.conservativeResize(Eigen::NoChange, excluded.cols() + 2);
    excluded.rightCols(2) << model_->compute_features(pair.clips[0]),
        model_->compute_features(pair.clips[1]);
  }
  return excluded;
}

Query RewardLearner::generate_query(const std::string& rule, const TrajectoryLibrary& initial_clips,
                                    const RolloutEngine& rollout_engine) const {
  Random random = make_query_random();
  return SynthesizedClips(*model_, initial_clips, rollout_engine, compute_skipped_features())
      .select_query(rule, *model_, random);
}

PlanningObjective RewardLearner::make_objective(float pessimism) const {
  constexpr int kSampleCount = 64;
  PlanningObjective objective{model_->get_weights()};
  if (pessimism == 0) return objective;
  objective.is_optimistic = pessimism < 0;
  Random random(seed_, "pessimism");
  const Eigen::MatrixXf rewards = model_->sample(kSampleCount, random).get_reward_weights();
  objective.reward_uncertainty_factor = pessimism / std::sqrt(float{kSampleCount}) *
                                        (rewards.colwise() - rewards.rowwise().mean()).transpose();
  objective.reference_features = model_->get_library().features.rowwise().mean();
  float clip_count = 0;
  for (const ObservationLabel& pair : pairs_) {
    if (pair.is_skip()) continue;
    const Eigen::VectorXf feature_sum =
        model_->compute_features(pair.clips[0]) + model_->compute_features(pair.clips[1]);
    objective.reference_features =
        (clip_count * objective.reference_features + feature_sum) / (clip_count + 2);
    clip_count += 2;
  }
  return objective;
}

std::vector<bool> RewardLearner::find_contradictions() const {
  constexpr int kSampleCount = 1024;
  Random random(seed_, "contradictions");
  const PosteriorSamples samples = model_->sample(kSampleCount, random);
  const auto is_contradicted = [&](const ObservationLabel& pair) {
    const Eigen::VectorXf difference =
        model_->compute_features(pair.clips[0]) - model_->compute_features(pair.clips[1]);
    Float4 left_counts{};
    Float4 probability_sums{};
    for (int q = 0; q < kSampleCount / 4; ++q) {
      const Float4 return_difference = samples.compute_returns(q, difference);
      left_counts += return_difference > 0 ? splat(1) : Float4{};
      probability_sums +=
          samples.predict_choices(q, return_difference)[static_cast<int>(pair.choice)];
    }
    const float left_probability = sum(left_counts) / kSampleCount;
    const float probability = sum(probability_sums) / kSampleCount;
    if (pair.choice == Choice::kEqual)
      return std::max(left_probability, 1 - left_probability) > 0.9F && probability < 0.1F;
    return (pair.choice == Choice::kLeft ? 1 - left_probability : left_probability) > 0.9F &&
           probability < 0.3F;
  };
  std::vector<bool> flags;
  for (const ObservationLabel& pair : pairs_) {
    if (pair.labeller != kDemonstrator) flags.push_back(!pair.is_skip() && is_contradicted(pair));
  }
  return flags;
}

}  // namespace unfog
