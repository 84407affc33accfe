// Bandit gradient ascent with a one-point estimator (Flaxman, Kalai and McMahan 2005), on [-1, 1]².
// It perturbs the position by δ in a random direction, and weights that direction by the reward.
#pragma once

#include <Eigen/Core>
#include <numbers>

#include "math/random.h"

namespace unfog {

class OnePointGradientAscent {
 public:
  static constexpr double kPerturbationRadius = 0.2;  // δ

  // With `use_baseline`, a running mean is subtracted from each reward.
  OnePointGradientAscent(Eigen::Vector2d start, bool use_baseline)
      : position_(std::move(start)), use_baseline_(use_baseline) {}

  [[nodiscard]] const Eigen::Vector2d& get_position() const { return position_; }

  Eigen::Vector2d sample_action(Random& random) {
    const auto [sin, cos] = sincos(2 * std::numbers::pi * random.sample_uniform());
    direction_ = {cos, sin};
    return position_ + kPerturbationRadius * direction_;
  }

  // `reward` is that of the last `sample_action`.
  Eigen::Vector2d estimate_gradient(double reward) {
    if (reward_count_ == 0) mean_reward_ = use_baseline_ ? reward : 0;
    const double advantage = reward - mean_reward_;
    ++reward_count_;
    if (use_baseline_) mean_reward_ += advantage / std::min(reward_count_, 10);
    return 2 / kPerturbationRadius * advantage * direction_;
  }

  void apply_gradient(const Eigen::Vector2d& gradient) {
    position_ = (position_ + 0.1 / std::sqrt(++step_count_) * gradient)
                    .cwiseMax(kPerturbationRadius - 1)
                    .cwiseMin(1 - kPerturbationRadius);
  }

 private:
  Eigen::Vector2d position_;
  Eigen::Vector2d direction_ = Eigen::Vector2d::Zero();
  bool use_baseline_;
  double mean_reward_ = 0;
  int reward_count_ = 0, step_count_ = 0;
};

}  // namespace unfog
