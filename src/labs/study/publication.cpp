#include "labs/study/publication.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "math/indices.h"

namespace unfog {

Json plan_publication(const ClipDataset& dataset, const StudyConfig& config,
                      const Settings& settings) {
  const ClipSet& clips = dataset.get_source_clips();
  const ColumnSelection& selection = dataset.get_column_selection();
  const bool is_fixed = config.has_fixed_pairs;

  std::vector<ClipPair> pairs;
  std::vector<int> published_clips = make_indices(is_fixed ? 0 : clips.size());
  if (is_fixed) {
    pairs = dataset.select_fixed_pairs(config.question_count, config.seed);
    std::set<int> used_clips;
    for (const ClipPair& pair : pairs) used_clips.insert(pair.begin(), pair.end());
    published_clips.assign(used_clips.begin(), used_clips.end());
  }

  std::vector<int> numeric_clips = published_clips;
  if (is_fixed) std::erase_if(numeric_clips, [&](int clip) { return clips.has_video[clip]; });
  std::set<int> shown_columns;
  if (std::ranges::any_of(published_clips, [&](int clip) { return !clips.has_video[clip]; })) {
    shown_columns.insert(selection.path.begin(), selection.path.end());
    shown_columns.insert(selection.traces.begin(), selection.traces.end());
    if (shown_columns.empty())
      throw InputError(ErrorCode::kInvalidSetting,
                       "A clip has no video and no path. Name the columns to show with features.");
  }
  std::set<int> columns = shown_columns;
  if (!is_fixed) columns.insert(selection.features.begin(), selection.features.end());

  // The invitation must not name a column that participants do not see.
  Settings invitation = settings;
  invitation.assign({{"role", "participant"}, {"ignore", ""}});
  if (shown_columns.empty()) invitation.assign({{"features", ""}});

  return {
      {"settings", to_json(invitation)}, {"fingerprint", clips.fingerprint}, {"pairs", pairs},
      {"clips", published_clips},        {"numeric_clips", numeric_clips},   {"columns", columns},
      {"shown_columns", shown_columns}};
}

}  // namespace unfog
