#include "symbolic/normal_equations.h"

#include <cmath>

namespace unfog::symbolic {

bool NormalEquations::compute_cholesky(double damping) const {
  cholesky_factor_.resize(matrix_.size());
  for (int i = 0; i < size_; ++i) {
    double* row = &cholesky_factor_[i * size_];
    for (int j = 0; j <= i; ++j) {
      const double* pivot_row = &cholesky_factor_[j * size_];
      double remainder = matrix_[i * size_ + j];
      // A zero Jacobian column gives a zero step for its parameter.
      if (j == i) remainder = remainder == 0 ? 1 : remainder * (1 + damping);
      for (int k = 0; k < j; ++k) remainder -= row[k] * pivot_row[k];
      if (j == i && !(remainder > 0)) return false;
      row[j] = j == i ? 1 / std::sqrt(remainder) : remainder * pivot_row[j];
    }
  }
  return true;
}

void NormalEquations::solve_triangular(std::vector<double>& x) const {
  for (int i = 0; i < size_; ++i) {
    for (int k = 0; k < i; ++k) x[i] -= cholesky_factor_[i * size_ + k] * x[k];
    x[i] *= cholesky_factor_[i * size_ + i];
  }
  for (int i = size_ - 1; i >= 0; --i) {
    for (int k = i + 1; k < size_; ++k) x[i] -= cholesky_factor_[k * size_ + i] * x[k];
    x[i] *= cholesky_factor_[i * size_ + i];
  }
}

bool NormalEquations::solve(std::span<const double> rhs, double damping,
                            std::vector<double>& x) const {
  x.assign(rhs.begin(), rhs.end());
  if (!compute_cholesky(damping)) return false;
  solve_triangular(x);
  return true;
}

std::vector<std::vector<double>> NormalEquations::compute_inverse(double damping) const {
  if (!compute_cholesky(damping)) return {};
  std::vector rows(size_, std::vector<double>(size_));
  for (int i = 0; i < size_; ++i) {
    rows[i][i] = 1;
    solve_triangular(rows[i]);
  }
  return rows;
}

}  // namespace unfog::symbolic
