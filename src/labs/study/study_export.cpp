#include "labs/study/study_export.h"

namespace unfog {
namespace {

// One value for each sample.
template <class Value>
DatasetArray make_column(const std::string& name, int sample_count, Value value,
                         const std::vector<std::string>& labels = {}) {
  DatasetArray array{.name = name,
                     .row_names = {name},
                     .values = Eigen::MatrixXf(1, sample_count),
                     .is_integer = true,
                     .category_names = labels};
  for (int i = 0; i < sample_count; ++i) array.values(i) = static_cast<float>(value(i));
  return array;
}

// CSV has a word for each choice. NPZ has a probability, whose name gives its direction, and omits
// skips.
std::vector<DatasetArray> make_label_arrays(const ClipSet& clips,
                                            const PreferenceDataset& preferences, bool is_csv) {
  std::vector<IndexLabel> labels;
  std::vector<std::string> answer_ids;
  for (std::size_t i = 0; i < preferences.labels.size(); ++i) {
    if (!is_csv && preferences.labels[i].choice == Choice::kSkip) continue;
    labels.push_back(preferences.labels[i]);
    const AnswerId& id = preferences.answer_ids[i];
    answer_ids.push_back(id.participant.empty() ? "" : format_answer_id(id));
  }
  const auto count = static_cast<int>(labels.size());
  const auto choice = [&](int i) { return static_cast<int>(labels[i].choice); };
  std::vector<DatasetArray> arrays{
      make_column(
          "first", count, [&](int i) { return labels[i].clips[0]; }, clips.names),
      make_column(
          "second", count, [&](int i) { return labels[i].clips[1]; }, clips.names),
      is_csv ? make_column("choice", count, choice, {"first", "second", "equal", "skip"})
             : make_column("probability_first_is_better", count,
                           [&](int i) { return std::array{1.0, 0.0, 0.5}[choice(i)]; }),
      make_column(
          "labeller", count, [&](int i) { return labels[i].labeller; }, preferences.labellers),
      make_column(
          "milliseconds", count,
          [&](int i) { return std::min(labels[i].milliseconds, kMaxExportedMilliseconds); }),
      make_column("answer_id", count, std::identity(), answer_ids)};
  arrays[2].is_integer = is_csv;
  return arrays;
}

std::vector<DatasetArray> make_clip_arrays(const ClipSet& clips, bool is_csv) {
  const DatasetArray features{.name = "features",
                              .row_names = clips.table.names,
                              .double_values = clips.table.values.transpose()};
  if (!is_csv) {
    return {make_column("clip", clips.size(), std::identity(), clips.names),
            make_column("length", clips.size(),
                        [&](int i) { return clips.row_offsets[i + 1] - clips.row_offsets[i]; }),
            make_column("feature_names", static_cast<int>(clips.table.names.size()),
                        std::identity(), clips.table.names),
            features};
  }
  std::vector<int> clip_indices;
  for (int clip = 0; clip < clips.size(); ++clip)
    clip_indices.resize(clips.row_offsets[clip + 1], clip);
  return {make_column(
              "clip", clips.row_offsets.back(), [&](int row) { return clip_indices[row]; },
              clips.names),
          make_column("step", clips.row_offsets.back(),
                      [&](int row) { return row - clips.row_offsets[clip_indices[row]]; }),
          features};
}

}  // namespace

std::vector<DatasetArray> export_study_data(const std::string& part, const ClipSet& clips,
                                            const PreferenceDataset& preferences) {
  if (part == "labels.csv" || part == "labels.npz")
    return make_label_arrays(clips, preferences, part.ends_with("csv"));
  if (part == "clips.csv" || part == "clips.npz")
    return make_clip_arrays(clips, part.ends_with("csv"));
  throw InputError(ErrorCode::kUnknownName,
                   "A study's data are labels.csv, labels.npz, clips.csv and clips.npz, not " +
                       quote_text(part) + ".");
}

std::vector<ControlGroup> make_export_controls(bool enabled) {
  return {
      {"Labels",
       {{"CSV", "data", "labels.csv", "", enabled}, {"NPZ", "data", "labels.npz", "", enabled}}},
      {"Clips", {{"CSV", "data", "clips.csv"}, {"NPZ", "data", "clips.npz"}}},
      {"", {{"Export reward", "export", "", "", enabled}}}};
}

}  // namespace unfog
