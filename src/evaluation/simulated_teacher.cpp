#include "evaluation/simulated_teacher.h"

#include <numbers>

#include "preferences/bradley_terry.h"

namespace unfog {

std::vector<std::string> get_teacher_names() {
  return {"weak", "oracle", "noisy", "mistake", "myopic", "skip", "equal"};
}

Choice simulate_choice(const std::string& teacher, const Eigen::VectorXd& left,
                       const Eigen::VectorXd& right, const ReturnRange& range, Random& random) {
  double return_difference = 0;
  for (Eigen::Index step = 0; step < left.size(); ++step)
    return_difference =
        (teacher == "myopic" ? 0.9 : 1) * return_difference + (left[step] - right[step]);
  const double sample = random.sample_uniform();
  if (teacher == "weak" || teacher == "noisy") {
    const auto probabilities = compute_choice_probabilities(
        return_difference, teacher == "weak" ? std::numbers::e : 1, 0.0);
    if (sample < probabilities[0]) return Choice::kLeft;
    return sample < 1 - probabilities[2] ? Choice::kRight : Choice::kEqual;
  }
  const double threshold = 0.1 * (range.expert - range.random);
  if (teacher == "skip" && std::max(left.sum(), right.sum()) - range.random < threshold)
    return Choice::kSkip;
  if (return_difference == 0 || (teacher == "equal" && std::fabs(return_difference) < threshold))
    return Choice::kEqual;
  const bool flipped = teacher == "mistake" && sample < 0.1;
  return (return_difference > 0) != flipped ? Choice::kLeft : Choice::kRight;
}

Eigen::VectorXd sample_true_weights(int feature_count, Random random) {
  Eigen::VectorXd weights(feature_count);
  for (double& weight : weights) weight = random.sample_normal();
  return weights.normalized();
}

}  // namespace unfog
