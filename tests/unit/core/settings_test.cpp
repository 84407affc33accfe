#include "core/settings.h"

#include "support/test_support.h"

namespace unfog {
namespace {

Settings make_default_settings() {
  static const std::vector<Setting> kDeclarations{
      make_choice_setting("task", "", "", {"driver", "garden"}),
      make_seed_setting(),
      make_integer_setting("answers", "", "", 20, 0, 5000),
      add_dependencies({"task"}, make_choice_setting("teacher", "", "", {"human", "weak"})),
      {.name = "teacher.weights",
       .default_value = std::vector<double>(),
       .low = -1e6,
       .high = 1e6,
       .depends_on = {"teacher"}}};
  return Settings(kDeclarations);
}

auto make_setting_parser(const std::string& name, const std::string& text) {
  return [=] {
    Settings settings = make_default_settings();
    settings.assign({{name, text}});
    return settings;
  };
}

TEST(SettingsTest, ParsesJsonOrPlainText) {
  EXPECT_EQ(make_setting_parser("seed", "4294967295")().get_int64("seed"), 4294967295);
  EXPECT_EQ(make_setting_parser("answers", "1e2")().get_int64("answers"), 100);
  EXPECT_EQ(make_setting_parser("teacher", "weak")().get_string("teacher"), "weak");
  EXPECT_EQ(make_setting_parser("teacher", "\"weak\"")().get_string("teacher"), "weak");
  for (const char* text : {"[1, -0.5]", "1,-0.5", " [1,-0.5] "}) {
    EXPECT_THAT(make_setting_parser("teacher.weights", text)().get_list("teacher.weights"),
                testing::ElementsAre(1, -0.5));
  }
}

TEST(SettingsTest, ErrorsNameSettingAndValue) {
  EXPECT_THAT(make_setting_parser("sede", "1"),
              throws_input_error(ErrorCode::kUnknownName,
                                 "Unknown setting \"sede\". The settings are task, seed,"));
  EXPECT_THAT(make_setting_parser("teacher", "wise"),
              throws_input_error(ErrorCode::kInvalidSetting, "one of human, weak, not \"wise\""));
  for (const char* text : {"-1", "1.5", "4294967296", "1e999", "seven", "", "[1]", "true", "NaN"}) {
    EXPECT_THAT(make_setting_parser("seed", text),
                throws_input_error("seed must be a whole number from 0 to 4294967295"));
  }
  for (const std::string& text : {std::string("[1,\"a\"]"), std::string("[[1]]"),
                                  std::string("1e7"), std::string(9000, '[')}) {
    EXPECT_THAT(make_setting_parser("teacher.weights", text),
                throws_input_error("must be a list of numbers"));
  }
  EXPECT_THAT(make_setting_parser("seed", "a\nb"), throws_input_error("\"a b\""));
  EXPECT_THAT([] { make_default_settings().assign({{"seed", "1"}, {"seed", "2"}}); },
              throws_input_error("seed is given twice"));
}

TEST(SettingsTest, ResetsOnlyUnassignedDirectDependentsOfChangedSettings) {
  Settings initial = make_default_settings();
  initial.assign({{"teacher", "weak"}, {"teacher.weights", "1,2"}, {"answers", "5"}});
  const auto apply = [&](const Assignments& assignments) {
    Settings settings = initial;
    settings.assign_and_reset_dependents(assignments);
    return settings;
  };
  const Settings changed = apply({{"task", "garden"}});
  EXPECT_EQ(changed.get_string("teacher"), "human");
  EXPECT_THAT(changed.get_list("teacher.weights"), testing::ElementsAre(1, 2));
  EXPECT_EQ(changed.get_int("answers"), 5);
  EXPECT_EQ(apply({{"task", "garden"}, {"teacher", "weak"}}).get_string("teacher"), "weak");
  EXPECT_EQ(apply({{"task", "driver"}}), initial);
}

}  // namespace
}  // namespace unfog
