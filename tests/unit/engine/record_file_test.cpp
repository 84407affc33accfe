#include "engine/record_file.h"

#include <nlohmann/json.hpp>

#include "engine/registry.h"
#include "support/test_support.h"

namespace unfog {
namespace {

TEST(RecordFileTest, IgnoresKeyOrderWhitespaceAndBom) {
  const std::string text = read_test_data("v1/record.json");
  const std::string sorted_and_indented = nlohmann::json::parse(text).dump(4);
  EXPECT_EQ(decode_record_file("\xEF\xBB\xBF" + sorted_and_indented + "\r\n"),
            decode_record_file(text));
}

TEST(RecordFileTest, ErrorsNameCauseAndLocation) {
  const std::string text = read_test_data("v1/record.json");
  const auto make_loader_with = [&](const std::string& pointer, const Json& value) {
    Json file = Json::parse(text);
    file[Json::json_pointer(pointer)] = value;
    return [file] { find_lab("teach").create(decode_record_file(file.dump()), {}); };
  };
  EXPECT_THAT([] { decode_record_file(""); },
              throws_input_error(ErrorCode::kInvalidRecord, "empty or cut short"));
  EXPECT_THAT([&] { decode_record_file(text.substr(0, 700)); }, throws_input_error("cut short"));
  EXPECT_THAT([] { decode_record_file("a,b\n1,2"); },
              throws_input_error("not valid JSON at byte 1"));
  EXPECT_THAT([] { decode_record_file("[1]"); }, throws_input_error("not an Unfog record"));
  EXPECT_THAT([] { decode_record_file(std::string(100000, '[')); },
              throws_input_error(ErrorCode::kLimitExceeded, "nested more than 16 deep"));
  EXPECT_THAT(make_loader_with("/version", 3), throws_input_error("needs a newer Unfog"));
  EXPECT_THAT(make_loader_with("/world_version", 2), throws_input_error("version 2 of the task"));
  EXPECT_THAT(make_loader_with("/settings/seed", -1), throws_input_error("seed must be"));
  EXPECT_THAT(
      make_loader_with("/events", 3),
      throws_input_error("\"events\" has the wrong type: it is \"3\"; expected a JSON array"));
  EXPECT_THAT(make_loader_with("/events/1/choice", "both"),
              throws_input_error(ErrorCode::kInvalidRecord, "in event 2, the choice \"both\""));
  EXPECT_THAT(make_loader_with("/events/2/left/controls/0", 0.5),
              throws_input_error("in event 3, \"0.5\" is not a 32-bit whole number"));
  EXPECT_THAT(make_loader_with("/events/0/left/residuals", Json::array()),
              throws_input_error("\"left\" has 0 residual lists; expected 4"));
  EXPECT_THAT(make_loader_with("/events/0/left/controls", std::vector<int>(1001)),
              throws_input_error("over 1,000 numbers"));
  const Json unnamed_label{{"type", "label"}, {"left", ""}, {"right", "a"}};
  EXPECT_THAT(make_loader_with("/events/0", unnamed_label),
              throws_input_error("in event 1, a clip has no name"));
  EXPECT_THAT(make_loader_with("/events/4/right/controls/0", 99),
              throws_input_error("Answer 5 is damaged: a clip's controls"));
}

}  // namespace
}  // namespace unfog
