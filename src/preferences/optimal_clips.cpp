#include "preferences/optimal_clips.h"

#include <algorithm>

#include "math/matmul.h"
#include "planning/elite_search.h"

namespace unfog {
namespace {

using PairScore = std::function<float(int first, int second)>;

// `features` has a column for each clip.
PairScore make_eubo_score(const PosteriorSamples& samples, const Eigen::MatrixXf& features) {
  constexpr float kMaxRegret = 2;  // so that a few samples with large penalties do not dominate
  constexpr float kInformationWeight = 2.5F;  // per bit; removing all expected regret is worth 1
  PosteriorSamples returns = samples;  // with a row of returns for each clip, in place of weights
  returns.weights = Batch(static_cast<int>(features.cols()), samples.weights.columns());
  matmul(to_batch(features), samples.weights, returns.weights);
  Eigen::MatrixXf regrets = returns.get_reward_weights().transpose();  // a column for each clip
  const Eigen::VectorXf best_returns = regrets.rowwise().maxCoeff();
  regrets = (-(regrets.colwise() - best_returns)).cwiseMin(kMaxRegret);
  const float regret = regrets.colwise().mean().minCoeff() + 1e-6F;
  return
      [regret, returns = std::move(returns), regrets = std::move(regrets)](int first, int second) {
        const float remaining = regrets.col(first).cwiseMin(regrets.col(second)).mean() / regret;
        const float information = compute_return_information(returns, [&](int q) {
          return returns.weights.packet_at(first, q) - returns.weights.packet_at(second, q);
        });
        return kInformationWeight * information - remaining;
      };
}

// `samples` and `features` must outlive the result.
PairScore make_pair_score(const std::string& rule, const RewardModel& model,
                          const PosteriorSamples& samples, const Eigen::MatrixXf& features,
                          Random& random) {
  if (rule == "regret" && model.has_normalized_samples()) return make_eubo_score(samples, features);
  if (rule == "random") return [&random](int, int) { return random.sample_uniform(); };
  return [&, acquisition = make_acquisition(rule, model, model.get_library().features, false,
                                            random)](int first, int second) {
    const float value = acquisition.evaluate(samples, features.col(first), features.col(second));
    if (acquisition.is_symmetric) return value;
    return std::max(value,
                    acquisition.evaluate(samples, features.col(second), features.col(first)));
  };
}

// For each clip, a column for each variable of `task.visible_differences`, in units of its entry.
std::vector<Eigen::MatrixXf> get_visible_states(const PreferenceTask& task,
                                                const TrajectoryLibrary& clips) {
  const auto units =
      Eigen::ArrayXf::Map(task.visible_differences.data(), std::ssize(task.visible_differences));
  std::vector<Eigen::MatrixXf> states(clips.controls.cols());
  for (int clip = 0; clip < std::ssize(states); ++clip)
    states[clip] =
        (clips.get_states(clip).topRows(units.size()).array().colwise() / units).transpose();
  return states;
}

// Takes two results of `get_visible_states`. If a task sets no thresholds, any two clips qualify.
bool are_visibly_different(const Eigen::MatrixXf& first, const Eigen::MatrixXf& second) {
  return first.size() == 0 ||
         (first - second).colwise().squaredNorm().maxCoeff() >= static_cast<float>(first.rows());
}

}  // namespace

Eigen::MatrixXf OptimalClips::find_optima(const Eigen::MatrixXf& rewards, Random& random) const {
  const PreferenceTask& task = rollout_engine_.get_task();
  const TrajectoryLibrary& library = model_.get_library();
  EliteSearch search(rollout_engine_, rewards, library.max_uncertainty);
  if (task.is_stochastic()) {  // the library's features are for another scenario
    EliteSearch shortlist = search;
    shortlist.add_candidates(library.controls, library);
    search.add_candidates(shortlist.get_elites());
  } else {
    search.add_candidates(library.controls, library);
  }
  if (recent_controls_.cols() > 0) search.add_candidates(recent_controls_);
  int generation_count = task.is_stochastic() ? 3 : 6;
  if (task.is_expensive) generation_count = 1;
  search.run_generations(generation_count, random);
  return search.get_elites();
}

Eigen::VectorXf OptimalClips::find_best_controls(Random& random) const {
  constexpr int kPopulationSize = 64;
  return find_optima(model_.get_weights().replicate(1, kPopulationSize), random).col(0);
}

Query OptimalClips::select_query(const std::string& rule, const Eigen::MatrixXf& excluded,
                                 Random& random) const {
  constexpr int kOptimumCount = 48;
  constexpr int kMeanCount = 4;  // of those, optima of the mean
  constexpr int kExtraCount = 8;
  constexpr float kPenalty =
      1e4F;  // far above any score, so a pair is found even if none qualifies
  Eigen::MatrixXf rewards = model_.sample(kOptimumCount, random).get_reward_weights();
  rewards.leftCols(kMeanCount) = model_.get_weights().replicate(1, kMeanCount);
  // Library clips are appended in case the optima all look the same.
  const Eigen::MatrixXf& library_controls = model_.get_library().controls;
  Eigen::MatrixXf controls = find_optima(rewards, random);
  controls.conservativeResize(Eigen::NoChange, kOptimumCount + kExtraCount);
  for (auto column : controls.rightCols(kExtraCount).colwise())
    column = library_controls.col(random.sample_index(static_cast<int>(library_controls.cols())));
  const TrajectoryLibrary clips = rollout_engine_.build_library(remove_duplicate_columns(controls));
  const std::vector<Eigen::MatrixXf> states = get_visible_states(rollout_engine_.get_task(), clips);

  const PosteriorSamples samples =
      model_.sample(model_.has_normalized_samples() ? 256 : 128, random);
  const PairScore score = make_pair_score(rule, model_, samples, clips.features, random);
  std::vector<float> penalties(states.size());
  for (int clip = 0; clip < std::ssize(states); ++clip)
    penalties[clip] = is_near_excluded(excluded, clips.features.col(clip)) ? kPenalty : 0;
  ClipPair best{};
  float best_value = -10 * kPenalty;
  for (int first = 0; first < std::ssize(states); ++first) {
    for (int second = 0; second < first; ++second) {
      const bool is_visible = are_visibly_different(states[first], states[second]);
      const float value = (is_visible ? score(first, second) : -3 * kPenalty) - penalties[first] -
                          penalties[second];
      if (value <= best_value) continue;
      best = {first, second};
      best_value = value;
    }
  }
  if (random.sample_index(2) == 1) std::swap(best[0], best[1]);
  return {clips.controls.col(best[0]), clips.controls.col(best[1])};
}

}  // namespace unfog
