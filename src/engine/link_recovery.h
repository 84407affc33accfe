// Reads links after mail, chat or a form has changed them: wrapped in a redirect such as Outlook's
// Safe Links, HTML-escaped, quoted-printable, hard-wrapped, or followed by punctuation.
//
// A link's checksum gives its length, which locates its end, and verifies the recovered text.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/record.h"

namespace unfog {

struct LinkMatch {
  int line_index = 0;  // of its start
  std::optional<Record> record;
  std::string error;        // why there is no record
  bool is_foreign = false;  // whether it is a URL with no sign of an Unfog link in it
};

// Everything in `text` that looks like a link, in order.
std::vector<LinkMatch> find_links(std::string_view text);

// Reads a text that holds one link. Throws InputError.
Record recover_link(std::string_view text);

}  // namespace unfog
