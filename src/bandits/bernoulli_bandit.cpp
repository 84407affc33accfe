#include "bandits/bernoulli_bandit.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "bandits/bayes_optimal.h"
#include "math/top_k.h"

namespace unfog {
namespace {

Eigen::ArrayXd make_one_hot(int arm, int arm_count) {
  return Eigen::VectorXd::Unit(arm_count, arm);
}
Eigen::ArrayXd make_greedy_distribution(const Eigen::ArrayXd& values, Random& random) {
  return make_one_hot(argmax(values, random), static_cast<int>(values.size()));
}

// The policies whose only state is the success and failure counts.
class CountBasedPolicy final : public BanditPolicy {
 public:
  CountBasedPolicy(std::string name, int arm_count, int round_count)
      : BanditPolicy(arm_count, round_count), name_(std::move(name)) {}

  Eigen::ArrayXd compute_action_probabilities(int round, Random& random) override {
    const int arm_count = get_counts().get_arm_count();
    Eigen::ArrayXd values = get_counts().compute_means();
    if (name_ == "epsilon-greedy")
      return 0.9 * make_greedy_distribution(values, random) + 0.1 / arm_count;
    if (name_ == "boltzmann") return compute_boltzmann_distribution(values, 15);
    if (name_ == "inverse-gap")
      return compute_inverse_gap_weights(values, std::sqrt(1.0 * arm_count * round),
                                         argmax(values, random));
    for (int arm = 0; arm < arm_count; ++arm) {
      const double pull_count = get_counts().successes[arm] + get_counts().failures[arm];
      if (name_ == "ucb") {
        values[arm] += pull_count == 0 ? 1e9 : std::sqrt(2 * std::log(round) / pull_count);
      } else {
        values[arm] = get_counts().sample_posterior(arm, random);
      }
    }
    return make_greedy_distribution(values, random);
  }

 private:
  std::string name_;
};

class Exp3 final : public BanditPolicy {
 public:
  using BanditPolicy::BanditPolicy;

  Eigen::ArrayXd compute_action_probabilities(int /*round*/, Random& /*random*/) override {
    const double arm_count = get_counts().get_arm_count();
    return compute_boltzmann_distribution(
        reward_estimates_, std::sqrt(2 * std::log(arm_count) / (arm_count * get_round_count())));
  }

  void observe_reward(int arm, bool is_success, double probability) override {
    BanditPolicy::observe_reward(arm, is_success, probability);
    reward_estimates_[arm] +=
        compute_importance_weighted_reward(is_success ? 1 : 0, 1, probability);
  }

 private:
  Eigen::ArrayXd reward_estimates_ = get_counts().successes;
};

class Ids final : public BanditPolicy {
 public:
  using BanditPolicy::BanditPolicy;

  Eigen::ArrayXd compute_action_probabilities(int /*round*/, Random& random) override {
    const int arm_count = get_counts().get_arm_count();
    for (int arm = 0; arm < arm_count; ++arm) {
      const double pull_count = get_counts().successes[arm] + get_counts().failures[arm];
      if (pull_count == pull_counts_at_sampling_[arm]) continue;
      // After 50 pulls the posterior changes slowly, so resample only when the count has grown by
      // 2%.
      if (pull_count > 50 && pull_count < 1.02 * pull_counts_at_sampling_[arm]) continue;
      pull_counts_at_sampling_[arm] = pull_count;
      for (int i = 0; i < kSampleCount; ++i)
        posterior_samples_(arm, i) = get_counts().sample_posterior(arm, random);
    }
    Eigen::ArrayXXd sums = Eigen::ArrayXXd::Zero(arm_count, arm_count);  // By (arm, optimal arm).
    Eigen::ArrayXd optimal_counts = Eigen::ArrayXd::Zero(arm_count);
    for (int i = 0, best = 0; i < kSampleCount; ++i) {
      posterior_samples_.col(i).maxCoeff(&best);
      sums.col(best) += posterior_samples_.col(i);
      ++optimal_counts[best];
    }
    const Eigen::ArrayXd means = sums.rowwise().sum() / kSampleCount;
    Eigen::ArrayXd information = Eigen::ArrayXd::Zero(arm_count);
    double expected_optimal_reward = 0;
    for (int best = 0; best < arm_count; ++best) {
      if (optimal_counts[best] > 0)
        information += optimal_counts[best] / kSampleCount *
                       (sums.col(best) / optimal_counts[best] - means).square();
      expected_optimal_reward += sums(best, best) / kSampleCount;
    }
    return compute_ids_distribution(expected_optimal_reward - means, information);
  }

 private:
  static constexpr int kSampleCount = 1000;
  Eigen::ArrayXXd posterior_samples_{get_counts().get_arm_count(), kSampleCount};
  Eigen::ArrayXd pull_counts_at_sampling_ = get_counts().successes - 1;
};

class BayesOptimalPolicy final : public BanditPolicy {
 public:
  using BanditPolicy::BanditPolicy;

  Eigen::ArrayXd compute_action_probabilities(int round, Random& random) override {
    // Under full feedback the choice does not affect the information, so the best posterior mean is
    // optimal.
    if (get_counts().get_pull_counts().sum() >= round)
      return make_greedy_distribution(get_counts().successes, random);
    const Eigen::Array2i successes = get_counts().successes.cast<int>();
    const Eigen::Array2i failures = get_counts().failures.cast<int>();
    const BayesOptimalTable& table = get_bayes_optimal_table(get_round_count());
    return make_one_hot(table.select_arm(successes[0], failures[0], successes[1], failures[1]), 2);
  }
};

}  // namespace

Eigen::ArrayXd compute_boltzmann_distribution(const Eigen::ArrayXd& values,
                                              double inverse_temperature) {
  Eigen::ArrayXd weights = inverse_temperature * (values - values.maxCoeff());
  for (double& weight : weights) weight = std::exp(weight);
  return weights / weights.sum();
}

Eigen::ArrayXd compute_inverse_gap_weights(const Eigen::ArrayXd& means, double gamma, int best) {
  Eigen::ArrayXd probabilities =
      1 / (static_cast<double>(means.size()) + gamma * (means[best] - means));
  probabilities[best] += 1 - probabilities.sum();
  return probabilities;
}

Eigen::ArrayXd compute_ids_distribution(const Eigen::ArrayXd& regrets,
                                        const Eigen::ArrayXd& information) {
  const auto arm_count = static_cast<int>(regrets.size());
  int greedy = 0;
  regrets.minCoeff(&greedy);
  Eigen::ArrayXd best = make_one_hot(greedy, arm_count);
  double min_ratio = std::numeric_limits<double>::infinity();
  for (int first_arm = 0; first_arm < arm_count && regrets[greedy] > 1e-12; ++first_arm) {
    for (int second_arm = 0; second_arm < arm_count; ++second_arm) {
      // The ratio is convex in `first_probability`, and this is its stationary point.
      const double regret_difference = regrets[first_arm] - regrets[second_arm];
      const double information_difference = information[first_arm] - information[second_arm];
      const double first_probability =
          regret_difference > 0 && information_difference > 0
              ? std::clamp(regrets[second_arm] / regret_difference -
                               2 * information[second_arm] / information_difference,
                           0.0, 1.0)
              : 0;
      const double ratio =
          std::pow(regrets[second_arm] + first_probability * regret_difference, 2) /
          (information[second_arm] + first_probability * information_difference);
      if (!(ratio < min_ratio)) continue;
      min_ratio = ratio;
      best = first_probability * make_one_hot(first_arm, arm_count) +
             (1 - first_probability) * make_one_hot(second_arm, arm_count);
    }
  }
  return best;
}

std::unique_ptr<BanditPolicy> make_bandit_policy(const std::string& name, int arm_count,
                                                 int round_count) {
  if (name == "exp3") return std::make_unique<Exp3>(arm_count, round_count);
  if (name == "ids") return std::make_unique<Ids>(arm_count, round_count);
  if (name == "bayes-optimal") return std::make_unique<BayesOptimalPolicy>(arm_count, round_count);
  return std::make_unique<CountBasedPolicy>(name, arm_count, round_count);
}

}  // namespace unfog
