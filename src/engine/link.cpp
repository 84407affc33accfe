#include "engine/link.h"

#include <zlib.h>

#include <algorithm>
#include <cctype>
#include <optional>

#include "core/error.h"
#include "core/string_utils.h"
#include "engine/event_codec.h"
#include "engine/registry.h"
#include "labs/study/study_identity.h"

namespace unfog {
namespace {

constexpr std::size_t kMaxFieldCount = 256;

// The one field that an invitation's checksum does not cover.
constexpr const char* kNameField = "name";

bool is_alphanumeric(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0; }

// Link detectors drop trailing punctuation and split a link at consecutive punctuation, and
// Markdown parses an underscore next to punctuation as emphasis. `next` is the following character
// of the encoded text, or 0 at its end.
bool is_safe_literal(char previous, char byte, char next) {
  const bool precedes_word = is_alphanumeric(next) || next == '%';
  switch (byte) {
    case '/':
      return next != 0;
    case '.':
      return precedes_word || next == '/';
    case ',':
      return precedes_word || next == '-';
    case '-':
      return precedes_word;
    case '_':
      return is_alphanumeric(previous) && is_alphanumeric(next);
    default:
      return is_alphanumeric(byte);
  }
}

// Encodes from the end, since each decision depends on the encoding of what follows.
std::string encode_percent(std::string_view text) {
  constexpr std::string_view kHexDigits = "0123456789ABCDEF";
  std::string reversed;
  for (std::size_t index = text.size(); index-- > 0;) {
    const char previous = index > 0 ? text[index - 1] : '\0';
    if (is_safe_literal(previous, text[index], reversed.empty() ? '\0' : reversed.back())) {
      reversed += text[index];
    } else {
      const auto byte = static_cast<unsigned char>(text[index]);
      reversed += {kHexDigits[byte % 16], kHexDigits[byte / 16], '%'};
    }
  }
  return {reversed.rbegin(), reversed.rend()};
}

std::optional<unsigned char> parse_escape(std::string_view text, std::size_t offset) {
  if (text[offset] != '%' || offset + 2 >= text.size()) return {};
  return parse_integer<unsigned char>(text.substr(offset + 1, 2), 16);
}

Assignments split_fields(std::string_view fragment) {
  Assignments fields;
  while (!fragment.empty()) {
    const std::string_view field = fragment.substr(0, fragment.find('&'));
    fragment.remove_prefix(std::min(fragment.size(), field.size() + 1));
    const std::size_t equals = field.find('=');
    if (equals == std::string_view::npos) {
      throw InputError(ErrorCode::kInvalidLink,
                       "The link is cut short or altered: " + quote_text(field) + " has no value.");
    }
    if (fields.size() == kMaxFieldCount)
      throw InputError(ErrorCode::kLimitExceeded,
                       "The link has more than the limit of 256 settings.");
    fields.emplace_back(decode_percent(field.substr(0, equals)),
                        decode_percent(field.substr(equals + 1)));
  }
  return fields;
}

std::string join_fields(const Assignments& fields) {
  std::string text;
  for (const auto& [name, value] : fields)
    text.append(text.empty() ? "" : "&").append(name).append("=").append(value);
  return text;
}

// Removes a field, and returns its value.
std::optional<std::string> extract_field(Assignments& fields, std::string_view name) {
  const auto field = std::ranges::find(fields, name, &Assignments::value_type::first);
  if (field == fields.end()) return {};
  std::string value = std::move(field->second);
  fields.erase(field);
  return value;
}

void move_field_to_end(Assignments& fields, const std::string& name, const std::string& value) {
  extract_field(fields, name);
  fields.emplace_back(name, value);
}

// The decoded text that the checksum covers: with no log, every field but the name.
std::string get_checked_text(Assignments fields) {
  if (!std::ranges::contains(fields, "log", &Assignments::value_type::first))
    extract_field(fields, kNameField);
  return join_fields(fields);
}

// "LENGTH.CRC". It precedes the fields that it covers, so that truncation cannot remove it and
// leave a valid link.
std::string compute_check(const std::string& text) {
  const uLong crc = crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size());
  return std::to_string(text.size()) + "." + format_hexadecimal(crc).substr(8);
}

void verify_check(const std::string& check, const Assignments& fields) {
  const std::string text = get_checked_text(fields);
  if (check == compute_check(text)) return;
  const auto expected_length = parse_integer<std::size_t>(check.substr(0, check.find('.')));
  if (fields.empty() || (expected_length && text.size() < *expected_length)) {
    throw InputError(
        ErrorCode::kInvalidLink,
        "The link is cut short. Ask for the whole link, or for the experiment as a file.");
  }
  throw InputError(ErrorCode::kInvalidLink, "The link was altered: its checksum " +
                                                quote_text(check) + " does not match its fields.");
}

}  // namespace

std::string decode_percent(std::string_view text) {
  std::string decoded;
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    const std::optional<unsigned char> byte = parse_escape(text, offset);
    decoded += byte ? static_cast<char>(*byte) : text[offset];
    if (byte) offset += 2;
  }
  return decoded;
}

std::size_t get_encoded_length(std::string_view text, std::size_t decoded_length) {
  std::size_t offset = 0;
  for (; decoded_length > 0 && offset < text.size(); --decoded_length)
    offset += parse_escape(text, offset) ? 3 : 1;
  return offset;
}

std::string encode_link(const Record& record) {
  Assignments fields{{"lab", record.lab}};
  bool ends_in_free_text = false;
  for (const Setting& setting : record.settings.get_declarations()) {
    const SettingValue& value = record.settings.get_value(setting.name);
    if (!setting.always_in_links && value == setting.default_value) continue;
    fields.emplace_back(setting.name, format_setting_value(value));
    ends_in_free_text = setting.choices.empty() && std::holds_alternative<std::string>(value);
  }
  std::string prefix = "#v=" + std::to_string(record.format_version) + "&";
  if (record.has_log()) fields.emplace_back("log", encode_events(record));
  if (record.has_log() || is_participant(record)) {
    if (!record.has_log() && !record.settings.get_string(kNameField).empty())
      move_field_to_end(fields, kNameField, record.settings.get_string(kNameField));
    prefix += "check=" + compute_check(get_checked_text(fields)) + "&";
  } else if (ends_in_free_text) {
    // After a number, the punctuation of a sentence cannot be mistaken for part of the value.
    move_field_to_end(fields, "seed", format_setting_value(record.settings.get_value("seed")));
  }
  for (auto& [name, value] : fields) value = encode_percent(value);
  return prefix + join_fields(fields);
}

Record decode_link(std::string_view link) {
  if (link.size() > kMaxLinkLength)
    throw InputError(ErrorCode::kLimitExceeded,
                     "The link has " + std::to_string(link.size()) +
                         " characters, which is longer than the limit of 2,000,000.");
  const std::size_t hash = link.find('#');
  Assignments fields = split_fields(hash == std::string_view::npos ? link : link.substr(hash + 1));

  const auto version = parse_integer<int>(extract_field(fields, "v").value_or(""));
  if (!version || *version < 1)
    throw InputError(ErrorCode::kInvalidLink,
                     "The link is not an Unfog link: it should start with #v= and a version.");
  check_format_version("The link", *version, get_latest_format_version());
  const std::optional<std::string> check = extract_field(fields, "check");
  if (check) verify_check(*check, fields);
  const std::optional<std::string> log = extract_field(fields, "log");
  if (log && !check)
    throw InputError(ErrorCode::kInvalidLink,
                     "The link was altered: it has answers but no checksum.");
  const std::optional<std::string> lab = extract_field(fields, "lab");
  if (!lab)
    throw InputError(ErrorCode::kInvalidLink, "The link is cut short or altered: it names no lab.");
  check_format_version("The link", *version, find_lab(*lab).format_version);

  Record record = make_record(*lab, fields);
  record.format_version = *version;
  if (log) decode_events(*log, record);
  return record;
}

}  // namespace unfog
