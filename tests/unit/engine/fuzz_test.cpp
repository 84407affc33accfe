// Runs the fuzz targets briefly, on seeded mutations of their seed inputs.
#include "../../fuzz/targets.h"
#include "support/test_support.h"

namespace unfog {
namespace {

std::string mutate_text(std::string text, Random& random) {
  constexpr std::array kReplacements{"",  "0",  "9",   "-",    "1e99", ",",
                                     "/", "\"", "%FF", "\xFF", "S",    "[]"};
  for (int count = 1 + random.sample_index(3); count > 0 && !text.empty(); --count) {
    text.replace(random.sample_index(static_cast<int>(text.size())), random.sample_index(3),
                 kReplacements.at(random.sample_index(kReplacements.size())));
  }
  return text;
}

TEST(FuzzTest, MutatedInputsAreRejectedOrRoundTrip) {
  Random random(1);
  for (const fuzz::Target& target : fuzz::kTargets) {
    const std::vector<std::string> seeds = target.make_seeds();
    int accepted_count = 0;
    for (int trial = 0; trial < 300; ++trial) {
      const std::string bytes = mutate_text(seeds[trial % seeds.size()], random);
      ASSERT_NO_THROW(accepted_count += static_cast<int>(target.accepts_input(bytes))) << bytes;
    }
    EXPECT_GT(accepted_count, 0) << target.name;
    EXPECT_LT(accepted_count, 300) << target.name;
  }
}

TEST(FuzzTest, TextSettingsRoundTrip) {
  EXPECT_TRUE(fuzz::kTargets[3].accepts_input("label\nname=\"\\\"Ana\\\"\""));
  EXPECT_THAT([] { decode_link("#v=1&lab=label&name=%FF"); },
              throws_input_error("name must be text"));
}

}  // namespace
}  // namespace unfog
