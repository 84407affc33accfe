// The settings `features` and `ignore`: which columns of a user's clips a reward is learned from,
// and which are drawn for a clip that has no video.
#pragma once

#include <memory>
#include <vector>

#include "core/user_data.h"
#include "view/view.h"

namespace unfog {

// Ascending column indices of a clip set, except that `path` is x and then y.
struct ColumnSelection {
  std::vector<int> features;
  std::vector<int> path;    // at most two
  std::vector<int> traces;  // candidates to plot against time
};

// A participant's traces are only the columns that `features` lists, apart from the path. Anyone
// else's are all the features. Throws InputError for an unknown column, an unreadable one that is
// not deselected, or an empty selection.
ColumnSelection select_columns(const ClipSet& clips, const Record& record);

// Throws InputError if either setting is given for `task`, which is one of Teach's.
void reject_column_settings(const Settings& settings, const std::string& task);

// The same clips with only `columns`.
std::shared_ptr<const ClipSet> project_columns(const std::shared_ptr<const ClipSet>& clips,
                                               const std::vector<int>& columns);

// Toggle buttons for the columns.
std::vector<ControlGroup> make_column_controls(const ClipSet& clips, const Record& record,
                                               const ColumnSelection& selection);

Setting make_features_setting();
Setting make_ignore_setting();

}  // namespace unfog
