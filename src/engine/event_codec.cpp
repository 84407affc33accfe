#include "engine/event_codec.h"

#include <zlib.h>

#include <cstdint>
#include <limits>
#include <vector>

#include "core/answer_id.h"
#include "core/error.h"

namespace unfog {
namespace {

constexpr int kAnswerEvent = 0;
constexpr int kInterventionEvent = 1;
constexpr int kDemonstrationEvent = 2;
constexpr int kMapEvent = 3;          // sets the map of the subsequent events
constexpr int kLabelEvent = 4;        // an answer about user clips
constexpr int kParticipantEvent = 5;  // from format version 2; each answer then has a revision
constexpr int kBehaviourEvent = 6;    // from format version 2
constexpr int kMaxUncompressedSize = 8 << 20;
constexpr std::string_view kBase64UrlAlphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

[[noreturn]] void throw_corrupt_events(const std::string& reason) {
  throw InputError(ErrorCode::kInvalidLink, "The link's answers are damaged: " + reason + ".");
}

// An integer is a zigzag varint. A list is its length followed by its items.
class VarintWriter {
 public:
  void write_integer(std::int64_t value) {
    auto bits = static_cast<std::uint64_t>(value < 0 ? -2 * value - 1 : 2 * value);
    for (; bits >= 128; bits >>= 7) bytes_ += static_cast<char>((bits & 127) | 128);
    bytes_ += static_cast<char>(bits);
  }
  template <class Items>
  void write_list(const Items& items) {
    write_integer(std::ssize(items));
    for (const auto item : items) write_integer(item);
  }
  void write_string(const std::string& text) {
    write_list(std::vector<unsigned char>(text.begin(), text.end()));
  }
  void write_clip(const EncodedClip& clip) {
    write_list(clip.start);
    write_list(clip.controls);
    write_integer(std::ssize(clip.residuals));
    for (const auto& residuals : clip.residuals) write_list(residuals);
  }
  [[nodiscard]] const std::string& get_bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

class VarintReader {
 public:
  explicit VarintReader(std::string_view bytes) : bytes_(bytes) {}

  int read_integer(int low = -std::numeric_limits<int>::max(),
                   int high = std::numeric_limits<int>::max()) {
    std::int64_t bits = 0;
    for (int shift = 0;; shift += 7) {
      if (is_at_end() || shift > 28)
        throw_corrupt_events("the integer before byte " + std::to_string(offset_) +
                             " is unterminated");
      bits |= std::int64_t{bytes_[offset_] & 127} << shift;
      if ((bytes_[offset_++] & 128) == 0) break;
    }
    const std::int64_t value = bits % 2 == 1 ? -(bits + 1) / 2 : bits / 2;
    if (value < low || value > high)
      throw_corrupt_events("the integer before byte " + std::to_string(offset_) + " is " +
                           std::to_string(value) + "; expected " + std::to_string(low) + " to " +
                           std::to_string(high));
    return static_cast<int>(value);
  }
  std::vector<int> read_list() {
    std::vector<int> items(read_integer(0, kMaxListLength));
    for (int& item : items) item = read_integer();
    return items;
  }
  std::string read_string() {
    std::string text(read_integer(0, kMaxEventTextLength), ' ');
    for (char& byte : text) byte = static_cast<char>(read_integer(0, 255));
    if (!is_utf8(text))
      throw_corrupt_events("the string before byte " + std::to_string(offset_) + " is not UTF-8");
    return text;
  }
  EncodedClip read_clip() {
    EncodedClip clip{read_list(), read_list(), {}};
    clip.residuals.resize(
        read_integer(static_cast<int>(clip.start.size()), static_cast<int>(clip.start.size())));
    for (auto& residuals : clip.residuals) residuals = read_list();
    return clip;
  }
  [[nodiscard]] bool is_at_end() const { return offset_ == bytes_.size(); }
  [[nodiscard]] std::string_view get_remaining_bytes() const { return bytes_.substr(offset_); }

 private:
  std::string_view bytes_;
  std::size_t offset_ = 0;
};

Answer read_answer(VarintReader& reader, int event_type) {
  Answer answer;
  answer.labeller = reader.read_string();
  answer.choice = static_cast<Choice>(reader.read_integer(0, static_cast<int>(Choice::kSkip)));
  answer.milliseconds = reader.read_integer(0);
  if (event_type == kLabelEvent) {
    answer.clip_names = {reader.read_string(), reader.read_string()};
    if (answer.clip_names[0].empty() || answer.clip_names[1].empty())
      throw_corrupt_events("a clip has no name");
  } else {
    answer.left = reader.read_clip();
    answer.right = reader.read_clip();
  }
  return answer;
}

// Base64url, with no padding.
std::string encode_base64url(const std::string& bytes) {
  std::string text;
  unsigned bits = 0;
  int bit_count = 0;
  for (const unsigned char byte : bytes) {
    bits = (bits << 8) | byte;
    for (bit_count += 8; bit_count >= 6; bit_count -= 6)
      text += kBase64UrlAlphabet[(bits >> (bit_count - 6)) & 63];
  }
  if (bit_count > 0) text += kBase64UrlAlphabet[(bits << (6 - bit_count)) & 63];
  return text;
}

std::string decode_base64url(std::string_view text) {
  std::string bytes;
  unsigned bits = 0;
  int bit_count = 0;
  for (const char digit : text) {
    const std::size_t value = kBase64UrlAlphabet.find(digit);
    if (value == std::string_view::npos)
      throw_corrupt_events(quote_text(std::string(1, digit)) + " is not a base64url digit");
    bits = (bits << 6) | static_cast<unsigned>(value);
    bit_count += 6;
    if (bit_count >= 8) bytes += static_cast<char>(bits >> (bit_count -= 8));
  }
  return bytes;
}

}  // namespace

std::string write_events(const Record& record) {
  VarintWriter writer;
  writer.write_integer(record.world_version);
  const bool has_participant = !record.participant.empty();
  if (has_participant) {
    writer.write_integer(kParticipantEvent);
    writer.write_string(record.participant);
    writer.write_integer(record.revision);
  }
  std::string map;
  const auto begin_event = [&](int event_type, const std::string& event_map) {
    if (event_map != map) {
      writer.write_integer(kMapEvent);
      writer.write_string(map = event_map);
    }
    writer.write_integer(event_type);
  };
  for (const Demonstration& demonstration : record.demonstrations) {
    begin_event(kDemonstrationEvent, demonstration.map);
    writer.write_clip(demonstration.clip);
  }
  for (const Answer& answer : record.answers) {
    const bool has_named_clips = answer.has_named_clips();
    begin_event(has_named_clips ? kLabelEvent : kAnswerEvent, answer.map);
    writer.write_string(answer.labeller);
    writer.write_integer(static_cast<int>(answer.choice));
    writer.write_integer(answer.milliseconds);
    has_named_clips ? writer.write_string(answer.clip_names[0]) : writer.write_clip(answer.left);
    has_named_clips ? writer.write_string(answer.clip_names[1]) : writer.write_clip(answer.right);
    if (has_participant) writer.write_integer(answer.revision);
  }
  for (const Intervention& intervention : record.interventions) {
    writer.write_integer(kInterventionEvent);
    writer.write_integer(intervention.step);
    writer.write_string(intervention.name);
    writer.write_string(intervention.value);
  }
  if (record.behaviour) {
    writer.write_integer(kBehaviourEvent);
    writer.write_clip(*record.behaviour);
  }
  return writer.get_bytes();
}

void read_events(std::string_view uncompressed, Record& record) {
  VarintReader reader(uncompressed);
  record.world_version = reader.read_integer(0);
  std::string map;
  while (!reader.is_at_end()) {
    const int event_type = reader.read_integer();
    if (event_type == kAnswerEvent || event_type == kLabelEvent) {
      Answer& answer = record.answers.emplace_back(read_answer(reader, event_type));
      answer.map = map;
      if (!record.participant.empty()) answer.revision = reader.read_integer(0, kMaxRevision);
    } else if (event_type == kParticipantEvent && record.format_version >= 2 &&
               record.get_event_count() == 0) {
      record.participant = reader.read_string();
      record.revision = reader.read_integer(0, kMaxRevision);
      if (!is_participant_id(record.participant))
        throw_corrupt_events(quote_text(record.participant) + " is not a participant id");
    } else if (event_type == kBehaviourEvent && record.format_version >= 2) {
      record.behaviour = reader.read_clip();
    } else if (event_type == kDemonstrationEvent) {
      record.demonstrations.push_back({reader.read_clip(), map});
    } else if (event_type == kMapEvent) {
      map = reader.read_string();
    } else if (event_type == kInterventionEvent) {
      record.interventions.push_back(
          {reader.read_integer(0), reader.read_string(), reader.read_string()});
    } else {
      throw InputError(ErrorCode::kUnsupportedVersion, "The link has an event of type " +
                                                           std::to_string(event_type) +
                                                           ", which needs a newer Unfog.");
    }
    check_event_limits(record, "The link");
  }
  if (!record.has_log()) record.participant.clear();
}

std::string encode_events(const Record& record) {
  const std::string uncompressed = write_events(record);
  uLongf size = compressBound(uncompressed.size());
  std::string compressed(size, 0);
  if (compress(reinterpret_cast<Bytef*>(compressed.data()), &size,
               reinterpret_cast<const Bytef*>(uncompressed.data()), uncompressed.size()) != Z_OK)
    throw std::bad_alloc();
  VarintWriter header;
  header.write_integer(std::ssize(uncompressed));
  return encode_base64url(header.get_bytes() + compressed.substr(0, size));
}

void decode_events(std::string_view text, Record& record) {
  const std::string bytes = decode_base64url(text);
  VarintReader header(bytes);
  const int declared_size = header.read_integer(1);
  if (declared_size > kMaxUncompressedSize)
    throw InputError(ErrorCode::kLimitExceeded,
                     "The link's answers inflate past the limit of 8 MB, to " +
                         std::to_string(declared_size) + " bytes.");
  std::string uncompressed(declared_size, 0);
  uLongf size = uncompressed.size();
  const int status = uncompress(reinterpret_cast<Bytef*>(uncompressed.data()), &size,
                                reinterpret_cast<const Bytef*>(header.get_remaining_bytes().data()),
                                header.get_remaining_bytes().size());
  if (status != Z_OK || size != uncompressed.size())
    throw_corrupt_events("they do not inflate to the declared " + std::to_string(declared_size) +
                         " bytes");
  read_events(uncompressed, record);
}

}  // namespace unfog
