#include "bandits/linear_bandit.h"

#include <limits>
#include <optional>
#include <vector>

#include "math/top_k.h"

namespace unfog {
namespace {

class DsOful final : public LinearBandit {
 public:
  DsOful(int dimension, double beta, double threshold)
      : regression_(dimension), beta_(beta), threshold_(threshold) {}

  void set_arms(const Eigen::MatrixXd& arms) override {
    regression_.set_arms(arms);
    cached_selection_.reset();
  }

  ArmSelection select_arm(Random& random) override {
    if (cached_selection_) return *cached_selection_;
    scores_ = regression_.get_means() + beta_ * regression_.get_widths();
    const int arm = argmax(scores_, random);
    const ArmSelection selection{arm, regression_.get_widths()[arm],
                                 regression_.get_widths()[arm] >= threshold_};
    if (!selection.is_selected_for_training) cached_selection_ = selection;
    return selection;
  }

  void observe_reward(const ArmSelection& selection, double reward) override {
    regression_.add_sample(selection.arm, reward);
  }
  [[nodiscard]] const Ridge<>& get_ridge() const override { return regression_.get_ridge(); }

 private:
  ArmRegression regression_;
  double beta_, threshold_;
  Eigen::ArrayXd scores_;
  std::optional<ArmSelection> cached_selection_;  // Repeats, as a skip changes no state.
};

class SupLinUcb final : public LinearBandit {
 public:
  SupLinUcb(int dimension, double beta)
      : dimension_(dimension), beta_(beta), levels_(1, ArmRegression(dimension)) {}

  void set_arms(const Eigen::MatrixXd& arms) override {
    arms_ = &arms;
    for (ArmRegression& level : levels_) level.set_arms(arms);
  }

  ArmSelection select_arm(Random& random) override {
    ++round_;
    elimination_mask_.setZero(arms_->rows());
    double precision = 0.5;
    for (std::size_t depth = 0;; ++depth, precision /= 2) {
      if (depth == levels_.size()) levels_.emplace_back(dimension_).set_arms(*arms_);
      const ArmRegression& level = levels_[depth];
      scores_ = level.get_widths() + elimination_mask_;
      if (scores_.maxCoeff() >= precision) {
        active_level_ = depth;
        const int arm = argmax(scores_, random);
        return {arm, level.get_widths()[arm], true};
      }
      scores_ = level.get_means() + beta_ * level.get_widths() + elimination_mask_;
      if (round_ * precision * precision <= dimension_) {
        const int arm = argmax(scores_, random);
        return {arm, level.get_widths()[arm], false};
      }
      const double min_score = scores_.maxCoeff() - 3 * beta_ * precision;
      elimination_mask_ =
          (scores_ < min_score).select(-std::numeric_limits<double>::infinity(), elimination_mask_);
    }
  }

  void observe_reward(const ArmSelection& selection, double reward) override {
    levels_[active_level_].add_sample(selection.arm, reward);
  }
  [[nodiscard]] const Ridge<>& get_ridge() const override {
    return levels_[active_level_].get_ridge();
  }

 private:
  int dimension_;
  double beta_;
  const Eigen::MatrixXd* arms_ = nullptr;
  std::vector<ArmRegression> levels_;
  std::size_t active_level_ = 0;
  int round_ = 0;
  Eigen::ArrayXd elimination_mask_, scores_;  // Both are -∞ for an eliminated arm.
};

}  // namespace

void ArmRegression::set_arms(const Eigen::MatrixXd& arms) {
  arms_ = &arms;
  means_ = arms.lazyProduct(ridge_.get_theta());
  widths_.resize(arms.rows());
  for (int arm = 0; arm < arms.rows(); ++arm)
    widths_[arm] = ridge_.compute_confidence_width(arms.row(arm).transpose());
  squared_widths_ = widths_.square();
}

void ArmRegression::add_sample(int arm, double reward) {
  arm_features_ = arms_->row(arm);
  ridge_.add_sample(arm_features_, reward);
  gain_projections_.noalias() = *arms_ * ridge_.get_gain();
  means_ += ridge_.get_normalized_residual() * gain_projections_.array();
  squared_widths_ -= gain_projections_.array().square();
  widths_ = squared_widths_.max(0).sqrt();
}

std::unique_ptr<LinearBandit> make_ds_oful(int dimension, double beta, double threshold) {
  return std::make_unique<DsOful>(dimension, beta, threshold);
}

std::unique_ptr<LinearBandit> make_sup_lin_ucb(int dimension, double beta) {
  return std::make_unique<SupLinUcb>(dimension, beta);
}

}  // namespace unfog
