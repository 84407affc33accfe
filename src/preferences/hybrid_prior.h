// The prior of the hybrid reward, and proposals that leave it invariant.
//
// A reward is (1 - m) × (event penalties + goals) + m × (a linear reward on the task's features).
// The goals are a few bases from a dictionary, as in Lévy adaptive regression kernels (Wolpert et
// al. 2011), with a fixed maximum count. The linear share m is nearly always close to 0 or to 1,
// and more often 0. An event's weight is usually a penalty, and sometimes zero or a bonus.
//
// Each continuous parameter is stored as a standard normal z-score.
#pragma once

#include <array>
#include <vector>

#include "math/random.h"
#include "preferences/basis_dictionary.h"

namespace unfog {

inline constexpr int kGoalCount = 5;

struct Goal {
  Basis basis;
  float sign = 1;
  float weight_score = 0;
};

// Indices into `RewardHypothesis::hyperparameter_scores`.
enum HyperparameterIndex : std::uint8_t {
  kInverseTemperature,
  kLinearShare,
  kIndifference,
  kLapseOdds
};

struct RewardHypothesis {
  std::array<Goal, kGoalCount> goals;
  std::vector<float> named_scores;  // for each of the task's features, then each event
  Float4 hyperparameter_scores{};
};

struct Hyperparameters {
  float inverse_temperature, linear_share, tie_margin, lapse_rate;
};

Hyperparameters compute_hyperparameters(Float4 scores);

// The first goal always has a positive magnitude. Each later one is more often zero.
float compute_goal_weight(const Goal& goal, int goal_index);

// The weight on basis `index` of a feature or an event, before the factor m or 1 - m.
float compute_named_weight(const PreferenceTask& task, int index, float score);

RewardHypothesis sample_hypothesis(const PreferenceTask& task, Random& random);

// Both are reversible with respect to the prior, so the acceptance ratio is the likelihood ratio.
float propose_score(float score, Random& random);
Goal propose_goal(const PreferenceTask& task, Goal goal, Random& random);

}  // namespace unfog
