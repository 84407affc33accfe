#include "engine/link.h"

#include "engine/record_file.h"
#include "engine/registry.h"
#include "support/record_fixtures.h"

namespace unfog {
namespace {

TEST(LinkTest, IsReadableAndOmitsDefaults) {
  EXPECT_EQ(encode_link(make_record("teach", {{"seed", "7"}, {"model", "neural"}})),
            "#v=2&lab=teach&task=driver&seed=7");
  const Record weighted = make_record("teach", {{"teacher.weights", "[1,-0.5]"}});
  EXPECT_EQ(encode_link(weighted), "#v=2&lab=teach&task=driver&teacher.weights=1,-0.5");
  EXPECT_EQ(decode_link("https://example.org/a/?b=c#lab=teach&teacher.weights=%5B1%2C-0.5%5D&v=2"),
            weighted);
}

TEST(LinkTest, DetectsEveryTruncation) {
  const std::string link = read_fixture_link();
  for (std::size_t length = 4; length < link.size(); ++length) {
    ASSERT_THAT([&] { decode_link(link.substr(0, length)); },
                throws_input_error(ErrorCode::kInvalidLink, "cut short"))
        << length;
  }
}

TEST(LinkTest, DetectsEveryAlteredCharacter) {
  const std::string link = read_fixture_link();
  for (std::size_t offset = 1; offset < link.size(); ++offset) {
    std::string altered = link;
    altered[offset] = altered[offset] == '3' ? '4' : '3';
    ASSERT_THAT([&] { decode_link(altered); },
                throws_input_error(offset < link.find("lab=") ? "The link" : "altered"))
        << offset;
  }
}

TEST(LinkTest, ReportsInvalidVersionSettingAndLength) {
  EXPECT_THAT(
      [] { decode_link("#v=2&lab=explore"); },
      throws_input_error(ErrorCode::kUnsupportedVersion, "version 2, which needs a newer Unfog"));
  EXPECT_THAT([] { decode_link("#chapter=2"); }, throws_input_error("not an Unfog link"));
  EXPECT_THAT([] { decode_link("#v=1&lab=teach&answers=999999"); },
              throws_input_error("answers must be a whole number from 0 to 5000"));
  EXPECT_THAT([] { decode_link("#v=1&lab=teach&seed=" + std::string(2'000'000, '1')); },
              throws_input_error("longer than the limit"));
}

TEST(LinkTest, RejectsRecordsOverLimits) {
  Record record = decode_link(read_fixture_link());
  record.answers.resize(kMaxAnswers + 1, record.answers[0]);
  EXPECT_THAT([&] { decode_link(encode_link(record)); },
              throws_input_error(ErrorCode::kLimitExceeded, "limit of 5,000 answers"));
  EXPECT_THAT([&] { decode_record_file(encode_record_file(record)); },
              throws_input_error(ErrorCode::kLimitExceeded, "limit of 5,000 answers"));
  record.answers.resize(1);
  record.answers[0].left.controls.resize(9 << 20);
  EXPECT_THAT([&] { decode_link(encode_link(record)); },
              throws_input_error("inflate past the limit"));
}

}  // namespace
}  // namespace unfog
