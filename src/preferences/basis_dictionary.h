// The basis functions from which a hybrid reward's goals are drawn. Each is one of the task's
// features or events, or a smooth curve of one attribute, weighted over the phases of the episode.
// The curves are the same for every attribute: bumps of three widths, and sigmoids in both
// directions, centred on each knot.
#pragma once

#include <cstdint>
#include <vector>

#include "preferences/hybrid_features.h"

namespace unfog {

enum class CurveShape : std::uint8_t { kNarrow, kMedium, kWide, kRising, kFalling };
inline constexpr int kCurveShapeCount = 5;

enum class TimeProfile : std::uint8_t { kWhole, kLate, kEnd, kEarly };
inline constexpr int kTimeProfileCount = 4;

struct Basis {
  int attribute = -1;  // if negative, `index` is that of a feature or event
  int index = 0;       // of the knot at the curve's centre
  CurveShape shape = CurveShape::kNarrow;
  TimeProfile profile = TimeProfile::kWhole;
};

class BasisDictionary {
 public:
  // A task feature's basis is the feature divided by its entry of `feature_ranges`.
  BasisDictionary(const HybridFeatures& features, const Eigen::VectorXf& feature_ranges);

  [[nodiscard]] const HybridFeatures& get_features() const { return features_; }
  [[nodiscard]] int get_size() const { return offsets_.back(); }
  [[nodiscard]] int get_index(const Basis& basis) const {
    if (basis.attribute < 0) return basis.index;
    return offsets_[basis.attribute] + get_curve_index(basis) * kTimeProfileCount +
           static_cast<int>(basis.profile);
  }

  // The value of every basis, for one vector of hybrid features.
  [[nodiscard]] Eigen::VectorXf project(const Eigen::VectorXf& features) const;

  // Adds `weight` times `basis` to `weights`, which are on the hybrid features.
  void add_basis(const Basis& basis, float weight, Eigen::Ref<Eigen::VectorXf> weights) const;

 private:
  static int get_curve_index(const Basis& basis) {
    return basis.index * kCurveShapeCount + static_cast<int>(basis.shape);
  }

  const HybridFeatures& features_;
  Eigen::VectorXf named_scales_;
  std::vector<Eigen::MatrixXf> curves_;  // for each attribute, a column of ramp weights per curve
  std::vector<int> offsets_;             // of each attribute's bases, then the size
};

}  // namespace unfog
