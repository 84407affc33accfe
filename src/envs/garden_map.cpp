#include "envs/garden_map.h"

#include "core/error.h"

namespace unfog {
namespace {

constexpr int kMinSize = 3;
constexpr int kMaxSize = 13;  // so that a map fits in an event's value
constexpr std::string_view kDefaultMap =
    "ttt..p.ffff/ttt..p.ffff/ttt..p.fff./..h..p...../.....p..lll/ppppppp.lll/"
    ".....pp.lhl/.www..p.lll/wwww..p.lll/wwww..pp.../.ww....pppp";

std::vector<Point> offset_points(const std::vector<Point>& centers,
                                 const std::vector<Point>& offsets) {
  std::vector<Point> points;
  for (const auto& [x, y] : centers) {
    for (const auto& [dx, dy] : offsets) points.push_back({x + dx, y + dy});
  }
  return points;
}

}  // namespace

GardenMap::GardenMap(std::string_view text)
    : TileMap(text.empty() ? kDefaultMap : text, kGardenTiles) {
  if (get_height() < kMinSize || get_height() > kMaxSize || get_width() < kMinSize ||
      get_width() > kMaxSize)
    throw InputError(ErrorCode::kInvalidSetting,
                     "The map has " + format_size() +
                         "; expected 3 to 13 rows of 3 to 13 tiles, joined by \"/\".");
}

Scene GardenMap::render() const {
  const float x = static_cast<float>(get_width()) / 2;
  const float y = static_cast<float>(get_height()) / 2;
  const std::vector<Point> blooms =
      offset_points(find_centers("f"), {{-0.22F, 0.2F}, {0.22F, -0.2F}});
  return {.ground = "sky",
          .scenery = {{"box", "tree", {{-x - 0.12F, -y - 0.12F}, {x + 0.12F, y + 0.12F}}, 0.15F},
                      {"box", "soil", {{-x, -y}, {x, y}}},
                      {"tiles", "paving", find_centers("p"), 0.5F},
                      {"tiles", "bush", find_centers("l"), 0.5F},
                      {"tiles", "grass", find_centers("ft"), 0.5F},
                      {"tiles", "water", find_centers("w"), 0.5F},
                      {"disc", "petal", blooms, 0.19F},
                      {"disc", "lamp", blooms, 0.07F},
                      {"disc", "tree", find_centers("t"), 0.46F},
                      {"disc", "ink",
                       offset_points(find_centers("h"), {{-0.2F, 0}, {0, 0}, {0.2F, 0}}), 0.19F},
                      {"disc", "card", find_centers("h"), 0.15F}},
          .camera = {{-x - 0.6F, -y - 0.6F, x + 0.6F, y + 0.6F}}};
}

}  // namespace unfog
