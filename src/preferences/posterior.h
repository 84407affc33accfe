// The interface between inference and query selection. smc_posterior.h and laplace_posterior.h
// implement it.
#pragma once

#include <Eigen/Core>
#include <string>
#include <vector>

#include "math/batch.h"
#include "math/random.h"
#include "preferences/bradley_terry.h"
#include "preferences/label.h"

namespace unfog {

// Equally weighted posterior samples. A column of `weights` includes the sample's inverse
// temperature; multiplying it by `temperature` removes that factor.
struct PosteriorSamples {
  Batch weights;
  std::vector<Float4> tie_margin, lapse_rate;  // see bradley_terry.h
  std::vector<Float4> temperature;

  // Samples that differ only in their weights.
  static PosteriorSamples with_shared_noise(Batch weights, LabellerNoise noise) {
    const auto broadcast = [count = weights.columns() / 4](float value) {
      return std::vector<Float4>(count, splat(value));
    };
    return {std::move(weights), broadcast(noise.tie_margin), broadcast(noise.lapse_rate),
            broadcast(1)};
  }

  // The returns of `features` under samples 4q to 4q + 3.
  [[nodiscard]] Float4 compute_returns(int q, const Eigen::VectorXf& features) const {
    const Float4* const weight = &weights.packet_at(0, q);
    Float4 total{};
    for (int row = 0; row < features.size(); ++row) total += weight[2 * row] * features[row];
    return total;
  }

  [[nodiscard]] std::array<Float4, 3> predict_choices(int q, Float4 return_difference) const {
    return compute_choice_probabilities(return_difference, tie_margin[q], lapse_rate[q]);
  }

  // The weights without the inverse temperature, one sample in each column.
  [[nodiscard]] Eigen::MatrixXf get_reward_weights() const {
    Eigen::MatrixXf columns = to_matrix(weights);
    for (int i = 0; i < columns.cols(); ++i) columns.col(i) *= temperature[i / 4][i % 4];
    return columns;
  }
};

// A distribution over the weights on a feature map and the labeller's noise parameters.
class Posterior {
 public:
  virtual ~Posterior() = default;

  // `count` must be a multiple of 8.
  [[nodiscard]] virtual PosteriorSamples sample(int count, Random& random) const = 0;
};

struct Interval {
  float low = 0, high = 0;
};

// A statement about the behaviour that the labeller wants, such as "keeps to the left lane".
struct Belief {
  std::string statement;
  float probability = 0;
};

// The posterior in terms of the task's features. Intervals are 90% credible intervals.
struct PosteriorSummary {
  Eigen::VectorXf weights;  // mean direction, with unit norm
  std::vector<Interval> intervals;
  float expected_alignment = 0;  // expected cosine between `weights` and the true weights
  float confidence = 0;          // the same for the full reward, which may be nonlinear
  Interval confidence_interval;
  int answer_count = 0;         // excludes skips and demonstrations
  std::vector<Belief> beliefs;  // the most notable first; only a hybrid reward has any
};

// `weights` has one equally weighted sample in each column.
PosteriorSummary summarize_samples(const Eigen::MatrixXf& weights);

// The summary of least-squares fits of each row of `returns` to the rows of `features`. Both have a
// column for each clip. If `should_standardize`, the features are scaled to equal variance.
PosteriorSummary summarize_linear_fits(const Eigen::MatrixXf& features,
                                       const Eigen::MatrixXf& returns, bool should_standardize);

// Each row minus its mean, as a column.
Eigen::MatrixXd centre_and_transpose(const Eigen::MatrixXf& rows);

// Systematic resampling: returns `count` increasing indices into `mass`, which sums to 1.
std::vector<int> resample_systematically(const Eigen::ArrayXf& mass, int count, Random& random);

Interval compute_credible_interval(Eigen::RowVectorXf values);

}  // namespace unfog
