// The state that the page shell sends in addition to the lab's view; see web/page/ui-module.ts.
#pragma once

#include <string>
#include <vector>

namespace unfog::ui {

struct SettingState {
  std::string name, label, help, value;
  std::vector<std::string> choices;  // empty for a text input
};

// A sidebar item: a family of labs, a lab, or a preset.
struct NavigationItem {
  std::string label, link;
  int depth = 0;
  bool current = false;
};

struct ShellState {
  std::string guide;
  std::vector<NavigationItem> destinations;
  std::vector<SettingState> settings;
  bool settings_open = false;
  bool menu_open = false;
  bool paused = false;
  bool dark = false;
  int speed = 1;
};

}  // namespace unfog::ui
