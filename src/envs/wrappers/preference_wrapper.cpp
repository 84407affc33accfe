#include "envs/wrappers/preference_wrapper.h"

#include <numbers>

#include "envs/wrappers/wrapper.h"

namespace unfog {
namespace {

constexpr float kFeatureScale = 3;  // episode total of a feature that is 1 at every step

class StateFeatureTask final : public PreferenceTask {
 public:
  using PreferenceTask::PreferenceTask;

  void accumulate_features(int /*step*/, const Batch& states, Batch& feature_sums) const override {
    const float step_weight = kFeatureScale / static_cast<float>(get_step_count());
    encode_states(states, [&](int row, int q, Float4 values) {
      feature_sums.packet_at(row, q) += step_weight * values;
    });
  }

  void compute_attributes(int /*step*/, const Batch& states, Batch& values) const override {
    encode_states(states,
                  [&](int row, int q, Float4 packet) { values.packet_at(row, q) = packet; });
  }
};

// Evenly spaced knots from `-limit` to `limit`.
Attribute make_state_attribute(const Feature& feature, float limit) {
  constexpr int kKnotsPerSide = 5;
  Attribute attribute{.name = feature.name,
                      .ranges = {{-limit / 4, "prefers to " + feature.negative_description},
                                 {limit / 4, ""},
                                 {limit, "prefers to " + feature.positive_description}}};
  attribute.knots.reserve(2 * kKnotsPerSide + 1);
  for (int knot = -kKnotsPerSide; knot <= kKnotsPerSide; ++knot)
    attribute.knots.push_back(limit * static_cast<float>(knot) / kKnotsPerSide);
  return attribute;
}

class TargetRewardFeatures final : public FeatureMap {
 public:
  explicit TargetRewardFeatures(std::vector<TargetBehaviour> behaviours)
      : behaviours_(std::move(behaviours)) {}

  [[nodiscard]] int get_feature_count() const override {
    return static_cast<int>(behaviours_.size());
  }
  void accumulate_features(int /*step*/, const Batch& states, Batch& feature_sums) const override {
    for (int row = 0; row < get_feature_count(); ++row) {
      for (int q = 0; q < states.get_packet_count(); ++q)
        feature_sums.packet_at(row, q) += behaviours_[row].reward(states, q);
    }
  }

 private:
  std::vector<TargetBehaviour> behaviours_;
};

class PreferenceWrapper final : public Wrapper {
 public:
  PreferenceWrapper(std::unique_ptr<Environment> inner, PreferenceWrapperConfig config)
      : Wrapper(std::move(inner), config.info), config_(std::move(config)) {}

  [[nodiscard]] Eigen::VectorXd reset(Random& /*random*/) const override {
    return get_task().initial_state;
  }

  [[nodiscard]] bool is_unsafe(const Trajectory& clip) const override {
    return config_.is_unsafe != nullptr && config_.is_unsafe(clip.states);
  }

  [[nodiscard]] Scene render(const Eigen::MatrixXd& states,
                             const std::string& color) const override {
    Scene scene = Wrapper::render(states, color);
    scene.seconds = static_cast<float>(get_task().get_step_count() * get_info().display_seconds);
    config_.annotate_scene(states, scene);
    return scene;
  }

  // A phase portrait of the first two state variables.
  [[nodiscard]] Scene render_overview(std::span<const Trajectory> clips) const override {
    const auto [left, bottom, right, top] = get_info().reward_map_bounds;
    const float middle = (left + right) / 2;
    const float margin = (right - left) / 50;
    Scene scene{.ground = "sky",
                .scenery = {{"line", "faint", {{left, 0}, {right, 0}}},
                            {"line", "faint", {{middle, bottom}, {middle, top}}}},
                .camera = {get_info().reward_map_bounds},
                .stretched = true,
                .labels = {{config_.axis_labels[0], {left + margin, 0}, {0, 1.2F}},
                           {config_.axis_labels[1], {right - margin, 0}, {1, 1.2F}},
                           {config_.axis_labels[2], {middle + margin, 0.6F * top}, {0, 0.5F}}}};
    for (const Trajectory& clip : clips)
      add_path(clip.states, &clip == &clips.back() ? "agent" : "trail", scene);
    return scene;
  }

 private:
  // Starts a new sprite wherever an angle wraps.
  void add_path(const Eigen::MatrixXd& states, const std::string& color, Scene& scene) const {
    constexpr double kTwoPi = 2 * std::numbers::pi;
    const bool is_angle = get_spec().state_variables[0].is_angle;
    for (int i = 0; i < states.cols(); i += color == "trail" ? 2 : 1) {
      const double turn_count = is_angle ? std::floor(states(0, i) / kTwoPi) : 0;
      const Pose pose{static_cast<float>(states(0, i) - kTwoPi * turn_count),
                      static_cast<float>(states(1, i)), 0};
      if (i == 0 ||
          (is_angle && std::fabs(pose[0] - scene.actors.back().poses.back()[0]) > kTwoPi / 2))
        scene.actors.push_back({.colour = color});
      scene.actors.back().poses.push_back(pose);
    }
  }

  PreferenceWrapperConfig config_;
};

}  // namespace

std::unique_ptr<Environment> add_preference_task(std::unique_ptr<Environment> inner,
                                                 PreferenceWrapperConfig config) {
  EnvironmentSpec spec = inner->get_spec();
  for (int i = 0; i < spec.get_state_dim(); ++i)
    spec.state_variables[i].tolerance = config.tolerances[i];
  config.task_config.has_engineered_features = false;
  for (int i = 0; const Feature& feature : config.task_config.features)
    config.task_config.attributes.push_back(
        make_state_attribute(feature, config.feature_limits[i++]));
  EnvironmentInfo& info = config.info;
  info.display_seconds = inner->get_info().display_seconds;
  info.preference_task = std::make_shared<StateFeatureTask>(std::move(spec), config.task_config);
  info.true_features = std::make_shared<TargetRewardFeatures>(config.behaviours);
  info.numpy_features = "def features(states):\n    return 3 * encoded(states)\n";
  info.numpy_attributes = "attributes = encoded\n";
  for (const TargetBehaviour& behaviour : config.behaviours) {
    std::vector<double> weights(config.behaviours.size());
    weights[info.reward_presets.size()] = 1;
    info.reward_presets.push_back({behaviour.name, behaviour.description, weights});
  }
  return std::make_unique<PreferenceWrapper>(std::move(inner), std::move(config));
}

}  // namespace unfog
