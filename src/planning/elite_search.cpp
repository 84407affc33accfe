#include "planning/elite_search.h"

#include <algorithm>
#include <limits>
#include <set>

#include "math/matmul.h"

namespace unfog {

EliteSearch::EliteSearch(RolloutEngine rollout_engine, const Eigen::MatrixXf& rewards,
                         float max_uncertainty)
    : rollout_engine_(std::move(rollout_engine)),
      rewards_(to_batch(rewards)),
      max_uncertainty_(max_uncertainty),
      best_returns_(rewards_.get_packet_count(), splat(std::numeric_limits<float>::lowest())) {}

void EliteSearch::add_candidates(const Eigen::MatrixXf& controls) {
  add_candidates(controls,
                 rollout_engine_.evaluate_controls(rollout_engine_.get_start(), controls));
}

void EliteSearch::add_candidates(const Eigen::MatrixXf& controls, const RolloutResults& results) {
  constexpr Eigen::Index kChunkSize = 64;
  if (elites_.size() == 0) elites_ = controls.col(0).replicate(1, rewards_.columns());
  Batch returns;
  for (Eigen::Index first = 0; first < controls.cols(); first += kChunkSize) {
    const Eigen::Index count = std::min(kChunkSize, controls.cols() - first);
    returns.reshape(static_cast<int>(count), rewards_.columns());
    matmul(to_batch(results.features.middleCols(first, count)), rewards_, returns);
    for (int q = 0; q < returns.get_packet_count(); ++q) {
      Int4 best_indices = Int4{} - 1;
      for (int candidate = 0; candidate < count; ++candidate) {
        if (results.uncertainty[first + candidate] > max_uncertainty_) continue;
        best_indices =
            returns.packet_at(candidate, q) > best_returns_[q] ? Int4{} + candidate : best_indices;
        best_returns_[q] = max(best_returns_[q], returns.packet_at(candidate, q));
      }
      for (int lane = 0; lane < std::min(4, rewards_.columns() - 4 * q); ++lane) {
        if (best_indices[lane] >= 0)
          elites_.col(4 * q + lane) = controls.col(first + best_indices[lane]);
      }
    }
  }
}

void EliteSearch::run_generations(int generation_count, Random& random) {
  for (int generation = 0; generation < generation_count; ++generation) {
    Eigen::MatrixXf children = elites_;
    for (auto child : children.colwise()) mutate(child, random);
    add_candidates(children);
  }
}

void EliteSearch::mutate(Eigen::Ref<Eigen::VectorXf> controls, Random& random) const {
  const PreferenceTask& task = rollout_engine_.get_task();
  // One action dimension, as a function of time.
  auto sequence = controls.reshaped(task.get_action_dim(), task.action_count)
                      .row(random.sample_index(task.get_action_dim()));
  const float uniform = random.sample_uniform();
  const float step_size = (0.04F + uniform * uniform) * random.sample_normal();
  const int time = random.sample_index(task.action_count - 1);
  switch (random.sample_index(6)) {
    case 0:
      sequence[time] += step_size;
      break;
    case 1:
      sequence.tail(task.action_count - time).array() += step_size;
      break;
    case 2:
    case 3:
      sequence[time] += step_size;
      sequence[std::min(task.action_count - 1, time + 1 + random.sample_index(2))] -= step_size;
      break;
    case 4: {
      const float fraction = 0.5F * random.sample_normal();
      controls += fraction * (elites_.col(random.sample_index(rewards_.columns())) - controls);
      break;
    }
    default:
      for (float& control : controls) control += 0.4F * step_size * random.sample_normal();
  }
  controls = controls.cwiseMax(-1).cwiseMin(1);
}

Eigen::MatrixXf remove_duplicate_columns(const Eigen::MatrixXf& controls) {
  std::set<std::vector<float>> seen;
  Eigen::MatrixXf distinct(controls.rows(), controls.cols());
  Eigen::Index count = 0;
  for (const auto& column : controls.colwise()) {
    if (seen.emplace(column.begin(), column.end()).second) distinct.col(count++) = column;
  }
  return distinct.leftCols(count);
}

}  // namespace unfog
