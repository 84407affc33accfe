// Random sampling helpers for the symbolic search.
#pragma once

#include <utility>
#include <vector>

#include "math/indices.h"
#include "math/random.h"

namespace unfog::symbolic {

inline bool sample_bernoulli(float probability, Random& random) {
  return random.sample_uniform() < probability;
}

template <class Items>
auto sample_element(const Items& items, Random& random) {
  return items[random.sample_index(static_cast<int>(items.size()))];
}

template <class Item>
Item pop_random_element(std::vector<Item>& items, Random& random) {
  const auto position = items.begin() + random.sample_index(static_cast<int>(items.size()));
  Item item = std::move(*position);
  items.erase(position);
  return item;
}

// Returns a uniformly random permutation of 0, ..., count - 1.
inline std::vector<int> sample_permutation(int count, Random& random) {
  std::vector<int> permutation = make_indices(count);
  for (int i = count - 1; i > 0; --i)
    std::swap(permutation[i], permutation[random.sample_index(i + 1)]);
  return permutation;
}

}  // namespace unfog::symbolic
