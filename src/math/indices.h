#pragma once

#include <ranges>
#include <vector>

namespace unfog {

// `count` consecutive integers from `first`. Emscripten's libc++ has no std::ranges::iota.
inline std::vector<int> make_indices(int count, int first = 0) {
  return std::views::iota(first, first + count) | std::ranges::to<std::vector>();
}

}  // namespace unfog
