#include "envs/clip_codec.h"

#include <cmath>
#include <utility>

#include "core/error.h"

namespace unfog {
namespace {

constexpr int kActionQuantizationLevels = 50;
constexpr int kMaxMagnitude = 1'000'000;

int round_to_int(double x) { return static_cast<int>(std::lround(x)); }

// The trajectory that the true dynamics produce from the encoded initial state and controls.
Trajectory simulate_clip(const Environment& environment, const EncodedClip& encoded) {
  const PreferenceTask& task = environment.get_task();
  Eigen::VectorXd start = task.initial_state;
  for (int i = 0; i < task.get_state_dim(); ++i)
    start[i] += encoded.start[i] * task.state_variables[i].tolerance;
  const Eigen::VectorXd controls =
      Eigen::VectorXi::Map(encoded.controls.data(), task.get_action_sequence_size())
          .cast<double>() /
      kActionQuantizationLevels;
  return environment.rollout(start, make_open_loop_policy(task, controls));
}

int get_knot_step(int knot, int knot_count, int step_count) {
  return knot * step_count / knot_count;
}

// Interpolates linearly between the knots. Returns the residual of the initial state and of each
// later state, in units of the variable's tolerance.
Eigen::RowVectorXd interpolate_residual(const std::vector<int>& increments, int step_count) {
  Eigen::RowVectorXd residual = Eigen::RowVectorXd::Zero(step_count + 1);
  const auto knot_count = static_cast<int>(increments.size());
  for (int knot = 0; knot < knot_count; ++knot) {
    const int from = get_knot_step(knot, knot_count, step_count);
    const int to = get_knot_step(knot + 1, knot_count, step_count);
    for (int step = from + 1; step <= to; ++step) {
      residual[step] =
          residual[from] + static_cast<double>(increments[knot]) * (step - from) / (to - from);
    }
  }
  return residual;
}

// Returns the increments of the fewest knots that approximate `residual` to within one tolerance.
std::vector<int> fit_residual(const Eigen::RowVectorXd& residual, int step_count) {
  for (int knot_count = 0;; ++knot_count) {
    std::vector<int> increments;
    int level = 0;
    for (int knot = 1; knot <= knot_count; ++knot) {
      increments.push_back(round_to_int(residual[get_knot_step(knot, knot_count, step_count)]) -
                           level);
      level += increments.back();
    }
    if (knot_count == step_count ||
        (interpolate_residual(increments, step_count) - residual).cwiseAbs().maxCoeff() <= 1)
      return increments;
  }
}

void require_size(const std::string& field, std::size_t size, int min_size, int max_size) {
  if (std::cmp_greater_equal(size, min_size) && std::cmp_less_equal(size, max_size)) return;
  throw InputError(ErrorCode::kInvalidRecord, "a clip's " + field + " field has " +
                                                  std::to_string(size) + " values; expected " +
                                                  (min_size < max_size ? "at most " : "") +
                                                  std::to_string(max_size));
}

void require_magnitudes(const std::string& field, const std::vector<int>& values, int limit) {
  for (const int value : values) {
    if (value >= -limit && value <= limit) continue;
    throw InputError(ErrorCode::kInvalidRecord,
                     "a clip's " + field + " field has the value " + std::to_string(value) +
                         "; expected a magnitude of at most " + std::to_string(limit));
  }
}

}  // namespace

Eigen::VectorXd quantize_controls(const Eigen::VectorXf& controls) {
  return controls.unaryExpr([](float x) {
    return static_cast<double>(round_to_int(x * kActionQuantizationLevels)) /
           kActionQuantizationLevels;
  });
}

EncodedClip encode_clip(const Environment& environment, const Trajectory& clip) {
  const PreferenceTask& task = environment.get_task();
  EncodedClip encoded;
  for (int i = 0; i < task.get_state_dim(); ++i) {
    encoded.start.push_back(round_to_int((clip.states(i, 0) - task.initial_state[i]) /
                                         task.state_variables[i].tolerance));
  }
  for (const double control : clip.actions)
    encoded.controls.push_back(round_to_int(control * kActionQuantizationLevels));
  const Eigen::MatrixXd residuals = clip.states - simulate_clip(environment, encoded).states;
  for (int i = 0; i < task.get_state_dim(); ++i) {
    encoded.residuals.push_back(
        fit_residual(residuals.row(i) / task.state_variables[i].tolerance, task.get_step_count()));
  }
  return encoded;
}

EncodedClip encode_open_loop(const PreferenceTask& task, const Eigen::VectorXf& controls) {
  EncodedClip encoded{std::vector<int>(task.get_state_dim()),
                      {},
                      std::vector<std::vector<int>>(task.get_state_dim())};
  for (const float control : controls)
    encoded.controls.push_back(round_to_int(control * kActionQuantizationLevels));
  return encoded;
}

void validate_encoded_clip(const PreferenceTask& task, const EncodedClip& encoded) {
  const int state_dim = task.get_state_dim();
  const int control_count = task.get_action_sequence_size();
  require_size("start", encoded.start.size(), state_dim, state_dim);
  require_magnitudes("start", encoded.start, kMaxMagnitude);
  require_size("controls", encoded.controls.size(), control_count, control_count);
  require_magnitudes("controls", encoded.controls, kActionQuantizationLevels);
  require_size("residuals", encoded.residuals.size(), state_dim, state_dim);
  for (const std::vector<int>& increments : encoded.residuals) {
    require_size("residuals[i]", increments.size(), 0, task.get_step_count());
    require_magnitudes("residuals[i]", increments, kMaxMagnitude);
  }
}

Trajectory decode_clip(const Environment& environment, const EncodedClip& encoded) {
  const PreferenceTask& task = environment.get_task();
  validate_encoded_clip(task, encoded);
  Trajectory clip = simulate_clip(environment, encoded);
  for (int i = 0; i < task.get_state_dim(); ++i) {
    clip.states.row(i) += task.state_variables[i].tolerance *
                          interpolate_residual(encoded.residuals[i], task.get_step_count());
  }
  return clip;
}

}  // namespace unfog
