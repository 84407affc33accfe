#include "preferences/basis_dictionary.h"

#include <algorithm>
#include <utility>

namespace unfog {
namespace {

// Indexed by TimeProfile, then by phase.
constexpr std::array<std::array<float, kPhaseCount>, kTimeProfileCount> kPhaseWeights{
    {{0.4F, 0.5F, 0.1F}, {0, 0.83F, 0.17F}, {0, 0, 1}, {1, 0, 0}}};

// `offset` is from the curve's centre, in units of the knot spacing there.
float evaluate_curve(CurveShape shape, float offset) {
  const auto compute_sigmoid = [](float x) { return x / std::sqrt(1 + x * x); };
  switch (shape) {
    case CurveShape::kNarrow:
      return 1 / (1 + offset * offset);
    case CurveShape::kMedium:
      return 1.3F / (1 + offset * offset / 6);
    case CurveShape::kWide:
      return -2.5F * std::fabs(offset) / (std::fabs(offset) + 6);
    case CurveShape::kRising:
      return 0.7F * compute_sigmoid(offset / 1.5F);
    case CurveShape::kFalling:
      return -0.7F * compute_sigmoid(offset / 1.5F);
  }
  std::unreachable();
}

Eigen::MatrixXf make_curves(const std::vector<float>& knots) {
  const auto last = static_cast<int>(knots.size()) - 1;
  Eigen::MatrixXf curves(last, (last + 1) * kCurveShapeCount);
  for (int curve = 0; curve < curves.cols(); ++curve) {
    const int centre = curve / kCurveShapeCount;
    const int low = std::max(0, centre - 1);
    const int high = std::min(last, centre + 1);
    const float spacing = (knots[high] - knots[low]) / static_cast<float>(high - low);
    const auto evaluate = [&](int knot) {
      return evaluate_curve(static_cast<CurveShape>(curve % kCurveShapeCount),
                            (knots[knot] - knots[centre]) / spacing);
    };
    for (int ramp = 0; ramp < last; ++ramp)
      curves(ramp, curve) = evaluate(ramp + 1) - evaluate(ramp);
  }
  return curves;
}

}  // namespace

BasisDictionary::BasisDictionary(const HybridFeatures& features,
                                 const Eigen::VectorXf& feature_ranges)
    : features_(features),
      named_scales_(Eigen::VectorXf::Ones(features.get_named_count())),
      offsets_{features.get_named_count()} {
  named_scales_.head(feature_ranges.size()) = feature_ranges.cwiseInverse();
  for (const Attribute& attribute : features.get_task().attributes) {
    const auto curve_count =
        static_cast<int>(curves_.emplace_back(make_curves(attribute.knots)).cols());
    offsets_.push_back(offsets_.back() + curve_count * kTimeProfileCount);
  }
}

Eigen::VectorXf BasisDictionary::project(const Eigen::VectorXf& features) const {
  Eigen::VectorXf values(get_size());
  values.head(named_scales_.size()) =
      features.head(named_scales_.size()).cwiseProduct(named_scales_);
  for (int attribute = 0; attribute < std::ssize(curves_); ++attribute) {
    const int ramp_count = features_.get_ramp_count(attribute);
    for (int profile = 0; profile < kTimeProfileCount; ++profile) {
      Eigen::VectorXf ramps = Eigen::VectorXf::Zero(ramp_count);
      for (int phase = 0; phase < kPhaseCount; ++phase) {
        ramps +=
            kPhaseWeights[profile][phase] *
            features.segment(features_.get_ramp_offset(attribute) + phase * ramp_count, ramp_count);
      }
      for (int curve = 0; curve < curves_[attribute].cols(); ++curve)
        values[offsets_[attribute] + curve * kTimeProfileCount + profile] =
            curves_[attribute].col(curve).dot(ramps);
    }
  }
  return values;
}

void BasisDictionary::add_basis(const Basis& basis, float weight,
                                Eigen::Ref<Eigen::VectorXf> weights) const {
  if (basis.attribute < 0) {
    weights[basis.index] += weight * named_scales_[basis.index];
    return;
  }
  const int ramp_count = features_.get_ramp_count(basis.attribute);
  for (int phase = 0; phase < kPhaseCount; ++phase) {
    weights.segment(features_.get_ramp_offset(basis.attribute) + phase * ramp_count, ramp_count) +=
        weight * kPhaseWeights[static_cast<int>(basis.profile)][phase] *
        curves_[basis.attribute].col(get_curve_index(basis));
  }
}

}  // namespace unfog
