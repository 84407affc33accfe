// The clips of a study, which are a user's own or real episodes of one of Teach's tasks, and the
// labels on them.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/user_data.h"
#include "labs/common/environment_cache.h"
#include "labs/study/column_selection.h"
#include "preferences/clip_features.h"
#include "preferences/label.h"

namespace unfog {

// The value of the setting `task` for a user's clips.
inline constexpr const char* kOwnClips = "clips";

struct PreferenceDataset {
  std::vector<std::string> labellers;
  std::vector<IndexLabel> labels;
  std::vector<AnswerId> answer_ids;  // one for each label; the participant may be empty
};

// Exports hold times as 32-bit floats, which are exact up to this.
inline constexpr int kMaxExportedMilliseconds = 1 << 24;

class ClipDataset {
 public:
  // `record` selects the columns. Throws InputError.
  ClipDataset(std::shared_ptr<const ClipSet> source, const Record& record);
  explicit ClipDataset(const std::string& task);

  // Null for a user's clips.
  [[nodiscard]] const Environment* get_environment() const {
    return environments_ ? &environments_->get_environment("") : nullptr;
  }

  // Adds varied episodes. Requires a task.
  void generate_clips(std::uint64_t seed);

  // For a task, also adds the answer's clips if they are new. Throws InputError.
  IndexLabel make_label(const Answer& answer);

  // Must be called after those two methods and before `get_clips`.
  void finalize();
  [[nodiscard]] const ClipSet& get_clips() const { return *clips_; }

  // `reward` is that setting. `auto` is neural only for a task without engineered features.
  [[nodiscard]] ClipFeatureSets compute_features(const std::string& reward,
                                                 std::uint64_t seed) const;

  // The pairs of a study with pairs=fixed.
  [[nodiscard]] std::vector<ClipPair> select_fixed_pairs(int count, std::uint64_t seed) const;

  // For a user's clips. `get_clips` has only the selected features; this has every column.
  [[nodiscard]] const ClipSet& get_source_clips() const { return *source_clips_; }
  [[nodiscard]] const ColumnSelection& get_column_selection() const { return selection_; }

  // Empty for a task's clips.
  [[nodiscard]] std::vector<ControlGroup> make_column_controls(const Record& record) const {
    if (environments_) return {};
    return unfog::make_column_controls(*source_clips_, record, selection_);
  }

  // Returns an answer that stores `pair` as displayed, with no choice yet.
  [[nodiscard]] Answer make_answer(ClipPair pair) const;

  // Renders `pair[side]`.
  [[nodiscard]] Scene render_clip(ClipPair pair, int side) const;

  [[nodiscard]] std::vector<Feature> get_features() const;

 private:
  struct Episode {
    EncodedClip code;
    std::string map;
    Eigen::MatrixXf step_features;
  };

  int add_episode(const EncodedClip& code, const std::string& map);

  std::optional<EnvironmentCache> environments_;
  std::vector<Episode> episodes_;
  std::shared_ptr<const ClipSet> source_clips_;
  ColumnSelection selection_;
  std::shared_ptr<const ClipSet> clips_;
  std::map<std::string, int> clip_indices_;  // by name, or by encoding
  mutable Eigen::MatrixX2d ranges_;          // of each source column; computed lazily
};

// Plots a clip's path, and the selected traces in which it differs most from the other side.
Scene plot_clip(const ClipSet& clips, const ColumnSelection& selection,
                const Eigen::MatrixX2d& ranges, ClipPair pair, int side);

}  // namespace unfog
