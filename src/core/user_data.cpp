#include "core/user_data.h"

#include <algorithm>

#include "core/string_utils.h"
#include "math/hash.h"

namespace unfog {
namespace {

[[noreturn]] void throw_invalid_clips(const std::string& message) {
  throw InputError(ErrorCode::kInvalidData, message);
}

void check_rows(const ClipSet& clips) {
  // With fixed pairs, a clip that has a video needs no numbers.
  const bool needs_numbers = clips.fixed_pairs.empty();
  if (needs_numbers && clips.table.names.empty())
    throw_invalid_clips("The clips need a column of numbers to learn from.");
  if (std::ssize(clips.row_offsets) != clips.size() + 1 ||
      clips.row_offsets.back() != clips.table.values.rows())
    throw_invalid_clips("The clips' lengths do not match their names and rows; expected " +
                        std::to_string(clips.size()) + " lengths that sum to " +
                        std::to_string(clips.table.values.rows()) + ".");
  for (int clip_index = 0; clip_index < clips.size(); ++clip_index) {
    if (clips.get_rows(clip_index).rows() == 0 && (needs_numbers || !clips.has_video[clip_index]))
      throw_invalid_clips("The clip " + quote_text(clips.names[clip_index]) +
                          " has length 0; expected 1 or more.");
  }
}

}  // namespace

Eigen::MatrixXd ClipSet::compute_feature_sums() const {
  Eigen::MatrixXd sums(table.values.cols(), size());
  for (int feature = 0; feature < sums.rows(); ++feature) {
    for (int clip_index = 0; clip_index < size(); ++clip_index)
      sums(feature, clip_index) = get_rows(clip_index).col(feature).sum();
  }
  return sums;
}

void validate_and_fingerprint(ClipSet& clips) {
  if (clips.size() < 2)
    throw_invalid_clips("There is " + std::string(clips.size() == 1 ? "1 clip" : "no clip") +
                        "; expected two clips or more.");
  clips.has_video.resize(clips.size());
  check_rows(clips);
  for (const auto [left, right] : clips.fixed_pairs) {
    if (std::min(left, right) < 0 || std::max(left, right) >= clips.size())
      throw_invalid_clips("A fixed pair is (" + std::to_string(left) + ", " +
                          std::to_string(right) + "); expected clip indices from 0 to " +
                          std::to_string(clips.size() - 1) + ".");
  }
  const Eigen::MatrixXf feature_sums =
      clips.compute_feature_sums().cast<float>().array() + 0.F;  // converts -0 to +0
  for (int clip_index = 0; clip_index < clips.size(); ++clip_index) {
    const std::string& name = clips.names[clip_index];
    if (name.empty() || name.size() > kMaxEventTextLength)
      throw_invalid_clips("The clip name " + quote_text(name) + " has " +
                          format_count(std::ssize(name), "byte") + "; expected 1 to 200 bytes.");
    if (!(feature_sums.col(clip_index).array().abs() < 1e30F).all())
      throw_invalid_clips("The features of the clip " + quote_text(name) +
                          " must be numbers that sum to less than 1e30.");
  }
  if (clips.is_published) return;
  std::uint64_t hash_sum = 0;
  for (int clip_index = 0; clip_index < clips.size(); ++clip_index)
    hash_sum += Hash().add(clips.names[clip_index]).add(feature_sums.col(clip_index)).get_value();
  clips.fingerprint = "c" + format_hexadecimal(hash_sum).substr(0, 10);
}

}  // namespace unfog
