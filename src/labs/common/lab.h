// The interface of a lab: it runs the experiment that a record defines, and produces views and
// metrics.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/json.h"
#include "core/record.h"
#include "core/user_data.h"
#include "labs/common/capabilities.h"
#include "view/view.h"

namespace unfog {

// A negligible display time, which still lets an interactive host pause after the step.
inline constexpr float kMinDisplaySeconds = 1e-5F;

// A lab may also implement the interfaces of labs/common/capabilities.h.
class Lab {
 public:
  virtual ~Lab() = default;

  // Whether step() has work that needs no user input.
  [[nodiscard]] virtual bool is_busy() const = 0;

  // Runs one bounded unit of work. Returns how long an interactive host should display the result,
  // in seconds.
  virtual float step() = 0;

  [[nodiscard]] virtual const Record& get_record() const = 0;
  [[nodiscard]] virtual View build_view() const = 0;

  // Both are valid only while is_busy() is false.
  [[nodiscard]] virtual Json get_metrics() const = 0;
  [[nodiscard]] virtual std::uint64_t compute_digest() const = 0;
};

struct LabContext {
  // A non-interactive lab skips work that is only for display. Its results are identical.
  bool is_interactive = false;
  std::shared_ptr<const Table> table;
  const Lab* previous_lab = nullptr;  // whose exploration data may be reused
  std::shared_ptr<const ClipSet> clips;
  bool has_new_clips = false;  // whether this request supplied `clips`
  std::shared_ptr<const SubmissionSet> submissions;
  std::shared_ptr<const Json> policies;  // pretrained, in the walker lab's export format
  std::string participant;               // a random id, for a record that has no log yet
  std::shared_ptr<const Json> job;       // the `job` of a source that claim_job() returned
};

struct Preset {
  std::string name;
  std::string label;
  Assignments settings;
};

struct LabDescriptor {
  std::string name;
  std::string title;
  std::string family;  // the title under which the page lists it, if that is not its own
  std::string guide;   // a short description of what to observe
  std::vector<Setting> settings;
  std::vector<Preset> presets;

  // Throws InputError if `record` is invalid for this lab.
  std::function<std::unique_ptr<Lab>(Record record, const LabContext& context)> create;

  // Whether the events of `record` remain valid under `new_settings`.
  std::function<bool(const Record& record, const Settings& new_settings)> can_keep_events =
      [](const Record&, const Settings&) { return false; };

  // The user data that a request may give it: "table", "clips", "results" or "labels". Also "job".
  std::vector<std::string> inputs;

  // The version of new links and files. Earlier versions are also readable.
  int format_version = 1;

  // Whether a record's version selects its defaults. If so, a change of settings keeps the version.
  bool has_versioned_defaults = false;
};

// One button per choice of the setting `name`.
ControlGroup make_choice_controls(const Settings& settings, const std::string& name);

// Throws InputError if `record` has events. For labs that are defined by their settings alone.
void require_no_events(const Record& record);

// The digest of a lab whose metrics contain all of its results.
std::uint64_t hash_metrics(const Json& metrics);

}  // namespace unfog
