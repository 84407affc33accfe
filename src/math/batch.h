// The matrix type of all SIMD code: one row per variable, one column per sample.
//
// A packet is a Float4 of 4 consecutive columns. Columns are stored in panels of 8, and each panel
// is row-major. The matmul kernel reads and writes this packed layout, so network layers,
// simulators and planners exchange batches without copying. Rows are padded to a multiple of 4 and
// columns to a multiple of 8. Padding is initially zero; code that writes whole packets may leave
// any finite value in the padding columns.
#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "math/simd.h"

namespace unfog {

class Batch {
 public:
  Batch() = default;
  Batch(int rows, int columns) { reset(rows, columns); }

  // Sets the shape and fills the batch with zeros.
  void reset(int rows, int columns);
  // Like reset, but preserves the values if the shape is unchanged.
  void reshape(int rows, int columns) {
    if (rows != rows_ || columns != columns_) reset(rows, columns);
  }

  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] int get_padded_row_count() const { return (rows_ + 3) & ~3; }
  [[nodiscard]] int get_panel_count() const { return (columns_ + 7) / 8; }
  [[nodiscard]] int get_packet_count() const { return 2 * get_panel_count(); }  // per row

  // Columns 4q to 4q + 3 of `row`.
  Float4& packet_at(int row, int q) { return data_[get_packet_index(row, q)]; }
  [[nodiscard]] const Float4& packet_at(int row, int q) const {
    return data_[get_packet_index(row, q)];
  }

  // A mask of the lanes of packet `q` that are not padding.
  [[nodiscard]] Int4 get_valid_mask(int q) const { return Int4{0, 1, 2, 3} + 4 * q < columns_; }

  // The packets of one row. A store to a packet may alias anything, so a loop over packet_at
  // reloads the shape in every iteration, and a loop over a Row does not.
  template <class Packet>
  struct Row {
    Packet* first;
    int stride;

    Packet& operator[](int q) const { return first[(q & ~1) * stride + (q & 1)]; }
  };
  Row<Float4> row(int row) { return {&packet_at(row, 0), get_padded_row_count()}; }
  [[nodiscard]] Row<const Float4> row(int row) const {
    return {&packet_at(row, 0), get_padded_row_count()};
  }
  void copy_row(int row, const Batch& source, int source_row);

  // Adds `other`, which has the same column count, to the first other.rows() rows.
  void add(const Batch& other);

  float& operator()(int row, int column) {
    return reinterpret_cast<float*>(&packet_at(row, column >> 2))[column & 3];
  }
  float operator()(int row, int column) const { return packet_at(row, column >> 2)[column & 3]; }

  [[nodiscard]] Eigen::VectorXf get_column(int column) const;
  void set_column(int column, const Eigen::Ref<const Eigen::VectorXf>& values);

  // All stored packets, including padding.
  std::span<Float4> get_packets() { return data_; }
  [[nodiscard]] std::span<const Float4> get_packets() const { return data_; }

 private:
  [[nodiscard]] int get_packet_index(int row, int q) const {
    return (q & ~1) * get_padded_row_count() + 2 * row + (q & 1);
  }

  int rows_ = 0;
  int columns_ = 0;
  std::vector<Float4> data_;
};

// Conversions between Batch and Eigen matrices of the same shape.
Batch to_batch(const Eigen::Ref<const Eigen::MatrixXf>& matrix);
Eigen::MatrixXf to_matrix(const Batch& batch);

void transpose(const Batch& source, Batch& target);

}  // namespace unfog
