// An interactive mode that replaces the question in the viewport.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/record.h"
#include "envs/environment.h"

namespace unfog {

class InteractiveTool {
 public:
  virtual ~InteractiveTool() = default;

  // See `Lab`.
  [[nodiscard]] virtual bool is_busy() const { return false; }
  virtual float step() { return 0; }

  // Returns whether the tool handled the command.
  virtual bool handle_command(const std::string& name, const std::string& value) = 0;

  // Sets the text, the viewport and the tool controls.
  virtual void populate_view(View& view) const = 0;

  [[nodiscard]] virtual std::optional<Demonstration> get_demonstration() const { return {}; }
};

// Records one real episode in slow motion, controlled through the environment's action bindings.
std::unique_ptr<InteractiveTool> make_demonstration_recorder(const Environment& environment);

// Edits a copy of the garden's map, which then becomes the setting `map`.
std::unique_ptr<InteractiveTool> make_map_editor(const std::string& map);

}  // namespace unfog
