// LSVI-UCB (Jin et al. 2020) and Cert-LSVI-UCB (Zhang, Fan, He and Gu 2024): least-squares value
// iteration in a linear MDP, without and with data selection.
//
// LSVI-UCB regresses on every transition and adds the bonus β × width. Cert-LSVI-UCB keeps a
// regression for each precision ½, ¼, ..., narrows a confidence interval for a state's value level
// by level, and stores a transition only at the level where its width exceeded the precision.
//
// Departures: λ = 0.1, not 16; the width multiplier γ is one tuned constant, where the theorem's is
// in the thousands; and weights are not quantized, which only the proof requires.
#pragma once

#include <memory>
#include <vector>

#include "math/random.h"
#include "math/ridge.h"

namespace unfog {

// A matrix for each state, with a feature column for each action.
using StateActionFeatures = std::vector<Eigen::MatrixXd>;

struct ActionSelection {
  int action = 0;
  double value = 0;           // The state's optimistic value.
  int level = -1;             // The level, from 0, that stores the transition, or -1 for none.
  bool has_conflict = false;  // Two levels disagreed, which implies misspecification.
};

class Lsvi {
 public:
  Lsvi(const StateActionFeatures& features, int horizon);
  virtual ~Lsvi() = default;

  // Refits the value functions to the stored transitions. Call before each episode.
  void refit_values();
  [[nodiscard]] virtual ActionSelection select_action(int step, int state) const = 0;
  void add_transition(int step, int state, const ActionSelection& selection, double reward,
                      int next_state);

 protected:
  // One regression. `values` and `widths` have a row for each action and a column for each state.
  struct LevelRegression {
    Ridge<> ridge;                            // Regresses on the reward only.
    Eigen::MatrixXd next_state_feature_sums;  // A column for each next state.
    Eigen::MatrixXd values, widths;
  };

  [[nodiscard]] const LevelRegression& get_regression(int step, std::size_t level) const {
    return level < regressions_[step].size() ? regressions_[step][level] : empty_regression_;
  }
  [[nodiscard]] int get_horizon() const { return static_cast<int>(regressions_.size()); }
  [[nodiscard]] int get_episode_count() const { return episode_count_; }
  [[nodiscard]] int get_dimension() const { return static_cast<int>(features_[0].rows()); }

 private:
  void update_widths(LevelRegression& regression) const;

  const StateActionFeatures& features_;
  LevelRegression empty_regression_;
  std::vector<std::vector<LevelRegression>> regressions_;  // Indexed by step, then by level.
  int episode_count_ = 0;
};

std::unique_ptr<Lsvi> make_lsvi_ucb(const StateActionFeatures& features, int horizon, double beta);
std::unique_ptr<Lsvi> make_cert_lsvi_ucb(const StateActionFeatures& features, int horizon,
                                         double gamma);

}  // namespace unfog
