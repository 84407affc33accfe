#include "nn/soap.h"

#include <algorithm>
#include <cmath>

#include "math/matmul.h"

namespace unfog {
namespace {

constexpr float kDenormalGuard = 1e-24F;  // keeps the moments normal, as in Adam

// out = aᵀ b
void reshape_and_matmul(const Batch& a, const Batch& b, Batch& out) {
  out.reshape(a.columns(), b.columns());
  matmul(a, b, out);
}

float dot(const Float4* a, const Float4* b, int count) {
  Float4 total{};
  for (int q = 0; q < count; ++q) total += a[q] * b[q];
  return sum(total);
}

// Gram-Schmidt orthonormalization of the rows, in order. The second pass removes rounding error.
void orthonormalize_rows(Batch& matrix) {
  const int packet_count = matrix.get_packet_count();
  std::vector<Float4> orthonormal_rows(static_cast<std::size_t>(matrix.rows()) * packet_count);
  for (int row = 0; row < matrix.rows(); ++row) {
    Float4* const vector = &orthonormal_rows[row * packet_count];
    for (int q = 0; q < packet_count; ++q) vector[q] = matrix.packet_at(row, q);
    for (int pass = 0; pass < 2; ++pass) {
      for (const Float4* other = orthonormal_rows.data(); other != vector; other += packet_count) {
        const float projection = dot(other, vector, packet_count);
        for (int q = 0; q < packet_count; ++q) vector[q] -= projection * other[q];
      }
      const float inverse_norm = 1 / std::sqrt(dot(vector, vector, packet_count) + 1e-36F);
      for (int q = 0; q < packet_count; ++q) matrix.packet_at(row, q) = vector[q] *= inverse_norm;
    }
  }
}

}  // namespace

void Soap::Preconditioner::update_covariance(const Batch& gradient) {
  if (basis.columns() == 0) {
    covariance.reset(gradient.columns(), gradient.columns());
    basis = covariance;
    for (int i = 0; i < basis.rows(); ++i) basis(i, i) = 1;
    basis_transposed = basis;
  }
  reshape_and_matmul(gradient, gradient, scratch);
  const Float4* outer_product = scratch.get_packets().data();
  for (Float4& value : covariance.get_packets()) {
    value += 0.05F * (*outer_product++ - value);
    value = abs(value) < kDenormalGuard ? Float4{} : value;
  }
}

// One step of orthogonal iteration.
void Soap::Preconditioner::update_basis() {
  reshape_and_matmul(basis, covariance, scratch);
  float trace = kDenormalGuard;
  for (int i = 0; i < covariance.rows(); ++i) trace += covariance(i, i);
  // Mixing in 1e-6 of the old basis preserves the directions in which the covariance is zero.
  const Float4* power_iterate = scratch.get_packets().data();
  for (Float4& value : basis_transposed.get_packets()) {
    value = *power_iterate++ / trace + 1e-6F * value;
    value = abs(value) < 1e-15F ? Float4{} : value;
  }
  orthonormalize_rows(basis_transposed);
  for (Float4& value : basis_transposed.get_packets())
    value = abs(value) < 1e-9F ? Float4{} : value;
  transpose(basis_transposed, basis);
}

void Soap::Layer::rotate_to_eigenbasis(const Batch& matrix) {
  reshape_and_matmul(matrix, row_preconditioner.basis, intermediate);
  reshape_and_matmul(intermediate, column_preconditioner.basis, rotated);
}

void Soap::Layer::rotate_from_eigenbasis(const Batch& matrix) {
  reshape_and_matmul(matrix, row_preconditioner.basis_transposed, intermediate);
  reshape_and_matmul(intermediate, column_preconditioner.basis_transposed, rotated);
}

void Soap::step(std::vector<Batch>& parameters, const std::vector<Batch>& gradients,
                float learning_rate) {
  constexpr float kBeta1 = 0.95F;
  constexpr float kBeta2 = 0.99F;
  constexpr int kBasisUpdateInterval = 40;  // steps, after the first 40
  layers_.resize(parameters.size());
  const bool should_update_covariance = step_count_ % 4 == 0;
  const bool should_update_basis = step_count_ % kBasisUpdateInterval == 0 ||
                                   (should_update_covariance && step_count_ < kBasisUpdateInterval);
  ++step_count_;
  beta2_power_ = std::max(kDenormalGuard, beta2_power_ * kBeta2);
  const float step_size = learning_rate * std::sqrt(1 - beta2_power_);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    Layer& layer = layers_[i];
    const Batch& gradient = gradients[i];
    layer.first_moment.reshape(gradient.rows(), gradient.columns());
    layer.second_moment.reshape(gradient.rows(), gradient.columns());
    if (should_update_covariance) {
      transpose(gradient, layer.intermediate);
      layer.row_preconditioner.update_covariance(layer.intermediate);
      layer.column_preconditioner.update_covariance(gradient);
    }
    if (should_update_basis) {
      layer.rotate_from_eigenbasis(layer.first_moment);
      layer.row_preconditioner.update_basis();
      layer.column_preconditioner.update_basis();
      layer.rotate_to_eigenbasis(layer.rotated);
      layer.first_moment = layer.rotated;
    }
    layer.rotate_to_eigenbasis(gradient);
    Float4* first_moment = layer.first_moment.get_packets().data();
    Float4* second_moment = layer.second_moment.get_packets().data();
    for (Float4& g : layer.rotated.get_packets()) {
      *first_moment = kBeta1 * *first_moment + (1 - kBeta1) * g;
      *first_moment = abs(*first_moment) < kDenormalGuard ? Float4{} : *first_moment;
      *second_moment = kBeta2 * *second_moment + ((1 - kBeta2) * g * g + kDenormalGuard);
      g = -step_size * *first_moment++ / (sqrt(*second_moment++) + 1e-9F);
    }
    layer.rotate_from_eigenbasis(layer.rotated);
    parameters[i].add(layer.rotated);
  }
}

}  // namespace unfog
