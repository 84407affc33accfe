// Commands are what a view's controls send to a lab. They travel by name, since links store some.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "core/error.h"

namespace unfog {

// A lab lists its commands once, as a std::array of these.
template <class Command>
struct CommandName {
  Command command;
  std::string_view name;
};

// Throws InputError if `name` is not in `table`.
template <class Command, std::size_t Size>
Command parse_command(const std::array<CommandName<Command>, Size>& table, std::string_view name) {
  const auto entry = std::ranges::find(table, name, &CommandName<Command>::name);
  if (entry == table.end()) {
    throw InputError(ErrorCode::kInvalidCommand,
                     "This lab has no control " + quote_text(name) + "; expected one of " +
                         join_names(table, [](const auto& known) { return known.name; }) + ".");
  }
  return entry->command;
}

template <class Command, std::size_t Size>
std::string get_command_name(const std::array<CommandName<Command>, Size>& table, Command command) {
  return std::string(std::ranges::find(table, command, &CommandName<Command>::command)->name);
}

}  // namespace unfog
