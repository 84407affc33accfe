#include "labs/walker/policy_evaluation.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace unfog {
namespace {

constexpr float kWeightScale = 1000;

}  // namespace

EvaluationEpisode evaluate_policy(const Environment& environment, const walker::Task& task,
                                  const Mlp& actor, Random random) {
  EvaluationEpisode evaluation;
  Eigen::VectorXd state = environment.reset(random);
  Mlp::Activations activations;
  Batch observations;
  Batch reward;
  environment.get_encoder().encode_observations(to_batch(environment.observe(state)), observations);
  for (int frame = 0; frame < walker::kEpisodeLength; ++frame) {
    evaluation.recording.record(frame, state);
    Eigen::VectorXf action = actor.forward(observations, activations).get_column(0);
    for (float& value : action) value = tanh(splat(value))[0];
    state = environment.step(state, action.cast<double>(), random).state;
    environment.get_encoder().encode_observations(to_batch(environment.observe(state)),
                                                  observations);
    walker::compute_rewards(task, observations, reward);
    evaluation.episode_return += reward(0, 0);
  }
  return evaluation;
}

Json actor_to_json(const std::vector<Batch>& layers) {
  Json json = Json::array();
  for (const Batch& weights : layers) {
    Json& rows = json.emplace_back();
    for (int row = 0; row < weights.rows(); ++row) {
      for (int column = 0; column < weights.columns(); ++column)
        rows[row].push_back(std::lround(kWeightScale * weights(row, column)));
    }
  }
  return json;
}

Mlp actor_from_json(const Json& layers) {
  std::vector<int> widths{static_cast<int>(layers.at(0).size()) - 1};
  for (const Json& rows : layers) widths.push_back(static_cast<int>(rows.at(0).size()));
  Random unused(0);
  Mlp actor(widths, unused);
  for (std::size_t i = 0; i < layers.size(); ++i) {
    Batch& weights = actor.get_weights()[i];
    for (int row = 0; row < weights.rows(); ++row) {
      for (int column = 0; column < weights.columns(); ++column)
        weights(row, column) =
            static_cast<float>(layers[i].at(row).at(column).get<int>()) / kWeightScale;
    }
  }
  return actor;
}

}  // namespace unfog
