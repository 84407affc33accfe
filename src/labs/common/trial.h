// The unit of work of a ComparisonLab.
#pragma once

#include <string>
#include <vector>

#include "labs/common/curves.h"
#include "view/view.h"

namespace unfog {

struct Metric {
  const char* name;
  const char* title;
  double value;  // NaN if undefined.
};

// One method on one seed. The const methods may be called before the first `step`.
class Trial {
 public:
  virtual ~Trial() = default;

  // Does a bounded amount of work. Returns whether work remains.
  virtual bool step() = 0;

  // The same metrics, in the same order, on every call.
  [[nodiscard]] virtual std::vector<Metric> get_metrics() const { return {}; }

  // From 0 to 1. Only long trials need to report it.
  [[nodiscard]] virtual float get_progress() const { return 0; }

  [[nodiscard]] virtual Scene build_scene(const std::string& /*color*/) const { return {}; }

  // Adds content that is shown only for the first seed of the selected method.
  virtual void populate_view(View& /*view*/) const {}

  // The constructor sets the count. All seeds use the same x values, but may stop early.
  std::vector<Curve> curves{1};
};

}  // namespace unfog
