// Policies for Bernoulli bandits.
//
//   thompson        Thompson sampling (Thompson 1933): the arm with the largest posterior sample.
//   epsilon-greedy  A random arm with probability 0.1, else the best empirical mean.
//   ucb             UCB1 (Auer et al. 2002): adds √(2 ln t / n) to each mean.
//   boltzmann       Probabilities proportional to exp(15 × mean).
//   inverse-gap     Inverse gap weighting (Abe and Long 1999): probability
//                   1 / (A + √(A t) × gap) for each arm, and the remainder for the best.
//   exp3            EXP3: a softmax of importance-weighted reward sums, with a baseline of 1.
//   ids             Information-directed sampling (Russo and Van Roy 2014), in the variance form,
//                   from 1,000 posterior samples.
//   bayes-optimal   Exact dynamic programming, for two arms with uniform priors.
//
// An unobserved arm has the optimistic mean 1, so each is pulled early.
#pragma once

#include <Eigen/Core>
#include <memory>
#include <string>

#include "math/random.h"

namespace unfog {

// Under a uniform prior, the posterior of an arm's mean is Beta(1 + successes, 1 + failures).
struct ArmCounts {
  Eigen::ArrayXd successes, failures;

  [[nodiscard]] int get_arm_count() const { return static_cast<int>(successes.size()); }
  [[nodiscard]] Eigen::ArrayXd get_pull_counts() const { return successes + failures; }
  [[nodiscard]] Eigen::ArrayXd compute_means() const {
    return (get_pull_counts() > 0).select(successes / get_pull_counts(), 1);
  }
  double sample_posterior(int arm, Random& random) const {
    return random.sample_beta(1 + successes[arm], 1 + failures[arm]);
  }
};

class BanditPolicy {
 public:
  BanditPolicy(int arm_count, int round_count)
      : counts_{Eigen::ArrayXd::Zero(arm_count), Eigen::ArrayXd::Zero(arm_count)},
        round_count_(round_count) {}
  virtual ~BanditPolicy() = default;

  // The probability of pulling each arm in `round`, which counts from 1. The result may itself be
  // random.
  virtual Eigen::ArrayXd compute_action_probabilities(int round, Random& random) = 0;

  // `probability` is that of observing this arm's reward, which is 1 under full feedback.
  virtual void observe_reward(int arm, bool is_success, double /*probability*/) {
    ++(is_success ? counts_.successes : counts_.failures)[arm];
  }

  [[nodiscard]] const ArmCounts& get_counts() const { return counts_; }

 protected:
  [[nodiscard]] int get_round_count() const { return round_count_; }

 private:
  ArmCounts counts_;
  int round_count_;
};

inline constexpr int kMaxBayesOptimalRounds = 200;  // Limits the size of its table.

std::unique_ptr<BanditPolicy> make_bandit_policy(const std::string& name, int arm_count,
                                                 int round_count);

Eigen::ArrayXd compute_boltzmann_distribution(const Eigen::ArrayXd& values,
                                              double inverse_temperature);
Eigen::ArrayXd compute_inverse_gap_weights(const Eigen::ArrayXd& means, double gamma, int best);

// The increment of EXP3's reward estimate for the observed arm.
inline double compute_importance_weighted_reward(double reward, double baseline,
                                                 double probability) {
  return (reward - baseline) / probability;
}

// The distribution over at most two arms that minimizes (expected regret)² / information.
Eigen::ArrayXd compute_ids_distribution(const Eigen::ArrayXd& regrets,
                                        const Eigen::ArrayXd& information);

}  // namespace unfog
