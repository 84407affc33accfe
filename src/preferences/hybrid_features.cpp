#include "preferences/hybrid_features.h"

namespace unfog {

HybridFeatures::HybridFeatures(const PreferenceTask& task)
    : task_(task),
      phase_bounds_{0, task.get_step_count() * 4 / 10, task.get_step_count() * 9 / 10,
                    task.get_step_count()},
      ramp_offsets_(task.attributes.size() + 1,
                    task.get_feature_count() + static_cast<int>(task.events.size())) {
  for (int i = 0; i < std::ssize(task.attributes); ++i)
    ramp_offsets_[i + 1] = ramp_offsets_[i] + kPhaseCount * get_ramp_count(i);
}

void HybridFeatures::accumulate_features(int step, const Batch& states, Batch& sums) const {
  const auto event_count = static_cast<int>(task_.events.size());
  const int packet_count = states.get_packet_count();
  task_.accumulate_features(step, states, sums);
  values_.reshape(event_count + static_cast<int>(task_.attributes.size()), states.columns());
  task_.compute_attributes(step, states, values_);
  const float step_share = 1 / static_cast<float>(task_.get_step_count());
  for (int event = 0; event < event_count; ++event) {
    const auto totals = sums.row(task_.get_feature_count() + event);
    const auto values = values_.row(event);
    for (int q = 0; q < packet_count; ++q) totals[q] += step_share * values[q];
  }
  const int phase =
      static_cast<int>(step >= get_phase_end(0)) + static_cast<int>(step >= get_phase_end(1));
  const float phase_share = 1 / static_cast<float>(get_phase_length(phase));
  for (int attribute = 0; attribute < std::ssize(task_.attributes); ++attribute) {
    const std::vector<float>& knots = task_.attributes[attribute].knots;
    const auto values = values_.row(event_count + attribute);
    const int ramp_count = get_ramp_count(attribute);
    for (int ramp = 0; ramp < ramp_count; ++ramp) {
      const auto totals = sums.row(ramp_offsets_[attribute] + phase * ramp_count + ramp);
      const float start = knots[ramp];
      const float slope = phase_share / (knots[ramp + 1] - start);
      for (int q = 0; q < packet_count; ++q)
        totals[q] += clamp((values[q] - start) * slope, 0, phase_share);
    }
  }
}

Eigen::VectorXf HybridFeatures::compute_sums(const Trajectory& trajectory) const {
  const Eigen::MatrixXf states = trajectory.states.cast<float>();
  Batch state(task_.get_state_dim(), 1);
  Batch sums(get_feature_count(), 1);
  for (int step = 0; step < task_.get_step_count(); ++step) {
    state.set_column(0, states.col(step + 1));
    accumulate_features(step, state, sums);
  }
  return sums.get_column(0);
}

}  // namespace unfog
