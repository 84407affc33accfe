#include "engine/replies.h"

#include <nlohmann/json.hpp>

#include "core/string_utils.h"
#include "engine/link.h"
#include "engine/record_file.h"
#include "engine/registry.h"
#include "labs/study/study_identity.h"

namespace unfog {
namespace {

Json describe_setting(const Setting& setting) {
  return {{"name", setting.name},
          {"label", setting.label},
          {"help", setting.help},
          {"default", to_json(setting.default_value)},
          {"accepts", describe_accepted_values(setting)},
          {"choices", setting.choices},
          {"low", is_numeric(setting) ? Json(setting.low) : Json()},
          {"high", is_numeric(setting) ? Json(setting.high) : Json()},
          {"follows", setting.depends_on}};
}

Json describe_preset(const Preset& preset, const std::string& lab_name) {
  const Record record = make_record(lab_name, preset.settings);
  Json settings = Json::object();
  for (const auto& [name, text] : preset.settings)
    settings[name] = to_json(record.settings.get_value(name));
  return {{"name", preset.name},
          {"label", preset.label},
          {"settings", settings},
          {"link", encode_link(record)}};
}

// A link with the behaviour and the settings that draw it. Empty if there is no behaviour.
std::string encode_behaviour_link(const Record& record) {
  if (!record.behaviour) return "";
  Record shared = make_record(record.lab, {});
  for (const char* name : {"task", "seed", "map"})
    shared.settings.assign({{name, format_setting_value(record.settings.get_value(name))}});
  shared.world_version = record.world_version;
  shared.behaviour = record.behaviour;
  return encode_link(shared);
}

}  // namespace

Json describe_lab(const LabDescriptor& lab) {
  Json settings = Json::array();
  for (const Setting& setting : lab.settings) settings.push_back(describe_setting(setting));
  Json presets = Json::array();
  for (const Preset& preset : lab.presets) presets.push_back(describe_preset(preset, lab.name));
  return {{"name", lab.name},
          {"title", lab.title},
          {"family", lab.family.empty() ? lab.title : lab.family},
          {"guide", lab.guide},
          {"link", encode_link(make_record(lab.name, {}))},
          {"settings", settings},
          {"presets", presets}};
}

Json build_snapshot(const Record& record) {
  const bool is_study = record.lab == "study";
  return {{"lab", record.lab},
          {"settings", to_json(record.settings)},
          {"participant", record.participant},
          {"study", is_study ? compute_design_id(record) : ""},
          {"invitation", is_study ? encode_link(make_invitation(record)) : ""},
          {"answers", std::ssize(record.answers) - record.get_skip_count()},
          {"skipped", record.get_skip_count()},
          {"demonstrations", record.demonstrations.size()},
          {"events", record.get_event_count()},
          {"has_log", record.has_log()},
          {"link", encode_link(record)},
          {"behaviour_link", encode_behaviour_link(record)},
          {"file", encode_record_file(record)}};
}

Json build_result(const Lab& lab) {
  if (lab.is_busy()) throw InputError(ErrorCode::kInvalidState, "The experiment is still running.");
  const Record& record = lab.get_record();
  return {{"lab", record.lab},
          {"settings", to_json(record.settings)},
          {"metrics", lab.get_metrics()},
          {"digest", format_hexadecimal(lab.compute_digest())},
          {"link", encode_link(record)}};
}

Json build_publication(const StudyPublisher& publisher, const std::string& lab_name) {
  Json publication = publisher.get_publication();
  publication["link"] = encode_link(make_record(lab_name, to_assignments(publication["settings"])));
  publication.erase("settings");
  return publication;
}

}  // namespace unfog
