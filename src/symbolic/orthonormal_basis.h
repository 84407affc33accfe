// An orthonormal basis, built incrementally by modified Gram-Schmidt.
#pragma once

#include <cmath>
#include <vector>

#include "symbolic/vector_ops.h"

namespace unfog::symbolic {

class OrthonormalBasis {
 public:
  // Clears the basis and sets the column length to `vector_count` SIMD vectors.
  void reset(int vector_count) {
    vector_count_ = vector_count;
    rank_ = 0;
    columns_.clear();
  }

  [[nodiscard]] int get_rank() const { return rank_; }
  const Float4* operator[](int index) const { return &columns_[index * vector_count_]; }

  void project_out(Float4* column) const {
    for (int j = 0; j < rank_; ++j) {
      const Float4* direction = (*this)[j];
      const Float4 projection = make_constant<Float4>(dot(column, direction, vector_count_));
      for (int i = 0; i < vector_count_; ++i) column[i] -= projection * direction[i];
    }
  }

  // Adds `column` if more than `min_orthogonal_fraction` of its squared norm is orthogonal to the
  // basis. Returns whether it was added.
  bool try_add_column(const Float4* column, double min_orthogonal_fraction) {
    columns_.resize(rank_ * vector_count_);
    columns_.insert(columns_.end(), column, column + vector_count_);
    Float4* new_column = &columns_[rank_ * vector_count_];
    project_out(new_column);
    project_out(new_column);  // A second pass removes rounding error.
    const double squared_norm = dot(new_column, new_column, vector_count_);
    if (!(squared_norm > min_orthogonal_fraction * dot(column, column, vector_count_) &&
          squared_norm > 1e-30))
      return false;
    const Float4 scale = make_constant<Float4>(1 / std::sqrt(squared_norm));
    for (int i = 0; i < vector_count_; ++i) new_column[i] *= scale;
    ++rank_;
    return true;
  }

 private:
  int vector_count_ = 0;
  int rank_ = 0;
  std::vector<Float4> columns_;
};

}  // namespace unfog::symbolic
