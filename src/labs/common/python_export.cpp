#include "labs/common/python_export.h"

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/json.h"
#include "core/string_utils.h"
#include "preferences/hybrid_features.h"

namespace unfog {
namespace {

std::string format_encoder(const PreferenceTask& task) {
  const std::string names =
      join_names(task.state_variables, [](const StateVariable& item) { return item.name; });
  const std::string parts = join_names(task.state_variables, [](const StateVariable& item) {
    return item.is_angle ? "np.sin(" + item.name + "), np.cos(" + item.name + ")" : item.name;
  });
  return "def encoded(states):\n    " + names +
         " = np.moveaxis(states, -1, 0)\n    return np.stack([" + parts + "], -1)\n";
}

std::string format_matrix(const Eigen::MatrixXf& layer) {
  constexpr int kValuesPerLine = 6;
  std::string text = "    np.array([";
  int value_count = 0;
  for (const float value : layer.reshaped<Eigen::RowMajor>())
    text += (value_count++ % kValuesPerLine == 0 ? "\n        " : " ") +
            format_significant(value, 8) + ",";
  return text + "\n    ]).reshape(" + std::to_string(layer.rows()) + ", -1),\n";
}

std::string format_layers(const std::vector<Eigen::MatrixXf>& layers) {
  std::string text =
      "# Each layer has a row for each input, and a last row of biases.\nLAYERS = [\n";
  for (const Eigen::MatrixXf& layer : layers) text += format_matrix(layer);
  return text + "]\n";
}

std::string format_header(int answer_count) {
  return R"("""A reward that Unfog learned from )" + format_count(answer_count, "answer") +
         ".\"\"\"\n\nimport numpy as np\n\n\n";
}

std::string format_reward_signature(const PreferenceTask& task) {
  return R"(def reward(states):
    """The reward of each step. A clip's return is their sum.

    `states` has the shape (..., steps, )" +
         std::to_string(task.get_state_dim()) +
         R"(): the state after each step, from the first on, as
    )" + join_names(task.state_variables, [](const StateVariable& item) { return item.name; }) +
         R"(.
    """
    states = np.asarray(states, dtype=float)
)";
}

constexpr const char* kHybridReward = R"(    values = attributes(states)
    event_count = values.shape[-1] - len(CURVES)
    total = np.concatenate([features(states), values[..., :event_count]], -1) @ WEIGHTS[0]
    phases = np.searchsorted(PHASE_STARTS, np.arange(states.shape[-2]), side="right") - 1
    for column, (knots, *rows) in enumerate(CURVES, event_count):
        for phase, row in enumerate(rows):
            total += (phases == phase) * np.interp(values[..., column], knots, row)
    return total


)";

constexpr const char* kForwardPass = R"(
    for layer in LAYERS[:-1]:
        x = np.maximum(0, 1 - abs(x @ layer[:-1] + layer[-1]))
    return x @ LAYERS[-1][:-1, 0] + LAYERS[-1][-1, 0]


)";

}  // namespace

std::string export_reward_as_python(const Environment& environment,
                                    const std::vector<Eigen::MatrixXf>& layers, int answer_count) {
  const PreferenceTask& task = environment.get_task();
  const bool uses_state = layers[0].rows() > task.get_feature_count() + 1;
  std::string text = format_header(answer_count) + format_reward_signature(task) + "    x = " +
                     (uses_state ? "np.concatenate([features(states), encoded(states)], -1)"
                                 : "features(states)") +
                     kForwardPass;
  if (uses_state || !task.has_engineered_features) text += format_encoder(task) + "\n\n";
  return text + environment.get_info().numpy_features + "\n\n# The features are " +
         join_names(task.features, [](const Feature& item) { return item.name; }) + ".\n" +
         format_layers(layers);
}

std::string export_hybrid_reward_as_python(const Environment& environment,
                                           const std::vector<Eigen::MatrixXf>& tables,
                                           int answer_count) {
  const PreferenceTask& task = environment.get_task();
  const HybridFeatures features(task);
  const auto get_name = [](const auto& item) { return item.name; };
  std::string text = format_header(answer_count) + format_reward_signature(task) + kHybridReward;
  if (!task.has_engineered_features) text += format_encoder(task) + "\n\n";
  text += environment.get_info().numpy_features + "\n\n" + environment.get_info().numpy_attributes +
          "\n\nPHASE_STARTS = [0, " + std::to_string(features.get_phase_end(0)) + ", " +
          std::to_string(features.get_phase_end(1)) + "]\n\n# For the features (" +
          join_names(task.features, get_name) + "), then the events (" +
          join_names(task.events, get_name) + ").\n(WEIGHTS,) = [\n" +
          format_matrix(tables[0].transpose()) +
          "]\n\n# For each attribute, a row of knots, then a row of rewards for each "
          "phase.\nCURVES = [\n";
  for (int i = 0; const Attribute& attribute : task.attributes) {
    Eigen::MatrixXf table(1 + kPhaseCount, attribute.knots.size());
    table << Eigen::RowVectorXf::Map(attribute.knots.data(), table.cols()), tables[++i];
    text += "    # " + attribute.name + "\n" + format_matrix(table);
  }
  return text + "]\n";
}

// A JSON string is also a valid Python literal, so no feature name can be parsed as code.
std::string export_reward_as_python(const std::vector<std::string>& features,
                                    const std::vector<Eigen::MatrixXf>& layers, int answer_count) {
  return format_header(answer_count) + R"(def reward(features):
    """The reward of each step. A clip's return is their sum.

    The last axis of `features` follows FEATURES.
    """
    x = np.asarray(features, dtype=float))" +
         kForwardPass +
         "FEATURES = " + Json(features).dump(-1, ' ', false, Json::error_handler_t::replace) +
         "\n\n" + format_layers(layers);
}

}  // namespace unfog
