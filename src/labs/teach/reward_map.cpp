#include "labs/teach/reward_map.h"

#include <algorithm>
#include <cmath>

namespace unfog {
namespace {

constexpr int kGridSize = 36;
constexpr int kCellCount = kGridSize * kGridSize;

// Returns a column of centred features for each cell.
Eigen::MatrixXf compute_cell_features(const Environment& environment, const RewardModel& model) {
  constexpr int kStateSampleCount = 8;
  const Box& box = environment.get_info().reward_map_bounds;
  const std::vector<Batch>& rollout_states = model.get_library().states->front();
  const auto get_coordinate = [&](int axis, int index) {
    return std::lerp(box[axis], box[axis + 2], (static_cast<float>(index) + 0.5F) / kGridSize);
  };
  Eigen::MatrixXf features(model.get_feature_map().get_feature_count(), kCellCount);
  for (int row = 0; row < kGridSize; ++row) {
    Batch sums(model.get_feature_map().get_feature_count(), kGridSize);
    for (int sample = 0; sample < kStateSampleCount; ++sample) {
      const int step =
          (2 * sample + 1) * environment.get_task().get_step_count() / (2 * kStateSampleCount);
      Batch states = to_batch(rollout_states[step].get_column(sample).replicate(1, kGridSize));
      for (int column = 0; column < kGridSize; ++column) {
        states(0, column) = get_coordinate(0, column);
        states(1, column) = get_coordinate(1, row);
      }
      model.get_feature_map().accumulate_features(step, states, sums);
    }
    features.middleCols(row * kGridSize, kGridSize) = to_matrix(sums);
  }
  return features.colwise() - features.rowwise().mean();
}

ScalarField make_field(const Box& box, const Eigen::ArrayXf& values) {
  ScalarField field{.box = box, .columns = kGridSize};
  for (const float value : values)
    field.values.push_back(std::round(64 * std::clamp(value, 0.F, 1.F)) / 64);
  return field;
}

}  // namespace

RewardMap compute_reward_map(const Environment& environment, const RewardModel& model) {
  constexpr int kSampleCount = 32;
  // The standard deviations, as fractions of a sample's mean range, at which fog is clear and
  // opaque.
  constexpr float kClear = 0.08F;
  constexpr float kOpaque = 0.28F;
  Random random(0, "reward map");
  const Eigen::MatrixXf cell_features = compute_cell_features(environment, model).transpose();
  const Eigen::ArrayXf mean_reward = cell_features.lazyProduct(model.get_weights());
  const Eigen::ArrayXXf samples =
      cell_features.lazyProduct(model.sample(kSampleCount, random).get_reward_weights());
  const Eigen::ArrayXf deviation =
      (samples.colwise() - samples.rowwise().mean()).square().rowwise().mean().sqrt();
  const float range = (samples.colwise().maxCoeff() - samples.colwise().minCoeff()).mean() + 1e-9F;

  const Box& box = environment.get_info().reward_map_bounds;
  RewardMap map{environment.render_overview({}),
                make_field(box, (deviation / range - kClear) / (kOpaque - kClear))};
  map.scene.title = "What it thinks is rewarding";
  map.scene.caption = "Yellow is better, dark blue worse. Fog is where it is unsure.";
  map.scene.camera = {box};
  map.scene.stretched = environment.get_info().map.empty();
  map.scene.heat = make_field(
      box, 0.5F + (mean_reward - (mean_reward.maxCoeff() + mean_reward.minCoeff()) / 2) /
                      std::max(range / 2, mean_reward.maxCoeff() - mean_reward.minCoeff()));
  map.scene.fog = kRewardFog;
  return map;
}

}  // namespace unfog
