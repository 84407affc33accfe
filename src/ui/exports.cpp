// The exports of the UI's Wasm module, which web/page/ui-module.ts wraps.
#include <emscripten.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "ui/page.h"
#include "ui/window.h"
#include "view/view_serialization.h"

namespace unfog::ui {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SettingState, name, label, help, value, choices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NavigationItem, label, link, depth, current)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShellState, guide, destinations, settings, settings_open,
                                   menu_open, paused, dark, speed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Rect, x, y, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Command, action, subject, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(OverlayNode, role, name, box, command, enabled,
                                                  selected, key, extent)

namespace {

class UiModule {
 public:
  UiModule() { create_fogs(); }

  void add_font(void* bytes, int size) {
    theme_.fonts.push_back(ImGui::GetIO().Fonts->AddFontFromMemoryTTF(bytes, size));
  }

  void set_view(std::string_view bytes) { view_ = deserialize_view(bytes); }

  // Applies the updates in `request`, and lays out a frame.
  Json render_frame(const Json& request) {
    if (request.contains("note")) view_.note = request["note"];
    if (request.contains("state")) state_ = request["state"].get<ShellState>();
    if (request.contains("palette")) {
      for (const auto& [name, value] : request["palette"].items()) {
        const auto rgb = value.get<ImU32>();
        theme_.palette[name] = IM_COL32(rgb >> 16, (rgb >> 8) & 255, rgb & 255, 255);
      }
    }
    if (request.contains("restore")) {
      Window::restore_gl_objects();
      create_fogs();
    }

    // ImGui processes a fast click over several frames.
    pending_frame_count_ = Window::begin_frame() ? 3 : std::max(0, pending_frame_count_ - 1);
    const ImGuiIO& io = ImGui::GetIO();
    bool is_fog_animating = false;
    for (std::size_t i = 0; i < fogs_.size(); ++i)
      is_fog_animating |=
          fogs_[i].interpolate_towards(view_.fogs[i], 1 - std::exp(-6 * io.DeltaTime));
    const float scroll = std::round(request["scroll"].get<float>());
    DrawContext context(theme_, scroll);
    const Page page{context, state_, view_, {fogs_, request["clock"].get<double>()}};
    const float height = page.draw({0, -scroll, io.DisplaySize.x, io.DisplaySize.y});
    Window::end_frame();
    if (request["paint"].get<bool>()) window_.present_frame(context.get_colour("page"));

    const bool has_animation =
        !view_.question.empty() || !view_.behaviour.empty() ||
        std::ranges::any_of(view_.stage, [](const Scene& scene) { return scene.seconds > 0; });
    const bool is_playing = has_animation && !state_.paused;
    Json reply{{"again", is_playing || is_fog_animating || pending_frame_count_ > 0},
               {"height", height},
               {"commands", context.get_commands()}};
    if (context.get_overlay_nodes() != overlay_nodes_)
      reply["mirror"] = overlay_nodes_ = context.get_overlay_nodes();
    return reply;
  }

 private:
  void create_fogs() {
    for (Fog& fog : fogs_) fog.create_gl_objects();
  }

  Window window_;
  Theme theme_;
  std::array<Fog, kFogCount> fogs_;
  ShellState state_;
  View view_;
  std::vector<OverlayNode> overlay_nodes_;
  int pending_frame_count_ = 0;
};

UiModule& get_ui_module() {
  static UiModule instance;
  return instance;
}

}  // namespace

// Takes ownership of the bytes. The regular font comes first, then the bold.
extern "C" EMSCRIPTEN_KEEPALIVE void ui_add_font(void* bytes, int size) {
  get_ui_module().add_font(bytes, size);
}

extern "C" EMSCRIPTEN_KEEPALIVE void ui_set_view(const char* bytes, std::size_t size) {
  get_ui_module().set_view({bytes, size});
}

// The reply stays valid until the next call.
extern "C" EMSCRIPTEN_KEEPALIVE const char* ui_frame(const char* request) {
  static std::string reply;
  // Overlay text may quote user input that is not valid UTF-8.
  reply = get_ui_module()
              .render_frame(Json::parse(request))
              .dump(-1, ' ', false, Json::error_handler_t::replace);
  return reply.c_str();
}

}  // namespace unfog::ui
