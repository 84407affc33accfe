#include "engine/record_file.h"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "engine/event_codec.h"
#include "engine/registry.h"

namespace unfog {
namespace {

constexpr std::string_view kFormat = "unfog-record";

// `reason` is a clause, which read_with_location completes to a sentence.
[[noreturn]] void throw_invalid_field(const std::string& reason) {
  throw InputError(ErrorCode::kInvalidRecord, reason);
}

const Json& get_member(const Json& object, const std::string& name, Json::value_t type) {
  const auto member = object.find(name);
  if (member == object.end()) throw_invalid_field(quote_text(name) + " is missing");
  if (member->type() != type)
    throw_invalid_field(quote_text(name) + " has the wrong type: it is " +
                        quote_text(member->dump()) + "; expected " +
                        (type == Json::value_t::number_unsigned
                             ? "a whole number of 0 or more"
                             : std::string("a JSON ") + Json(type).type_name()));
  return *member;
}

int parse_int32(const Json& value) {
  if (!value.is_number_integer() ||
      std::fabs(value.get<double>()) > std::numeric_limits<int>::max()) {
    throw_invalid_field(quote_text(value.dump()) + " is not a 32-bit whole number");
  }
  return value.get<int>();
}

int read_unsigned(const Json& object, const std::string& name) {
  return parse_int32(get_member(object, name, Json::value_t::number_unsigned));
}

std::vector<int> parse_int32_list(const Json& list) {
  if (!list.is_array()) throw_invalid_field(quote_text(list.dump()) + " is not a list");
  if (list.size() > kMaxListLength)
    throw_invalid_field("a list has over 1,000 numbers: " + std::to_string(list.size()));
  std::vector<int> values;
  for (const Json& value : list) values.push_back(parse_int32(value));
  return values;
}

Json clip_to_json(const EncodedClip& encoded_clip) {
  return {{"start", encoded_clip.start},
          {"controls", encoded_clip.controls},
          {"residuals", encoded_clip.residuals}};
}

EncodedClip read_clip(const Json& event, const std::string& side) {
  const Json& clip = get_member(event, side, Json::value_t::object);
  EncodedClip encoded_clip{parse_int32_list(get_member(clip, "start", Json::value_t::array)),
                           parse_int32_list(get_member(clip, "controls", Json::value_t::array)),
                           {}};
  for (const Json& residuals : get_member(clip, "residuals", Json::value_t::array))
    encoded_clip.residuals.push_back(parse_int32_list(residuals));
  if (encoded_clip.residuals.size() != encoded_clip.start.size())
    throw_invalid_field(quote_text(side) + " has " + std::to_string(encoded_clip.residuals.size()) +
                        " residual lists; expected " + std::to_string(encoded_clip.start.size()) +
                        ", one for each state variable");
  return encoded_clip;
}

std::string read_event_text(const Json& event, const std::string& name) {
  auto text = get_member(event, name, Json::value_t::string).get<std::string>();
  if (text.size() > kMaxEventTextLength)
    throw_invalid_field(quote_text(name) + " has " + std::to_string(text.size()) +
                        " bytes; expected at most 200");
  return text;
}

int read_revision(const Json& object) {
  const int revision = read_unsigned(object, "revision");
  if (revision > kMaxRevision)
    throw_invalid_field("\"revision\" is " + std::to_string(revision) +
                        "; expected at most 1,000,000");
  return revision;
}

void read_participant(const Json& file, Record& record) {
  if (record.format_version < 2 || !file.contains("participant")) return;
  record.participant = read_event_text(file, "participant");
  if (!is_participant_id(record.participant))
    throw_invalid_field(quote_text(record.participant) + " is not a participant id");
  record.revision = read_revision(file);
}

void read_event(const Json& event, Record& record) {
  const std::string type = read_event_text(event, "type");
  const std::string map = event.contains("map") ? read_event_text(event, "map") : "";
  if (type == "answer" || type == "label") {
    Answer& answer = record.answers.emplace_back(Answer{.map = map});
    if (type == "label") {
      answer.clip_names = {read_event_text(event, "left"), read_event_text(event, "right")};
      if (answer.clip_names[0].empty() || answer.clip_names[1].empty())
        throw_invalid_field("a clip has no name");
    } else {
      answer.left = read_clip(event, "left");
      answer.right = read_clip(event, "right");
    }
    answer.choice = parse_choice(get_member(event, "choice", Json::value_t::string));
    answer.labeller = read_event_text(event, "labeller");
    answer.milliseconds = read_unsigned(event, "milliseconds");
    if (!record.participant.empty()) answer.revision = read_revision(event);
  } else if (type == "demonstration") {
    record.demonstrations.push_back({read_clip(event, "clip"), map});
  } else if (type == "nudge") {
    record.interventions.push_back({read_unsigned(event, "step"), read_event_text(event, "name"),
                                    read_event_text(event, "value")});
  } else {
    throw_invalid_field("\"type\" is " + quote_text(type) +
                        "; expected answer, label, demonstration or nudge");
  }
}

// Calls `read`, and adds `location` to the message of any InputError that it throws.
template <class Read>
auto read_with_location(const std::string& location, Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw InputError(ErrorCode::kInvalidRecord,
                     "The file is damaged: " + location + error.what() + ".");
  }
}

}  // namespace

Choice parse_choice(const Json& name) {
  const std::string text = name.is_string() ? name.get<std::string>() : name.dump();
  const auto index = std::ranges::find(kChoiceNames, text) - kChoiceNames.begin();
  if (index == std::ssize(kChoiceNames)) {
    throw InputError(ErrorCode::kInvalidRequest, "the choice " + quote_text(text) +
                                                     " is not one of " +
                                                     join_names(kChoiceNames, std::identity()));
  }
  return static_cast<Choice>(index);
}

std::string encode_record_file(const Record& record) {
  Json header{{"format", kFormat},
              {"version", record.format_version},
              {"lab", record.lab},
              {"settings", to_json(record.settings)},
              {"world_version", record.world_version}};
  const bool has_participant = record.has_log() && !record.participant.empty();
  if (has_participant) {
    header["participant"] = record.participant;
    header["revision"] = record.revision;
  }
  if (record.behaviour) header["behaviour"] = clip_to_json(*record.behaviour);
  std::string text = header.dump(-1, ' ', false, Json::error_handler_t::replace);
  text.back() = ',';
  text += "\"events\":[";  // one event per line
  const auto append_event = [&](Json event, const std::string& map = "") {
    if (!map.empty()) event["map"] = map;
    text += (text.back() == '[' ? "\n" : ",\n") +
            event.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  for (const auto& [clip, map] : record.demonstrations)
    append_event({{"type", "demonstration"}, {"clip", clip_to_json(clip)}}, map);
  for (const Answer& answer : record.answers) {
    const bool has_named_clips = answer.has_named_clips();
    Json event{
        {"type", has_named_clips ? "label" : "answer"},
        {"choice", kChoiceNames[static_cast<int>(answer.choice)]},
        {"labeller", answer.labeller},
        {"milliseconds", answer.milliseconds},
        {"left", has_named_clips ? Json(answer.clip_names[0]) : clip_to_json(answer.left)},
        {"right", has_named_clips ? Json(answer.clip_names[1]) : clip_to_json(answer.right)}};
    if (has_participant) event["revision"] = answer.revision;
    append_event(std::move(event), answer.map);
  }
  for (const Intervention& intervention : record.interventions)
    append_event({{"type", "nudge"},
                  {"step", intervention.step},
                  {"name", intervention.name},
                  {"value", intervention.value}});
  return text + "\n]}\n";
}

Record decode_record_file(std::string_view text) {
  const Json file = parse_json(text, "The file", ErrorCode::kInvalidRecord);
  if (!file.contains("format") || file["format"] != kFormat)
    throw InputError(ErrorCode::kInvalidRecord,
                     R"(The file is not an Unfog record: expected "format": "unfog-record".)");
  const auto get_top_level_member = [&](const std::string& name, Json::value_t type) {
    return read_with_location("", [&] { return &get_member(file, name, type); });
  };
  const int version = read_with_location("", [&] { return read_unsigned(file, "version"); });
  check_format_version("The file", version, get_latest_format_version());
  if (version < 1)
    throw InputError(ErrorCode::kInvalidRecord,
                     "The file is damaged: \"version\" is 0; expected 1 or more.");
  const LabDescriptor& lab =
      find_lab(get_top_level_member("lab", Json::value_t::string)->get<std::string>());
  check_format_version("The file", version, lab.format_version);
  Record record = make_record(
      lab.name, to_assignments(*get_top_level_member("settings", Json::value_t::object)));
  record.format_version = version;
  read_with_location("", [&] { read_participant(file, record); });
  if (version >= 2 && file.contains("behaviour"))
    record.behaviour = read_with_location("", [&] { return read_clip(file, "behaviour"); });
  record.world_version =
      read_with_location("", [&] { return read_unsigned(file, "world_version"); });
  for (const Json& event : *get_top_level_member("events", Json::value_t::array)) {
    read_with_location("in event " + std::to_string(record.get_event_count() + 1) + ", ",
                       [&] { read_event(event, record); });
    check_event_limits(record, "The file");
  }
  if (!record.has_log()) record.participant.clear();
  return record;
}

}  // namespace unfog
