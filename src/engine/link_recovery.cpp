#include "engine/link_recovery.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include "core/string_utils.h"
#include "engine/link.h"

namespace unfog {
namespace {

constexpr auto kNotFound = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kDelimiters = " \t\"<>";
constexpr std::string_view kTrailingPunctuation = ".,;:!?)]}>\"'*_~`|";

// '=' and '&' after 0, 1 and 2 rounds of percent-encoding.
constexpr std::array<std::string_view, 3> kEquals{"=", "%3D", "%253D"};
constexpr std::array<std::string_view, 3> kAmpersands{"&", "%26", "%2526"};

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t offset = text.find(from); offset != kNotFound; offset = text.find(from)) {
    result.append(text.substr(0, offset)).append(to);
    text.remove_prefix(offset + from.size());
  }
  return result.append(text);
}

bool starts_with_ignoring_case(std::string_view text, std::string_view prefix) {
  const auto to_lower = [](unsigned char byte) { return std::tolower(byte); };
  return std::ranges::equal(text.substr(0, prefix.size()), prefix, {}, to_lower, to_lower);
}

// A text without its line breaks, its indentation and the '>' of quoted replies.
struct UnwrappedText {
  explicit UnwrappedText(std::string_view source) {
    const bool is_quoted_printable = source.contains("#v=3D") || source.contains("check=3D");
    for (std::size_t start = 0; start <= source.size();) {
      const std::size_t end = std::min(source.find_first_of("\r\n", start), source.size());
      std::string_view line = source.substr(start, end - start);
      start = end + (source.substr(end).starts_with("\r\n") ? 2 : 1);
      line.remove_prefix(std::min(line.find_first_not_of(" \t>"), line.size()));
      line = line.substr(0, line.find_last_not_of(" \t") + 1);
      if (is_quoted_printable && line.ends_with('=')) line.remove_suffix(1);
      line_offsets.push_back(text.size());
      text += is_quoted_printable ? replace_all(line, "=3D", "=") : std::string(line);
    }
    line_offsets.push_back(text.size());
  }

  [[nodiscard]] int get_line_index(std::size_t offset) const {
    return static_cast<int>(std::ranges::upper_bound(line_offsets, offset) - line_offsets.begin()) -
           1;
  }
  [[nodiscard]] bool is_line_start(std::size_t offset) const {
    return std::ranges::binary_search(line_offsets, offset);
  }

  std::string text;
  std::vector<std::size_t> line_offsets;  // and then the length of `text`
};

enum class TokenType : std::uint8_t { kUrl, kVersion, kLog };

struct Token {
  TokenType type;
  std::size_t offset;
  int encoding_depth = 0;
};

// Matches "v=N" at `offset`, after '#' or before '&', at any depth of percent-encoding.
std::optional<Token> match_version(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  if (before.ends_with('?') || before.ends_with('&')) return {};
  for (int depth = 0; depth < std::ssize(kEquals); ++depth) {
    std::string_view rest = text.substr(offset + 1);
    if (!starts_with_ignoring_case(rest, kEquals.at(depth))) continue;
    rest.remove_prefix(kEquals.at(depth).size());
    const std::size_t digit_count = std::min(rest.find_first_not_of(kDigits), rest.size());
    const bool starts_word =
        before.empty() || std::isalpha(static_cast<unsigned char>(before.back())) == 0;
    const bool starts_fields =
        digit_count > 0 && rest.substr(digit_count).starts_with(kAmpersands.at(depth));
    if (before.ends_with('#') || before.ends_with("%23") || (starts_word && starts_fields))
      return Token{TokenType::kVersion, offset, depth};
  }
  return {};
}

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    const std::string_view rest = text.substr(offset);
    if (rest[0] == 'v') {
      if (const std::optional<Token> token = match_version(text, offset)) tokens.push_back(*token);
    } else if (rest[0] == 'h' && (rest.starts_with("http://") || rest.starts_with("https://"))) {
      tokens.push_back({TokenType::kUrl, offset});
    } else if (rest[0] == '&' && (rest.starts_with("&log=") || rest.starts_with("&amp;log="))) {
      tokens.push_back({TokenType::kLog, offset});
    }
  }
  return tokens;
}

// Undoes the encodings of a text that starts at "v=". A raw '&' ends a redirect's parameter.
std::string decode_layers(std::string_view encoded, int depth) {
  std::string text(encoded);
  for (; depth > 0; --depth) text = decode_percent(text.substr(0, text.find('&')));
  for (const std::string_view escape : {"&amp;", "&amp;", "\\u0026"})
    text = replace_all(text, escape, "&");
  return "#" + text;
}

std::string_view get_first_word(std::string_view text) {
  return text.substr(0, text.find_first_of(kDelimiters));
}

std::string_view trim_punctuation(std::string_view text) {
  return text.substr(0, text.find_last_not_of(kTrailingPunctuation) + 1);
}

// Truncates a link at the length that its checksum field states. Appended fields are preserved, so
// that an invitation keeps its name and any other addition, except tracking parameters, is
// rejected.
std::optional<std::string> truncate_at_checked_length(std::string_view text) {
  constexpr std::string_view kCheck = "&check=";
  const std::size_t check = text.find('&');
  if (check == kNotFound || !text.substr(check).starts_with(kCheck)) return {};
  const std::size_t digits = check + kCheck.size();
  const auto length =
      parse_integer<std::size_t>(text.substr(digits, text.find('.', digits) - digits));
  const std::size_t fields = text.find('&', digits);
  if (!length || fields == kNotFound) return {};
  std::size_t end = fields + 1 + get_encoded_length(text.substr(fields + 1), *length);
  const std::string_view suffix = trim_punctuation(get_first_word(text.substr(end)));
  const std::size_t name_end = suffix.find_first_of("=;");  // ';' ends an HTML entity
  const bool is_tracking = suffix.starts_with("&utm_") || suffix.starts_with("&fbclid=");
  if (suffix.starts_with('&') && !is_tracking && name_end != kNotFound && suffix[name_end] == '=')
    end += suffix.size();
  return std::string(text.substr(0, end));
}

// `window` runs from the link's start to the next link, and `line` to the end of its first line.
// Throws the InputError of `line`.
Record parse_link(const std::string& window, const std::string& line) {
  std::string compact = window;
  std::erase_if(compact, [](char byte) { return byte == ' ' || byte == '\t'; });
  const std::string_view word = get_first_word(line);
  for (const std::optional<std::string>& candidate :
       {truncate_at_checked_length(window), truncate_at_checked_length(compact),
        std::optional<std::string>(word)}) {
    try {
      if (candidate) return decode_link(*candidate);
    } catch (const InputError&) {
      continue;
    }
  }
  return decode_link(trim_punctuation(word));
}

// Whether the URL at tokens[index] is the address, or the redirect, before a link's fragment.
bool precedes_fragment(const UnwrappedText& unwrapped, const std::vector<Token>& tokens,
                       std::size_t index) {
  constexpr std::size_t kMaxNestedUrls = 3;
  const std::string_view text = unwrapped.text;
  for (std::size_t next = index + 1; next < std::min(tokens.size(), index + 1 + kMaxNestedUrls);
       ++next) {
    const auto [type, offset, depth] = tokens[next];
    const std::size_t previous = tokens[next - 1].offset;
    if (type == TokenType::kLog ||
        text.substr(previous, offset - previous).find_first_of(kDelimiters) != kNotFound)
      return false;
    if (type == TokenType::kVersion) return true;
    if (unwrapped.is_line_start(offset)) return false;
  }
  return false;
}

LinkMatch read_match(const UnwrappedText& unwrapped, const Token& token, std::size_t end) {
  LinkMatch match{.line_index = unwrapped.get_line_index(token.offset)};
  const auto decode_until = [&](std::size_t offset) {
    const std::size_t length = std::min(offset - token.offset, 5 * kMaxLinkLength);
    return decode_layers(std::string_view(unwrapped.text).substr(token.offset, length),
                         token.encoding_depth);
  };
  try {
    match.record =
        parse_link(decode_until(end),
                   decode_until(std::min(end, unwrapped.line_offsets[match.line_index + 1])));
  } catch (const InputError& error) {
    match.error = error.what();
  }
  return match;
}

}  // namespace

std::vector<LinkMatch> find_links(std::string_view text) {
  const UnwrappedText unwrapped(text);
  const std::vector<Token> tokens = tokenize(unwrapped.text);
  std::vector<LinkMatch> matches;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    const int line_index = unwrapped.get_line_index(token.offset);
    const auto rest = std::span(tokens).subspan(index + 1);
    if (token.type == TokenType::kVersion) {
      const auto next = std::ranges::find(rest, TokenType::kVersion, &Token::type);
      matches.push_back(
          read_match(unwrapped, token, next == rest.end() ? unwrapped.text.size() : next->offset));
    } else if (token.type == TokenType::kUrl) {
      const bool has_log = !rest.empty() && rest[0].type == TokenType::kLog;
      if (!has_log && !precedes_fragment(unwrapped, tokens, index))
        matches.push_back({line_index, {}, "It is a link with no Unfog result in it.", true});
    } else if (index == 0 || tokens[index - 1].type != TokenType::kVersion) {
      matches.push_back({line_index, {}, "The link is damaged: its start, #v=, is missing."});
    }
  }
  return matches;
}

Record recover_link(std::string_view text) {
  const UnwrappedText unwrapped(text);
  try {
    // An invitation's checksum does not cover the name at its end.
    const bool has_check = unwrapped.text.contains("&check=");
    return decode_link(has_check ? trim_punctuation(unwrapped.text) : unwrapped.text);
  } catch (const InputError&) {
    const std::vector<Token> tokens = tokenize(unwrapped.text);
    const auto token = std::ranges::find(tokens, TokenType::kVersion, &Token::type);
    if (token == tokens.end() || text.size() > kMaxLinkLength) throw;
    const std::string link =
        decode_layers(unwrapped.text.substr(token->offset), token->encoding_depth);
    // Without a checksum, the text after a space could be settings that must not be dropped.
    if (!link.contains("&check=") && link.substr(get_first_word(link).size()).contains('=')) throw;
    return parse_link(link, link);
  }
}

}  // namespace unfog
