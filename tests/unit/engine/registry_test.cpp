#include "engine/registry.h"

#include <nlohmann/json.hpp>

#include "support/test_support.h"
#include "view/view_serialization.h"

namespace unfog {
namespace {

TEST(RegistryTest, RejectsUnknownLab) {
  EXPECT_THAT(
      [] { make_record("tech", {}); },
      throws_input_error(ErrorCode::kUnknownName, "Unknown lab \"tech\". The labs are teach"));
}

TEST(RegistryTest, EveryLabHasSeedAndValidPresets) {
  for (const LabDescriptor& lab : get_labs()) {
    EXPECT_EQ(make_record(lab.name, {{"seed", "5"}}).settings.get_int64("seed"), 5);
    for (const Setting& setting : lab.settings)
      EXPECT_EQ(
          make_record(lab.name, {{setting.name, format_setting_value(setting.default_value)}}),
          make_record(lab.name, {}));
    std::vector<Preset> presets = lab.presets;
    presets.emplace_back();  // the defaults
    for (const Preset& preset : presets) {
      run_if_mujoco_available([&] {
        const View view =
            lab.create(make_record(lab.name, preset.settings), {.is_interactive = true})
                ->build_view();
        EXPECT_NE(view.headline, "");
        EXPECT_EQ(view_to_json(deserialize_view(serialize_view(view))).dump(),
                  view_to_json(view).dump());
      });
    }
  }
}

// Links omit defaults, so a released default must not change.
TEST(RegistryTest, Version1DefaultsAreUnchanged) {
  const Json released = Json::parse(read_test_data("v1/defaults.json"));
  for (const LabDescriptor& lab : get_labs()) EXPECT_TRUE(released.contains(lab.name)) << lab.name;
  for (const auto& [lab, defaults] : released.items()) {
    const Json current = to_json(make_record(lab, {}).settings);
    for (const auto& [name, value] : defaults.items())
      EXPECT_EQ(current[name], value) << lab << " " << name;
  }
}

}  // namespace
}  // namespace unfog
