// The settings and events that define an experiment. All results are computed from them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/settings.h"

namespace unfog {

// A quantized trajectory, as stored and shown. The clip codec in envs/ encodes and decodes it.
struct EncodedClip {
  std::vector<int> start;
  std::vector<int> controls;
  std::vector<std::vector<int>> residuals;

  bool operator==(const EncodedClip&) const = default;
};

// Links store these numbers.
enum class Choice : std::uint8_t { kLeft = 0, kRight = 1, kEqual = 2, kSkip = 3 };
inline constexpr std::array<std::string_view, 4> kChoiceNames{"left", "right", "equal", "skip"};

struct Answer {
  EncodedClip left, right;
  Choice choice = Choice::kSkip;
  std::string labeller;                   // kHuman, or the name of a simulated teacher
  int milliseconds = 0;                   // the response time
  std::string map;                        // the tile map of the clips, if the environment has one
  std::array<std::string, 2> clip_names;  // for user clips, where `left` and `right` are empty
  int revision = 0;                       // the record's revision at the time of the answer

  [[nodiscard]] bool has_named_clips() const { return !clip_names[0].empty(); }
  bool operator==(const Answer&) const = default;
};

// An episode that the user controlled.
struct Demonstration {
  EncodedClip clip;
  std::string map;

  bool operator==(const Demonstration&) const = default;
};

// A push, or a change of a setting during a run.
struct Intervention {
  int step = 0;  // the number of environment steps before it
  std::string name, value;

  bool operator==(const Intervention&) const = default;
};

inline constexpr std::string_view kHuman = "human";
inline constexpr std::size_t kMaxAnswers = 5000;
inline constexpr std::size_t kMaxInterventions = 200;
inline constexpr std::size_t kMaxDemonstrations = 20;
inline constexpr int kMaxRevision = 1'000'000;
inline constexpr std::size_t kMaxEventTextLength = 200;  // in bytes

struct Record {
  std::string lab;
  Settings settings;
  int world_version = 0;        // of the dynamics that the clips are encoded against
  std::vector<Answer> answers;  // excluding undone ones, oldest first
  std::vector<Intervention> interventions;
  std::vector<Demonstration> demonstrations;
  int format_version = 1;
  std::string participant;  // see core/answer_id.h; empty in format version 1
  int revision = 0;         // the number of undos by the participant

  // What the agent does after all the events, for display until it has refitted. It is not an
  // event, and is never trained on. Empty in format version 1.
  std::optional<EncodedClip> behaviour;

  // Whether a link or a file must store more than the settings.
  [[nodiscard]] bool has_log() const {
    return get_event_count() > 0 || revision > 0 || behaviour.has_value();
  }
  [[nodiscard]] std::size_t get_event_count() const {
    return answers.size() + interventions.size() + demonstrations.size();
  }
  [[nodiscard]] int get_skip_count() const {
    return static_cast<int>(std::ranges::count(answers, Choice::kSkip, &Answer::choice));
  }
  bool operator==(const Record&) const = default;
};

// Throws InputError, about `subject`, if an event count of `record` exceeds its limit.
inline void check_event_limits(const Record& record, const std::string& subject) {
  const auto check_count = [&](std::size_t count, std::size_t max_count, const char* limit) {
    if (count > max_count)
      throw InputError(ErrorCode::kLimitExceeded, subject + " has more than the limit of " + limit);
  };
  check_count(record.answers.size(), kMaxAnswers, "5,000 answers.");
  check_count(record.interventions.size(), kMaxInterventions, "200 pushes and changes.");
  check_count(record.demonstrations.size(), kMaxDemonstrations, "20 demonstrations.");
}

}  // namespace unfog
