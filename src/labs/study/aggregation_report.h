// Aggregates many labellers' preferences, and reports the result as metrics, views and exports.
// aggregation_view.cpp builds the view.
#pragma once

#include "labs/common/lab.h"
#include "labs/study/clip_dataset.h"
#include "preferences/crowd_bt.h"

namespace unfog {

// The constructor's arguments must outlive this object.
class AggregationReport {
 public:
  AggregationReport(const ClipDataset& dataset, const ClipFeatureSets& features,
                    const PreferenceDataset& preferences);

  void step() { model_.step(); }
  [[nodiscard]] float get_progress() const { return model_.get_progress(); }

  // The methods below require `get_progress() == 1`.
  [[nodiscard]] Json get_metrics() const;
  [[nodiscard]] Json export_reward() const;
  void populate_view(View& view) const;

 private:
  [[nodiscard]] double compute_similarity(const LabellerStats& stats) const;
  [[nodiscard]] TableView make_reward_table() const;
  [[nodiscard]] TableView make_labeller_table() const;
  [[nodiscard]] Plot make_labeller_plot() const;

  const ClipDataset& dataset_;
  const ClipFeatureSets& features_;
  const PreferenceDataset& preferences_;
  CrowdBtModel model_;
};

}  // namespace unfog
