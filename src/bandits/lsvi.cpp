#include "bandits/lsvi.h"

#include <algorithm>

namespace unfog {
namespace {

constexpr double kLambda = 0.1;

class LsviUcb final : public Lsvi {
 public:
  LsviUcb(const StateActionFeatures& features, int horizon, double beta)
      : Lsvi(features, horizon), beta_(beta) {}

  [[nodiscard]] ActionSelection select_action(int step, int state) const override {
    ActionSelection selection{.level = 0};
    const LevelRegression& regression = get_regression(step, 0);
    const double max_value = (regression.values.col(state) + beta_ * regression.widths.col(state))
                                 .maxCoeff(&selection.action);
    selection.value = std::clamp<double>(max_value, 0, get_horizon());
    return selection;
  }

 private:
  double beta_;
};

class CertLsviUcb final : public Lsvi {
 public:
  CertLsviUcb(const StateActionFeatures& features, int horizon, double gamma)
      : Lsvi(features, horizon), gamma_(gamma) {}

  [[nodiscard]] ActionSelection select_action(int step, int state) const override {
    double lower_bound = 0;
    ActionSelection selection{.value = 1.0 * get_horizon()};
    unsigned eliminated_mask = 0;  // A bit for each action.
    const auto find_best_action = [&](const Eigen::MatrixXd& table) {
      int best = -1;
      for (int action = 0; action < table.rows(); ++action) {
        if ((eliminated_mask >> action & 1) == 0 &&
            (best < 0 || table(action, state) > table(best, state)))
          best = action;
      }
      return best;
    };
    // Level l, counted from 1, is active once the episode count exceeds 4^(l - 1) d.
    for (double precision = 0.5;; precision /= 2) {
      const LevelRegression& regression = get_regression(step, ++selection.level);
      if (4 * precision * precision * get_episode_count() <= get_dimension()) return selection;
      const int widest = find_best_action(regression.widths);
      if (gamma_ * regression.widths(widest, state) >= precision)
        return {widest, selection.value, selection.level};
      const int greedy = find_best_action(regression.values);
      const double max_value = regression.values(greedy, state);
      if (max_value - 3 * precision > selection.value || max_value + 3 * precision < lower_bound)
        return {selection.action, selection.value, -1, true};
      lower_bound = std::max(lower_bound, max_value - 3 * precision);
      selection.value = std::min(selection.value, max_value + 3 * precision);
      selection.action = greedy;
      for (int action = 0; action < regression.values.rows(); ++action)
        eliminated_mask |=
            static_cast<unsigned>(regression.values(action, state) < max_value - 4 * precision)
            << action;
    }
  }

 private:
  double gamma_;
};

}  // namespace

Lsvi::Lsvi(const StateActionFeatures& features, int horizon)
    : features_(features),
      empty_regression_{Ridge<>(get_dimension(), kLambda),
                        Eigen::MatrixXd::Zero(get_dimension(), std::ssize(features)),
                        Eigen::MatrixXd::Zero(features[0].cols(), std::ssize(features)),
                        {}},
      regressions_(horizon) {
  empty_regression_.widths = empty_regression_.values;
  update_widths(empty_regression_);
}

void Lsvi::update_widths(LevelRegression& regression) const {
  for (int state = 0; state < regression.widths.cols(); ++state) {
    for (int action = 0; action < regression.widths.rows(); ++action)
      regression.widths(action, state) =
          regression.ridge.compute_confidence_width(features_[state].col(action));
  }
}

void Lsvi::refit_values() {
  ++episode_count_;
  Eigen::VectorXd next_values = Eigen::VectorXd::Zero(std::ssize(features_));
  Eigen::VectorXd sums;
  Eigen::VectorXd weights;
  for (int step = get_horizon(); step-- > 0;) {
    for (LevelRegression& regression : regressions_[step]) {
      sums = regression.next_state_feature_sums.lazyProduct(next_values);
      weights =
          regression.ridge.get_theta() + regression.ridge.get_inverse_gram().lazyProduct(sums);
      for (int state = 0; state < next_values.size(); ++state)
        regression.values.col(state) = features_[state].transpose().lazyProduct(weights);
    }
    for (int state = 0; step > 0 && state < next_values.size(); ++state)
      next_values[state] = select_action(step, state).value;
  }
}

void Lsvi::add_transition(int step, int state, const ActionSelection& selection, double reward,
                          int next_state) {
  if (selection.level >= std::ssize(regressions_[step]))
    regressions_[step].resize(selection.level + 1, empty_regression_);
  LevelRegression& regression = regressions_[step][selection.level];
  regression.ridge.add_sample(features_[state].col(selection.action), reward);
  regression.next_state_feature_sums.col(next_state) += features_[state].col(selection.action);
  update_widths(regression);
}

std::unique_ptr<Lsvi> make_lsvi_ucb(const StateActionFeatures& features, int horizon, double beta) {
  return std::make_unique<LsviUcb>(features, horizon, beta);
}

std::unique_ptr<Lsvi> make_cert_lsvi_ucb(const StateActionFeatures& features, int horizon,
                                         double gamma) {
  return std::make_unique<CertLsviUcb>(features, horizon, gamma);
}

}  // namespace unfog
