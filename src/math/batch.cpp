#include "math/batch.h"

namespace unfog {

void Batch::reset(int rows, int columns) {
  rows_ = rows;
  columns_ = columns;
  data_.assign(static_cast<std::size_t>(get_padded_row_count()) * get_packet_count(), Float4{});
}

Eigen::VectorXf Batch::get_column(int column) const {
  Eigen::VectorXf values(rows_);
  for (int row = 0; row < rows_; ++row) values[row] = (*this)(row, column);
  return values;
}

void Batch::set_column(int column, const Eigen::Ref<const Eigen::VectorXf>& values) {
  for (int row = 0; row < rows_; ++row) (*this)(row, column) = values[row];
}

void Batch::add(const Batch& other) {
  const int packet_count = 2 * other.rows();
  for (int q = 0; q < get_packet_count(); q += 2) {
    Float4* const target = &packet_at(0, q);
    const Float4* const source = &other.packet_at(0, q);
    for (int i = 0; i < packet_count; ++i) target[i] += source[i];
  }
}

void Batch::copy_row(int row, const Batch& source, int source_row) {
  const auto source_packets = source.row(source_row);
  const auto target_packets = this->row(row);
  for (int q = 0, packet_count = get_packet_count(); q < packet_count; ++q)
    target_packets[q] = source_packets[q];
}

Batch to_batch(const Eigen::Ref<const Eigen::MatrixXf>& matrix) {
  Batch batch(static_cast<int>(matrix.rows()), static_cast<int>(matrix.cols()));
  for (int column = 0; column < batch.columns(); ++column)
    batch.set_column(column, matrix.col(column));
  return batch;
}

Eigen::MatrixXf to_matrix(const Batch& batch) {
  return Eigen::MatrixXf::NullaryExpr(batch.rows(), batch.columns(), [&](auto row, auto column) {
    return batch(static_cast<int>(row), static_cast<int>(column));
  });
}

void transpose(const Batch& source, Batch& target) {
  target.reshape(source.columns(), source.rows());
  const int block_column_count = target.get_padded_row_count() / 4;
  const int block_row_count = source.get_padded_row_count() / 4;
  for (int q = 0; q < block_column_count; ++q) {
    for (int r = 0; r < block_row_count; ++r) {
      // A 4 x 4 block. A panel's rows are 2 packets apart.
      const Float4* in = &source.packet_at(4 * r, q);
      Float4* out = &target.packet_at(4 * q, r);
      const Float4 low01 = __builtin_shufflevector(in[0], in[2], 0, 4, 1, 5);
      const Float4 high01 = __builtin_shufflevector(in[0], in[2], 2, 6, 3, 7);
      const Float4 low23 = __builtin_shufflevector(in[4], in[6], 0, 4, 1, 5);
      const Float4 high23 = __builtin_shufflevector(in[4], in[6], 2, 6, 3, 7);
      out[0] = __builtin_shufflevector(low01, low23, 0, 1, 4, 5);
      out[2] = __builtin_shufflevector(low01, low23, 2, 3, 6, 7);
      out[4] = __builtin_shufflevector(high01, high23, 0, 1, 4, 5);
      out[6] = __builtin_shufflevector(high01, high23, 2, 3, 6, 7);
    }
  }
}

}  // namespace unfog
