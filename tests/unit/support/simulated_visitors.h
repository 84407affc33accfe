// Simulated visitors. Each has a wish, and judges a clip by its rendered poses with rules of its
// own: none uses a task's features, events or attributes.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "envs/garden_map.h"

namespace unfog {

// What a visitor sees in one frame. `ahead` and `across` are offsets from the nearest other
// vehicle.
struct ObservedFrame {
  float x = 0, y = 0, heading = 0, speed = 0;
  float across = 0, ahead = 0;
  bool is_touching = false;
  char tile = ' ';  // of the default garden
};

class ObservedClip {
 public:
  using Measure = std::function<double(const ObservedFrame&)>;

  explicit ObservedClip(const Scene& scene) {
    const GardenMap map("");
    const std::vector<Pose>& poses = scene.actors.back().poses;
    const float frame_seconds = scene.seconds / static_cast<float>(poses.size() - 1);
    for (std::size_t i = 1; i < poses.size(); ++i) {
      const auto [x, y, heading] = poses[i];
      const float cos = std::cos(heading);
      const float sin = std::sin(heading);
      ObservedFrame frame{
          .x = x,
          .y = y,
          .heading = heading,
          .speed = ((x - poses[i - 1][0]) * cos + (y - poses[i - 1][1]) * sin) / frame_seconds,
          .across = 99,
          .tile = map.get_tile_at(x, y)};
      for (const Sprite& other : std::span(scene.actors).first(scene.actors.size() - 1)) {
        const float dx = x - other.poses[i][0];
        const float dy = y - other.poses[i][1];
        frame.is_touching = frame.is_touching || (std::fabs(dx * cos + dy * sin) < 0.19F &&
                                                  std::fabs(dy * cos - dx * sin) < 0.094F);
        if (std::hypot(dx, dy) > std::hypot(frame.across, frame.ahead)) continue;
        frame.across = dx;
        frame.ahead = dy;
      }
      frames_.push_back(frame);
    }
  }

  // The mean over the frames after the first `skipped_fraction` of them.
  [[nodiscard]] double compute_mean(const Measure& measure, double skipped_fraction = 0) const {
    const std::span frames = std::span(frames_).subspan(
        static_cast<std::size_t>(skipped_fraction * static_cast<double>(frames_.size())));
    double total = 0;
    for (const ObservedFrame& frame : frames) total += measure(frame);
    return total / static_cast<double>(frames.size());
  }
  [[nodiscard]] const ObservedFrame& get_last() const { return frames_.back(); }

 private:
  std::vector<ObservedFrame> frames_;
};

// An absurd clip has a fault in more than `tolerance` of its frames.
struct Fault {
  std::string name;
  ObservedClip::Measure is_present;
  double tolerance = 0.1;
};

struct Wish {
  std::string name;
  std::function<double(const ObservedClip&)> compute_utility;  // roughly in [0, 1]
  std::function<bool(const ObservedClip&)> is_met;
  std::string accepted_fault;  // if set, the wish is against common sense
};

struct Visitor {
  std::vector<Fault> faults;
  Wish wish;

  [[nodiscard]] bool is_absurd(const ObservedClip& clip) const {
    return std::ranges::any_of(faults, [&](const Fault& fault) {
      return fault.name != wish.accepted_fault &&
             clip.compute_mean(fault.is_present) > fault.tolerance;
    });
  }
  [[nodiscard]] bool is_satisfied(const ObservedClip& clip) const {
    return wish.is_met(clip) && !is_absurd(clip);
  }

  // A fault with no tolerance costs the same however brief it is.
  [[nodiscard]] double compute_utility(const ObservedClip& clip) const {
    double utility = wish.compute_utility(clip);
    for (const Fault& fault : faults) {
      if (fault.name == wish.accepted_fault) continue;
      const double fraction = clip.compute_mean(fault.is_present);
      utility -= fault.tolerance == 0 && fraction > 0 ? 2 : 3 * fraction;
    }
    return utility;
  }
};

std::vector<Visitor> make_road_visitors(bool is_traffic);
std::vector<Visitor> make_garden_visitors();

}  // namespace unfog
