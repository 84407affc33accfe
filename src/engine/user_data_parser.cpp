#include "engine/user_data_parser.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>

#include "engine/link_recovery.h"
#include "engine/record_file.h"
#include "engine/request.h"

namespace unfog {
namespace {

const Json& get_list(const Json& object, const std::string& key) {
  static const Json kEmpty = Json::array();
  if (!object.contains(key)) return kEmpty;
  if (!object[key].is_array())
    throw InputError(ErrorCode::kInvalidRequest,
                     key + " is " + quote_text(object[key].dump()) + "; expected a list.");
  return object[key];
}

// A label with a `count` becomes that many rows. `total_count` is over all tables of the request.
std::vector<LabelRow> read_labels(const Json& labels, std::size_t& total_count) {
  std::vector<LabelRow> rows;
  for (const Json& label : labels) {
    check_keys(label, "A label",
               {"first", "second", "choice", "labeller", "milliseconds", "count", "answer_id"});
    const Json& choice = label.at("choice");
    const bool is_strict = choice == "first" || choice == "second";
    const double count = label.value("count", 1.0);
    if (count < 0 || count != std::trunc(count))
      throw InputError(ErrorCode::kInvalidData, "A label's count is " + label["count"].dump() +
                                                    "; expected a whole number of 0 or more.");
    if (count > static_cast<double>(kMaxPooledAnswers - total_count))
      throw InputError(ErrorCode::kLimitExceeded,
                       "There are more than the limit of 200,000 labels, counts included.");
    const LabelRow row{
        {.choice = is_strict ? static_cast<Choice>(choice == "second") : parse_choice(choice),
         .labeller = label.value("labeller", ""),
         .milliseconds = static_cast<int>(std::clamp(label.value("milliseconds", 0.0), 0.0, 1e9)),
         .clip_names = {label.at("first"), label.at("second")}},
        count == 1 ? parse_answer_id(label.value("answer_id", "")) : std::nullopt};
    rows.insert(rows.end(), static_cast<std::size_t>(count), row);
    total_count += static_cast<std::size_t>(count);
  }
  return rows;
}

// Appends one submission per link in `text`, named by its line number.
void read_text(const std::string& source, const std::string& text, SubmissionSet& submissions) {
  const std::vector<LinkMatch> matches = find_links(text);
  if (text.contains("Content-Transfer-Encoding: base64")) {
    submissions.push_back(
        {source, {}, "It has a base64 part, which was not read. Paste its text instead."});
  } else if (matches.empty()) {
    submissions.push_back(
        {source, {}, "It holds no link, and is not a record or a table of clips or labels."});
  }
  for (const LinkMatch& match : matches)
    submissions.push_back(
        {source + ", row " + std::to_string(match.line_index + 1), match.record, match.error});
}

// Like read_text, for a form export, whose rows may span lines. A data row without a link is
// reported as an error. Other URLs in a row that has an Unfog link are ignored.
void read_form(const std::string& source, const std::string& text, const Json& rows,
               SubmissionSet& submissions) {
  const std::vector<LinkMatch> all_matches = find_links(text);
  if (all_matches.empty()) return read_text(source, "", submissions);
  std::span<const LinkMatch> remaining = all_matches;
  for (int number = 1; const Json& row : rows) {
    const auto end = std::ranges::lower_bound(remaining, row.at("end_line").get<int>(), {},
                                              &LinkMatch::line_index);
    const std::span matches(remaining.begin(), end);
    remaining = remaining.subspan(matches.size());
    const std::string row_source = source + ", row " + std::to_string(number++);
    const std::size_t earlier_count = submissions.size();
    for (const LinkMatch& match : matches) {
      if (!match.is_foreign)
        submissions.push_back({row_source, match.record, match.error, row.value("labeller", "")});
    }
    if (submissions.size() == earlier_count && (!matches.empty() || row.at("is_data").get<bool>()))
      submissions.push_back(
          {row_source, {}, matches.empty() ? "It holds no link." : matches[0].error});
  }
}

Submission read_record(const std::string& source, const Json& result) {
  try {
    if (result.contains("fault")) return {source, {}, result["fault"].get<std::string>()};
    return {source, result.contains("link")
                        ? recover_link(result["link"].get_ref<const std::string&>())
                        : decode_record_file(result.at("file").get_ref<const std::string&>())};
  } catch (const InputError& error) {
    return {source, {}, error.what()};
  }
}

}  // namespace

std::shared_ptr<const ClipSet> read_clips(const Json& clips, Table table) {
  check_keys(clips, "clips",
             {"names", "lengths", "table", "rows", "remark", "filmed", "omitted", "published"});
  auto clip_set = std::make_shared<ClipSet>(ClipSet{std::move(table), clips.at("names")});
  for (const Json& length : clips.at("lengths")) {
    if (!(length >= 0 && length <= clip_set->table.values.rows() - clip_set->row_offsets.back()))
      break;  // validate_and_fingerprint then throws
    clip_set->row_offsets.push_back(clip_set->row_offsets.back() + length.get<int>());
  }
  clip_set->has_video = clips.value("filmed", std::vector<bool>());
  for (const Json& column : get_list(clips, "omitted"))
    clip_set->omitted_columns.push_back({column.at("name"), column.value("error", "")});
  if (clips.contains("published")) {
    clip_set->is_published = true;
    clips["published"].at("fingerprint").get_to(clip_set->fingerprint);
    clips["published"].at("pairs").get_to(clip_set->fixed_pairs);
  }
  validate_and_fingerprint(*clip_set);
  return clip_set;
}

std::shared_ptr<const SubmissionSet> read_submissions(const Json& request) {
  if (!request.contains("results") && !request.contains("labels")) return nullptr;
  auto submissions = std::make_shared<SubmissionSet>();
  std::size_t label_count = 0;
  for (const Json& result : get_list(request, "results")) {
    check_keys(result, "A result",
               {"source", "link", "file", "fault", "text", "rows", "labels", "unused_columns",
                "is_export"});
    const auto source = result.at("source").get<std::string>();
    if (std::ranges::count_if(std::array{"link", "file", "fault", "text", "labels"},
                              [&](const char* key) { return result.contains(key); }) != 1)
      throw InputError(ErrorCode::kInvalidRequest,
                       "The result " + quote_text(source) +
                           " needs exactly one of link, file, text and labels.");
    if (result.contains("labels")) {
      submissions->push_back(
          {.source = source,
           .labels = read_labels(get_list(result, "labels"), label_count),
           .unused_columns = result.value("unused_columns", std::vector<std::string>()),
           .is_export = result.value("is_export", false)});
    } else if (result.contains("rows")) {
      read_form(source, result.at("text").get_ref<const std::string&>(), result["rows"],
                *submissions);
    } else if (result.contains("text")) {
      read_text(source, result["text"].get_ref<const std::string&>(), *submissions);
    } else {
      submissions->push_back(read_record(source, result));
    }
  }
  if (const Json& labels = get_list(request, "labels"); !labels.empty())
    submissions->push_back({.labels = read_labels(labels, label_count)});
  return submissions;
}

}  // namespace unfog
