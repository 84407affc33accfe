#include "preferences/hybrid_prior.h"

#include <algorithm>

namespace unfog {
namespace {

// Each entry is equally probable.
CurveShape sample_shape(Random& random) {
  using enum CurveShape;
  constexpr std::array kShapes{kNarrow, kNarrow, kMedium, kMedium, kWide, kWide, kRising, kFalling};
  return kShapes[random.sample_index(kShapes.size())];
}

TimeProfile sample_profile(Random& random) {
  const float uniform = random.sample_uniform();
  if (uniform < 0.45F) return TimeProfile::kWhole;
  if (uniform < 0.75F) return TimeProfile::kLate;
  return uniform < 0.97F ? TimeProfile::kEnd : TimeProfile::kEarly;
}

int get_knot_count(const PreferenceTask& task, int attribute) {
  return static_cast<int>(task.attributes[attribute].knots.size());
}

// A curve is usually sought and not avoided. A feature or an event is either, equally often.
Goal sample_goal(const PreferenceTask& task, Random& random) {
  Goal goal{.weight_score = random.sample_normal()};
  const bool is_named = task.attributes.empty() || random.sample_uniform() < 0.15F;
  if (is_named) {
    goal.basis.index =
        random.sample_index(task.get_feature_count() + static_cast<int>(task.events.size()));
  } else {
    const int attribute = random.sample_index(static_cast<int>(task.attributes.size()));
    goal.basis = {attribute, random.sample_index(get_knot_count(task, attribute)),
                  sample_shape(random), sample_profile(random)};
  }
  goal.sign = random.sample_uniform() < (is_named ? 0.5F : 0.06F) ? -1 : 1;
  return goal;
}

}  // namespace

Hyperparameters compute_hyperparameters(Float4 scores) {
  // Each is log-normal: the inverse temperature, the odds of the linear share, the indifference
  // threshold in units of reward, and the lapse odds.
  constexpr Float4 kMedians{40, 0.2F, 0.03F, 0.08F};
  constexpr Float4 kLogDeviations{0.8F, 8, 1.1F, 1.2F};
  const Float4 values = kMedians * exp(kLogDeviations * clamp(scores, -4, 4));
  const float linear_share = values[kLinearShare] / (1 + values[kLinearShare]);
  const float indifference =
      std::clamp(values[kInverseTemperature] * values[kIndifference], 0.02F, 15.F);
  return {values[kInverseTemperature], linear_share, exp(splat(indifference))[0],
          values[kLapseOdds] / (1 + values[kLapseOdds])};
}

float compute_goal_weight(const Goal& goal, int goal_index) {
  if (goal_index == 0) return goal.sign;
  const float threshold = 0.45F * static_cast<float>(goal_index - 1);
  return goal.sign * 0.8F * std::max(0.F, goal.weight_score - threshold);
}

float compute_named_weight(const PreferenceTask& task, int index, float score) {
  if (index < task.get_feature_count()) return 0.1F * score;
  const float shifted = 1 + score / 1.7F;  // negative with probability 4.5%
  return -task.events[index - task.get_feature_count()].prior_penalty * shifted *
         std::fabs(shifted);
}

RewardHypothesis sample_hypothesis(const PreferenceTask& task, Random& random) {
  RewardHypothesis hypothesis{
      .named_scores = std::vector<float>(task.features.size() + task.events.size()),
      .hyperparameter_scores = random.sample_normal4()};
  for (Goal& goal : hypothesis.goals) goal = sample_goal(task, random);
  for (float& score : hypothesis.named_scores) score = random.sample_normal();
  return hypothesis;
}

// A preconditioned Crank-Nicolson step (Cotter et al. 2013) of random size.
float propose_score(float score, Random& random) {
  const float step_size = random.sample_uniform();
  return std::sqrt(1 - step_size * step_size) * score + step_size * random.sample_normal();
}

Goal propose_goal(const PreferenceTask& task, Goal goal, Random& random) {
  const int kind = random.sample_index(8);
  if (kind < 4) return sample_goal(task, random);
  if (kind == 4) {
    goal.weight_score = propose_score(goal.weight_score, random);
    return goal;
  }
  Basis& basis = goal.basis;
  if (basis.attribute < 0) return goal;
  if (kind != 5) basis.shape = sample_shape(random);
  if (kind == 6) basis.profile = sample_profile(random);
  const int index = basis.index + random.sample_index(5) - 2;
  if (index >= 0 && index < get_knot_count(task, basis.attribute)) basis.index = index;
  return goal;
}

}  // namespace unfog
