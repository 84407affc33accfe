// Linear bandits with data selection (Zhang, He, Fan and Gu 2023), which skip samples so that
// misspecification error cannot accumulate.
//
// DS-OFUL pulls the arm with the largest estimate + β × width, and trains on it only if its width
// is at least a threshold. With a threshold of 0 it is OFUL (Abbasi-Yadkori et al. 2011). SupLinUCB
// (Chu et al. 2011) needs no threshold: it keeps a regression for each of the widths ½, ¼, ...
//
// Departures: λ = 1, and β is one tuned constant in place of the theorems' increasing schedules.
#pragma once

#include <memory>

#include "math/random.h"
#include "math/ridge.h"

namespace unfog {

// Ridge regression that incrementally updates every arm's mean and confidence width.
class ArmRegression {
 public:
  explicit ArmRegression(int dimension) : ridge_(dimension, 1) {}

  // `arms` has a feature row for each arm, and is held by reference.
  void set_arms(const Eigen::MatrixXd& arms);
  void add_sample(int arm, double reward);

  [[nodiscard]] const Eigen::ArrayXd& get_means() const { return means_; }
  [[nodiscard]] const Eigen::ArrayXd& get_widths() const { return widths_; }
  [[nodiscard]] const Ridge<>& get_ridge() const { return ridge_; }

 private:
  Ridge<> ridge_;
  const Eigen::MatrixXd* arms_ = nullptr;
  Eigen::ArrayXd means_, squared_widths_, widths_;
  Eigen::VectorXd arm_features_, gain_projections_;
};

struct ArmSelection {
  int arm = 0;
  double width = 0;
  bool is_selected_for_training = false;  // Whether to pass its reward to `observe_reward`.
};

class LinearBandit {
 public:
  virtual ~LinearBandit() = default;

  virtual void set_arms(const Eigen::MatrixXd& arms) = 0;
  virtual ArmSelection select_arm(Random& random) = 0;

  // Call only if `selection.is_selected_for_training`.
  virtual void observe_reward(const ArmSelection& selection, double reward) = 0;

  // The most recently updated regression.
  [[nodiscard]] virtual const Ridge<>& get_ridge() const = 0;
};

std::unique_ptr<LinearBandit> make_ds_oful(int dimension, double beta, double threshold);
std::unique_ptr<LinearBandit> make_sup_lin_ucb(int dimension, double beta);

}  // namespace unfog
