#include "preferences/smc_posterior.h"

#include <algorithm>
#include <cmath>

namespace unfog {
namespace {

constexpr int kParticleCount = 2048;
constexpr int kMcmcSweepCount = 12;

// Priors. The direction of the weights is uniform. The inverse temperature, the indifference
// threshold and the lapse odds are log-normal with these medians and σ = 1.
constexpr float kMedianInverseTemperature = 1.5F;
constexpr float kMedianIndifference = 0.7F;
constexpr float kMedianLapseOdds = 0.03F;

// The clamps keep the probability of every choice positive.
Float4 to_tie_margin(Float4 score) {
  return exp(clamp(kMedianIndifference * exp(score), 0.02F, 5));
}
Float4 to_lapse_rate(Float4 score) {
  const Float4 odds = kMedianLapseOdds * exp(clamp(score, -4, 8));
  return odds / (1 + odds);
}

Float4 compute_squared_norm(const Batch& particles, int rows, int q) {
  Float4 total = splat(1e-12F);
  for (int row = 0; row < rows; ++row)
    total += particles.packet_at(row, q) * particles.packet_at(row, q);
  return total;
}

// Returns importance weights that sum to 1.
Eigen::ArrayXf normalize_weights(const std::vector<Float4>& log_weights) {
  Float4 lane_maxima = log_weights[0];
  for (const Float4 value : log_weights) lane_maxima = max(lane_maxima, value);
  const float max_log_weight = reduce_max(lane_maxima);
  Eigen::ArrayXf mass(kParticleCount);
  for (int q = 0; q < kParticleCount / 4; ++q) {
    const Float4 lanes = exp(max(splat(-30), log_weights[q] - max_log_weight));
    mass.segment<4>(4 * q) << lanes[0], lanes[1], lanes[2], lanes[3];
  }
  return mass / mass.sum();
}

}  // namespace

SmcPosterior::SmcPosterior(int feature_count, std::uint64_t seed)
    : feature_count_(feature_count),
      random_(seed, "posterior"),
      particles_(feature_count + 2, kParticleCount),
      log_weights_(kParticleCount / 4) {
  for (int q = 0; q < particles_.get_packet_count(); ++q) {
    for (int row = 0; row < particles_.rows(); ++row)
      particles_.packet_at(row, q) = random_.sample_normal4();
    const Float4 scale = kMedianInverseTemperature * exp(random_.sample_normal4()) /
                         sqrt(compute_squared_norm(particles_, feature_count, q));
    for (int row = 0; row < feature_count; ++row) particles_.packet_at(row, q) *= scale;
  }
}

void SmcPosterior::add(const Eigen::VectorXf& difference, Choice choice) {
  comparisons_.push_back({difference, choice});
  add_log_likelihood(particles_, get_comparison_count() - 1, log_weights_);
  const bool is_degenerate =
      1 / normalize_weights(log_weights_).square().sum() < 0.6F * kParticleCount;
  // A move costs O(comparisons). Requiring 3% more comparisons between moves keeps the total cost
  // linear, even if the comparisons contradict each other.
  if (is_degenerate && 100 * get_comparison_count() >= 103 * last_move_count_) resample_and_move();
}

void SmcPosterior::add_log_likelihood(const Batch& particles, int first,
                                      std::vector<Float4>& sums) const {
  for (int q = 0; q < particles.get_packet_count(); ++q) {
    const Float4 tie_margin = to_tie_margin(particles.packet_at(feature_count_, q));
    const Float4 lapse_rate = to_lapse_rate(particles.packet_at(feature_count_ + 1, q));
    const Float4* const weights = &particles.packet_at(0, q);
    Float4 total{};
    // Probabilities are at least 2e-6, so a product of 6 fits a float and needs one logarithm.
    for (int group = first; group < get_comparison_count(); group += 6) {
      Float4 probability = splat(1);
      for (int i = group; i < std::min(get_comparison_count(), group + 6); ++i) {
        const auto& [difference, choice] = comparisons_[i];
        Float4 return_difference{};
        for (int row = 0; row < feature_count_; ++row)
          return_difference += weights[2 * row] * difference[row];
        probability *= compute_choice_probabilities(return_difference, tie_margin,
                                                    lapse_rate)[static_cast<int>(choice)];
      }
      total += log(probability);
    }
    sums[q] += total;
  }
}

std::vector<Float4> SmcPosterior::compute_log_density(const Batch& particles) const {
  std::vector<Float4> density(particles.get_packet_count());
  for (int q = 0; q < particles.get_packet_count(); ++q) {
    const Float4 log_norm = 0.5F * log(compute_squared_norm(particles, feature_count_, q));
    const Float4 inverse_temperature = log_norm - std::log(kMedianInverseTemperature);
    const Float4 indifference = particles.packet_at(feature_count_, q);
    const Float4 lapse_rate = particles.packet_at(feature_count_ + 1, q);
    // The last term is the Jacobian from (direction, log norm) to the weights.
    density[q] = -0.5F * (inverse_temperature * inverse_temperature + indifference * indifference +
                          lapse_rate * lapse_rate) -
                 static_cast<float>(feature_count_) * log_norm;
  }
  add_log_likelihood(particles, 0, density);
  return density;
}

Batch SmcPosterior::resample(int count, Random& random) const {
  Batch resampled(particles_.rows(), count);
  int column = 0;
  for (const int source : resample_systematically(normalize_weights(log_weights_), count, random)) {
    for (int row = 0; row < resampled.rows(); ++row)
      resampled(row, column) = particles_(row, source);
    ++column;
  }
  return resampled;
}

void SmcPosterior::resample_and_move() {
  particles_ = resample(kParticleCount, random_);
  std::ranges::fill(log_weights_, Float4{});
  last_move_count_ = get_comparison_count();
  std::vector<Float4> density = compute_log_density(particles_);
  Batch proposed = particles_;
  for (int sweep = 0; sweep < kMcmcSweepCount; ++sweep) {
    for (int q = 0; q < particles_.get_packet_count(); ++q) {
      const int from = random_.sample_index(particles_.get_packet_count());
      const int to = random_.sample_index(particles_.get_packet_count());
      const Float4 step_size = 0.1F + 0.6F * random_.sample_uniform4();
      for (int row = 0; row < particles_.rows(); ++row) {
        const Float4 jump = particles_.packet_at(row, to) - particles_.packet_at(row, from) +
                            0.01F * random_.sample_normal4();
        proposed.packet_at(row, q) = particles_.packet_at(row, q) + step_size * jump;
      }
    }
    const std::vector<Float4> proposed_density = compute_log_density(proposed);
    for (int q = 0; q < particles_.get_packet_count(); ++q) {
      const Int4 accept = log(random_.sample_uniform4()) < proposed_density[q] - density[q];
      density[q] = accept ? proposed_density[q] : density[q];
      for (int row = 0; row < particles_.rows(); ++row) {
        particles_.packet_at(row, q) =
            accept ? proposed.packet_at(row, q) : particles_.packet_at(row, q);
      }
    }
  }
}

PosteriorSummary SmcPosterior::summarize() const {
  Random random(0, "belief");
  return summarize_samples(to_matrix(resample(kParticleCount, random)).topRows(feature_count_));
}

PosteriorSamples SmcPosterior::sample(int count, Random& random) const {
  const Batch resampled = resample(count, random);
  PosteriorSamples samples{.weights = to_batch(to_matrix(resampled).topRows(feature_count_))};
  for (int q = 0; q < resampled.get_packet_count(); ++q) {
    samples.tie_margin.push_back(to_tie_margin(resampled.packet_at(feature_count_, q)));
    samples.lapse_rate.push_back(to_lapse_rate(resampled.packet_at(feature_count_ + 1, q)));
    samples.temperature.push_back(1 / sqrt(compute_squared_norm(resampled, feature_count_, q)));
  }
  return samples;
}

}  // namespace unfog
