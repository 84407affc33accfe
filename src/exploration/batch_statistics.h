// Per-column statistics of batches, from which the intrinsic rewards are computed.
#pragma once

#include <span>

#include "math/batch.h"

namespace unfog {

// Writes the members' `mean`, and to the single row of `stddev` the root mean square over rows of
// their standard deviation.
inline void compute_mean_and_stddev(std::span<const Batch* const> members, Batch& mean,
                                    Batch& stddev) {
  const auto count = static_cast<float>(members.size());
  mean.reshape(members[0]->rows(), members[0]->columns());
  stddev.reshape(1, mean.columns());
  for (int q = 0; q < mean.get_packet_count(); ++q) {
    Float4 sum_of_squares{};
    for (int row = 0; row < mean.rows(); ++row) {
      Float4 total{};
      for (const Batch* member : members) total += member->packet_at(row, q);
      const Float4 row_mean = mean.packet_at(row, q) = total / count;
      for (const Batch* member : members)
        sum_of_squares +=
            (member->packet_at(row, q) - row_mean) * (member->packet_at(row, q) - row_mean);
    }
    stddev.packet_at(0, q) = sqrt(sum_of_squares / ((count - 1) * static_cast<float>(mean.rows())));
  }
}

// The Euclidean distance between corresponding columns of `a` and `b`.
inline void compute_distances(const Batch& a, const Batch& b, Batch& result) {
  result.reshape(1, a.columns());
  for (int q = 0; q < a.get_packet_count(); ++q) {
    Float4 sum_of_squares{};
    for (int row = 0; row < a.rows(); ++row)
      sum_of_squares +=
          (a.packet_at(row, q) - b.packet_at(row, q)) * (a.packet_at(row, q) - b.packet_at(row, q));
    result.packet_at(0, q) = sqrt(sum_of_squares);
  }
}

}  // namespace unfog
