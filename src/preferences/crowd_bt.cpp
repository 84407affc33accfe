#include "preferences/crowd_bt.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "math/hash.h"

namespace unfog {
namespace {

constexpr int kFoldCount = 5;

int get_fold(const IndexLabel& label) {
  return static_cast<int>((Hash().add(label.get_sorted_pair()).get_value() >> 20) % kFoldCount);
}

std::vector<IndexLabel> exclude_fold(int fold, std::span<const IndexLabel> labels) {
  std::vector<IndexLabel> training_labels(labels.begin(), labels.end());
  std::erase_if(training_labels, [&](const IndexLabel& label) { return get_fold(label) == fold; });
  return training_labels;
}

float compute_return_difference(const ClipFeatures& features, const Eigen::VectorXd& weights,
                                const IndexLabel& label) {
  return static_cast<float>(weights.dot(
      (features.get_matrix().col(label.clips[0]) - features.get_matrix().col(label.clips[1]))
          .cast<double>()));
}

// A `return_difference` of 0 counts as a random guess, seeded by the pair.
bool is_predicted(float return_difference, const IndexLabel& label) {
  return return_difference == 0
             ? (label.get_sorted_choice() == Choice::kLeft) == (get_fold(label) % 2 == 0)
             : (return_difference > 0) == (label.choice == Choice::kLeft);
}

struct LabellerNoiseEstimate {
  LabellerNoise noise;
  float random_probability = 0;  // posterior probability that most answers are random
};

// Posterior mean over a grid of 8 lapse rates. Each rate is paired with the tie margin under which
// the expected number of ties equals the observed number.
LabellerNoiseEstimate estimate_noise(std::span<const IndexLabel> labels,
                                     std::span<const float> return_differences) {
  const std::array lapse_rates{Float4{0.01F, 0.03F, 0.1F, 0.2F}, Float4{0.35F, 0.5F, 0.75F, 1}};
  std::array masses{Float4{0.35F, 0.2F, 0.12F, 0.07F}, Float4{0.04F, 0.03F, 0.03F, 0.16F}};
  const auto tie_count =
      static_cast<float>(std::ranges::count(labels, Choice::kEqual, &IndexLabel::choice));
  std::array<Float4, 2> tie_margins{splat(1.001F), splat(1.001F)};
  std::array<Float4, 2> log_likelihoods{};
  for (const int half : {0, 1}) {
    Float4 indifference = splat(2.5F);  // δ, found by bisection
    for (int iteration = 2; tie_count > 0 && iteration < 12; ++iteration) {
      Float4 expected_ties{};
      for (const float return_difference : return_differences)
        expected_ties += compute_choice_probabilities(splat(return_difference), exp(indifference),
                                                      lapse_rates[half])[2];
      indifference +=
          (expected_ties < tie_count ? splat(5) : splat(-5)) / static_cast<float>(1 << iteration);
      tie_margins[half] = exp(indifference);
    }
    for (std::size_t i = 0; i < labels.size(); ++i)
      log_likelihoods[half] +=
          log(compute_choice_probabilities(splat(return_differences[i]), tie_margins[half],
                                           lapse_rates[half])[static_cast<int>(labels[i].choice)]);
  }
  const float max_log_likelihood = reduce_max(max(log_likelihoods[0], log_likelihoods[1]));
  for (const int half : {0, 1})
    masses[half] *= exp(max(splat(-40), log_likelihoods[half] - max_log_likelihood));
  const float total = sum(masses[0] + masses[1]);
  const auto posterior_mean = [&](const std::array<Float4, 2>& values) {
    return sum(masses[0] * values[0] + masses[1] * values[1]) / total;
  };
  return {
      {std::max(1.001F, posterior_mean(tie_margins)), std::min(1.F, posterior_mean(lapse_rates))},
      (masses[1][2] + masses[1][3]) / total};
}

// `labels` must be sorted by labeller.
LaplacePosterior fit_shared_weights(const ClipFeatures& features,
                                    std::span<const IndexLabel> labels) {
  constexpr int kRoundCount = 3;
  const std::vector<Comparison> comparisons = make_comparisons(features.get_matrix(), labels);
  std::vector<LabellerNoise> noises(labels.size(),
                                    {estimate_default_noise(comparisons).tie_margin, 0.15F});
  std::vector<float> return_differences(labels.size());
  Eigen::VectorXd mode = Eigen::VectorXd::Zero(features.get_feature_count());
  for (int round = 0; round < kRoundCount; ++round) {
    mode = LaplacePosterior(comparisons, noises, mode).get_mode();
    for (std::size_t first = 0, end = 0; first < labels.size(); first = end) {
      for (; end < labels.size() && labels[end].labeller == labels[first].labeller; ++end)
        return_differences[end] = compute_return_difference(features, mode, labels[end]);
      std::ranges::fill(std::span(noises).subspan(first, end - first),
                        estimate_noise(labels.subspan(first, end - first),
                                       std::span(return_differences).subspan(first, end - first))
                            .noise);
    }
  }
  return {comparisons, noises, mode};
}

// Whether a reward fitted to `labels` alone predicts them better than chance, at the 1% level.
bool has_individual_reward(const ClipFeatures& features, std::span<const IndexLabel> labels) {
  AccuracyCounter accuracy;
  for (int fold = 0; fold < kFoldCount; ++fold) {
    const Eigen::VectorXd weights =
        LaplacePosterior(features.get_matrix(), exclude_fold(fold, labels)).get_mode();
    for (const IndexLabel& label : labels) {
      if (label.is_strict() && get_fold(label) == fold)
        accuracy.add(is_predicted(compute_return_difference(features, weights, label), label));
    }
  }
  return 2 * accuracy.correct_count - accuracy.total_count >
         2.8 * std::sqrt(accuracy.total_count);  // 2.8 allows for the dependence between folds
}

}  // namespace

CrowdBtModel::CrowdBtModel(const ClipFeatures& linear, const ClipFeatures& model,
                           std::span<const IndexLabel> labels, int labeller_count)
    : linear_(linear), model_(model), labeller_offsets_{0}, labeller_stats_(labeller_count) {
  std::vector<std::vector<IndexLabel>> labels_by_labeller(labeller_count);
  for (const IndexLabel& label : labels) {
    if (label.is_skip()) {
      ++labeller_stats_[label.labeller].skip_count;
    } else {
      labels_by_labeller[label.labeller].push_back(label);
    }
  }
  for (const std::vector<IndexLabel>& own_labels : labels_by_labeller) {
    labels_.insert(labels_.end(), own_labels.begin(), own_labels.end());
    labeller_offsets_.push_back(static_cast<int>(labels_.size()));
  }
  held_out_differences_.resize(labels_.size());
}

float CrowdBtModel::get_progress() const {
  const auto labeller_count = static_cast<float>(labeller_stats_.size());
  if (step_count_ <= kFoldCount + 1)
    return 0.9F * static_cast<float>(step_count_) / (kFoldCount + 2);
  return 1 - 0.1F * (labeller_count - static_cast<float>(step_count_ - kFoldCount - 2)) /
                 labeller_count;
}

void CrowdBtModel::step() {
  constexpr int kSampleCount = 256;
  const int step = step_count_++;
  if (step < kFoldCount) {
    const Eigen::VectorXd weights =
        fit_shared_weights(model_, exclude_fold(step, labels_)).get_mode();
    for (std::size_t i = 0; i < labels_.size(); ++i) {
      if (get_fold(labels_[i]) != step) continue;
      held_out_differences_[i] = compute_return_difference(model_, weights, labels_[i]);
      if (labels_[i].is_strict())
        overall_accuracy_.add(is_predicted(held_out_differences_[i], labels_[i]));
    }
  } else if (step == kFoldCount) {
    const LaplacePosterior posterior = fit_shared_weights(linear_, labels_);
    Random random(0, "crowd");
    linear_weights_ = posterior.get_mode();
    linear_samples_ = posterior.sample_weights(kSampleCount, random);
  } else if (step == kFoldCount + 1) {
    weights_ =
        &model_ == &linear_ ? linear_weights_ : fit_shared_weights(model_, labels_).get_mode();
  } else {
    evaluate_labeller(step - kFoldCount - 2);
  }
}

void CrowdBtModel::evaluate_labeller(int labeller) {
  LabellerStats& stats = labeller_stats_[labeller];
  stats.answer_count = labeller_offsets_[labeller + 1] - labeller_offsets_[labeller];
  const auto labels = std::span(labels_).subspan(labeller_offsets_[labeller], stats.answer_count);
  const auto return_differences =
      std::span(held_out_differences_).subspan(labeller_offsets_[labeller], stats.answer_count);
  const LabellerNoiseEstimate estimate = estimate_noise(labels, return_differences);
  stats.reliability = 1 - estimate.noise.lapse_rate;
  stats.weights = LaplacePosterior(linear_.get_matrix(), labels).get_mode();

  AccuracyCounter other_accuracy = overall_accuracy_;
  std::map<ClipPair, Choice> first_choices;
  std::vector<int> response_times;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    other_accuracy.correct_count -=
        static_cast<int>(labels[i].is_strict() && is_predicted(return_differences[i], labels[i]));
    other_accuracy.total_count -= static_cast<int>(labels[i].is_strict());
    const auto [first, is_new] =
        first_choices.emplace(labels[i].get_sorted_pair(), labels[i].get_sorted_choice());
    stats.repeat_count += static_cast<int>(!is_new);
    stats.consistent_repeat_count +=
        static_cast<int>(!is_new && first->second == labels[i].get_sorted_choice());
    if (labels[i].milliseconds > 0) response_times.push_back(labels[i].milliseconds);
  }
  std::ranges::sort(response_times);
  if (!response_times.empty())
    stats.median_seconds = (1.0 * response_times[response_times.size() / 2] +
                            response_times[(response_times.size() - 1) / 2]) /
                           2000;

  // If the pooled reward predicts no labeller, the features may be at fault, so none is flagged.
  if (estimate.random_probability < 0.5F || other_accuracy.get_fraction().value_or(0) < 0.6) return;
  stats.has_individual_reward = has_individual_reward(linear_, labels);
  stats.is_random = !stats.has_individual_reward;
}

AccuracyCounter CrowdBtModel::compute_accuracy(bool exclude_random) const {
  AccuracyCounter accuracy;
  for (std::size_t i = 0; i < labels_.size(); ++i) {
    if (labels_[i].is_strict() &&
        !(exclude_random && labeller_stats_[labels_[i].labeller].is_random))
      accuracy.add(is_predicted(held_out_differences_[i], labels_[i]));
  }
  return accuracy;
}

// Only a labeller's first answer to each pair counts.
std::optional<double> CrowdBtModel::compute_agreement() const {
  struct ChoiceCounts {
    std::array<int, 3> counts{};
    int last_labeller = -1;  // index of the last labeller counted
  };
  std::map<ClipPair, ChoiceCounts> pairs;
  double agreement_count = 0;
  double comparison_count = 0;
  for (const IndexLabel& label : labels_) {
    ChoiceCounts& choice_counts = pairs[label.get_sorted_pair()];
    if (std::exchange(choice_counts.last_labeller, label.labeller) == label.labeller) continue;
    comparison_count += std::reduce(choice_counts.counts.begin(), choice_counts.counts.end());
    agreement_count += choice_counts.counts[static_cast<int>(label.get_sorted_choice())]++;
  }
  return comparison_count == 0 ? std::nullopt : std::optional(agreement_count / comparison_count);
}

}  // namespace unfog
