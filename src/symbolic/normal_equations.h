// The normal equations JᵀJ x = b of a least-squares problem. About 100,000 systems of size near 5
// are solved per second, so the Cholesky factorization is hand-written and reuses its storage.
#pragma once

#include <span>
#include <vector>

namespace unfog::symbolic {

class NormalEquations {
 public:
  void resize(int size) {
    size_ = size;
    matrix_.resize(size * size);
  }
  // Only the lower triangle, row ≥ column, is used.
  double& operator()(int row, int column) { return matrix_[row * size_ + column]; }

  // Solves (JᵀJ + damping diag(JᵀJ)) x = rhs. Returns false if the matrix is not numerically
  // positive definite.
  bool solve(std::span<const double> rhs, double damping, std::vector<double>& x) const;
  // Returns the rows of the damped matrix's inverse, or an empty vector if the factorization fails.
  [[nodiscard]] std::vector<std::vector<double>> compute_inverse(double damping) const;

 private:
  bool compute_cholesky(double damping) const;
  void solve_triangular(std::vector<double>& x) const;

  int size_ = 0;
  std::vector<double> matrix_;
  // Lower triangular, with the diagonal stored as reciprocals.
  mutable std::vector<double> cholesky_factor_;
};

}  // namespace unfog::symbolic
