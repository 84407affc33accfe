#include "labs/study/study_identity.h"

#include <algorithm>
#include <array>

#include "core/string_utils.h"
#include "labs/study/labs.h"
#include "math/hash.h"

namespace unfog {
namespace {

bool is_design_setting(const std::string& lab, std::string_view name) {
  constexpr std::array<std::string_view, 8> kStudySettings{
      "task", "questions", "pairs", "query", "repeats", "reward", "seed", "clips"};
  if (lab == "study") return std::ranges::contains(kStudySettings, name);
  return name == (lab == "label" ? "clips" : "task");
}

std::string get_instructions(const Record& record) {
  return record.lab == "study" ? record.settings.get_string("instructions") : "";
}

// Released ids depend on the order of the settings and on the omission of defaults.
std::string hash_design(const Record& record, const std::string& instructions) {
  std::string text = record.lab;
  for (const Setting& setting : record.settings.get_declarations()) {
    const SettingValue& value = record.settings.get_value(setting.name);
    if (setting.name == "instructions" && !instructions.empty())
      text += "&instructions=" + instructions;
    if (is_design_setting(record.lab, setting.name) && value != setting.default_value)
      text += "&" + setting.name + "=" + format_setting_value(value);
  }
  return "s" + format_hexadecimal(Hash().add(text).get_value()).substr(0, 8);
}

}  // namespace

bool is_participant(const Record& record) {
  return record.lab == "study" && record.settings.get_string("role") == "participant";
}

std::string compute_design_id(const Record& record) { return hash_design(record, ""); }

std::string compute_study_id(const Record& record) {
  return hash_design(record, record.format_version == 1 ? get_instructions(record) : "");
}

bool matches_study_id(const Record& record, const std::string& id) {
  constexpr std::array kDroppedSuffixes{"", ".", "..", "...", ","};
  return id == compute_design_id(record) ||
         std::ranges::any_of(kDroppedSuffixes, [&](const char* suffix) {
           return id == hash_design(record, get_instructions(record) + suffix);
         });
}

std::string describe_design_difference(const Record& actual, const Record& expected) {
  if (actual.lab != expected.lab) return "the lab is " + actual.lab + ", not " + expected.lab;
  std::string differences;
  for (const Setting& setting : actual.settings.get_declarations()) {
    const auto format_value = [&](const Record& record) {
      const std::string text = format_setting_value(record.settings.get_value(setting.name));
      return setting.name == "clips" ? quote_text(text) : text;
    };
    if (!is_design_setting(actual.lab, setting.name) ||
        format_value(actual) == format_value(expected))
      continue;
    differences += (differences.empty() ? "" : "; ") + setting.name + " is " +
                   format_value(actual) + ", not " + format_value(expected);
  }
  return differences;
}

Record make_invitation(const Record& record) {
  Record invitation{.lab = record.lab,
                    .settings = record.settings,
                    .format_version = get_study_descriptor().format_version};
  invitation.settings.assign({{"role", "participant"}, {"name", ""}});
  return invitation;
}

}  // namespace unfog
