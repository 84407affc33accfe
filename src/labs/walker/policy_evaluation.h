// Evaluation and JSON serialization of a walker policy.
#pragma once

#include <Eigen/Core>

#include "core/json.h"
#include "envs/mujoco/walker.h"
#include "math/serializer.h"
#include "nn/mlp.h"

namespace unfog {

// The first frames of an episode, for display.
struct StateRecording {
  static constexpr int kFrameCount = 320;
  static constexpr int kStride = 2;

  Eigen::MatrixXd states =
      Eigen::MatrixXd::Zero(1 + walker::kObservationDim, kFrameCount / kStride);

  void record(int frame, const Eigen::VectorXd& state) {
    if (frame < kFrameCount && frame % kStride == 0) states.col(frame / kStride) = state;
  }
  void serialize(Serializer& serializer) { serializer(states); }
};

// An episode without action noise. It is not used for training.
struct EvaluationEpisode {
  double episode_return = 0;
  StateRecording recording;
};

EvaluationEpisode evaluate_policy(const Environment& environment, const walker::Task& task,
                                  const Mlp& actor, Random random);

// The format is a list of layers, each with one row per input and a final row of biases. Values are
// integers in units of 0.001.
Json actor_to_json(const std::vector<Batch>& layers);
Mlp actor_from_json(const Json& layers);

}  // namespace unfog
