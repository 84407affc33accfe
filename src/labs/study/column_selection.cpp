#include "labs/study/column_selection.h"

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <ranges>

#include "core/case_folding.h"
#include "core/string_utils.h"

namespace unfog {
namespace {

// Names are separated by commas. A JSON list allows a name that has a comma.
std::vector<std::string> parse_names(const std::string& text) {
  const Json list = Json::parse(text, nullptr, false);
  std::vector<std::string> names;
  if (list.is_array()) {
    for (const Json& name : list) names.push_back(name.is_string() ? name.get<std::string>() : "?");
    return names;
  }
  for (const auto part : std::views::split(text, ',')) {
    std::string_view name(part);
    name.remove_prefix(std::min(name.find_first_not_of(' '), name.size()));
    if (!name.empty()) names.emplace_back(name.substr(0, name.find_last_not_of(' ') + 1));
  }
  return names;
}

// The names of the numeric columns, and then those of the omitted ones.
std::vector<std::string> get_all_names(const ClipSet& clips) {
  std::vector<std::string> names = clips.table.names;
  for (const OmittedColumn& column : clips.omitted_columns) names.push_back(column.name);
  return names;
}

// Indices into get_all_names. Letter case is ignored unless a name matches exactly.
std::vector<int> resolve_setting(const ClipSet& clips, const Settings& settings,
                                 const std::string& setting) {
  const std::vector<std::string> names = get_all_names(clips);
  std::vector<int> columns;
  for (const std::string& name : parse_names(settings.get_string(setting))) {
    auto match = std::ranges::find(names, name);
    if (match == names.end()) match = std::ranges::find(names, fold_case(name), fold_case);
    if (match != names.end()) {
      columns.push_back(static_cast<int>(match - names.begin()));
    } else if (!clips.is_published) {
      throw InputError(ErrorCode::kUnknownName, setting + " has the unknown column " +
                                                    quote_text(name) + "; expected any of " +
                                                    join_names(names, quote_text) + ".");
    }
  }
  return columns;
}

std::string format_names(const ClipSet& clips, const std::vector<int>& columns) {
  const std::vector<std::string> all_names = get_all_names(clips);
  std::vector<std::string> names;
  std::string text;
  for (const int column : columns) {
    names.push_back(all_names[column]);
    text += (text.empty() ? "" : ",") + names.back();
  }
  return parse_names(text) == names ? text : Json(names).dump();
}

bool varies_within_a_clip(const ClipSet& clips, int column) {
  return std::ranges::any_of(std::views::iota(0, clips.size()), [&](int clip) {
    const auto values = clips.get_rows(clip).col(column);
    return values.size() > 1 && values.minCoeff() < values.maxCoeff();
  });
}

// Whether a column's name suggests a ground truth or a condition, which would bias a participant.
bool is_evaluative(const std::string& name) {
  std::string spaced;  // with a space at each boundary of snake_case or camelCase
  for (const unsigned char letter : name) {
    if (std::isupper(letter) != 0 && !spaced.empty() && spaced.back() >= 'a') spaced += ' ';
    spaced += std::ispunct(letter) != 0 ? ' ' : static_cast<char>(letter);
  }
  const std::vector<std::string> words = split_string(fold_case(spaced));
  constexpr std::array<std::string_view, 6> kWords{"is", "gt", "true", "ours", "rank", "seed"};
  constexpr std::array kStems{"reward",  "return",    "score",  "label", "truth",
                              "quality", "condition", "method", "policy"};
  return std::ranges::any_of(words, [&](const std::string& word) {
    return std::ranges::contains(kWords, word) ||
           std::ranges::any_of(kStems, [&](const char* stem) { return word.contains(stem); });
  });
}

// The columns named x and y, unless they are ignored. Otherwise the first two features that are not
// evaluative, preferring those that change during a clip.
std::vector<int> select_path(const ClipSet& clips, const std::vector<int>& features,
                             const std::vector<int>& ignored) {
  const std::vector<std::string>& names = clips.table.names;
  std::vector<int> path;
  for (const std::string axis : {"x", "y"}) {
    const auto column = static_cast<int>(std::ranges::find(names, axis, fold_case) - names.begin());
    if (column < std::ssize(names) && !std::ranges::contains(ignored, column))
      path.push_back(column);
  }
  if (path.size() == 2) return path;
  path.clear();
  for (const bool must_vary : {true, false}) {
    for (const int column : features) {
      if (path.size() < 2 && !is_evaluative(names[column]) &&
          (!must_vary || varies_within_a_clip(clips, column)))
        path.push_back(column);
    }
    if (!path.empty()) break;
  }
  return path;
}

std::vector<int> toggle_column(std::vector<int> columns, int column) {
  if (std::erase(columns, column) == 0) columns.push_back(column);
  std::ranges::sort(columns);
  return columns;
}

}  // namespace

ColumnSelection select_columns(const ClipSet& clips, const Record& record) {
  const std::vector<int> listed = resolve_setting(clips, record.settings, "features");
  const std::vector<int> ignored = resolve_setting(clips, record.settings, "ignore");
  const auto is_selected = [&](int column) {
    return (listed.empty() || std::ranges::contains(listed, column)) &&
           !std::ranges::contains(ignored, column);
  };
  ColumnSelection selection;
  int column = 0;
  for (; column < std::ssize(clips.table.names); ++column) {
    if (is_selected(column)) selection.features.push_back(column);
  }
  for (const OmittedColumn& omitted : clips.omitted_columns) {
    if (!is_selected(column++)) continue;
    if (!omitted.error.empty()) throw InputError(ErrorCode::kInvalidData, omitted.error);
    if (!listed.empty())
      throw InputError(
          ErrorCode::kInvalidSetting,
          "features has the column " + quote_text(omitted.name) + ", which holds no numbers.");
  }
  if (selection.features.empty() && !clips.is_published)
    throw InputError(ErrorCode::kInvalidSetting,
                     "features and ignore leave no column to learn from; expected at least one.");
  selection.path = select_path(clips, selection.features, ignored);
  const bool is_study = record.lab == "study";
  for (const int feature : selection.features) {
    if (!is_study || (!listed.empty() && !std::ranges::contains(selection.path, feature)))
      selection.traces.push_back(feature);
  }
  return selection;
}

void reject_column_settings(const Settings& settings, const std::string& task) {
  if (!settings.get_string("features").empty() || !settings.get_string("ignore").empty())
    throw InputError(ErrorCode::kInvalidSetting,
                     "features and ignore apply to your own clips, not to the task " + task + ".");
}

std::shared_ptr<const ClipSet> project_columns(const std::shared_ptr<const ClipSet>& clips,
                                               const std::vector<int>& columns) {
  if (columns.size() == clips->table.names.size()) return clips;
  auto projected = std::make_shared<ClipSet>(ClipSet{.names = clips->names,
                                                     .row_offsets = clips->row_offsets,
                                                     .has_video = clips->has_video,
                                                     .fingerprint = clips->fingerprint,
                                                     .is_published = clips->is_published,
                                                     .fixed_pairs = clips->fixed_pairs});
  projected->table.values = clips->table.values(Eigen::placeholders::all, columns);
  for (const int column : columns) projected->table.names.push_back(clips->table.names[column]);
  return projected;
}

std::vector<ControlGroup> make_column_controls(const ClipSet& clips, const Record& record,
                                               const ColumnSelection& selection) {
  constexpr int kMaxToggleCount = 40;  // the Settings panel takes any number of names
  const auto column_count = static_cast<int>(clips.table.names.size());
  if (column_count < 2 || column_count > kMaxToggleCount) return {};
  const std::vector<int> listed = resolve_setting(clips, record.settings, "features");
  const std::vector<int> ignored = resolve_setting(clips, record.settings, "ignore");
  ControlGroup used{"Columns to use"};
  ControlGroup shown{"Participants see"};
  for (int column = 0; column < column_count; ++column) {
    const std::string& name = clips.table.names[column];
    const bool is_ignored = std::ranges::contains(ignored, column);
    const bool is_feature = std::ranges::contains(selection.features, column);
    const bool is_path = std::ranges::contains(selection.path, column);
    const bool edits_ignore = listed.empty() || is_ignored;
    used.controls.push_back(
        {name, "set", edits_ignore ? "ignore" : "features",
         format_names(clips, toggle_column(edits_ignore ? ignored : listed, column)),
         !is_feature || selection.features.size() > 1, is_feature});
    shown.controls.push_back(
        {name, "set", "features",
         format_names(clips, toggle_column(listed.empty() ? selection.path : listed, column)),
         !is_ignored && !is_path, is_path || std::ranges::contains(selection.traces, column)});
  }
  if (record.lab != "study" || !std::ranges::contains(clips.has_video, false)) return {used};
  return {used, shown};
}

Setting make_features_setting() {
  return make_text_setting(
      "features", "Features",
      "The columns of your own clips to use, separated by commas. If empty, all.");
}

Setting make_ignore_setting() {
  return make_text_setting("ignore", "Ignored columns",
                           "Columns of your own clips to leave out, separated by commas.");
}

}  // namespace unfog
