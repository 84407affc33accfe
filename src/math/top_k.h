#pragma once

#include <algorithm>
#include <vector>

#include "math/indices.h"
#include "math/random.h"

namespace unfog {

// Returns the indices of the `count` largest values, in descending order of value. Ties go to the
// lower index, so the order is the same with every standard library.
template <class Values>
std::vector<int> find_top_k(const Values& values, int count) {
  std::vector<int> order = make_indices(static_cast<int>(values.size()));
  const auto end = order.begin() + std::min(count, static_cast<int>(order.size()));
  std::partial_sort(order.begin(), end, order.end(), [&](int a, int b) {
    return values[a] != values[b] ? values[a] > values[b] : a < b;
  });
  order.erase(end, order.end());
  return order;
}

// Returns the index of the maximum. Ties are broken uniformly at random.
template <class Values>
int argmax(const Values& values, Random& random) {
  const auto max_value = values.maxCoeff();
  int best_index = 0;
  for (int i = 0, tie_count = 0; i < values.size(); ++i) {
    if (values[i] != max_value) continue;
    ++tie_count;
    if (tie_count == 1 || random.sample_index(tie_count) == 0) best_index = i;
  }
  return best_index;
}

}  // namespace unfog
