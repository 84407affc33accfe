#include "core/settings.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>

#include "core/error.h"
#include "core/json.h"

namespace unfog {
namespace {

constexpr std::size_t kMaxValueLength = 10'000;

std::string format_number(double number) {
  const bool is_integer = number == std::trunc(number) && std::fabs(number) < 1e15;
  return is_integer ? std::to_string(static_cast<std::int64_t>(number)) : Json(number).dump();
}

bool accepts_auto(const Setting& setting) {
  return setting.default_value == SettingValue("auto") && setting.choices.empty();
}

std::optional<SettingValue> parse_value(const Setting& setting, const std::string& text) {
  if (text.size() > kMaxValueLength || !is_utf8(text)) return {};
  const bool is_list = std::holds_alternative<std::vector<double>>(setting.default_value);
  const Json json =
      Json::parse(is_list && !text.contains('[') ? '[' + text + ']' : text, nullptr, false);
  const auto is_in_range = [&](const Json& number) {
    return number.is_number() && number.get<double>() >= setting.low &&
           number.get<double>() <= setting.high;
  };
  if (is_list) {
    if (!json.is_array() || !std::ranges::all_of(json.get_ref<const Json::array_t&>(), is_in_range))
      return {};
    return json.get<std::vector<double>>();
  }
  if (std::holds_alternative<std::int64_t>(setting.default_value)) {
    if (!is_in_range(json) || json.get<double>() != std::trunc(json.get<double>())) return {};
    return json.get<std::int64_t>();
  }
  if (accepts_auto(setting) && (text == "auto" || json == "auto")) return setting.default_value;
  if (accepts_auto(setting) || std::holds_alternative<double>(setting.default_value))
    return is_in_range(json) ? std::optional<SettingValue>(json.get<double>()) : std::nullopt;
  // Strips every level of quoting, so that formatting and parsing round-trip.
  if (json.is_string()) return parse_value(setting, json.get<std::string>());
  if (!setting.choices.empty() && !std::ranges::contains(setting.choices, text)) return {};
  return text;
}

}  // namespace

Settings::Settings(std::span<const Setting> declarations) : declarations_(declarations) {
  for (const Setting& setting : declarations) values_[setting.name] = setting.default_value;
}

void Settings::assign(const Assignments& assignments) {
  std::set<std::string> assigned_names;
  for (const auto& [name, text] : assignments) {
    const auto setting = std::ranges::find(declarations_, name, &Setting::name);
    if (setting == declarations_.end()) {
      throw InputError(ErrorCode::kUnknownName,
                       "Unknown setting " + quote_text(name) + ". The settings are " +
                           join_names(declarations_,
                                      [](const Setting& declaration) { return declaration.name; }) +
                           ".");
    }
    if (!assigned_names.insert(name).second)
      throw InputError(ErrorCode::kInvalidSetting, "The setting " + name + " is given twice.");
    const std::optional<SettingValue> value = parse_value(*setting, text);
    if (!value) {
      throw InputError(ErrorCode::kInvalidSetting, "The setting " + name + " must be " +
                                                       describe_accepted_values(*setting) +
                                                       ", not " + quote_text(text) + ".");
    }
    values_[name] = *value;
  }
}

void Settings::assign_and_reset_dependents(const Assignments& assignments) {
  const Settings previous = *this;
  assign(assignments);
  const auto is_assigned = [&](const std::string& name) {
    return std::ranges::contains(assignments, name, &Assignments::value_type::first);
  };
  const auto is_changed = [&](const std::string& name) {
    return is_assigned(name) && get_value(name) != previous.get_value(name);
  };
  for (const Setting& setting : declarations_) {
    if (!is_assigned(setting.name) && std::ranges::any_of(setting.depends_on, is_changed))
      values_[setting.name] = setting.default_value;
  }
}

bool is_numeric(const Setting& setting) {
  return !std::holds_alternative<std::string>(setting.default_value) || accepts_auto(setting);
}

std::string format_setting_value(const SettingValue& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  if (const auto* choice = std::get_if<std::string>(&value)) return *choice;
  if (const auto* number = std::get_if<double>(&value)) return format_number(*number);
  std::string text;
  for (const double number : std::get<std::vector<double>>(value)) {
    text += (text.empty() ? "" : ",") + format_number(number);
  }
  return text;
}

Json to_json(const SettingValue& value) {
  return std::visit([](const auto& alternative) { return Json(alternative); }, value);
}

Json to_json(const Settings& settings) {
  Json object = Json::object();
  for (const Setting& setting : settings.get_declarations())
    object[setting.name] = to_json(settings.get_value(setting.name));
  return object;
}

Assignments to_assignments(const Json& object) {
  Assignments assignments;
  for (const auto& [name, value] : object.items()) {
    assignments.emplace_back(name, value.is_string() ? value.get<std::string>() : value.dump());
  }
  return assignments;
}

std::string describe_accepted_values(const Setting& setting) {
  if (!setting.choices.empty()) return "one of " + join_names(setting.choices, std::identity());
  if (!is_numeric(setting)) return "text of at most 10,000 bytes";
  constexpr std::array kTypeDescriptions{"a whole number", "auto or a number", "a list of numbers",
                                         "a number"};
  return kTypeDescriptions[setting.default_value.index()] +
         (" from " + format_number(setting.low) + " to " + format_number(setting.high));
}

Setting make_choice_setting(const char* name, const char* label, const char* help,
                            std::vector<std::string> choices) {
  return {name, label, help, choices[0], std::move(choices)};
}

Setting make_integer_setting(const char* name, const char* label, const char* help,
                             int default_value, int low, int high) {
  return {name, label, help, std::int64_t{default_value}, {}, 1.0 * low, 1.0 * high};
}

Setting make_number_setting(const char* name, const char* label, const char* help,
                            double default_value, double low, double high) {
  return {name, label, help, default_value, {}, low, high};
}

Setting make_auto_setting(const char* name, const char* label, const char* help, double low,
                          double high) {
  return {name, label, help, "auto", {}, low, high};
}

Setting make_text_setting(const char* name, const char* label, const char* help) {
  return {name, label, help, ""};
}

Setting add_dependencies(std::vector<std::string> names, Setting setting) {
  setting.depends_on = std::move(names);
  return setting;
}

Setting make_seed_count_setting(int default_value) {
  return make_integer_setting("seeds", "Seeds",
                              "How many seeds to run, counting up from the first.", default_value,
                              1, 1000);
}

Setting make_seed_setting() {
  return {.name = "seed",
          .label = "Seed",
          .help = "Fixes every random choice.",
          .default_value = std::int64_t{1},
          .high = 4'294'967'295};
}

}  // namespace unfog
