// Plots a clip that has no video, in a unit square that is stretched to fit.
#include <algorithm>

#include "core/string_utils.h"
#include "labs/study/clip_dataset.h"
#include "math/top_k.h"

namespace unfog {
namespace {

constexpr int kMaxTraceCount = 5;
constexpr int kMaxFrameCount = 200;

// The kTraces of `columns` in which the pair's means differ most, relative to the columns' spans.
std::vector<int> select_traces(const ClipSet& clips, const std::vector<int>& columns,
                               const Eigen::ArrayXd& spans, ClipPair pair) {
  const auto get_mean = [&](int clip, int column) {
    return clips.get_rows(clip).rows() == 0 ? 0 : clips.get_rows(clip).col(column).mean();
  };
  std::vector<double> differences;
  differences.reserve(columns.size());
  for (const int column : columns) {
    differences.push_back(std::fabs(get_mean(pair[0], column) - get_mean(pair[1], column)) /
                          spans[column]);
  }
  std::vector<int> traces = find_top_k(differences, kMaxTraceCount);
  for (int& trace : traces) trace = columns[trace];
  std::ranges::sort(traces);
  return traces;
}

}  // namespace

Scene plot_clip(const ClipSet& clips, const ColumnSelection& selection,
                const Eigen::MatrixX2d& ranges, ClipPair pair, int side) {
  const auto rows = clips.get_rows(pair[side]);
  const std::vector<int>& path_columns = selection.path;
  const bool has_path = path_columns.size() == 2 && rows.rows() > 1;
  std::vector<int> candidates = selection.traces;
  for (const int column : path_columns) {
    if (!has_path && !std::ranges::contains(candidates, column)) candidates.push_back(column);
  }
  const int frame_count = std::clamp(static_cast<int>(rows.rows()), 2, kMaxFrameCount);
  const Eigen::ArrayXd spans = (ranges.col(1) - ranges.col(0)).cwiseMax(1e-300);
  const auto normalize = [&](int frame, int feature) {  // to the feature's range over all clips
    return static_cast<float>(
        (rows(1LL * frame * (rows.rows() - 1) / (frame_count - 1), feature) - ranges(feature, 0)) /
        spans[feature]);
  };
  const std::string colour = side == 0 ? "left" : "right";
  Scene scene{.caption = format_count(rows.rows(), "step") +
                         (candidates.empty() ? "." : ". Numbers are totals."),
              .ground = "card",
              .camera = {{-0.02F, 0, 1.02F, 1}},
              .seconds = rows.rows() > 1 ? 4.F : 0.F,
              .stretched = true,
              .framed = true};
  const auto add_marker = [&](auto get_pose) {
    Sprite& sprite = scene.actors.emplace_back(Sprite{colour, {{"disc", "own", {{0, 0}}, 0.016F}}});
    for (int frame = 0; frame < frame_count; ++frame) sprite.poses.push_back(get_pose(frame));
  };

  float split = 1;  // y coordinate between the path and the traces
  if (has_path) {
    split = candidates.empty() ? 0 : 0.62F;
    scene.scenery.push_back({"box", "sky", {{0, split + 0.01F}, {1, 1}}});
    scene.labels.push_back(
        {clips.table.names[path_columns[1]] + " against " + clips.table.names[path_columns[0]],
         {1, 1},
         {1, 1}});
    add_marker([&](int frame) {
      return Pose{0.03F + 0.94F * normalize(frame, path_columns[0]),
                  split + 0.03F + (0.95F - split) * normalize(frame, path_columns[1]), 0};
    });
  }

  const std::vector<int> traces = select_traces(clips, candidates, spans, pair);
  const float height = split / std::max(1.F, static_cast<float>(traces.size()));
  float bottom = split;
  for (const int feature : traces) {
    bottom -= height;
    scene.scenery.push_back({"line", "line", {{0, bottom}, {1, bottom}}});
    scene.labels.push_back({clips.table.names[feature].substr(0, 14) + ": " +
                                format_significant(rows.col(feature).sum(), 3),
                            {-0.02F, bottom + height / 2},
                            {0, 0.5F}});
    add_marker([&](int frame) {
      return Pose{0.36F + 0.62F * static_cast<float>(frame) / static_cast<float>(frame_count - 1),
                  bottom + height * (0.12F + 0.76F * normalize(frame, feature)), 0};
    });
  }
  return scene;
}

}  // namespace unfog
