#include "envs/garden_map.h"
#include "labs/common/tile_selector.h"
#include "labs/teach/interactive_tool.h"

namespace unfog {
namespace {

class MapEditor final : public InteractiveTool {
 public:
  explicit MapEditor(const std::string& map) : map_(map) {}

  bool handle_command(const std::string& name, const std::string& value) override {
    if (name == "brush") return tile_selector_.select(value);
    const int cell = name == "dab" ? map_.parse_pointer_cell(value) : -1;
    map_.set_tile(cell, tile_selector_.get_tile());
    return name == "dab";
  }

  void populate_view(View& view) const override {
    view.headline = "Paint the garden";
    view.note = "Pick a brush and drag over the garden. The rover keeps what you have taught it.";
    Scene scene = map_.render();
    scene.title = "Your garden";
    scene.caption = "The rover starts in the middle.";
    scene.touch = "dab";
    view.stage = {scene};
    view.tools = {tile_selector_.make_controls(),
                  {.controls = {{"Use this garden", "set", "map", map_.to_string()},
                                {"Cancel", "nudge", "cancel", "", true, false, "Escape"}}}};
  }

 private:
  GardenMap map_;
  TileSelector tile_selector_{kGardenTiles, 'f'};
};

}  // namespace

std::unique_ptr<InteractiveTool> make_map_editor(const std::string& map) {
  return std::make_unique<MapEditor>(map);
}

}  // namespace unfog
