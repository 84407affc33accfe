#include "engine/request.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "engine/registry.h"

namespace unfog {

void check_keys(const Json& object, const std::string& subject,
                std::initializer_list<std::string_view> valid_keys) {
  if (!object.is_object())
    throw InputError(ErrorCode::kInvalidRequest,
                     subject + " is " + quote_text(object.dump()) + "; expected an object.");
  for (const auto& [key, value] : object.items()) {
    if (!std::ranges::contains(valid_keys, key)) {
      throw InputError(ErrorCode::kInvalidRequest,
                       subject + " has the unknown key " + quote_text(key) + "; expected any of " +
                           join_names(valid_keys, std::identity()) + ".");
    }
    if (value.is_null())
      throw InputError(ErrorCode::kInvalidRequest,
                       subject + " has null or NaN for " + quote_text(key) + ".");
  }
}

void check_open_request(const Json& request) {
  check_keys(
      request, "The source",
      {"lab", "link", "file", "settings", "table", "clips", "results", "labels", "reuse", "job"});
  if (request.count("lab") + request.count("link") + request.count("file") > 1)
    throw InputError(ErrorCode::kInvalidRequest,
                     "The source has more than one of lab, link and file; expected one.");
  const Json settings = request.value("settings", Json::object());
  if (!settings.is_object())
    throw InputError(ErrorCode::kInvalidRequest,
                     "settings is " + quote_text(settings.dump()) + "; expected an object.");
  for (const auto& [name, value] : settings.items()) {
    if (value.is_null() || value.is_object()) {
      throw InputError(ErrorCode::kInvalidSetting,
                       "The setting " + quote_text(name) + " is " + quote_text(value.dump()) +
                           "; expected a finite number, a string or a list.");
    }
  }
}

void check_lab_inputs(const Json& request, const LabDescriptor& lab) {
  for (const std::string input : {"table", "clips", "results", "labels", "job"}) {
    if (!request.contains(input) || std::ranges::contains(lab.inputs, input)) continue;
    std::vector<std::string> accepting_labs;
    for (const LabDescriptor& other : get_labs()) {
      if (std::ranges::contains(other.inputs, input)) accepting_labs.push_back(other.name);
    }
    throw InputError(ErrorCode::kInvalidRequest,
                     "The lab " + lab.name + " takes no " + input + "; only " +
                         join_names(accepting_labs, std::identity()) + " can.");
  }
}

}  // namespace unfog
