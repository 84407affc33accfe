#include "ui/scene.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace unfog::ui {
namespace {

constexpr double kLastFrameSeconds = 0.7;  // the pause before an animation loops
constexpr TextStyle kCaptionStyle{.size = 12};

// Interpolates linearly between the 2 frames adjacent to `phase`, which is in [0, 1].
template <std::size_t Size>
std::array<float, Size> interpolate_frames(const std::vector<std::array<float, Size>>& frames,
                                           float phase) {
  const float position = phase * static_cast<float>(frames.size() - 1);
  const auto previous_index = static_cast<std::size_t>(position);
  const std::size_t next_index = std::min(previous_index + 1, frames.size() - 1);
  std::array<float, Size> interpolated{};
  for (std::size_t i = 0; i < Size; ++i) {
    float difference = frames[next_index][i] - frames[previous_index][i];
    if (Size == 3 && i == 2)
      difference = std::remainder(difference, 2 * std::numbers::pi_v<float>);  // the shorter arc
    interpolated[i] =
        frames[previous_index][i] + difference * (position - static_cast<float>(previous_index));
  }
  return interpolated;
}

// Transforms world coordinates to screen coordinates.
class Camera {
 public:
  // Fits `world_box` into `visible_area`, the unobstructed part of `box`.
  Camera(const Rect& box, const Rect& visible_area, const Box& world_box, bool stretched)
      : box_(box),
        zoom_(visible_area.width / (world_box[2] - world_box[0]),
              visible_area.height / (world_box[3] - world_box[1])),
        centre_((world_box[0] + world_box[2]) / 2, (world_box[1] + world_box[3]) / 2) {
    if (!stretched) zoom_ = {get_zoom(), get_zoom()};
    centre_.y += (visible_area.get_centre().y - box.get_centre().y) / zoom_.y;
  }

  [[nodiscard]] float get_zoom() const { return std::min(zoom_.x, zoom_.y); }
  [[nodiscard]] ImVec2 operator()(ImVec2 position) const {
    return box_.get_centre() + (position - centre_) * ImVec2(zoom_.x, -zoom_.y);
  }
  [[nodiscard]] Rect operator()(const Box& world_box) const {
    const ImVec2 corner = (*this)(ImVec2(world_box[0], world_box[3]));
    return {corner.x, corner.y, (world_box[2] - world_box[0]) * zoom_.x,
            (world_box[3] - world_box[1]) * zoom_.y};
  }
  [[nodiscard]] bool is_visible(ImVec2 pixel, float margin) const {
    const ImVec2 offset = pixel - box_.get_centre();
    return std::fabs(offset.x) < box_.width / 2 + margin &&
           std::fabs(offset.y) < box_.height / 2 + margin;
  }
  [[nodiscard]] Box get_world_box() const {
    const ImVec2 half = ImVec2(box_.width, box_.height) / (zoom_ * 2);
    return {centre_.x - half.x, centre_.y - half.y, centre_.x + half.x, centre_.y + half.y};
  }

 private:
  Rect box_;
  ImVec2 zoom_, centre_;
};

void draw_shape(ImDrawList& draw_list, const Camera& camera, const Shape& shape, const Pose& pose,
                ImU32 colour) {
  const float cos = std::cos(pose[2]);
  const float sin = std::sin(pose[2]);
  const auto to_screen = [&](float x, float y) {
    return camera(ImVec2{pose[0] + x * cos - y * sin, pose[1] + x * sin + y * cos});
  };
  const float size = shape.size * camera.get_zoom();
  if (shape.kind == "disc") {
    if (size < 0.5F) return;
    for (const auto& [x, y] : shape.points) {
      if (camera.is_visible(to_screen(x, y), size))
        draw_list.AddCircleFilled(to_screen(x, y), size, colour);
    }
    return;
  }
  if (shape.kind == "tiles") {
    for (const auto& [x, y] : shape.points) {
      draw_list.AddRectFilled(to_screen(x - shape.size, y + shape.size),
                              to_screen(x + shape.size, y - shape.size), colour);
    }
    return;
  }
  if (shape.kind == "line" || shape.kind == "polygon") {
    for (const auto& [x, y] : shape.points) draw_list.PathLineTo(to_screen(x, y));
    shape.kind == "line" ? draw_list.PathStroke(colour, ImDrawFlags_None, std::max(1.F, size))
                         : draw_list.PathFillConcave(colour);
    return;
  }
  const auto [x0, y0] = shape.points[0];
  const auto [x1, y1] = shape.points[1];
  if (shape.kind == "box") {
    // Builds the path axis-aligned in pixels about the pose's origin, then transforms it.
    const float zoom = camera.get_zoom();
    draw_list.PathRect({x0 * zoom, -y1 * zoom}, {x1 * zoom, -y0 * zoom}, size);
    for (ImVec2& point : draw_list._Path) point = to_screen(point.x / zoom, -point.y / zoom);
    draw_list.PathFillConvex(colour);
    return;
  }
  const ImVec2 from = to_screen(x0, y0);
  const ImVec2 direction = to_screen(x1, y1) - from;
  const float dash_count = std::round(std::hypot(x1 - x0, y1 - y0) / (24 * shape.size));
  for (int dash = 0; dash < static_cast<int>(dash_count); ++dash) {
    const ImVec2 start = from + direction * (static_cast<float>(dash) / dash_count);
    if (camera.is_visible(start, 24 * size))
      draw_list.AddLine(start, start + direction * (0.5F / dash_count), colour, size);
  }
}

// Interpolates colours between cell centres.
void draw_heatmap(const DrawContext& context, const Camera& camera, const ScalarField& heat) {
  constexpr float kOpacity = 0.8F;
  if (heat.values.empty()) return;
  const int rows = static_cast<int>(heat.values.size()) / heat.columns;
  const ImVec4 cold = ImGui::ColorConvertU32ToFloat4(context.get_colour("cold"));
  const ImVec4 hot = ImGui::ColorConvertU32ToFloat4(context.get_colour("hot"));
  const auto colour = [&](int column, int row) {
    const float value = heat.values[std::clamp(row, 0, rows - 1) * heat.columns +
                                    std::clamp(column, 0, heat.columns - 1)];
    return ImGui::ColorConvertFloat4ToU32({std::lerp(cold.x, hot.x, value),
                                           std::lerp(cold.y, hot.y, value),
                                           std::lerp(cold.z, hot.z, value), kOpacity});
  };
  const auto centre = [&](int column, int row) {
    const auto get_coordinate = [&](int axis, int index, int count) {
      const float fraction = (static_cast<float>(index) + 0.5F) / static_cast<float>(count);
      return std::lerp(heat.box[axis], heat.box[axis + 2], std::clamp(fraction, 0.F, 1.F));
    };
    return camera(ImVec2{get_coordinate(0, column, heat.columns), get_coordinate(1, row, rows)});
  };
  // The lower and upper vertices of a row of rectangles.
  std::vector<std::pair<ImVec2, ImU32>> below;
  std::vector<std::pair<ImVec2, ImU32>> above;
  for (int row = -1; row <= rows; ++row) {
    std::swap(below, above);
    above.clear();
    for (int column = -1; column <= heat.columns; ++column)
      above.emplace_back(centre(column, row), colour(column, row));
    for (std::size_t i = 1; i < below.size(); ++i) {
      context.get_draw_list().AddRectFilledMultiColor(above[i - 1].first, below[i].first,
                                                      above[i - 1].second, above[i].second,
                                                      below[i].second, below[i - 1].second);
    }
  }
}

// Draws the past path as a line, and the future path as one dot per frame, so that the spacing
// shows speed.
void draw_trail(const DrawContext& context, const Camera& camera, const Sprite& sprite,
                float phase) {
  ImDrawList& draw_list = context.get_draw_list();
  const float width = sprite.colour == "trail" ? 1.F : 3.F;
  const auto current_frame =
      static_cast<std::size_t>(phase * static_cast<float>(sprite.poses.size() - 1));
  const auto point = [&](const Pose& pose) { return camera(ImVec2{pose[0], pose[1]}); };
  for (std::size_t frame = 0; frame <= current_frame; ++frame)
    draw_list.PathLineToMergeDuplicate(point(sprite.poses[frame]));
  draw_list.PathLineToMergeDuplicate(point(interpolate_frames(sprite.poses, phase)));
  draw_list.PathStroke(context.get_colour(sprite.colour, 0.85F), ImDrawFlags_None, width);
  for (std::size_t frame = current_frame + 1; frame < sprite.poses.size(); ++frame) {
    const ImVec2 dot = point(sprite.poses[frame]);
    if (camera.is_visible(dot, 2))
      draw_list.AddCircleFilled(dot, 1.9F, context.get_colour(sprite.colour, 0.8F), 6);
  }
}

// Draws text on a filled rectangle, so that it is legible on any background.
void draw_text_badge(const DrawContext& context, ImVec2 position, ImVec2 anchor, float width,
                     const std::string& text, const TextStyle& style) {
  if (text.empty()) return;
  const ImVec2 margin(8, 4);
  const std::string lines = context.wrap_text(text, style, width - 2 * margin.x);
  const ImVec2 size = context.measure_text(lines, style) + margin * 2;
  const ImVec2 corner = position - anchor * size;
  context.get_draw_list().AddRectFilled(corner, corner + size, context.get_colour("card", 0.92F),
                                        7);
  context.draw_text(corner + margin, lines, style);
}

// The area between the title and the caption, for which at least 2 lines are reserved.
Rect get_visible_area(const DrawContext& context, const Rect& box, const std::string& caption) {
  const float caption_height =
      context.measure_text(context.wrap_text(caption, kCaptionStyle, box.width - 32), kCaptionStyle)
          .y;
  const float bottom_margin = std::clamp(caption_height + 22, 52.F, std::max(52.F, box.height / 2));
  return {box.x + 8, box.y + 38, box.width - 16, box.height - 38 - bottom_margin};
}

}  // namespace

float SceneContext::get_phase(const Scene& scene) const {
  if (scene.seconds == 0) return scene.still;
  if (clock < 0) return 1;
  return static_cast<float>(
      std::min(1.0, std::fmod(clock, scene.seconds + kLastFrameSeconds) / scene.seconds));
}

void draw_scrubber(DrawContext& context, const Rect& box, const Scene& scene,
                   const SceneContext& scene_context, bool paused) {
  const float phase = scene_context.get_phase(scene);
  context.draw_slider_track(box, phase, "muted");
  // The value is constant during playback, or screen readers would announce it in every frame.
  context.add_overlay_node({.role = "slider",
                            .name = "Position in the clips",
                            .box = box,
                            .command = {"scrub", std::to_string(scene.seconds),
                                        std::to_string(paused ? std::lround(100 * phase) : 0)},
                            .extent = {0, 100, 1}});
}

void draw_scene(DrawContext& context, const Rect& box, const Scene& scene,
                const SceneContext& scene_context) {
  constexpr float kMinHeightForCaption = 180;  // in CSS pixels
  const float phase = scene_context.get_phase(scene);
  const Rect visible_area = scene.framed ? get_visible_area(context, box, scene.caption) : box;
  const Camera camera(box, visible_area, interpolate_frames(scene.camera, phase), scene.stretched);
  OverlayNode node{.role = "img", .name = scene.title + ": " + scene.caption, .box = box};
  if (!scene.touch.empty()) {
    node.role = "surface";
    node.command = {"nudge", scene.touch};
    node.extent = camera.get_world_box();
  }
  context.add_overlay_node(node);
  if (!scene.video.empty()) {
    context.add_overlay_node({.role = "video",
                              .name = scene.title + ": video",
                              .box = {box.x + 6, box.y + 38, box.width - 12, box.height - 44},
                              .command = {.value = scene.video}});
  }
  if (!ImGui::IsRectVisible(box.get_top_left(), box.get_bottom_right())) return;
  ImDrawList& draw_list = context.get_draw_list();
  draw_list.PushClipRect(box.get_top_left(), box.get_bottom_right(), true);
  draw_list.AddRectFilled(box.get_top_left(), box.get_bottom_right(),
                          context.get_colour(scene.ground));
  for (const Shape& shape : scene.scenery)
    draw_shape(draw_list, camera, shape, {}, context.get_colour(shape.colour));
  draw_heatmap(context, camera, scene.heat);
  if (scene.fog != kNoFog) {
    const Fog& fog = scene_context.fogs[scene.fog];
    scene.framed ? fog.draw(context, camera(fog.get_box()), fog.get_box())
                 : fog.draw(context, box, camera.get_world_box());
  }
  for (const Sprite& sprite : scene.actors) {
    if (sprite.trail) draw_trail(context, camera, sprite, phase);
  }
  for (const Sprite& sprite : scene.actors) {
    for (const Shape& shape : sprite.body) {
      draw_shape(
          draw_list, camera, shape, interpolate_frames(sprite.poses, phase),
          context.get_colour(shape.colour == "own" ? sprite.colour : shape.colour, sprite.opacity));
    }
  }
  for (const auto& [text, position, anchor] : scene.labels)
    draw_text_badge(context, camera(ImVec2{position[0], position[1]}), {anchor[0], anchor[1]},
                    box.width, text, kSmallStyle);
  if (scene.seconds > 0 || scene.still < 1) {
    draw_list.AddRectFilled({box.x, box.get_bottom() - 3},
                            {box.x + phase * box.width, box.get_bottom()},
                            context.get_colour(scene.actors.back().colour));
  }
  draw_list.PopClipRect();
  // The clip region is rectangular, so a ring in the page colour rounds the corners.
  constexpr float kRingWidth = 6;
  const Rect ring = box.shrink_by(-kRingWidth / 2);
  draw_list.PushClipRect(box.shrink_by(-1).get_top_left(), box.shrink_by(-1).get_bottom_right(),
                         true);
  draw_list.AddRect(ring.get_top_left(), ring.get_bottom_right(), context.get_colour("page"),
                    kCornerRadius + kRingWidth / 2, ImDrawFlags_None, kRingWidth);
  draw_list.PopClipRect();
  draw_list.AddRect(box.get_top_left(), box.get_bottom_right(), context.get_colour("line"),
                    kCornerRadius);

  const Rect inner = box.shrink_by(8);
  draw_text_badge(context, inner.get_top_left(), {0, 0}, inner.width, scene.title,
                  {.size = 13, .bold = true});
  if (box.height >= kMinHeightForCaption)
    draw_text_badge(context, {inner.x, inner.get_bottom() - 2}, {0, 1}, inner.width, scene.caption,
                    kCaptionStyle);
}

}  // namespace unfog::ui
