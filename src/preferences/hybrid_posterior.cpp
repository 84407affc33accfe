#include "preferences/hybrid_posterior.h"

#include <algorithm>

namespace unfog {
namespace {

constexpr int kHypothesisCount = 1024;

}  // namespace

// A Metropolis-Hastings chain on one particle, with the likelihood of a range of comparisons. It
// caches their return differences, so a step that changes one term costs O(comparisons).
class HybridPosterior::MetropolisChain {
 public:
  // The range is from packet `first_packet` to the last. `mask` selects lanes of every packet.
  MetropolisChain(const HybridPosterior& posterior, int first_packet, Int4 mask)
      : posterior_(posterior),
        task_(posterior.dictionary_.get_features().get_task()),
        first_packet_(first_packet),
        mask_(mask),
        linear_(posterior.is_used_.size() - first_packet),
        sparse_(linear_),
        proposed_(linear_) {}

  // Returns the log likelihood.
  float attach(RewardHypothesis& particle) {
    particle_ = &particle;
    hyperparameters_ = compute_hyperparameters(particle.hyperparameter_scores);
    std::ranges::fill(linear_, Float4{});
    std::ranges::fill(sparse_, Float4{});
    for (int i = 0; i < std::ssize(particle.named_scores); ++i)
      add_term(get_part(i), i, compute_named_weight(task_, i, particle.named_scores[i]));
    for (int i = 0; i < kGoalCount; ++i) add_goal(sparse_, particle.goals[i], i, 1);
    return log_likelihood_ = compute_log_likelihood(linear_, sparse_, hyperparameters_);
  }

  void step(Random& random) {
    const int kind = random.sample_index(16);
    if (kind < 6) return update_goal(kind < 4 ? 0 : 1, random);
    if (kind < 8) return update_goal(1 + random.sample_index(kGoalCount - 1), random);
    if (kind < 13) return update_named_weight(random);
    update_hyperparameter(random);
  }

 private:
  using Differences = std::vector<Float4>;

  Differences& get_part(int named_index) {
    return named_index < task_.get_feature_count() ? linear_ : sparse_;
  }

  void add_term(Differences& differences, int basis_index, float weight) const {
    if (weight == 0) return;
    const Float4* values = &posterior_.basis_differences_[basis_index][first_packet_];
    for (Float4& difference : differences) difference += weight * *values++;
  }

  void add_goal(Differences& differences, const Goal& goal, int goal_index, float factor) const {
    add_term(differences, posterior_.dictionary_.get_index(goal.basis),
             factor * compute_goal_weight(goal, goal_index));
  }

  [[nodiscard]] float compute_log_likelihood(const Differences& linear, const Differences& sparse,
                                             const Hyperparameters& hyperparameters) const {
    // A probability exceeds 1e-5, so a product of 6 fits a float and needs one logarithm.
    constexpr int kGroupSize = 6;
    const float linear_scale = hyperparameters.inverse_temperature * hyperparameters.linear_share;
    const float sparse_scale = hyperparameters.inverse_temperature - linear_scale;
    const auto packet_count = static_cast<int>(linear.size());
    Float4 total{};
    for (int group = 0; group < packet_count; group += kGroupSize) {
      Float4 product = splat(1);
      for (int q = group; q < std::min(packet_count, group + kGroupSize); ++q) {
        const auto [preferred, other, tie] =
            compute_choice_probabilities(linear_scale * linear[q] + sparse_scale * sparse[q],
                                         splat(hyperparameters.tie_margin), Float4{});
        const Int4 is_tie = posterior_.is_tie_[first_packet_ + q];
        const Float4 probability =
            (1 - hyperparameters.lapse_rate) * (is_tie ? tie : preferred) +
            hyperparameters.lapse_rate * (is_tie ? splat(0.1F) : splat(0.45F));
        product *= (posterior_.is_used_[first_packet_ + q] & mask_) ? probability : splat(1);
      }
      total += log(product);
    }
    return sum(total);
  }

  bool try_accept(float log_likelihood, Random& random) {
    if (log_likelihood < log_likelihood_ &&
        random.sample_uniform() >= exp(splat(log_likelihood - log_likelihood_))[0])
      return false;
    log_likelihood_ = log_likelihood;
    return true;
  }

  // `proposed_` replaces `part` if it is accepted.
  bool try_accept_part(Differences& part, Random& random) {
    const bool is_linear = &part == &linear_;
    if (!try_accept(compute_log_likelihood(is_linear ? proposed_ : linear_,
                                           is_linear ? sparse_ : proposed_, hyperparameters_),
                    random))
      return false;
    part.swap(proposed_);
    return true;
  }

  void update_goal(int index, Random& random) {
    Goal& goal = particle_->goals[index];
    const Goal proposal = propose_goal(task_, goal, random);
    if (compute_goal_weight(goal, index) != 0 || compute_goal_weight(proposal, index) != 0) {
      proposed_ = sparse_;
      add_goal(proposed_, goal, index, -1);
      add_goal(proposed_, proposal, index, 1);
      if (!try_accept_part(sparse_, random)) return;
    }
    goal = proposal;
  }

  void update_named_weight(Random& random) {
    const int index = random.sample_index(static_cast<int>(particle_->named_scores.size()));
    float& score = particle_->named_scores[index];
    const float proposal = propose_score(score, random);
    proposed_ = get_part(index);
    add_term(
        proposed_, index,
        compute_named_weight(task_, index, proposal) - compute_named_weight(task_, index, score));
    if (try_accept_part(get_part(index), random)) score = proposal;
  }

  void update_hyperparameter(Random& random) {
    Float4 scores = particle_->hyperparameter_scores;
    const int index = random.sample_index(4);
    scores[index] = propose_score(scores[index], random);
    const Hyperparameters proposal = compute_hyperparameters(scores);
    if (!try_accept(compute_log_likelihood(linear_, sparse_, proposal), random)) return;
    particle_->hyperparameter_scores = scores;
    hyperparameters_ = proposal;
  }

  const HybridPosterior& posterior_;
  const PreferenceTask& task_;
  int first_packet_;
  Int4 mask_;
  Differences linear_, sparse_, proposed_;
  RewardHypothesis* particle_ = nullptr;
  Hyperparameters hyperparameters_{};
  float log_likelihood_ = 0;
};

HybridPosterior::HybridPosterior(const BasisDictionary& dictionary, std::uint64_t seed)
    : dictionary_(dictionary),
      random_(seed, "hybrid posterior"),
      particles_(kHypothesisCount),
      log_weights_(particles_.size()),
      basis_differences_(dictionary.get_size()) {
  for (RewardHypothesis& particle : particles_)
    particle = sample_hypothesis(dictionary.get_features().get_task(), random_);
}

void HybridPosterior::add(const Eigen::VectorXf& difference, Choice choice) {
  const int packet = comparison_count_ / 4;
  const int lane = comparison_count_++ % 4;
  const Eigen::VectorXf values = dictionary_.project(difference);
  for (int basis = 0; std::vector<Float4>& differences : basis_differences_) {
    differences.resize(packet + 1);
    differences[packet][lane] = (choice == Choice::kRight ? -1.F : 1.F) * values[basis++];
  }
  is_tie_.resize(packet + 1);
  is_used_.resize(packet + 1);
  is_tie_[packet][lane] = choice == Choice::kEqual ? -1 : 0;
  is_used_[packet][lane] = -1;
  MetropolisChain chain(*this, packet, Int4{0, 1, 2, 3} == lane);
  for (int i = 0; i < std::ssize(particles_); ++i) log_weights_[i] += chain.attach(particles_[i]);
  // A move costs O(comparisons). Requiring 3% more comparisons between moves keeps the total cost
  // linear.
  if (100 * comparison_count_ >= 103 * last_move_count_) resample_and_move();
}

std::vector<int> HybridPosterior::resample(int count, Random& random) const {
  const float max_log_weight = std::ranges::max(log_weights_);
  Eigen::ArrayXf mass(log_weights_.size());
  for (int i = 0; i < mass.size(); ++i) mass[i] = exp(splat(log_weights_[i] - max_log_weight))[0];
  return resample_systematically(mass / mass.sum(), count, random);
}

void HybridPosterior::resample_and_move() {
  // The steps are fewer with many comparisons, so that a move takes a bounded time.
  const int step_count = std::clamp(1200 / static_cast<int>(is_used_.size()), 8, 150);
  std::vector<RewardHypothesis> moved;
  moved.reserve(particles_.size());
  MetropolisChain chain(*this, 0, Int4{} - 1);
  for (const int index : resample(static_cast<int>(particles_.size()), random_)) {
    chain.attach(moved.emplace_back(particles_[index]));
    for (int step = 0; step < step_count; ++step) chain.step(random_);
  }
  particles_ = std::move(moved);
  std::ranges::fill(log_weights_, 0);
  last_move_count_ = comparison_count_;
}

PosteriorSamples HybridPosterior::sample(int count, Random& random) const {
  const PreferenceTask& task = dictionary_.get_features().get_task();
  Eigen::MatrixXf weights =
      Eigen::MatrixXf::Zero(dictionary_.get_features().get_feature_count(), count);
  const std::vector<Float4> zeros(count / 4);
  PosteriorSamples samples{.tie_margin = zeros, .lapse_rate = zeros, .temperature = zeros};
  for (int column = 0; const int index : resample(count, random)) {
    const RewardHypothesis& particle = particles_[index];
    const Hyperparameters hyperparameters = compute_hyperparameters(particle.hyperparameter_scores);
    const float linear_scale = hyperparameters.inverse_temperature * hyperparameters.linear_share;
    const float sparse_scale = hyperparameters.inverse_temperature - linear_scale;
    for (int i = 0; i < std::ssize(particle.named_scores); ++i) {
      dictionary_.add_basis({.index = i},
                            (i < task.get_feature_count() ? linear_scale : sparse_scale) *
                                compute_named_weight(task, i, particle.named_scores[i]),
                            weights.col(column));
    }
    for (int i = 0; const Goal& goal : particle.goals)
      dictionary_.add_basis(goal.basis, sparse_scale * compute_goal_weight(goal, i++),
                            weights.col(column));
    samples.tie_margin[column / 4][column % 4] = hyperparameters.tie_margin;
    samples.lapse_rate[column / 4][column % 4] = hyperparameters.lapse_rate;
    samples.temperature[column / 4][column % 4] = 1 / hyperparameters.inverse_temperature;
    ++column;
  }
  samples.weights = to_batch(weights);
  return samples;
}

}  // namespace unfog
