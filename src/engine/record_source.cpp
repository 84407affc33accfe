#include "engine/record_source.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "engine/link_recovery.h"
#include "engine/record_file.h"
#include "engine/registry.h"
#include "engine/request.h"

namespace unfog {
namespace {

Record decode_source(const Json& source) {
  if (source.contains("link")) return recover_link(source["link"].get_ref<const std::string&>());
  if (source.contains("file"))
    return decode_record_file(source["file"].get_ref<const std::string&>());
  return make_record(source.value("lab", get_labs().front().name), {});
}

}  // namespace

LoadedRecord load_record(const Json& source, bool reset_dependents) {
  check_open_request(source);
  Record record = decode_source(source);
  const LabDescriptor& descriptor = find_lab(record.lab);
  check_lab_inputs(source, descriptor);
  if (record.lab != "teach") record.behaviour.reset();

  const Assignments assignments = to_assignments(source.value("settings", Json::object()));
  Settings settings = record.settings;
  reset_dependents ? settings.assign_and_reset_dependents(assignments)
                   : settings.assign(assignments);
  if (settings == record.settings) return {std::move(record)};

  std::size_t dropped_event_count = 0;
  const int original_version = record.format_version;
  record.behaviour.reset();
  if (!descriptor.can_keep_events(record, settings)) {
    dropped_event_count = record.get_event_count();
    record = make_record(descriptor.name, {});
  }
  if (!record.has_log())
    record.format_version =
        descriptor.has_versioned_defaults ? original_version : descriptor.format_version;
  record.settings = std::move(settings);
  return {std::move(record), dropped_event_count};
}

}  // namespace unfog
