#include "engine/event_codec.h"

#include "engine/link.h"
#include "engine/registry.h"
#include "support/record_fixtures.h"

namespace unfog {
namespace {

// A modified link can have a valid checksum, so the event decoder must validate its own input.
TEST(EventCodecTest, CorruptInputIsRejectedOrDecodesUnchanged) {
  const Record original = decode_link(read_fixture_link());
  const std::string encoded = encode_events(original);
  Random random(2);
  int rejected_count = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string text = encoded.substr(
        0, trial % 4 == 0 ? random.sample_index(std::ssize(encoded)) + 1 : encoded.size());
    text[random.sample_index(std::ssize(text))] = static_cast<char>(random.sample_index(256));
    try {
      Record record = decode_link("#v=1&lab=teach&seed=7");
      decode_events(text, record);
      ASSERT_EQ(record, original);
    } catch (const InputError&) {
      ++rejected_count;
    }
  }
  EXPECT_GT(rejected_count, 950);
}

}  // namespace
}  // namespace unfog
