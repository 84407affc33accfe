// The invariant for any parser input: it is rejected with an InputError, or it yields a record that
// its lab can display and that round-trips through both a link and a file. libFuzzer runs these
// targets for minutes (main.cpp), and a unit test runs them briefly.
#pragma once

#include <array>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

#include "engine/event_codec.h"
#include "engine/link.h"
#include "engine/link_recovery.h"
#include "engine/record_file.h"
#include "engine/registry.h"
#include "view/view_serialization.h"

namespace unfog::fuzz {

inline constexpr std::array kFixtures{"",       "cartpole-", "discover-", "garden-",
                                      "label-", "pendulum-", "study-"};

inline std::string read_fixture(const std::string& name) {
  std::stringstream text;
  text << std::ifstream(UNFOG_TEST_DATA "/v1/" + name).rdbuf();
  return text.str();
}

inline void check_round_trips(Record record) {
  const std::string serialized =
      serialize_view(find_lab(record.lab).create(record, {})->build_view());
  if (serialize_view(deserialize_view(serialized)) != serialized)
    throw std::logic_error("The view does not round-trip through serialize_view.");
  if (!record.has_log()) record.world_version = 0;  // a link without a log omits it
  try {
    if (decode_link(encode_link(record)) != record)
      throw std::logic_error("The record does not round-trip through a link.");
    if (decode_record_file(encode_record_file(record)) != record)
      throw std::logic_error("The record does not round-trip through a file.");
  } catch (const InputError& error) {
    throw std::logic_error(std::string("The encoded record cannot be decoded: ") + error.what());
  }
}

// A link, optionally followed by a line of uncompressed events. A modified link can have valid
// checksums, but a fuzzer cannot compute them.
inline void fuzz_link(std::string_view bytes) {
  for (const LinkMatch& match : find_links(bytes)) {
    if (match.record.has_value() != match.error.empty())
      throw std::logic_error("A match must have either a record or an error.");
  }
  const std::size_t end = bytes.find('\n');
  Record record = decode_link(bytes.substr(0, end));
  if (end != std::string_view::npos) read_events(bytes.substr(end + 1), record);
  check_round_trips(record);
}

inline std::vector<std::string> make_link_seeds() {
  std::vector<std::string> seeds;
  for (const std::string name : kFixtures) {
    const Record record = decode_record_file(read_fixture(name + "record.json"));
    seeds.push_back(encode_link(record));
    seeds.push_back(encode_link({record.lab, record.settings}) + '\n' + write_events(record));
  }
  return seeds;
}

inline void fuzz_record_file(std::string_view bytes) {
  check_round_trips(decode_record_file(bytes));
}

inline std::vector<std::string> make_record_file_seeds() {
  std::vector<std::string> seeds;
  seeds.reserve(kFixtures.size());
  for (const std::string name : kFixtures) seeds.push_back(read_fixture(name + "record.json"));
  return seeds;
}

// The first byte selects a lab that parses maps, and the rest is the map.
inline void fuzz_map(std::string_view bytes) {
  constexpr std::array kLabsWithMaps{"teach&task=garden&model=simulator",
                                     "explore",
                                     "explore&world=point-maze&method=random",
                                     "caution",
                                     "routes&problem=obstacles",
                                     "information&problem=mapping",
                                     "information&problem=position"};
  if (bytes.empty()) return;
  Record record =
      decode_link(std::string("#v=1&lab=") +
                  kLabsWithMaps.at(static_cast<unsigned char>(bytes[0]) % kLabsWithMaps.size()));
  record.settings.assign({{"map", std::string(bytes.substr(1))}});
  check_round_trips(record);
}

inline std::vector<std::string> make_map_seeds() {
  return {"1ppp/l.w/thf",    "2S.#/.../#.T", "3S.#/.../#.T", "4S.X/.../#.G",
          "5...#/.#../....", "6S.#/.../#..", "7S.#/.../#.."};
}

// A lab name, then one name=value per line.
inline void fuzz_settings(std::string_view bytes) {
  std::istringstream lines{std::string(bytes)};
  std::string lab;
  std::getline(lines, lab);
  Assignments assignments;
  for (std::string name, value; std::getline(std::getline(lines, name, '='), value);)
    assignments.emplace_back(name, value);
  check_round_trips(make_record(lab, assignments));
}

inline std::vector<std::string> make_settings_seeds() {
  std::vector<std::string> seeds;
  for (const LabDescriptor& lab : get_labs()) {
    for (const Preset& preset : lab.presets) {
      const Record record = make_record(lab.name, preset.settings);
      std::string& seed = seeds.emplace_back(lab.name + '\n');
      for (const Setting& setting : lab.settings)
        seed += setting.name + '=' + format_setting_value(record.settings.get_value(setting.name)) +
                '\n';
    }
  }
  return seeds;
}

struct Target {
  const char* name;
  void (*parse)(std::string_view bytes);
  std::vector<std::string> (*make_seeds)();

  // Returns whether `bytes` were accepted. Any exception that escapes is a bug.
  [[nodiscard]] bool accepts_input(std::string_view bytes) const {
    try {
      parse(bytes);
      return true;
    } catch (const InputError&) {
      return false;
    } catch (const MujocoNotLoadedError&) {
      return true;
    }
  }
};

inline constexpr std::array<Target, 4> kTargets{
    {{"link", fuzz_link, make_link_seeds},
     {"record", fuzz_record_file, make_record_file_seeds},
     {"map", fuzz_map, make_map_seeds},
     {"settings", fuzz_settings, make_settings_seeds}}};

}  // namespace unfog::fuzz
