// Tables, clips and labels that the user supplies. They are never stored in a record.
#pragma once

#include <Eigen/Core>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/answer_id.h"
#include "core/record.h"

namespace unfog {

struct Table {
  std::vector<std::string> names;
  std::vector<bool> is_text;  // whether a column holds category codes
  Eigen::MatrixXd values;     // one column per name; NaN is a missing value
};

// A column of the clips' file that cannot be a feature.
struct OmittedColumn {
  std::string name;
  std::string error;  // thrown unless the column is deselected; empty for a column of text
};

// Per-step features of all clips, concatenated. A clip's return is a sum over its rows.
struct ClipSet {
  Table table;
  std::vector<std::string> names;
  std::vector<int> row_offsets{0};  // each clip's first row, then the total row count
  std::vector<bool> has_video;      // whether the host has a video to show
  std::string fingerprint;          // of the names and feature sums; order-independent
  std::vector<OmittedColumn> omitted_columns;

  // A packed study publishes only the clips, rows and columns that its questions need. Its
  // `fingerprint` is that of the full set, and `fixed_pairs` were chosen from the full set.
  bool is_published = false;
  std::vector<std::array<int, 2>> fixed_pairs;

  [[nodiscard]] int size() const { return static_cast<int>(names.size()); }
  [[nodiscard]] auto get_rows(int clip_index) const {
    return table.values.middleRows(row_offsets[clip_index],
                                   row_offsets[clip_index + 1] - row_offsets[clip_index]);
  }

  // One row per feature and one column per clip.
  [[nodiscard]] Eigen::MatrixXd compute_feature_sums() const;
};

// Computes the fingerprint, unless the set is published. Throws InputError if the fields are
// inconsistent.
void validate_and_fingerprint(ClipSet& clips);

// A row of a table of labels.
struct LabelRow {
  Answer answer;  // about named clips; `labeller` may be empty
  std::optional<AnswerId> id;
};

// A link, a record file or a table of labels that was given to Pool.
struct Submission {
  std::string source;  // file name and row
  std::optional<Record> record;
  std::string error;     // why there is neither a record nor any label
  std::string labeller;  // from the form row that held the link
  std::vector<LabelRow> labels;
  std::vector<std::string> unused_columns;  // of the table
  bool is_export = false;  // whether Unfog wrote the table, so that it may repeat other submissions
};

using SubmissionSet = std::vector<Submission>;

inline constexpr std::size_t kMaxPooledAnswers = 200'000;

}  // namespace unfog
