#include "preferences/posterior.h"

#include <Eigen/Cholesky>
#include <algorithm>

namespace unfog {

Interval compute_credible_interval(Eigen::RowVectorXf values) {
  const auto quantile = [&](Eigen::Index rank) {
    std::nth_element(values.begin(), values.begin() + rank, values.end());
    return values[rank];
  };
  return {quantile(values.size() / 20), quantile(values.size() - 1 - values.size() / 20)};
}

PosteriorSummary summarize_samples(const Eigen::MatrixXf& weights) {
  const Eigen::MatrixXf directions = weights.colwise().normalized();
  const Eigen::VectorXf mean = directions.rowwise().mean();
  PosteriorSummary summary{
      .weights = mean.normalized(), .expected_alignment = mean.norm(), .confidence = mean.norm()};
  for (const auto& row : directions.rowwise())
    summary.intervals.push_back(compute_credible_interval(row));
  summary.confidence_interval =
      compute_credible_interval(summary.weights.transpose().lazyProduct(directions));
  return summary;
}

Eigen::MatrixXd centre_and_transpose(const Eigen::MatrixXf& rows) {
  return (rows.colwise() - rows.rowwise().mean()).cast<double>().transpose();
}

PosteriorSummary summarize_linear_fits(const Eigen::MatrixXf& features,
                                       const Eigen::MatrixXf& returns, bool should_standardize) {
  Eigen::MatrixXd inputs = centre_and_transpose(features);
  if (should_standardize) inputs.colwise().normalize();
  const Eigen::MatrixXd targets = centre_and_transpose(returns);
  Eigen::MatrixXd gram = inputs.transpose().lazyProduct(inputs);
  gram.diagonal().array() += 1e-4 * gram.trace() / static_cast<double>(gram.rows());
  const Eigen::LDLT<Eigen::MatrixXd> solver(gram);
  Eigen::MatrixXf linear_fits(inputs.cols(), targets.cols());
  for (int i = 0; i < targets.cols(); ++i) {
    const Eigen::VectorXd projection = inputs.transpose().lazyProduct(targets.col(i));
    linear_fits.col(i) = Eigen::VectorXd(solver.solve(projection)).cast<float>();
  }
  return summarize_samples(linear_fits);
}

std::vector<int> resample_systematically(const Eigen::ArrayXf& mass, int count, Random& random) {
  std::vector<int> indices(count);
  const double offset = random.sample_uniform();
  int source = 0;
  double cumulative_mass = mass[0];
  for (int i = 0; i < count; ++i) {
    while (cumulative_mass * count < i + offset && source + 1 < mass.size())
      cumulative_mass += mass[++source];
    indices[i] = source;
  }
  return indices;
}

}  // namespace unfog
