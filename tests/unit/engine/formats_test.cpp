// Links and record files represent the same records, including those of released versions.
#include <nlohmann/json.hpp>

#include "core/string_utils.h"
#include "engine/link.h"
#include "engine/record_file.h"
#include "engine/registry.h"
#include "envs/clip_codec.h"
#include "preferences/reward_input_encoder.h"
#include "support/record_fixtures.h"

namespace unfog {
namespace {

Record make_random_record(Random& random) {
  const auto make_numbers = [&](int count) {
    std::vector<int> values(count);
    for (int& value : values)
      value = (random.sample_index(2001) - 1000) * (1 << random.sample_index(21));
    return values;
  };
  const auto make_clip = [&] {
    return EncodedClip{
        make_numbers(2),
        make_numbers(random.sample_index(12)),
        {make_numbers(random.sample_index(51)), make_numbers(random.sample_index(3))}};
  };
  const auto make_map = [&] {
    return std::array{"", "ppp/lll/www", "p.p/l.l/w.w"}.at(random.sample_index(3));
  };
  Record record = make_record(
      "teach",
      {{"seed", std::to_string(random.sample_index(1 << 30))},
       {"teacher.weights", format_setting_value(std::vector<double>{
                               random.sample_normal(), 1e-9 * random.sample_normal(), 3})}});
  record.world_version = 1 + random.sample_index(300);
  for (int count = 1 + random.sample_index(6); count > 0; --count) {
    record.answers.push_back({make_clip(), make_clip(), static_cast<Choice>(random.sample_index(4)),
                              count % 2 == 0 ? "human" : "Zoë \"=&#\n",
                              random.sample_index(1 << 30), make_map()});
  }
  for (int count = random.sample_index(3); count > 0; --count)
    record.demonstrations.push_back({make_clip(), make_map()});
  for (int count = random.sample_index(3); count > 0; --count)
    record.interventions.push_back({random.sample_index(9999), "gravity", "0.17"});
  if (random.sample_index(2) == 0) record.behaviour = make_clip();
  return record;
}

TEST(FormatsTest, RecordsRoundTripThroughLinkAndFile) {
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const Record record = make_random_record(random);
    ASSERT_EQ(decode_link(encode_link(record)), record);
    ASSERT_EQ(decode_record_file(encode_record_file(record)), record);
  }
}

// These values were released. Do not change them: add a format version and a migration.
TEST(FormatsTest, DecodesVersion1Fixture) {
  const Record record = decode_record_file(read_test_data("v1/record.json"));
  EXPECT_EQ(decode_link(read_fixture_link()), record);
  ASSERT_EQ(record.answers.size(), 8U);
  EXPECT_EQ(record.answers[2].choice, Choice::kEqual);
  EXPECT_EQ(record.answers[3].choice, Choice::kSkip);
  EXPECT_EQ(record.answers[7].milliseconds, 4377);
  const auto environment = make_environment("driver");
  Eigen::VectorXd total = Eigen::VectorXd::Zero(4);
  for (const Answer& answer : record.answers) {
    for (const EncodedClip& code : {answer.left, answer.right})
      total += environment->get_task().compute_features(decode_clip(*environment, code));
  }
  EXPECT_LT(
      (total - Eigen::Vector4d(58.1506461792, 44.7430207297, 169.679782156, 30.6470189252)).norm(),
      1e-8)
      << total.format(12);

  const Json expected_defaults = Json::parse(
      R"({"task": "driver", "seed": 1, "model": "neural", "explorer": "disagreement", "reward": "auto",
    "pretraining": "prediction", "distractors": 0, "query": "regret", "clips": "imagined", "pessimism": 0,
    "map": "", "teacher": "human", "teacher.goal": "", "teacher.weights": [], "answers": 20})");
  const Json actual_defaults = to_json(decode_link("#v=1&lab=teach").settings);
  for (const auto& [name, value] : expected_defaults.items())
    EXPECT_EQ(actual_defaults[name], value) << name;
  const Json compare_defaults = to_json(decode_link("#v=1&lab=compare").settings);
  const Json expected_compare_defaults{{"seed", 1},       {"seeds", 8},   {"along", "questions"},
                                       {"vary", "query"}, {"values", ""}, {"base", ""}};
  for (const auto& [name, value] : expected_compare_defaults.items())
    EXPECT_EQ(compare_defaults[name], value) << name;
}

TEST(FormatsTest, DecodesVersion2TrafficFixture) {
  const Record record = decode_record_file(read_test_data("v2/traffic-record.json"));
  EXPECT_EQ(decode_link(split_string(read_test_data("v2/traffic-link.txt"))[0]), record);
  EXPECT_EQ(decode_link(split_string(read_test_data("v2/behaviour-link.txt"))[0]).behaviour,
            record.behaviour);
  ASSERT_EQ(record.answers.size(), 2U);
  const auto environment = make_environment("traffic");
  const Json expected = Json::parse(read_test_data("v2/traffic-final-positions.json"));
  const Eigen::MatrixXd states = decode_clip(*environment, record.answers[0].left).states;
  for (int vehicle = 0; vehicle < 5; ++vehicle) {
    for (int axis = 0; axis < 2; ++axis)
      EXPECT_NEAR(states(4 * vehicle + axis, 80), expected[vehicle][axis].get<double>(), 1e-4);
  }
}

TEST(FormatsTest, DecodesVersion1FixturesWithMapsAndDemonstrations) {
  std::istringstream expected_norms(
      "88.9413 69.6276 87.5886 109.4557 25.3839 25.5429 66.9894 34.3796 72.7605");
  for (const std::string task : {"garden", "pendulum", "cartpole"}) {
    const Record record = decode_record_file(read_test_data("v1/" + task + "-record.json"));
    EXPECT_EQ(decode_link(read_fixture_link(task + "-")), record);
    ASSERT_EQ(record.answers.size(), 2U);
    ASSERT_EQ(record.demonstrations.size(), 1U);
    const auto check = [&](const EncodedClip& code, const std::string& map) {
      const auto environment = make_environment(task, map);
      const double actual = RewardObservation(environment->get_task())
                                .compute_step_features(decode_clip(*environment, code))
                                .norm();
      double expected = 0;
      expected_norms >> expected;
      EXPECT_NEAR(actual, expected, 1e-4 * expected) << task;
    };
    check(record.demonstrations[0].clip, record.demonstrations[0].map);
    for (const Answer& answer : record.answers) check(answer.left, answer.map);
  }
}

}  // namespace
}  // namespace unfog
