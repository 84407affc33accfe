// The scene of a 2-D BanditTrial.
#include <cmath>
#include <numbers>

#include "labs/select/bandit_trial.h"

namespace unfog {
namespace {

Point to_point(const Eigen::Vector2d& position) {
  return {static_cast<float>(position.x()), static_cast<float>(position.y())};
}

// The boundary of {θ : ‖θ − θ̂‖_U ≤ β}: the image of the unit circle under the Cholesky factor of
// U⁻¹, scaled by `beta`.
std::vector<Point> compute_confidence_ellipse(const Ridge<>& ridge, double beta) {
  constexpr int kVertexCount = 64;
  const Eigen::Matrix2d inverse = ridge.get_inverse_gram();
  const double scale_x = std::sqrt(inverse(0, 0));
  const double shear = inverse(1, 0) / scale_x;
  const double scale_y = std::sqrt(std::max(0.0, inverse(1, 1) - shear * shear));
  std::vector<Point> points;
  for (int vertex = 0; vertex <= kVertexCount; ++vertex) {
    const auto [sin, cos] = sincos(2 * std::numbers::pi * vertex / kVertexCount);
    points.push_back(to_point(ridge.get_theta() +
                              beta * Eigen::Vector2d(scale_x * cos, shear * cos + scale_y * sin)));
  }
  return points;
}

}  // namespace

Scene BanditTrial::build_scene(const std::string& color) const {
  const bool is_first_quadrant = config_.instance == "trap";
  const float min_coordinate = is_first_quadrant ? -0.35F : -1.25F;
  Scene scene{.title = config_.get_title(),
              .ground = "card",
              .scenery = {{"line", "line", {{-9, 0}, {9, 0}}}, {"line", "line", {{0, -9}, {0, 9}}}},
              .camera = {{min_coordinate, min_coordinate, 1.25F, is_first_quadrant ? 1.1F : 1.25F}},
              .framed = true};
  const float unit = (1.25F - min_coordinate) / 100;
  for (std::size_t index = 0; index < pull_counts_.size(); ++index) {
    const ArmSet& arm_set = instance_.arm_sets[index];
    const Eigen::Matrix2Xi& pull_counts = pull_counts_[index];
    for (int arm = 0; arm < pull_counts.cols(); ++arm) {
      const Point position = to_point(arm_set.arms.row(arm));
      const auto compute_radius = [&](int count) {
        return unit * (0.7F + 4 * std::pow(static_cast<float>(count) /
                                               static_cast<float>(config_.round_count),
                                           0.3F));
      };
      const bool is_best_arm =
          pull_counts.cols() > 1 && arm_set.means[arm] == arm_set.means.maxCoeff();
      scene.scenery.push_back({"line", "faint", {{0, 0}, position}});
      scene.scenery.push_back(
          {"disc", "faint", {position}, compute_radius(pull_counts.col(arm).sum())});
      if (pull_counts(1, arm) > 0)
        scene.scenery.push_back({"disc", "green", {position}, compute_radius(pull_counts(1, arm))});
      if (is_best_arm)
        scene.labels.push_back({"best arm", {position[0], position[1] - 5 * unit}, {0.5F, 0}});
    }
  }
  const Point true_theta = to_point(instance_.theta);
  const Point estimated_theta = to_point(bandit_->get_ridge().get_theta());
  const std::vector<Point> outline = compute_confidence_ellipse(bandit_->get_ridge(), config_.beta);
  scene.actors = {{color, {{"polygon", "own", outline}}, {{0, 0, 0}}, false, 0.25F},
                  {color,
                   {{"line", "own", outline, 0.5F * unit},
                    {"disc", "own", {estimated_theta}, 1.4F * unit},
                    {"tiles", "ink", {true_theta}, unit}},
                   {{0, 0, 0}},
                   false}};
  scene.labels.push_back({"true θ", {true_theta[0] + 2 * unit, true_theta[1] + 2 * unit}, {0, 1}});
  scene.caption =
      "The ellipse is where it believes θ is. An arm's disc grows as it is played: green if used, "
      "grey if skipped.";
  return scene;
}

}  // namespace unfog
