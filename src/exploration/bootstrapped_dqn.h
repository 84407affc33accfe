// Bootstrapped DQN with randomized prior functions (Osband, Aslanides and Cassirer 2018), on Deep
// Sea. Each episode follows one member of an ensemble, whose Q-values are the sum of a trained
// network and a fixed random one.
//
// Departures, for speed: layers have 24 units, not 50; each member is updated twice after an
// episode on all distinct transitions in its bootstrap mask, not once a step on a minibatch; there
// are no target networks and no random actions; and the prior scale is 0.5, not 3.
#pragma once

#include <vector>

#include "exploration/deep_sea_agents.h"
#include "nn/adam.h"
#include "nn/mlp.h"

namespace unfog {

// A Q-network on one-hot cells. Its first layer is an embedding table, and all cells form one
// batch.
class OneHotQNetwork {
 public:
  OneHotQNetwork(int cell_count, Random& random)
      : embedding_(1, Batch(kHiddenSize, cell_count)),
        embedding_gradients_(embedding_),
        head_({kHiddenSize, kHiddenSize, 2}, random) {
    for (Float4& values : embedding_[0].get_packets()) values = random.sample_normal4();
  }

  const Batch& compute_q_values() {
    hidden_ = embedding_[0];
    for (Float4& activation : hidden_.get_packets()) activation = max(activation, Float4{});
    return head_.forward(hidden_);
  }

  // Call after `compute_q_values`, with the loss gradient with respect to its result.
  void train_step(const Batch& gradient) {
    head_.backward(hidden_, gradient);
    head_.compute_input_gradient(gradient, embedding_gradients_[0]);
    const Float4* activation = hidden_.get_packets().data();
    for (Float4& value : embedding_gradients_[0].get_packets())
      value = *activation++ > 0 ? value : Float4{};
    embedding_optimizer_.step(embedding_, embedding_gradients_, 0.05F);
    head_optimizer_.step(head_.get_weights(), head_.get_gradients(), 0.01F);
  }

 private:
  static constexpr int kHiddenSize = 24;

  std::vector<Batch> embedding_, embedding_gradients_;
  Mlp head_;
  Batch hidden_;
  Adam embedding_optimizer_, head_optimizer_;
};

class BootstrappedDqn final : public DeepSeaAgent {
 public:
  BootstrappedDqn(int size, Random& random)
      : DeepSeaAgent(size), transitions_(2 * get_cell_count()) {
    constexpr int kMemberCount = 20;
    constexpr float kPriorScale = 0.5F;
    for (int i = 0; i < kMemberCount; ++i) {
      members_.push_back(
          {OneHotQNetwork(get_cell_count(), random),
           kPriorScale * to_matrix(OneHotQNetwork(get_cell_count(), random).compute_q_values()),
           std::vector<bool>(transitions_.size())});
    }
  }

  Eigen::Matrix2Xd sample_q_values(Random& random) override {
    return members_[random.sample_index(static_cast<int>(members_.size()))]
        .compute_q_values()
        .cast<double>();
  }

  Eigen::Matrix2Xd estimate_q_values() override {
    Eigen::Matrix2Xd total = Eigen::Matrix2Xd::Zero(2, get_cell_count());
    for (Member& member : members_) total += member.compute_q_values().cast<double>();
    return total / members_.size();
  }

  void learn_from_episode(const std::vector<DeepSeaTransition>& episode, Random& random) override {
    constexpr int kUpdateCount = 2;
    constexpr float kDiscount = 0.99F;
    for (const DeepSeaTransition& transition : episode) {
      transitions_[2 * transition.cell + transition.action] = transition;
      for (Member& member : members_) {
        if (random.sample_uniform() < 0.5F)
          member.mask[2 * transition.cell + transition.action] = true;
      }
    }
    for (Member& member : members_) {
      for (int update = 0; update < kUpdateCount; ++update) {
        const Eigen::Matrix2Xf values = member.compute_q_values();
        gradient_.reset(2, get_cell_count());
        for (int index = 0; index < std::ssize(transitions_); ++index) {
          if (!member.mask[index]) continue;
          const DeepSeaTransition& transition = transitions_[index];
          const float next_value =
              transition.next_cell < 0 ? 0 : values.col(transition.next_cell).maxCoeff();
          gradient_(transition.action, transition.cell) =
              values(index) - static_cast<float>(transition.reward) - kDiscount * next_value;
        }
        member.network.train_step(gradient_);
      }
    }
  }

 private:
  struct Member {
    OneHotQNetwork network;
    Eigen::Matrix2Xf prior;
    std::vector<bool> mask;  // Bootstrap mask over cell-action pairs.

    Eigen::Matrix2Xf compute_q_values() { return prior + to_matrix(network.compute_q_values()); }
  };

  std::vector<Member> members_;
  std::vector<DeepSeaTransition> transitions_;  // Indexed by 2 × cell + action.
  Batch gradient_;
};

}  // namespace unfog
