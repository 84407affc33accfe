#include "preferences/hybrid_reward.h"

#include <algorithm>

#include "math/matmul.h"
#include "planning/elite_search.h"

namespace unfog {
namespace {

constexpr int kHybridSampleCount = 256;

// Half of each feature's range over `library`. A feature that is nearly constant gets a share of
// the others' ranges, so that its noise is not amplified.
Eigen::VectorXf compute_feature_ranges(const TrajectoryLibrary& library) {
  const Eigen::VectorXf ranges =
      (library.features.rowwise().maxCoeff() - library.features.rowwise().minCoeff()) / 2;
  return ranges.cwiseMax(ranges.mean() / 4 + 1e-6F);
}

}  // namespace

HybridReward::HybridReward(const PreferenceTask& task, const TrajectoryLibrary& library,
                           DynamicsModel& dynamics, std::uint64_t seed)
    : RewardModel(task, library, seed),
      features_(task),
      dictionary_(features_, compute_feature_ranges(library)),
      posterior_(std::in_place, dictionary_, seed) {
  const int reward_count = task.is_expensive ? 96 : 384;
  const int generation_count = task.is_expensive || task.is_stochastic() ? 8 : 16;
  Random random(seed, "prior optima");
  const RolloutEngine rollout_engine(task, dynamics, features_);
  EliteSearch search(rollout_engine, posterior_->sample(reward_count, random).get_reward_weights(),
                     library.max_uncertainty);
  search.add_candidates(library.controls, library.recompute_features(features_));
  Eigen::MatrixXf controls(library.controls.rows(), 2 * reward_count);
  search.run_generations(generation_count / 2, random);
  controls.rightCols(reward_count) = search.get_elites();
  search.run_generations(generation_count / 2, random);
  controls.leftCols(reward_count) = search.get_elites();
  if (task.is_expensive) {  // its short search would lose the extremal trajectories, which are last
    controls.conservativeResize(Eigen::NoChange, 3 * reward_count);
    controls.rightCols(reward_count) = library.controls.rightCols(reward_count);
  }
  library_ = rollout_engine.build_library(remove_duplicate_columns(controls));
  library_.max_uncertainty = library.max_uncertainty;
  library_features_ = to_batch(library_.features);
  HybridReward::fit();
  describer_.emplace(task, library_, returns_);
}

void HybridReward::fit() {
  constexpr float kMinAdvantage = 0.5F;  // in logits; a labeller cannot tell smaller ones apart
  constexpr float kMaxRegret = 1;
  constexpr float kNegligibleRegret = 0.15F;
  Random random(seed_, "hybrid fit");
  samples_ = posterior_->sample(kHybridSampleCount, random);
  Batch returns(library_features_.columns(), kHybridSampleCount);
  matmul(library_features_, samples_.weights, returns);
  returns_ = to_matrix(returns);
  for (int i = 0; i < kHybridSampleCount; ++i) {
    const float best = returns_.col(i).maxCoeff();
    Eigen::VectorXf sorted = returns_.col(i);
    const auto median = sorted.begin() + sorted.size() / 2;
    std::nth_element(sorted.begin(), median, sorted.end());
    const float temperature = 1 / std::max(best - *median, kMinAdvantage);
    samples_.temperature[i / 4][i % 4] = temperature;
    returns_.col(i) = temperature * (returns_.col(i).array() - best);
  }
  Eigen::Index best = 0;
  returns_.cwiseMax(-kMaxRegret).rowwise().sum().maxCoeff(&best);
  const Eigen::ArrayXf regrets = -returns_.row(best).transpose();
  confidence_ = (regrets < kNegligibleRegret).cast<float>().mean();
  const Eigen::ArrayXf shares = 1 / (1 + regrets.square());
  weights_ = samples_.get_reward_weights().lazyProduct((shares / shares.sum()).matrix());
}

PosteriorSamples HybridReward::sample(int count, Random& random) const {
  const std::vector<Float4> zeros(count / 4);
  PosteriorSamples samples{Batch(samples_.weights.rows(), count), zeros, zeros, zeros};
  // Related samples are adjacent, and a stride that is coprime to their count separates them.
  constexpr int kStride = 99;
  for (int i = 0, source = random.sample_index(kHybridSampleCount); i < count; ++i) {
    source = (source + kStride) % kHybridSampleCount;
    samples.weights.set_column(i, samples_.weights.get_column(source));
    for (const auto member : {&PosteriorSamples::tie_margin, &PosteriorSamples::lapse_rate,
                              &PosteriorSamples::temperature})
      (samples.*member)[i / 4][i % 4] = (samples_.*member)[source / 4][source % 4];
  }
  return samples;
}

PosteriorSummary HybridReward::summarize() const {
  constexpr int kLinearFitCount = 32;
  PosteriorSummary summary = summarize_linear_fits(
      library_.features.topRows(task_.get_feature_count()),
      returns_(Eigen::placeholders::all,
               Eigen::seqN(0, kLinearFitCount, returns_.cols() / kLinearFitCount))
          .transpose(),
      !task_.has_engineered_features);
  summary.confidence = confidence_;
  summary.confidence_interval = {summary.confidence, summary.confidence};
  summary.beliefs = describer_->describe(returns_);
  return summary;
}

std::vector<Eigen::MatrixXf> HybridReward::export_layers() const {
  std::vector<Eigen::MatrixXf> tables{weights_.head(features_.get_named_count()) /
                                      static_cast<float>(task_.get_step_count())};
  for (int attribute = 0; attribute < std::ssize(task_.attributes); ++attribute) {
    const int ramp_count = features_.get_ramp_count(attribute);
    Eigen::MatrixXf& table =
        tables.emplace_back(Eigen::MatrixXf::Zero(kPhaseCount, ramp_count + 1));
    for (int phase = 0, row = features_.get_ramp_offset(attribute); phase < kPhaseCount; ++phase) {
      const auto step_count = static_cast<float>(features_.get_phase_length(phase));
      for (int ramp = 0; ramp < ramp_count; ++ramp)
        table(phase, ramp + 1) = table(phase, ramp) + weights_[row++] / step_count;
    }
  }
  return tables;
}

}  // namespace unfog
