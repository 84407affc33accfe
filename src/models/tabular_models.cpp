#include "models/tabular_models.h"

#include <algorithm>

namespace unfog {
namespace {

// If several directions lead to the same successor, returns the first.
int get_direction_taken(const GridTopology& topology, const TabularTransition& transition) {
  const auto& successors = topology.successors[transition.state];
  return static_cast<int>(std::ranges::find(successors, transition.next_state) -
                          successors.begin());
}

TransitionProbabilities make_self_loop_probabilities() {
  TransitionProbabilities probabilities = TransitionProbabilities::Zero();
  probabilities.col(kDirectionCount).setOnes();
  return probabilities;
}

int get_rotation(int direction, int action) {
  return (direction - action + kDirectionCount) % kDirectionCount;
}

Eigen::Vector4d compute_features(int action, const SuccessorValues& f) {
  Eigen::Vector4d features_by_rotation;
  for (int direction = 0; direction < kDirectionCount; ++direction)
    features_by_rotation[get_rotation(direction, action)] = f[direction];
  return features_by_rotation;
}

}  // namespace

CountModel::CountModel(const GridTopology& topology)
    : topology_(topology),
      visit_counts_(Eigen::Matrix4Xd::Zero(kDirectionCount, topology.get_state_count())),
      model_(topology.get_state_count(), make_self_loop_probabilities()) {}

void CountModel::add_transition(const TabularTransition& transition) {
  const double step_size = 1 / ++visit_counts_(transition.action, transition.state);
  auto probabilities = model_[transition.state].row(transition.action);
  probabilities *= 1 - step_size;
  probabilities[get_direction_taken(topology_, transition)] += step_size;
}

LinearMixtureModel::LinearMixtureModel(const GridTopology& topology, double lambda)
    : topology_(topology),
      blocks_(topology.zones.empty() ? kDirectionCount * topology.get_state_count()
                                     : std::ranges::max(topology.zones) + 1,
              Ridge<kDirectionCount>(kDirectionCount, lambda)),
      is_block_dirty_(blocks_.size(), true),
      estimates_(topology.get_state_count()) {}

int LinearMixtureModel::get_block_index(int state, int action) const {
  return topology_.zones.empty() ? kDirectionCount * state + action : topology_.zones[state];
}

void LinearMixtureModel::add_transition(const TabularTransition& transition,
                                        const SuccessorValues& f, double stddev) {
  const int index = get_block_index(transition.state, transition.action);
  blocks_[index].add_sample(compute_features(transition.action, f),
                            f[get_direction_taken(topology_, transition)], stddev);
  is_block_dirty_[index] = true;
}

double LinearMixtureModel::predict_mean(const TabularTransition& transition,
                                        const SuccessorValues& f) const {
  return blocks_[get_block_index(transition.state, transition.action)].get_theta().dot(
      compute_features(transition.action, f));
}

double LinearMixtureModel::compute_width(const TabularTransition& transition,
                                         const SuccessorValues& f) const {
  return blocks_[get_block_index(transition.state, transition.action)].compute_confidence_width(
      compute_features(transition.action, f));
}

std::vector<int> LinearMixtureModel::refresh_estimates() {
  std::vector<int> states;
  for (int state = 0; state < topology_.get_state_count(); ++state) {
    for (int action = 0; action < kDirectionCount; ++action) {
      if (!is_block_dirty_[get_block_index(state, action)]) continue;
      if (states.empty() || states.back() != state) states.push_back(state);
      const Ridge<kDirectionCount>& ridge = blocks_[get_block_index(state, action)];
      StateEstimate& estimate = estimates_[state];
      for (int direction = 0, term = 0; direction < kDirectionCount; ++direction) {
        estimate.theta_(action, direction) = ridge.get_theta()[get_rotation(direction, action)];
        for (int other_direction = direction; other_direction < kDirectionCount;
             ++other_direction) {
          estimate.quadratic_forms_(action, term++) =
              (other_direction == direction ? 1 : 2) *
              ridge.get_inverse_gram()(get_rotation(direction, action),
                                       get_rotation(other_direction, action));
        }
      }
    }
  }
  is_block_dirty_.assign(is_block_dirty_.size(), false);
  return states;
}

TransitionModel LinearMixtureModel::get_transition_model() const {
  TransitionModel model(topology_.get_state_count(), make_self_loop_probabilities());
  for (int state = 0; state < topology_.get_state_count(); ++state) {
    for (int action = 0; action < kDirectionCount; ++action) {
      const Eigen::Vector4d clipped_theta =
          blocks_[get_block_index(state, action)].get_theta().cwiseMax(0);
      if (clipped_theta.sum() == 0) continue;
      model[state](action, kDirectionCount) = 0;
      for (int direction = 0; direction < kDirectionCount; ++direction)
        model[state](action, direction) =
            clipped_theta[get_rotation(direction, action)] / clipped_theta.sum();
    }
  }
  return model;
}

}  // namespace unfog
