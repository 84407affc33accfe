#include "math/matmul.h"

#include <algorithm>
#include <array>

namespace unfog {
namespace {

// Computes tiles of 4 rows by 8 columns. V8 loads all operands of a loop body before it uses any,
// so the 8 accumulators, 6 operands and 1 product fill its 15 vector registers exactly. A larger
// tile, or an unrolled inner loop, spills registers and loses a third of the throughput.
template <bool HasBias, class Epilogue>
void multiply_tiles(const Batch& a, const Batch& b, Batch& out, Epilogue epilogue) {
  const int inner_size = b.rows();
  const int out_rows = out.get_padded_row_count();
  const int rows = std::min(out_rows, (a.columns() + 3) & ~3);
  const int a_panel_size = 8 * a.get_padded_row_count();
  const auto* const a_values = reinterpret_cast<const float*>(a.get_packets().data());
  Float4* const result = out.get_packets().data();
  for (int panel = 0; panel < out.get_panel_count(); ++panel) {
    const Float4* const b_begin = &b.packet_at(0, 2 * panel);
    const Float4* const b_end = b_begin + 2 * inner_size;
    for (int row = 0; row < rows; row += 4) {
      const float* x = a_values + (row / 8) * a_panel_size + row % 8;
      std::array<Float4, 8> tile{};
      if constexpr (HasBias) {
        for (int i = 0; i < 8; ++i) tile[i] = splat(x[8 * inner_size + i / 2]);
      }
      for (const Float4* y = b_begin; y != b_end; x += 8, y += 2) {
        for (int i = 0; i < 8; ++i) tile[i] += splat(x[i / 2]) * y[i % 2];
      }
      const int index = 2 * (panel * out_rows + row);
      Float4* const target = result + index;
      for (int i = 0; i < 8; ++i) target[i] = epilogue(tile[i], index + i);
    }
  }
}

constexpr auto kIdentity = [](Float4 x, int /*index*/) { return x; };

}  // namespace

void matmul(const Batch& a, const Batch& b, Batch& out) {
  multiply_tiles<false>(a, b, out, kIdentity);
}

void matmul_bias(const Batch& a, const Batch& b, Batch& out) {
  multiply_tiles<true>(a, b, out, kIdentity);
}

void matmul_bias_relu(const Batch& a, const Batch& b, Batch& out) {
  multiply_tiles<true>(a, b, out, [](Float4 x, int /*index*/) { return max(x, Float4{}); });
}

void matmul_masked(const Batch& a, const Batch& b, const Batch& mask, Batch& out) {
  const Float4* const mask_packets = mask.get_packets().data();
  multiply_tiles<false>(a, b, out, [mask_packets](Float4 x, int index) {
    return mask_packets[index] > 0 ? x : Float4{};
  });
}

}  // namespace unfog
