#include "models/ensemble.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace unfog {
namespace {

// Bound on a predicted delta, in standard deviations of the training deltas. It keeps the rollouts
// of an inaccurate model finite, even where a formula is undefined.
constexpr float kMaxStandardizedDelta = 100;

// Coefficient of the current value in next = weight × current + prediction.
float get_residual_weight(const StateVariable& variable) { return variable.is_output_only ? 0 : 1; }

void append_columns(Eigen::MatrixXd& matrix, const Eigen::MatrixXd& columns) {
  matrix.conservativeResize(columns.rows(), matrix.cols() + columns.cols());
  matrix.rightCols(columns.cols()) = columns;
}

}  // namespace

Eigen::VectorXf compute_row_stddevs(const Eigen::MatrixXd& rows) {
  const Eigen::VectorXd center = rows.rowwise().mean();
  return ((rows.colwise() - center).array().square().rowwise().mean() + 1e-10).sqrt().cast<float>();
}

Ensemble::Ensemble(EnvironmentSpec spec)
    : spec_(std::move(spec)), scale_(Eigen::VectorXf::Ones(spec_.get_state_dim())) {}

void Ensemble::add_transitions(const Transitions& transitions) {
  append_columns(data_.states, transitions.states);
  append_columns(data_.actions, transitions.actions);
  append_columns(data_.next_states, transitions.next_states);
  is_dirty_ = true;
}

bool Ensemble::consume_dirty_flag() {
  if (is_dirty_) scale_ = compute_row_stddevs(compute_deltas(data_));
  return std::exchange(is_dirty_, false);
}

void Ensemble::clear_data() { data_ = {}; }

Eigen::MatrixXd Ensemble::compute_deltas(const Transitions& transitions) const {
  Eigen::MatrixXd deltas = transitions.next_states - transitions.states;
  for (int row = 0; row < spec_.get_state_dim(); ++row) {
    if (spec_.state_variables[row].is_output_only)
      deltas.row(row) = transitions.next_states.row(row);
    if (spec_.state_variables[row].is_angle)
      deltas.row(row) = deltas.row(row).unaryExpr(&wrap_angle<double>);
  }
  return deltas;
}

void Ensemble::predict_next_states(Batch& states, const Batch& actions, Batch& uncertainty) {
  set_inputs(states, actions);
  predictions_.resize(get_member_count());
  for (int member = 0; member < std::ssize(predictions_); ++member)
    predictions_[member] = &predict_member(member);
  const auto count = static_cast<float>(predictions_.size());
  for (int q = 0; q < states.get_packet_count(); ++q) {
    Float4 sum_of_squares{};
    for (int row = 0; row < states.rows(); ++row) {
      const float limit = kMaxStandardizedDelta * scale_[row];
      const auto get_delta = [&](const Batch* prediction) {
        return clamp(prediction->packet_at(row, q), -limit, limit);
      };
      Float4 mean{};
      for (const Batch* prediction : predictions_) mean += get_delta(prediction);
      mean /= count;
      Float4 squared_deviations{};
      for (const Batch* prediction : predictions_)
        squared_deviations += (get_delta(prediction) - mean) * (get_delta(prediction) - mean);
      sum_of_squares += squared_deviations / (scale_[row] * scale_[row]);
      states.packet_at(row, q) =
          get_residual_weight(spec_.state_variables[row]) * states.packet_at(row, q) + mean;
    }
    uncertainty.packet_at(0, q) =
        sqrt(sum_of_squares / (std::max(1.F, count - 1) * static_cast<float>(states.rows())));
  }
}

void Ensemble::sample_next_states(int member_index, Batch& states, const Batch& actions,
                                  Random& random) {
  set_inputs(states, actions);
  const Batch& prediction = predict_member(member_index);
  const int state_size = states.rows();
  for (int row = 0; row < state_size; ++row) {
    const float limit = kMaxStandardizedDelta * scale_[row];
    // All columns use the same noise sample (common random numbers), so that differences between
    // candidate plans are not due to sampling noise.
    const bool has_noise = prediction.rows() > state_size;
    const float noise = has_noise ? random.sample_normal() : 0;
    const auto mean = prediction.row(row);
    const auto stddev = prediction.row(has_noise ? state_size + row : row);
    const auto value = states.row(row);
    const float residual_weight = get_residual_weight(spec_.state_variables[row]);
    for (int q = 0, count = states.get_packet_count(); q < count; ++q)
      value[q] = residual_weight * value[q] + clamp(mean[q] + noise * stddev[q], -limit, limit);
  }
}

float Ensemble::compute_rmse(const Transitions& transitions, const Eigen::VectorXf& scales) {
  Batch states = to_batch(transitions.states.cast<float>());
  const Eigen::MatrixXd initial_states = to_matrix(states).cast<double>();
  Batch uncertainty(1, transitions.size());
  predict_next_states(states, to_batch(transitions.actions.cast<float>()), uncertainty);
  const Eigen::ArrayXXd residual =
      compute_deltas({initial_states, transitions.actions, to_matrix(states).cast<double>()}) -
      compute_deltas(transitions);
  return static_cast<float>(
      std::sqrt((residual.colwise() / scales.cast<double>().array()).square().mean()));
}

}  // namespace unfog
