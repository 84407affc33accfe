#include "labs/common/lab.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/string_utils.h"
#include "math/hash.h"

namespace unfog {

ControlGroup make_choice_controls(const Settings& settings, const std::string& name) {
  const Setting& setting = *std::ranges::find(settings.get_declarations(), name, &Setting::name);
  ControlGroup group{setting.label};
  for (const std::string& choice : setting.choices)
    group.controls.push_back(
        {choice, "set", setting.name, choice, true, choice == settings.get_string(setting.name)});
  return group;
}

void require_no_events(const Record& record) {
  if (record.get_event_count() > 0)
    throw InputError(ErrorCode::kInvalidRecord,
                     "The lab " + record.lab + " takes no answers or changes, but the record has " +
                         format_count(record.get_event_count(), "event") + ".");
}

std::uint64_t hash_metrics(const Json& metrics) {
  return Hash().add(metrics.dump(-1, ' ', false, Json::error_handler_t::replace)).get_value();
}

}  // namespace unfog
