#include "planning/rollout.h"

#include <algorithm>

namespace unfog {
namespace {

constexpr int kRolloutChunkSize = 64;  // Keeps a network's activations in the L1 cache.

}  // namespace

template <class Visitor>
void RolloutEngine::run_rollouts(const RolloutStart& start, const Batch& controls,
                                 Visitor visit) const {
  const int count = controls.columns();
  Batch states = to_batch(start.state.cast<float>().replicate(1, count));
  for (int row = 0; row < controls.rows() - task_.get_action_sequence_size(); ++row) {
    for (int q = 0; q < states.get_packet_count(); ++q)
      states.packet_at(row, q) += static_cast<float>(task_.initial_state_range[row]) *
                                  controls.packet_at(task_.get_action_sequence_size() + row, q);
  }
  Batch actions(task_.get_action_dim(), count);
  Batch uncertainty(1, count);
  std::optional<Random> noise = noise_;
  for (int step = start.step; step < task_.get_step_count(); ++step) {
    if (step == start.step || step % task_.action_repeat == 0) {
      for (int i = 0; i < task_.get_action_dim(); ++i)
        actions.copy_row(i, controls, task_.get_action_offset(step) + i);
    }
    noise ? model_.sample_next_states(0, states, actions, *noise)
          : model_.predict_next_states(states, actions, uncertainty);
    visit(step, states, uncertainty);
  }
}

RolloutResults RolloutEngine::evaluate_controls(
    const RolloutStart& start, const Eigen::MatrixXf& controls,
    std::vector<std::vector<Batch>>* recorded_states) const {
  const int feature_count = feature_map_.get_feature_count();
  RolloutResults results{Eigen::MatrixXf(feature_count, controls.cols()),
                         Eigen::RowVectorXf(controls.cols())};
  for (Eigen::Index first = 0; first < controls.cols(); first += kRolloutChunkSize) {
    const Eigen::Index count = std::min<Eigen::Index>(kRolloutChunkSize, controls.cols() - first);
    Batch sums(feature_count + 1, static_cast<int>(count));
    if (recorded_states != nullptr) recorded_states->emplace_back();
    run_rollouts(start, to_batch(controls.middleCols(first, count)),
                 [&](int step, const Batch& states, const Batch& uncertainty) {
                   feature_map_.accumulate_features(step, states, sums);
                   if (recorded_states != nullptr) recorded_states->back().push_back(states);
                   for (int q = 0; q < sums.get_packet_count(); ++q)
                     sums.packet_at(feature_count, q) += uncertainty.packet_at(0, q);
                 });
    const Eigen::MatrixXf totals = to_matrix(sums);
    results.features.middleCols(first, count) = totals.topRows(feature_count);
    results.uncertainty.segment(first, count) = totals.row(feature_count);
  }
  return results;
}

Trajectory RolloutEngine::predict_trajectory(const Eigen::VectorXd& controls) const {
  Trajectory trajectory{initial_state_.replicate(1, task_.get_step_count() + 1),
                        controls.head(task_.get_action_sequence_size())};
  if (controls.size() > task_.get_action_sequence_size())
    trajectory.states.col(0) +=
        task_.initial_state_range.cwiseProduct(controls.tail(task_.get_state_dim()));
  run_rollouts(get_start(), to_batch(controls.cast<float>()),
               [&](int step, const Batch& states, const Batch& /*uncertainty*/) {
                 trajectory.states.col(step + 1) = states.get_column(0).cast<double>();
               });
  return trajectory;
}

TrajectoryLibrary RolloutEngine::build_library(const Eigen::MatrixXf& controls) const {
  constexpr float kMaxUncertaintyPerStep = 0.06F;  // Averaged over a rollout.
  const auto states = std::make_shared<std::vector<std::vector<Batch>>>();
  TrajectoryLibrary library{evaluate_controls(get_start(), controls, states.get()), controls, 0,
                            states};
  // The threshold is at least the median, so that even an inaccurate model has query candidates.
  Eigen::RowVectorXf sorted = library.uncertainty;
  std::sort(sorted.begin(), sorted.end());  // NOLINT(modernize-use-ranges): Eigen's are not ranges
  library.max_uncertainty =
      std::max(kMaxUncertaintyPerStep * static_cast<float>(task_.get_step_count()),
               sorted[sorted.size() / 2]);
  return library;
}

Eigen::MatrixXf TrajectoryLibrary::get_states(int index) const {
  const std::vector<Batch>& chunk = (*states)[index / kRolloutChunkSize];
  Eigen::MatrixXf trajectory(chunk[0].rows(), chunk.size());
  for (int step = 0; step < trajectory.cols(); ++step) {
    for (int row = 0; row < trajectory.rows(); ++row)
      trajectory(row, step) = chunk[step](row, index % kRolloutChunkSize);
  }
  return trajectory;
}

TrajectoryLibrary TrajectoryLibrary::recompute_features(const FeatureMap& feature_map) const {
  TrajectoryLibrary copy = *this;
  copy.features.resize(feature_map.get_feature_count(), controls.cols());
  Eigen::Index first = 0;
  for (const std::vector<Batch>& chunk : *states) {
    Batch sums(feature_map.get_feature_count(), chunk[0].columns());
    for (int step = 0; step < std::ssize(chunk); ++step)
      feature_map.accumulate_features(step, chunk[step], sums);
    copy.features.middleCols(first, sums.columns()) = to_matrix(sums);
    first += sums.columns();
  }
  return copy;
}

Eigen::MatrixXf sample_diverse_controls(const PreferenceTask& task, int count, Random& random) {
  Eigen::MatrixXf controls(task.get_action_sequence_size(), count);
  for (int column = 0; column < count; ++column) {
    for (int dimension = 0; dimension < task.get_action_dim(); ++dimension) {
      const float bias = random.sample_index(2) == 0 ? 0 : random.sample_uniform(-1.2F, 1.2F);
      const float noise_level = random.sample_uniform();
      for (int action_index = 0; action_index < task.action_count; ++action_index) {
        const float value = bias + 1.5F * noise_level * noise_level * random.sample_normal();
        controls(action_index * task.get_action_dim() + dimension, column) =
            std::clamp(value, -1.F, 1.F);
      }
    }
  }
  return controls;
}

Eigen::MatrixXf sample_uniform_controls(const PreferenceTask& task, int count, Random& random) {
  Eigen::MatrixXf controls(task.get_action_sequence_size(), count);
  for (float& value : controls.reshaped()) value = random.sample_uniform(-1, 1);
  return controls;
}

}  // namespace unfog
