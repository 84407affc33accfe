// Replay buffer of real transitions, with uniform sampling. It stores no rewards.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "math/batch.h"
#include "math/random.h"
#include "math/serializer.h"

namespace unfog {

// A minibatch, with a column for each transition.
struct TransitionBatch {
  Batch states, actions, next_states;
  Batch not_done;  // One row: 0 if the transition is terminal, else 1.

  void serialize(Serializer& serializer) { serializer(states, actions, next_states, not_done); }
};

class ReplayBuffer {
 public:
  ReplayBuffer(int state_size, int action_size)
      : state_size_(state_size), action_size_(action_size) {}

  void add_transition(const Eigen::VectorXf& state, const Eigen::VectorXf& action,
                      const Eigen::VectorXf& next_state, bool terminated);
  void reserve(int capacity) { values_.reserve(static_cast<std::size_t>(capacity) * get_stride()); }
  [[nodiscard]] int get_size() const { return static_cast<int>(values_.size()) / get_stride(); }

  // A column for each transition, with the fields of `TransitionBatch` stacked in order.
  [[nodiscard]] Eigen::Map<const Eigen::MatrixXf> get_matrix() const {
    return {values_.data(), get_stride(), get_size()};
  }

  void gather_batch(const std::vector<int>& indices, TransitionBatch& batch) const;
  [[nodiscard]] std::vector<int> sample_indices(int count, Random& random) const;

  // Serializes the transitions with indices in [`first`, `end`).
  void serialize(Serializer& serializer, int first, int end);

 private:
  [[nodiscard]] int get_stride() const { return 2 * state_size_ + action_size_ + 1; }

  int state_size_, action_size_;
  std::vector<float> values_;
};

}  // namespace unfog
