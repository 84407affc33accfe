// Exports a study's labels and clips as tables.
#pragma once

#include "labs/common/capabilities.h"
#include "labs/study/clip_dataset.h"

namespace unfog {

// `part` is "labels.csv", "labels.npz", "clips.csv" or "clips.npz". Throws InputError.
std::vector<DatasetArray> export_study_data(const std::string& part, const ClipSet& clips,
                                            const PreferenceDataset& preferences);

// Buttons that export those parts and the reward.
std::vector<ControlGroup> make_export_controls(bool enabled);

}  // namespace unfog
