// SDL2, WebGL 2 and Dear ImGui on the page's canvas.
#pragma once

#include <SDL.h>
#include <imgui.h>

namespace unfog::ui {

class Window {
 public:
  Window();

  // Recreates ImGui's GL objects after a context loss.
  static void restore_gl_objects();

  // Opens one ImGui window over the whole canvas. Returns whether there was input.
  static bool begin_frame();
  static void end_frame();

  // Renders the last frame to the canvas.
  void present_frame(ImU32 background) const;

 private:
  SDL_Window* window_ = nullptr;
};

}  // namespace unfog::ui
