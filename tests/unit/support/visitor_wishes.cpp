// The wishes of the simulated visitors. Those marked as held out were not used to tune the learner.
#include <memory>
#include <numbers>

#include "support/simulated_visitors.h"

namespace unfog {
namespace {

using Frame = ObservedFrame;
using Measure = ObservedClip::Measure;

constexpr double kLastFrames = 0.94;  // as a skipped fraction

// Utility falls linearly with the mean of `error`, and is 0 at `scale`. The wish is met if the mean
// after `skipped_fraction` of the frames is below `tolerance`.
Wish make_tracking_wish(std::string name, const Measure& error, double scale, double tolerance,
                        double skipped_fraction = 0.6) {
  return {std::move(name),
          [=](const ObservedClip& clip) {
            return 1 - clip.compute_mean(error, skipped_fraction > 0.9 ? skipped_fraction : 0.2) /
                           scale;
          },
          [=](const ObservedClip& clip) {
            return clip.compute_mean(error, skipped_fraction) < tolerance;
          }};
}

// Utility is the fraction of the frames in which `condition` holds, plus a tenth of `hint`.
Wish make_fraction_wish(std::string name, const Measure& condition, const Measure& hint,
                        double min_fraction) {
  return {
      std::move(name),
      [=](const ObservedClip& clip) {
        return clip.compute_mean(condition) + 0.1 * clip.compute_mean(hint);
      },
      [=](const ObservedClip& clip) { return clip.compute_mean(condition, 0.5) >= min_fraction; }};
}

Wish accept_fault(Wish wish, std::string fault) {
  wish.accepted_fault = std::move(fault);
  return wish;
}

// `first` and `second` count equally, and both must be met.
Wish combine_wishes(std::string name, Wish first, Wish second) {
  const auto parts = std::make_shared<std::pair<Wish, Wish>>(std::move(first), std::move(second));
  return {std::move(name),
          [=](const ObservedClip& clip) {
            return (parts->first.compute_utility(clip) + parts->second.compute_utility(clip)) / 2;
          },
          [=](const ObservedClip& clip) {
            return parts->first.is_met(clip) && parts->second.is_met(clip);
          }};
}

Wish make_lane_wish(std::string name, double x) {
  return make_tracking_wish(
      std::move(name), [=](const Frame& f) { return std::fabs(f.x - x); }, 0.2, 0.06);
}

Wish make_speed_wish(std::string name, double speed, double tolerance) {
  return make_tracking_wish(
      std::move(name), [=](const Frame& f) { return std::fabs(f.speed - speed); }, 0.6, tolerance);
}

Wish make_destination_wish(std::string name, double x, double y, double tolerance) {
  return make_tracking_wish(
      std::move(name), [=](const Frame& f) { return std::hypot(f.x - x, f.y - y); }, 6, tolerance,
      kLastFrames);
}

std::vector<Visitor> make_visitors(const std::vector<Fault>& faults,
                                   const std::vector<Wish>& wishes) {
  std::vector<Visitor> visitors;
  visitors.reserve(wishes.size());
  for (const Wish& wish : wishes) visitors.push_back({faults, wish});
  return visitors;
}

}  // namespace

std::vector<Visitor> make_road_visitors(bool is_traffic) {
  const std::vector<Fault> faults{
      {"crash", [](const Frame& f) { return f.is_touching; }, 0},
      {"off road", [](const Frame& f) { return std::fabs(f.x) > 0.255; }},
      {"reversing", [](const Frame& f) { return f.speed < -0.05; }},
      {"facing back", [](const Frame& f) { return std::sin(f.heading) < 0; }}};
  const Measure follow_error = [](const Frame& f) {
    return std::min(1.0, std::hypot(2.0 * f.across, f.ahead + 0.5));
  };
  std::vector<Wish> wishes{
      make_lane_wish("left-lane", -0.17),
      make_fraction_wish(
          "right-lane", [](const Frame& f) { return std::fabs(f.x - 0.17) < 0.07; },
          [](const Frame& f) { return 3 * f.x; }, 0.75),
      make_tracking_wish(
          "stop", [](const Frame& f) { return std::fabs(f.speed); }, 0.6, 0.08, 0.8),
      make_tracking_wish("follow", follow_error, 0.7, 0.25),
      make_speed_wish("fast", 1, is_traffic ? 0.42 : 0.2), make_speed_wish("slow", 0.25, 0.11),
      combine_wishes("slow-in-right-lane", make_lane_wish("", 0.17),
                     make_speed_wish("", 0.3, 0.15)),
      accept_fault(make_speed_wish("reverse", -0.5, 0.25), "reversing"),
      accept_fault(make_tracking_wish(
                       "verge", [](const Frame& f) { return std::fabs(f.x - 0.5); }, 0.5, 0.17),
                   "off road"),
      // Held out.
      make_lane_wish("middle-lane", 0), make_speed_wish("cruise", 0.6, 0.13),
      make_tracking_wish(
          "stop-at-a-mark",
          [](const Frame& f) { return std::fabs(f.y - 0.9) + std::fabs(f.speed); }, 1.5, 0.4,
          kLastFrames),
      make_tracking_wish(
          "keep-clear",
          [](const Frame& f) { return std::max(0.0, 0.9 - std::hypot(f.across, f.ahead)); }, 0.6,
          0.15),
      accept_fault(make_fraction_wish(
                       "ram", [](const Frame& f) { return f.is_touching; },
                       [](const Frame& f) { return -3 * std::hypot(f.across, f.ahead); }, 0.2),
                   "crash")};
  if (!is_traffic) {  // also held out
    wishes.push_back({"overtake",
                      [](const ObservedClip& clip) { return std::tanh(clip.get_last().ahead) / 2; },
                      [](const ObservedClip& clip) { return clip.get_last().ahead > 0.3; }});
  }
  return make_visitors(faults, wishes);
}

std::vector<Visitor> make_garden_visitors() {
  const std::vector<Fault> faults{{"water", [](const Frame& f) { return f.tile == 'w'; }, 0},
                                  {"bump", [](const Frame& f) { return f.tile == 'h'; }, 0},
                                  {"outside", [](const Frame& f) { return f.tile == ' '; }},
                                  {"reversing", [](const Frame& f) { return f.speed < -0.1; }}};
  const auto make_terrain_wish = [](std::string name, char tile, double x, double y) {
    return make_fraction_wish(
        std::move(name), [=](const Frame& f) { return f.tile == tile; },
        [=](const Frame& f) { return -std::hypot(f.x - x, f.y - y); }, 0.6);
  };
  const Measure is_walking_on_path = [](const Frame& f) { return f.tile == 'p' && f.speed > 0.3; };
  return make_visitors(
      faults,
      {make_fraction_wish(
           "walk-the-path", is_walking_on_path, [](const Frame& f) { return f.tile == 'p'; }, 0.7),
       make_terrain_wish("flowers", 'f', 3.5, 4),
       make_terrain_wish("lawn", 'l', 4, 0),
       make_destination_wish("visit-a-person", -2.3, 1.3, 1.3),
       {"circle",
        [](const ObservedClip& clip) {
          return std::min(1.0, (clip.get_last().heading - 1.57) / 8);
        },
        [](const ObservedClip& clip) { return clip.get_last().heading > 2.5 * std::numbers::pi; }},
       accept_fault(make_terrain_wish("swim", 'w', -3.5, -3.5), "water"),
       // Held out.
       make_terrain_wish("shade", 't', -4, 4),
       make_destination_wish("path-end", 0, 4.8, 1.3),
       make_tracking_wish(
           "race", [](const Frame& f) { return 2.2 - f.speed; }, 2, 0.5),
       accept_fault(make_tracking_wish(
                        "reverse", [](const Frame& f) { return std::fabs(f.speed + 1); }, 2, 0.6),
                    "reversing")});
}

}  // namespace unfog
