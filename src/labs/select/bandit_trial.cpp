#include "labs/select/bandit_trial.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"
#include "core/string_utils.h"

namespace unfog {
namespace {

constexpr int kLateRoundCount = 1000;

struct InstanceDefaults {
  const char* instance;
  int dimension, arm_count, round_count;
  double zeta, gap, noise, threshold;
  std::array<double, 3> betas;  // In the order of `get_instance_methods`.
};

constexpr std::array<InstanceDefaults, 4> kInstanceDefaults{
    {{"paper", 16, 100, 10'000, 0.02, 0.18, 1, 0.045, {3, 3, 0.75}},
     {"trap", 2, 2, 30'000, 0.06, 0.3, 0.1, 0.1, {1, 3, 1}},
     {"hard", 32, 4000, 2000, 0, 0.5, 0.1, 0.05, {0.5, 0.5, 0.5}},
     {"mdp", 3, 2, 50'000, 0.12, 0.6, 0.1, 0, {0.25, 0.25}}}};

int count_operations_per_round(const BanditConfig& config) {
  return (config.arm_count + config.dimension) * config.dimension;
}

BanditInstance make_instance(const BanditConfig& config) {
  Random random(config.seed, "instance");
  if (config.is_episodic()) return {};
  if (config.instance == "trap") return make_trap_instance(config.zeta, config.gap);
  if (config.instance == "hard")
    return make_hard_instance(config.dimension, config.arm_count, config.gap, config.mix, random);
  return make_paper_instance(config.dimension, config.arm_count, config.zeta,
                             config.has_random_gap ? std::nullopt : std::optional(config.gap),
                             random);
}

// Checks the constraints between settings.
void validate_config(const BanditConfig& config, const InstanceDefaults& defaults) {
  const auto reject = [&](const char* name, double value, const std::string& expected) {
    throw InputError(ErrorCode::kInvalidSetting,
                     std::string("The setting ") + name + " is " + format_setting_value(value) +
                         "; for the instance " + config.instance + ", expected " + expected + ".");
  };
  if (config.is_episodic() || config.instance == "trap") {
    if (config.dimension != defaults.dimension)
      reject("dimension", config.dimension, std::to_string(defaults.dimension));
    if (config.arm_count != defaults.arm_count)
      reject("arms", config.arm_count, std::to_string(defaults.arm_count));
  }
  if (config.instance == "hard" && config.zeta != 0)
    reject("zeta", config.zeta, "0, since mix determines ζ");
  if (config.is_episodic() && config.zeta > 0.18) reject("zeta", config.zeta, "at most 0.18");
  if (config.is_episodic() && config.gap > 0.9) reject("gap", config.gap, "at most 0.9");
  const double work = 1.0 * count_operations_per_round(config) * config.round_count;
  if (work > 1e11) {
    throw InputError(ErrorCode::kLimitExceeded, "(arms + dimension) × dimension × rounds is " +
                                                    format_setting_value(work) +
                                                    ", past the limit of 100,000,000,000.");
  }
}

}  // namespace

std::vector<std::string> get_instance_methods(const std::string& instance) {
  if (instance == "mdp") return {"cert-lsvi-ucb", "lsvi-ucb"};
  return {"ds-oful", "oful", "suplinucb"};
}

BanditConfig::BanditConfig(Settings settings, const Assignments& overrides) {
  settings.assign(overrides);
  instance = settings.get_string("instance");
  method = settings.get_string("method");
  seed = settings.get_int64("seed");
  mix = settings.get_double("mix");
  const InstanceDefaults& defaults =
      *std::ranges::find(kInstanceDefaults, instance, &InstanceDefaults::instance);
  const std::vector<std::string> methods = get_instance_methods(instance);
  if (method == "auto") method = methods[0];
  const auto position = std::ranges::find(methods, method);
  if (position == methods.end())
    throw InputError(ErrorCode::kInvalidSetting,
                     "The setting method is " + method + "; for the instance " + instance +
                         ", expected one of " + join_names(methods, std::identity()) + ".");
  const auto get_int_or = [&](const char* name, int default_value) {
    return static_cast<int>(settings.get_double_or(name, default_value));
  };
  dimension = get_int_or("dimension", defaults.dimension);
  arm_count = get_int_or("arms", defaults.arm_count);
  round_count = get_int_or("rounds", defaults.round_count);
  zeta = settings.get_double_or("zeta", defaults.zeta);
  gap = settings.get_double_or("gap", defaults.gap);
  noise = settings.get_double_or("noise", defaults.noise);
  beta = settings.get_double_or("beta", defaults.betas[position - methods.begin()]);
  // The theorem's threshold is proportional to Δ / √d.
  const double scaled_threshold =
      defaults.threshold * (gap / defaults.gap) * std::sqrt(1.0 * defaults.dimension / dimension);
  threshold = method == "ds-oful" ? settings.get_double_or("threshold", scaled_threshold) : 0;
  const bool has_default_shape = dimension == defaults.dimension && arm_count == defaults.arm_count;
  has_random_gap = has_default_shape && settings.get_double_or("gap", 0) == 0;
  validate_config(*this, defaults);
}

std::string BanditConfig::get_title() const {
  if (is_episodic()) return method == "lsvi-ucb" ? "LSVI-UCB" : "Cert-LSVI-UCB";
  if (method == "ds-oful") return "DS-OFUL, Γ = " + format_significant(threshold, 2);
  return method == "oful" ? "OFUL" : "SupLinUCB";
}

double BanditConfig::estimate_trial_seconds() const {
  return round_count * (is_episodic() ? 3e-6 : 4e-7 + 1e-9 * count_operations_per_round(*this));
}

BanditTrial::BanditTrial(BanditConfig config, int point_count)
    : config_(std::move(config)),
      point_count_(point_count),
      random_(config_.seed, "play"),
      instance_(make_instance(config_)),
      mdp_(config_.zeta, config_.gap) {
  if (config_.is_episodic()) {
    lsvi_ = (config_.method == "lsvi-ucb" ? make_lsvi_ucb : make_cert_lsvi_ucb)(
        mdp_.get_features(), MisspecifiedLinearMdp::kHorizon, config_.beta);
  } else {
    bandit_ = config_.method == "suplinucb"
                  ? make_sup_lin_ucb(config_.dimension, config_.beta)
                  : make_ds_oful(config_.dimension, config_.beta, config_.threshold);
  }
  curves.assign(2, Curve{{0}, {0}});
}

bool BanditTrial::step() {
  const auto point_index = static_cast<int>(curves[kRegretCurve].x.size());
  const int next_point_round =
      std::max(point_index, (point_index * config_.round_count + point_count_ - 1) / point_count_);
  const int end =
      std::min(next_point_round, round_ + 1 + 100'000'000 / count_operations_per_round(config_));
  while (round_ < end) {
    const double regret = config_.is_episodic() ? run_episode() : pull_arm();
    ++round_;
    regret_ += regret;
    if (regret == 0) continue;
    last_mistake_ = round_;
    if (round_ <= config_.round_count - kLateRoundCount) continue;
    late_regret_ += regret;
    ++late_mistake_count_;
  }
  if (round_ == next_point_round) {
    curves[kRegretCurve].add(round_, regret_);
    curves[kPointsUsedCurve].add(round_, used_count_);
  }
  return round_ < config_.round_count;
}

std::vector<Metric> BanditTrial::get_metrics() const {
  return {{"regret", "Regret", regret_},
          {"late_regret", "Late regret", late_regret_},
          {"points_used", "Points used", 1.0 * used_count_},
          {"last_mistake", "Last mistake", 1.0 * last_mistake_},
          {"late_mistake_rate", "Late mistakes",
           1.0 * late_mistake_count_ / std::min(kLateRoundCount, config_.round_count)}};
}

double BanditTrial::pull_arm() {
  constexpr int kDisplayedSampleCount = 200;
  if (pull_counts_.empty() ||
      round_ >= instance_.arm_sets[pull_counts_.size() - 1].end_fraction * config_.round_count) {
    const ArmSet& arm_set = instance_.arm_sets[pull_counts_.size()];
    bandit_->set_arms(arm_set.arms);
    best_mean_ = arm_set.means.maxCoeff();
    pull_counts_.emplace_back(Eigen::Matrix2Xi::Zero(2, arm_set.arms.rows()));
  }
  const ArmSelection selection = bandit_->select_arm(random_);
  const bool is_used = selection.is_selected_for_training;
  const double mean = instance_.arm_sets[pull_counts_.size() - 1].means[selection.arm];
  if (is_used) bandit_->observe_reward(selection, mean + config_.noise * random_.sample_normal());
  used_count_ += static_cast<int>(is_used);
  const int pull_count = ++pull_counts_.back()(static_cast<int>(is_used), selection.arm);
  Curve& samples = is_used ? width_samples_.used : width_samples_.skipped;
  const bool is_notable =
      is_used != std::exchange(was_last_used_, is_used) || (pull_count & (pull_count - 1)) == 0;
  if (round_ % (1 + config_.round_count / kDisplayedSampleCount) == 0 ||
      (is_notable && std::ssize(samples.x) < 2 * kDisplayedSampleCount))
    samples.add(round_ + 1, selection.width);
  return best_mean_ - mean;
}

double BanditTrial::run_episode() {
  lsvi_->refit_values();
  double regret = 0;
  for (int step = 0, state = MisspecifiedLinearMdp::reset(random_);
       step < MisspecifiedLinearMdp::kHorizon; ++step) {
    const ActionSelection decision = lsvi_->select_action(step, state);
    const MisspecifiedLinearMdp::StepResult result =
        mdp_.step(step, state, decision.action, config_.noise, random_);
    if (decision.level >= 0)
      lsvi_->add_transition(step, state, decision, result.reward, result.next_state);
    used_count_ += static_cast<int>(decision.level >= 0);
    regret += result.regret;
    state = result.next_state;
  }
  return regret;
}

}  // namespace unfog
