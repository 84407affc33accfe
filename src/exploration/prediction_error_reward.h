// Base classes of the intrinsic rewards that come from learned predictors: RND, ICM, Disagreement
// and Plan2Explore.
#pragma once

#include <span>
#include <vector>

#include "exploration/batch_statistics.h"
#include "exploration/intrinsic_reward.h"
#include "exploration/reward_normalizer.h"

namespace unfog {

// An MLP with its optimizer, trained by squared error.
class Predictor {
 public:
  Predictor(int input_size, int output_size, Random& random)
      : network_({input_size, kHiddenSize, kHiddenSize, output_size}, random) {}

  const Batch& predict(const Batch& inputs) { return network_.forward(inputs); }
  void train_step(const Batch& inputs, const Batch& targets) {
    network_.backpropagate_mse(inputs, targets);
    optimizer_.step(network_.get_weights(), network_.get_gradients(), 1e-3F);
  }
  void serialize(Serializer& serializer) { serializer(network_, optimizer_); }

 private:
  static constexpr int kHiddenSize = 32;

  Mlp network_;
  Adam optimizer_;
};

class PredictionErrorReward : public IntrinsicReward {
 public:
  explicit PredictionErrorReward(const ObservationEncoder& encoder) : encoder_(encoder) {}

  void train_step(const TransitionBatch& transitions, Td3& td3,
                  EncodedTransitionBatch& encoded) override {
    encoded.encode_transitions(encoder_, transitions);
    write_normalized_rewards(transitions, td3, encoded);
    td3.train_step(encoded);
    update_predictors(transitions, encoded);
  }

  void serialize(Serializer& serializer) override { serializer(normalizer_); }

 protected:
  virtual void update_predictors(const TransitionBatch& transitions,
                                 const EncodedTransitionBatch& encoded) = 0;

  void write_normalized_rewards(const TransitionBatch& transitions, Td3& td3,
                                EncodedTransitionBatch& encoded) {
    normalizer_.normalize(compute_reward(transitions, encoded, td3), encoded.rewards);
  }
  [[nodiscard]] const ObservationEncoder& get_encoder() const { return encoder_; }

 private:
  const ObservationEncoder& encoder_;
  RewardNormalizer normalizer_;
};

// Forward models that predict each state variable's delta, divided by its half-range.
class ForwardModelReward : public PredictionErrorReward {
 public:
  ForwardModelReward(const ObservationEncoder& encoder, int member_count, Random& random)
      : PredictionErrorReward(encoder) {
    for (int i = 0; i < member_count; ++i)
      members_.emplace_back(encoder.get_observation_dim() + encoder.spec.get_action_dim(),
                            encoder.spec.get_state_dim(), random);
    predictions_.resize(member_count);
  }

  void serialize(Serializer& serializer) override {
    PredictionErrorReward::serialize(serializer);
    for (Predictor& member : members_) serializer(member);
  }

 protected:
  const Batch& compute_deltas(const TransitionBatch& transitions) {
    deltas_.reshape(transitions.next_states.rows(), transitions.next_states.columns());
    for (int row = 0; row < deltas_.rows(); ++row) {
      for (int q = 0; q < deltas_.get_packet_count(); ++q) {
        deltas_.packet_at(row, q) =
            get_encoder().spec.compute_difference(row, transitions.states.packet_at(row, q),
                                                  transitions.next_states.packet_at(row, q)) /
            get_encoder().half_range[row];
      }
    }
    return deltas_;
  }

  std::span<const Batch* const> predict(const Batch& actions, const Batch& observations) {
    concatenate_state_action(actions, observations, state_actions_);
    for (std::size_t i = 0; i < members_.size(); ++i)
      predictions_[i] = &members_[i].predict(state_actions_);
    return predictions_;
  }

  void update_predictors(const TransitionBatch& transitions,
                         const EncodedTransitionBatch& encoded) final {
    concatenate_state_action(encoded.actions, encoded.observations, state_actions_);
    const Batch& targets = compute_deltas(transitions);
    for (Predictor& member : members_) member.train_step(state_actions_, targets);
  }

 private:
  std::vector<Predictor> members_;
  std::vector<const Batch*> predictions_;
  Batch state_actions_, deltas_;
};

}  // namespace unfog
