// One trial of the Select lab: one method on one seed of one instance.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "bandits/linear_bandit.h"
#include "bandits/lsvi.h"
#include "core/settings.h"
#include "envs/tabular/misspecified.h"
#include "labs/common/trial.h"

namespace unfog {

// The parsed settings, with each "auto" resolved to the instance default or the tuned value.
struct BanditConfig {
  // Applies `overrides` to `settings`. Throws InputError.
  explicit BanditConfig(Settings settings, const Assignments& overrides = {});

  std::string instance, method;
  std::uint64_t seed;
  int dimension, arm_count, round_count;
  double zeta, gap, noise, mix, beta, threshold;
  bool has_random_gap;  // The gap is sampled with the instance instead of being set.

  [[nodiscard]] bool is_episodic() const { return instance == "mdp"; }
  [[nodiscard]] std::string get_title() const;
  [[nodiscard]] double estimate_trial_seconds() const;
};

// The methods that support `instance`. The first is the default and the second is its baseline.
std::vector<std::string> get_instance_methods(const std::string& instance);

class BanditTrial final : public Trial {
 public:
  enum CurveIndex : std::uint8_t { kRegretCurve, kPointsUsedCurve };
  enum MetricIndex : std::uint8_t {
    kRegret,
    kLateRegret,
    kPointsUsed,
    kLastMistake,
    kLateMistakeRate
  };

  // Each curve gets `point_count` evenly spaced points after the origin.
  BanditTrial(BanditConfig config, int point_count);
  BanditTrial(const BanditTrial&) = delete;
  BanditTrial& operator=(const BanditTrial&) = delete;

  // Runs to the next curve point, or for fewer rounds if there are many arms.
  bool step() override;
  [[nodiscard]] std::vector<Metric> get_metrics() const override;

  // For dimension 2: the arms, the true θ and the confidence ellipse.
  [[nodiscard]] Scene build_scene(const std::string& color) const override;

  [[nodiscard]] int get_round() const { return round_; }

  // Confidence widths at the first used/skipped transitions and at evenly spaced rounds.
  struct WidthSamples {
    Curve used, skipped;
  };

  [[nodiscard]] const BanditConfig& get_config() const { return config_; }
  [[nodiscard]] const WidthSamples& get_width_samples() const { return width_samples_; }

  // Valid only if the instance is not episodic.
  [[nodiscard]] const BanditInstance& get_instance() const { return instance_; }

 private:
  double pull_arm();
  double run_episode();

  BanditConfig config_;
  int point_count_;
  Random random_;
  BanditInstance instance_;
  std::unique_ptr<LinearBandit> bandit_;
  MisspecifiedLinearMdp mdp_;
  std::unique_ptr<Lsvi> lsvi_;
  int round_ = 0, used_count_ = 0;
  double regret_ = 0, best_mean_ = 0;
  bool was_last_used_ = false;
  int last_mistake_ = 0;        // 1-based round index.
  int late_mistake_count_ = 0;  // Over the last 1,000 rounds.
  double late_regret_ = 0;      // Over the last 1,000 rounds.
  WidthSamples width_samples_;
  // For each arm set, a column per arm: row 0 counts skipped pulls and row 1 used pulls.
  std::vector<Eigen::Matrix2Xi> pull_counts_;
};

}  // namespace unfog
