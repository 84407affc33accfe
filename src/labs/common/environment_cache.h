// Caches a task's environment for each map that an experiment's clips use.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "envs/clip_codec.h"

namespace unfog {

// Throws InputError if the record's events are for another version of the environment.
inline void check_environment_version(const Record& record, const Environment& environment) {
  const int version = environment.get_version();
  if ((record.get_event_count() > 0 || record.behaviour) && record.world_version != version) {
    throw InputError(ErrorCode::kUnsupportedVersion,
                     "These answers are for version " + std::to_string(record.world_version) +
                         " of the task, and this release has version " + std::to_string(version) +
                         ". Use a newer Unfog.");
  }
}

// Also stores the environment's version in `record`.
inline void check_and_set_environment_version(Record& record, const Environment& environment) {
  check_environment_version(record, environment);
  record.world_version = environment.get_version();
}

class EnvironmentCache {
 public:
  explicit EnvironmentCache(std::string task) : task_(std::move(task)) {}

  // Both throw InputError.
  [[nodiscard]] Environment& get_environment(const std::string& map) const {
    std::unique_ptr<Environment>& environment = environments_[map];
    if (!environment) environment = make_environment(task_, map);
    return *environment;
  }
  [[nodiscard]] Trajectory decode(const EncodedClip& code, const std::string& map) const {
    return decode_clip(get_environment(map), code);
  }

 private:
  std::string task_;
  mutable std::map<std::string, std::unique_ptr<Environment>> environments_;
};

}  // namespace unfog
