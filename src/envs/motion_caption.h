// The first words of a vehicle clip's caption.
#pragma once

#include <Eigen/Core>
#include <string>

namespace unfog {

// A vehicle stands still below the speed `still`, and is slow or fast by its mean speed.
struct SpeedThresholds {
  double still, slow, fast;
};

// `speeds` has the signed speed at each step. Any reversing is mentioned, and so is a final stop.
inline std::string describe_motion(const Eigen::RowVectorXd& speeds, SpeedThresholds thresholds) {
  const auto step_count = static_cast<double>(speeds.size());
  const auto get_fraction = [&](const auto& condition) {
    return static_cast<double>(condition.count()) / step_count;
  };
  const double forward_fraction = get_fraction(speeds.array() > thresholds.still);
  const double reverse_fraction = get_fraction(speeds.array() < -thresholds.still);
  const bool has_stopped = speeds.tail(speeds.size() / 8).cwiseAbs().maxCoeff() <= thresholds.still;
  if (forward_fraction + reverse_fraction < 0.05) return "Stands still";
  const std::string ending = has_stopped ? ", then stops" : "";
  if (reverse_fraction > 0.03) {
    if (forward_fraction < 0.25 && reverse_fraction > forward_fraction) return "Reverses" + ending;
    return "Goes forwards and reverses" + ending;
  }
  if (has_stopped) return "Slows to a stop";
  const double mean_speed = speeds.mean();
  std::string pace = mean_speed < thresholds.slow ? "Slow" : "Moderate speed";
  if (mean_speed > thresholds.fast) pace = "Fast";
  return forward_fraction < 0.8 ? pace + ", stands still for a while" : pace;
}

}  // namespace unfog
