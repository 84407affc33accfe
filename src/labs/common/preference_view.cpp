#include "labs/common/preference_view.h"

#include <algorithm>
#include <cctype>

#include "core/string_utils.h"

namespace unfog {
namespace {

std::string capitalize(std::string text) {
  text[0] = static_cast<char>(std::toupper(text[0]));
  return text;
}

WeightEstimate make_estimate(const Feature& feature, float mean, Interval interval) {
  constexpr float kNegligibleWeight = 0.2F;
  const auto [low, high] = interval;
  WeightEstimate row{.less = capitalize(feature.negative_description),
                     .more = capitalize(feature.positive_description),
                     .mean = mean,
                     .low = low,
                     .high = high,
                     .sure = low > 0 || high < 0};
  if (row.sure) {
    row.verdict = low > 0 ? row.more : row.less;
  } else {
    const bool is_negligible = low > -kNegligibleWeight && high < kNegligibleWeight;
    row.verdict = (is_negligible ? "Matters little: " : "Not sure yet: ") +
                  feature.negative_description + ", or " + feature.positive_description;
  }
  return row;
}

}  // namespace

Question make_question(int id, Scene left, Scene right) {
  left.title = "Left";
  right.title = "Right";
  return {id, std::move(left), std::move(right)};
}

void share_camera(Scene& left, Scene& right) {
  for (std::size_t frame = 0; frame < left.camera.size(); ++frame) {
    Box& box = left.camera[frame];
    const Box& other = right.camera[frame];
    // As the camera zooms out, a margin keeps the lower agent above the caption.
    const float margin = std::fabs(box[1] - other[1]) / 3;
    box = {std::min(box[0], other[0]), std::min(box[1], other[1]) - margin,
           std::max(box[2], other[2]), std::max(box[3], other[3])};
  }
  right.camera = left.camera;
}

void check_question_id(bool is_open, int actual_id, int expected_id) {
  if (!is_open) throw InputError(ErrorCode::kInvalidState, "No question is awaiting an answer.");
  if (actual_id == expected_id) return;
  throw InputError(ErrorCode::kInvalidState, "Question id " + std::to_string(actual_id) +
                                                 " does not match the current question id " +
                                                 std::to_string(expected_id) + ".");
}

void populate_estimates(const std::vector<Feature>& features, const PosteriorSummary* summary,
                        View& view) {
  for (int i = 0; i < std::ssize(features); ++i) {
    view.estimates.push_back(summary == nullptr
                                 ? make_estimate(features[i], 0, {-1, 1})
                                 : make_estimate(features[i],
                                                 summary->weights[i] * summary->expected_alignment,
                                                 summary->intervals[i]));
  }
  view.estimates_note = summary == nullptr || summary->confidence < 0.2F
                            ? "No idea yet"
                            : format_percent(summary->confidence) + " sure";
}

void populate_beliefs(const PosteriorSummary* summary, View& view) {
  constexpr int kRowCount = 5;
  constexpr float kMinProbability = 0.1F;
  constexpr float kSureProbability = 0.75F;
  view.estimates_note = "No idea yet";
  if (summary != nullptr) {
    for (const auto& [statement, probability] : summary->beliefs) {
      if (probability < kMinProbability) continue;
      const bool is_sure = probability >= kSureProbability;
      // A fraction of a finite sample does not justify "100%".
      const float shown = std::min(0.99F, probability);
      view.estimates.push_back(
          {.verdict = capitalize(statement) + ": " + format_percent(shown) + " likely",
           .more = capitalize(statement),
           .mean = shown,
           .sure = is_sure});
    }
    if (summary->answer_count > 0)
      view.estimates_note = format_percent(std::min(0.99F, summary->confidence)) + " sure";
  }
  view.estimates.resize(kRowCount);
}

}  // namespace unfog
