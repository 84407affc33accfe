#include "ui/fog.h"

#include <GLES3/gl3.h>

#include <algorithm>
#include <cmath>

#include "shaders.h"

namespace unfog::ui {

struct Fog::DrawCall {
  const Fog* fog;
  Rect box;
  Box view;
  ImVec4 colour;
};

void Fog::create_gl_objects() {
  program_ = glCreateProgram();
  for (const auto& [shader_type, source] :
       {std::pair(GL_VERTEX_SHADER, kFogVertex), {GL_FRAGMENT_SHADER, kFogFragment}}) {
    const GLuint shader = glCreateShader(shader_type);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program_, shader);
  }
  glLinkProgram(program_);
  view_location_ = glGetUniformLocation(program_, "view");
  extent_location_ = glGetUniformLocation(program_, "extent");
  colour_location_ = glGetUniformLocation(program_, "colour");
  glGenTextures(1, &texture_);
  glBindTexture(GL_TEXTURE_2D, texture_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  field_ = {};
}

bool Fog::interpolate_towards(const ScalarField& target, float fraction) {
  const bool has_same_shape =
      field_.values.size() == target.values.size() && field_.box == target.box;
  if (has_same_shape && field_.values == target.values) return false;
  if (!has_same_shape) field_ = target;
  if (target.values.empty()) return false;
  for (std::size_t i = 0; i < target.values.size(); ++i) {
    float& value = field_.values[i];
    value = std::fabs(value - target.values[i]) < 0.004F
                ? target.values[i]
                : std::lerp(value, target.values[i], fraction);
  }
  const int row_count = static_cast<int>(field_.values.size()) / field_.columns;
  glBindTexture(GL_TEXTURE_2D, texture_);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_R16F, field_.columns, row_count, 0, GL_RED, GL_FLOAT,
               field_.values.data());
  return true;
}

void Fog::draw(const DrawContext& context, const Rect& box, const Box& view) const {
  if (is_transparent_over(view)) return;
  DrawCall draw_call{this, box, view, ImGui::ColorConvertU32ToFloat4(context.get_colour("fog"))};
  const auto callback = [](const ImDrawList* /*list*/, const ImDrawCmd* command) {
    const auto& copy = *static_cast<const DrawCall*>(command->UserCallbackData);
    copy.fog->render(copy);
  };
  context.get_draw_list().AddCallback(callback, &draw_call, sizeof draw_call);
  context.get_draw_list().AddCallback(ImDrawCallback_ResetRenderState,
                                      nullptr);  // NOLINT(performance-no-int-to-ptr)
}

bool Fog::is_transparent_over(const Box& view) const {
  if (field_.values.empty()) return true;
  const std::array<int, 2> cell_counts{field_.columns,
                                       static_cast<int>(field_.values.size()) / field_.columns};
  // Returns the first cell whose centre is outside `edge` of the view, since the texture is
  // interpolated.
  const auto get_boundary_cell = [&](int edge) {
    const int axis = edge % 2;
    const float fraction =
        (view[edge] - field_.box[axis]) / (field_.box[axis + 2] - field_.box[axis]);
    const float cell =
        std::floor(fraction * static_cast<float>(cell_counts[axis]) + (edge < 2 ? -0.5F : 0.5F));
    return static_cast<int>(std::clamp(cell, 0.F, static_cast<float>(cell_counts[axis] - 1)));
  };
  for (int row = get_boundary_cell(1); row <= get_boundary_cell(3); ++row) {
    for (int column = get_boundary_cell(0); column <= get_boundary_cell(2); ++column) {
      if (field_.values[row * cell_counts[0] + column] > 0) return false;
    }
  }
  return true;
}

void Fog::render(const DrawCall& draw_call) const {
  const ImGuiIO& io = ImGui::GetIO();
  const auto to_pixels = [](float length, float scale) {
    return static_cast<int>(std::lround(length * scale));
  };
  const ImVec2 scale = io.DisplayFramebufferScale;
  glDisable(GL_SCISSOR_TEST);
  glViewport(to_pixels(draw_call.box.x, scale.x),
             to_pixels(io.DisplaySize.y - draw_call.box.get_bottom(), scale.y),
             to_pixels(draw_call.box.width, scale.x), to_pixels(draw_call.box.height, scale.y));
  glUseProgram(program_);
  glUniform4fv(view_location_, 1, draw_call.view.data());
  glUniform4fv(extent_location_, 1, field_.box.data());
  glUniform3f(colour_location_, draw_call.colour.x, draw_call.colour.y, draw_call.colour.z);
  glBindTexture(GL_TEXTURE_2D, texture_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace unfog::ui
