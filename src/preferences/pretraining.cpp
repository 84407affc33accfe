#include "preferences/pretraining.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include "nn/adam.h"
#include "nn/mlp.h"

namespace unfog {
namespace {

Eigen::MatrixXf pretrain_by_prediction(const Eigen::MatrixXf& observations, int episode_length) {
  constexpr double kRidge = 0.01;
  constexpr double kMinPredictedVariance = 0.25;  // relative to a standardized input
  const Eigen::Index size = observations.rows();
  Eigen::MatrixXd covariance = Eigen::MatrixXd::Zero(size, size);
  Eigen::MatrixXd cross_covariance = covariance;
  double pair_count = 0;
  for (Eigen::Index index = 0; index < observations.cols(); ++index) {
    if ((index + 1) % episode_length == 0) continue;
    const Eigen::VectorXd observation = observations.col(index).cast<double>();
    covariance.noalias() += observation * observation.transpose();
    cross_covariance.noalias() +=
        observation * observations.col(index + 1).cast<double>().transpose();
    ++pair_count;
  }
  covariance.diagonal().array() += kRidge * pair_count;
  const Eigen::LDLT<Eigen::MatrixXd> solver(covariance);
  Eigen::MatrixXf predictors(size, size);
  Eigen::Index kept_count = 0;
  for (Eigen::Index i = 0; i < size; ++i) {
    const Eigen::VectorXd target = cross_covariance.col(i);
    const Eigen::VectorXd predictor = solver.solve(target);
    if (predictor.dot(target) > kMinPredictedVariance * pair_count)
      predictors.col(kept_count++) = predictor.cast<float>();
  }
  return kept_count > 0 ? predictors.leftCols(kept_count).eval()
                        : Eigen::MatrixXf::Identity(size, size);
}

// Gradient of the InfoNCE loss with respect to `embeddings`. Each group of `group_size` columns
// holds an anchor, its successor, and negatives.
Eigen::MatrixXf compute_info_nce_gradient(const Eigen::MatrixXf& embeddings, int group_size) {
  Eigen::MatrixXf gradient(embeddings.rows(), embeddings.cols());
  for (Eigen::Index anchor = 0; anchor < embeddings.cols(); anchor += group_size) {
    const Eigen::MatrixXf offsets =
        embeddings.middleCols(anchor + 1, group_size - 1).colwise() - embeddings.col(anchor);
    const Eigen::RowVectorXf distances = offsets.colwise().squaredNorm();
    Eigen::RowVectorXf coefficients =
        distances.unaryExpr([min_distance = distances.minCoeff()](float distance) {
          return exp(splat(min_distance - distance))[0];
        });
    coefficients /= -coefficients.sum();
    coefficients[0] += 1;
    gradient.middleCols(anchor + 1, group_size - 1) =
        2 * (offsets.array().rowwise() * coefficients.array());
    gradient.col(anchor) = -gradient.middleCols(anchor + 1, group_size - 1).rowwise().sum();
  }
  return gradient;
}

Eigen::MatrixXf pretrain_by_contrast(const Eigen::MatrixXf& observations, int episode_length,
                                     Random& random) {
  constexpr int kMaxEmbeddingSize = 16;
  constexpr int kUpdateCount = 400;
  constexpr int kAnchorCount = 16;
  constexpr int kGroupSize = 8;
  constexpr int kHardNegativeCount = 3;  // of the 6 negatives
  constexpr float kLearningRate = 0.03F;
  const auto input_count = static_cast<int>(observations.rows());
  const auto count = static_cast<int>(observations.cols());
  Mlp encoder({input_count, std::min(input_count, kMaxEmbeddingSize)}, random);
  Adam optimizer(0.1F);
  Batch batch(input_count, kAnchorCount * kGroupSize);
  for (int update = 0; update < kUpdateCount; ++update) {
    for (int column = 0; column < batch.columns(); column += kGroupSize) {
      const int episode = random.sample_index(count / episode_length) * episode_length;
      const int step = random.sample_index(episode_length - 1);
      batch.set_column(column, observations.col(episode + step));
      batch.set_column(column + 1, observations.col(episode + step + 1));
      for (int i = 0; i < kGroupSize - 2; ++i) {
        const int hard_negative = episode + (step + 3 + random.sample_index(8)) % episode_length;
        batch.set_column(
            column + 2 + i,
            observations.col(i < kHardNegativeCount ? hard_negative : random.sample_index(count)));
      }
    }
    encoder.backward(
        batch, to_batch(compute_info_nce_gradient(to_matrix(encoder.forward(batch)), kGroupSize)));
    optimizer.step(encoder.get_weights(), encoder.get_gradients(),
                   kLearningRate * (1 - static_cast<float>(update) / kUpdateCount));
  }
  const Eigen::MatrixXf embeddings = to_matrix(encoder.forward(to_batch(observations)));
  const float variance =
      (embeddings.colwise() - embeddings.rowwise().mean()).array().square().mean();
  return to_matrix(encoder.get_weights()[0]).topRows(input_count) / std::sqrt(variance + 1e-6F);
}

}  // namespace

std::vector<std::string> get_pretraining_names() { return {"prediction", "contrast", "none"}; }

Eigen::MatrixXf pretrain_encoder(const std::string& method, const Eigen::MatrixXf& observations,
                                 int episode_length, Random& random) {
  if (method == "prediction") return pretrain_by_prediction(observations, episode_length);
  if (method == "contrast") return pretrain_by_contrast(observations, episode_length, random);
  return Eigen::MatrixXf::Identity(observations.rows(), observations.rows());
}

}  // namespace unfog
