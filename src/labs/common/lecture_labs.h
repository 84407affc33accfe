// Labs for Chen-Yu Wei's summary of an RL course and Sanjiban Choudhury's "Dealing with
// Uncertainty", each declared by a LectureSpec. An interactive run animates all methods on the
// first seed, then runs the remaining seeds and the size sweep. Any other run executes only the
// selected method on one seed.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "labs/common/lab.h"
#include "labs/common/trial.h"

namespace unfog {

inline constexpr double kMissingValue = std::numeric_limits<double>::quiet_NaN();

using TrialFactory =
    std::function<std::unique_ptr<Trial>(const std::string& method, std::uint64_t seed)>;

// The factory calls TrialType(config, method, seed).
template <class TrialType, class Config>
TrialFactory make_trial_factory(Config config) {
  return [config = std::move(config)](const std::string& method, std::uint64_t seed) {
    return std::make_unique<TrialType>(config, method, seed);
  };
}

struct MethodInfo {
  const char* name;
  const char* title;
};

struct LectureSpec {
  std::string headline, note;
  std::vector<MethodInfo> methods;  // The first is the default, the second its baseline.
  TrialFactory create_trial;
  double trial_seconds = 0.001;   // An order-of-magnitude estimate, for the size of jobs.
  std::vector<Plot> plots;        // Plot i shows curve i of the trials.
  int scene_count = 2;            // Methods that get a scene.
  float display_seconds = 0.04F;  // Per step; 0 runs the first seed on open.
  int default_seed_count = 8;     // Used for `seeds=auto`.

  // Optional: plot i shows the median of metric i against the setting `size`. An undefined metric
  // counts as `missing_value`.
  std::vector<int> sweep_sizes;
  std::vector<Plot> sweep_plots;
  double missing_value = 0;

  // Optional user interaction. `on_command` returns changed settings, with which the lab restarts.
  std::function<void(View& view)> extend_view;
  std::function<Assignments(const std::string& name, const std::string& value)> on_command;
};

// Throws InputError for invalid settings.
using LectureSpecFactory = LectureSpec (*)(const Settings& settings);

// `methods` lists every method that `make_spec` can return.
LabDescriptor make_lecture_lab(LabDescriptor lab, std::vector<std::string> methods,
                               LectureSpecFactory make_spec);

LabDescriptor make_bandits_descriptor();
LabDescriptor make_deep_sea_descriptor();
LabDescriptor make_routes_descriptor();
LabDescriptor make_information_descriptor();
LabDescriptor make_planning_descriptor();
LabDescriptor make_imitation_descriptor();

// Values of the setting `problem` that are implemented in a separate file.
LectureSpec make_continuous_bandit_spec(const Settings& settings);
LectureSpec make_lazy_shortest_path_spec(const Settings& settings);
LectureSpec make_twenty_questions_spec(const Settings& settings);
LectureSpec make_active_mapping_spec(const Settings& settings);
LectureSpec make_active_localization_spec(const Settings& settings);

}  // namespace unfog
