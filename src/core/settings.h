// A setting is declared once. Controls, links, the command line, validation and the reference page
// all derive from that declaration.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/json.h"

namespace unfog {

// An integer, a string (a choice or free text), a list of numbers, or a number.
using SettingValue = std::variant<std::int64_t, std::string, std::vector<double>, double>;

struct Setting {
  std::string name;
  std::string label;
  std::string help;
  SettingValue default_value;        // also determines the type
  std::vector<std::string> choices;  // empty for free text
  double low = 0;                    // the range of a number, or of each number in a list
  double high = 0;
  bool always_in_links = false;
  // Settings whose change invalidates this one; see Settings::assign_and_reset_dependents.
  std::vector<std::string> depends_on;
};

// Unparsed (name, value) pairs.
using Assignments = std::vector<std::pair<std::string, std::string>>;

// A valid value for each of a lab's settings.
class Settings {
 public:
  Settings() = default;
  explicit Settings(std::span<const Setting> declarations);

  // Parses each value as JSON if possible, else as a string; a list may omit its brackets. Throws
  // InputError for an unknown or duplicate name, or for a value of the wrong type or out of range.
  void assign(const Assignments& assignments);

  // Like assign, but also resets each setting that is not in `assignments` and directly depends on
  // one whose value they change.
  void assign_and_reset_dependents(const Assignments& assignments);

  [[nodiscard]] std::span<const Setting> get_declarations() const { return declarations_; }
  [[nodiscard]] const SettingValue& get_value(const std::string& name) const {
    return values_.at(name);
  }
  [[nodiscard]] std::int64_t get_int64(const std::string& name) const {
    return std::get<0>(get_value(name));
  }
  [[nodiscard]] const std::string& get_string(const std::string& name) const {
    return std::get<1>(get_value(name));
  }
  [[nodiscard]] const std::vector<double>& get_list(const std::string& name) const {
    return std::get<2>(get_value(name));
  }

  [[nodiscard]] double get_double(const std::string& name) const {
    return std::get<3>(get_value(name));
  }
  [[nodiscard]] double get_double_or(const std::string& name, double auto_value) const {
    return std::holds_alternative<double>(get_value(name)) ? get_double(name) : auto_value;
  }
  [[nodiscard]] int get_int(const std::string& name) const {
    return static_cast<int>(get_int64(name));
  }

  bool operator==(const Settings& other) const { return values_ == other.values_; }

 private:
  std::span<const Setting> declarations_;
  std::map<std::string, SettingValue> values_;
};

// Whether `low` and `high` apply: `setting` takes a number or a list of numbers.
bool is_numeric(const Setting& setting);

// Formats `value` so that Settings::assign parses it back exactly.
std::string format_setting_value(const SettingValue& value);

Json to_json(const SettingValue& value);
Json to_json(const Settings& settings);

// Uses a string value verbatim, and serializes any other value as JSON.
Assignments to_assignments(const Json& object);

// Describes the type and range of `setting`, for help and error messages.
std::string describe_accepted_values(const Setting& setting);

// The first choice is the default.
Setting make_choice_setting(const char* name, const char* label, const char* help,
                            std::vector<std::string> choices);
Setting make_integer_setting(const char* name, const char* label, const char* help,
                             int default_value, int low, int high);
Setting make_number_setting(const char* name, const char* label, const char* help,
                            double default_value, double low, double high);
// A number or "auto", which is the default.
Setting make_auto_setting(const char* name, const char* label, const char* help, double low,
                          double high);
Setting make_text_setting(const char* name, const char* label, const char* help);
Setting add_dependencies(std::vector<std::string> names, Setting setting);

// The setting that every lab has.
Setting make_seed_setting();

// The number of seeds that a lab aggregates its curves over.
Setting make_seed_count_setting(int default_value);

}  // namespace unfog
