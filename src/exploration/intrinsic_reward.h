// Intrinsic rewards, each with its rule for training a TD3 agent. A reward is recomputed whenever a
// transition is sampled, and is never stored.
//
// Departures common to all: networks have two hidden layers of at most 64 units, not 1,024; returns
// are 1-step, not 3-step; and rewards are divided by their running mean.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "rl/td3.h"

namespace unfog {

class IntrinsicReward {
 public:
  virtual ~IntrinsicReward() = default;

  // Returns `config` with the changes that this method requires.
  [[nodiscard]] virtual Td3Config adapt_config(Td3Config config) const { return config; }

  // Trains on real `transitions`, and updates `td3` once. On return, `encoded` holds the batch that
  // `td3` was trained on.
  virtual void train_step(const TransitionBatch& transitions, Td3& td3,
                          EncodedTransitionBatch& encoded) = 0;

  // The unnormalized reward of each transition. The result is valid until the next call.
  virtual const Batch& compute_reward(const TransitionBatch& transitions,
                                      const EncodedTransitionBatch& encoded, Td3& td3) = 0;

  virtual void serialize(Serializer& serializer) = 0;
};

std::vector<std::string> get_intrinsic_reward_names();

// `name` is one of `get_intrinsic_reward_names()`.
std::unique_ptr<IntrinsicReward> make_intrinsic_reward(const std::string& name,
                                                       const ObservationEncoder& encoder,
                                                       Random random);

}  // namespace unfog
