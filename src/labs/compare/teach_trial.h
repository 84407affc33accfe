// One seed of the Compare lab: runs Teach for each variant in turn, reusing the previous variant's
// exploration where the settings allow.
#pragma once

#include <memory>
#include <vector>

#include "labs/common/trial.h"
#include "labs/teach/teach_lab.h"

namespace unfog {

class TeachTrial final : public Trial {
 public:
  enum MetricIndex : std::uint8_t {
    kScore,
    kAlignment,
    kEpic,
    kCrashes,
    kTrueReturn,
    kLearnedReturn,
    kMetricCount
  };

  // The curve is empty if the variant does not report the metric.
  static int get_curve_index(int variant_index, int metric_index) {
    return variant_index * kMetricCount + metric_index;
  }

  // With `along_planning`, x is the planner's iteration count after the last answer; otherwise it
  // is the answer count.
  TeachTrial(std::vector<Settings> variants, int format_version, std::int64_t seed,
             bool along_planning);

  bool step() override;
  [[nodiscard]] float get_progress() const override {
    return static_cast<float>(variant_index_) / static_cast<float>(variants_.size());
  }

 private:
  void start_next_variant();
  Curve& get_curve(MetricIndex metric) { return curves[get_curve_index(variant_index_, metric)]; }

  std::vector<Settings> variants_;
  int format_version_;  // selects the defaults
  bool along_planning_;
  std::unique_ptr<TeachLab> experiment_;
  int variant_index_ = 0;
};

}  // namespace unfog
