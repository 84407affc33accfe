// Matrix multiplication for the networks. Each function computes out = aᵀ b, summing over the rows
// of `b`, for the existing shape of `out`. The row count of `out` may differ from the column count
// of `a`.
#pragma once

#include "math/batch.h"

namespace unfog {

void matmul(const Batch& a, const Batch& b, Batch& out);

// `a` has one more row than `b`; that last row is added as a bias.
void matmul_bias(const Batch& a, const Batch& b, Batch& out);

// matmul_bias followed by ReLU.
void matmul_bias_relu(const Batch& a, const Batch& b, Batch& out);

// Writes zero wherever `mask`, which has the shape of `out`, is not positive.
void matmul_masked(const Batch& a, const Batch& b, const Batch& mask, Batch& out);

}  // namespace unfog
