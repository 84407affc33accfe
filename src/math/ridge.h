// Online ridge regression, by rank-one updates of the inverse of the Gram matrix U = λI + Σ xxᵀ
// (Sherman and Morrison 1950). The confidence width, ‖x‖ in the U⁻¹ norm, measures the uncertainty
// of the estimate in the direction x.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace unfog {

template <int Dimension = Eigen::Dynamic>
class Ridge {
 public:
  using Vector = Eigen::Matrix<double, Dimension, 1>;
  using Matrix = Eigen::Matrix<double, Dimension, Dimension>;

  Ridge(int dimension, double lambda)
      : inverse_gram_(Matrix::Identity(dimension, dimension) / lambda),
        theta_(Vector::Zero(dimension)),
        gain_(theta_) {}

  // Adds a sample with weight 1 / noise_stddev².
  void add_sample(const Eigen::Ref<const Vector>& x, double y, double noise_stddev = 1) {
    gain_ = inverse_gram_.lazyProduct(x);
    const double predictive_stddev = std::sqrt(noise_stddev * noise_stddev + x.dot(gain_));
    gain_ /= predictive_stddev;
    normalized_residual_ = (y - x.dot(theta_)) / predictive_stddev;
    theta_ += normalized_residual_ * gain_;
    inverse_gram_ -= gain_.lazyProduct(gain_.transpose());
  }

  [[nodiscard]] double compute_confidence_width(const Eigen::Ref<const Vector>& x) const {
    return std::sqrt(std::max(0.0, x.dot(inverse_gram_.lazyProduct(x))));
  }
  [[nodiscard]] const Vector& get_theta() const { return theta_; }
  [[nodiscard]] const Matrix& get_inverse_gram() const { return inverse_gram_; }

  // For any z, the last sample increased the prediction at z by (z · gain) × normalized_residual,
  // and decreased its squared confidence width by (z · gain)².
  [[nodiscard]] const Vector& get_gain() const { return gain_; }
  [[nodiscard]] double get_normalized_residual() const { return normalized_residual_; }

 private:
  Matrix inverse_gram_;
  Vector theta_, gain_;
  double normalized_residual_ = 0;
};

}  // namespace unfog
