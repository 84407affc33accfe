#include "preferences/misspecification_test.h"

#include <cmath>
#include <numbers>

#include "preferences/laplace_posterior.h"

namespace unfog {
namespace {

constexpr int kBasisCount = 8;
constexpr float kBasisSpacing = 0.6F;          // in standard deviations
constexpr float kWeightPriorDeviation = 1.5F;  // of a task feature's weight
constexpr float kBasisPriorDeviation = 5;  // of the basis functions' part of a return difference

// Returns a column for each answer: the left clip's summed triangular basis functions minus the
// right clip's.
Eigen::MatrixXf compute_basis_differences(const std::vector<const ObservationLabel*>& answers,
                                          int feature_count) {
  const auto variable_count = static_cast<int>(answers[0]->clips[0].rows()) - feature_count;
  Eigen::ArrayXf mean = Eigen::ArrayXf::Zero(variable_count);
  Eigen::ArrayXf mean_square = mean;
  for (const ObservationLabel* answer : answers) {
    for (const Eigen::MatrixXf& clip : answer->clips) {
      mean += clip.bottomRows(variable_count).rowwise().mean().array() /
              (2.F * static_cast<float>(answers.size()));
      mean_square += clip.bottomRows(variable_count).array().square().rowwise().mean() /
                     (2.F * static_cast<float>(answers.size()));
    }
  }
  const Eigen::ArrayXf spacing = kBasisSpacing * (mean_square - mean.square()).max(1e-12F).sqrt();
  Eigen::MatrixXf activations =
      Eigen::MatrixXf::Zero(kBasisCount * variable_count, std::ssize(answers));
  for (int i = 0; i < activations.cols(); ++i) {
    for (const int side : {0, 1}) {
      const float sign = side == 0 ? 1 : -1;
      for (int variable = 0; variable < variable_count; ++variable) {
        for (const float value : answers[i]->clips[side].row(feature_count + variable)) {
          const float position =
              std::clamp((value - mean[variable]) / spacing[variable] + (kBasisCount - 1) / 2.F,
                         0.F, kBasisCount - 1.001F);
          const auto lower_index = static_cast<int>(position);
          activations(kBasisCount * variable + lower_index, i) +=
              sign * (1 + static_cast<float>(lower_index) - position);
          activations(kBasisCount * variable + lower_index + 1, i) +=
              sign * (position - static_cast<float>(lower_index));
        }
      }
    }
  }
  return activations * kBasisPriorDeviation /
         std::sqrt(activations.squaredNorm() / static_cast<float>(activations.cols()) + 1e-12F);
}

}  // namespace

bool MisspecificationResult::is_poor_fit() const {
  return log_bayes_factor > std::numbers::ln10 ||
         (strict_count >= 10 && error_count > 0.3 * strict_count + std::sqrt(0.21 * strict_count));
}

MisspecificationResult test_misspecification(std::span<const ObservationLabel> pairs,
                                             const Eigen::VectorXf& weights) {
  const auto feature_count = static_cast<int>(weights.size());
  MisspecificationResult result;
  std::vector<const ObservationLabel*> answers;
  std::vector<Comparison> comparisons;
  for (const ObservationLabel& pair : pairs) {
    if (pair.labeller == kDemonstrator || pair.is_skip()) continue;
    answers.push_back(&pair);
    comparisons.push_back(
        {kWeightPriorDeviation *
             (pair.clips[0] - pair.clips[1]).topRows(feature_count).rowwise().mean(),
         pair.choice});
    if (pair.choice == Choice::kEqual) continue;
    ++result.strict_count;
    result.error_count += static_cast<int>((weights.dot(comparisons.back().difference) > 0) !=
                                           (pair.choice == Choice::kLeft));
  }
  if (answers.empty() || answers[0]->clips[0].rows() == feature_count) return result;
  result.log_bayes_factor = -LaplacePosterior(feature_count, comparisons).compute_log_evidence();
  const Eigen::MatrixXf basis_differences = compute_basis_differences(answers, feature_count);
  for (int i = 0; i < basis_differences.cols(); ++i) {
    comparisons[i].difference.conservativeResize(feature_count + basis_differences.rows());
    comparisons[i].difference.tail(basis_differences.rows()) = basis_differences.col(i);
  }
  result.log_bayes_factor +=
      LaplacePosterior(feature_count + static_cast<int>(basis_differences.rows()), comparisons)
          .compute_log_evidence();
  return result;
}

}  // namespace unfog
