// Ensemble dynamics model (Pathak et al. 2019; Sekar et al. 2020). Each member predicts the state
// delta. The members' mean is the prediction and their standard deviation is the uncertainty. Its
// only input is transitions.
#pragma once

#include <Eigen/Core>
#include <memory>
#include <vector>

#include "core/dynamics_model.h"
#include "math/hash.h"

namespace unfog {

class Ensemble : public DynamicsModel {
 public:
  explicit Ensemble(EnvironmentSpec spec);

  void add_transitions(const Transitions& transitions);

  // Discards the transitions and keeps the parameters, as a warm start for new data.
  void clear_data();

  // Both methods do a bounded amount of training. Call `update_members` while data is arriving.
  // Then call `finalize_training` for each `round` in [0, `round_count`) to obtain the final model.
  virtual void update_members() = 0;
  virtual void finalize_training(int round, int round_count) = 0;

  // Whether the training error is so small that further training cannot improve the model.
  [[nodiscard]] virtual bool is_exact() const { return false; }

  // Returns a copy for prediction, which further training of this model does not affect.
  [[nodiscard]] virtual std::unique_ptr<DynamicsModel> clone_for_inference() const = 0;

  virtual void add_to_hash(Hash& hash) const = 0;

  // `uncertainty` receives the members' standard deviation, divided by `get_scale()`.
  void predict_next_states(Batch& states, const Batch& actions, Batch& uncertainty) final;
  void sample_next_states(int member_index, Batch& states, const Batch& actions,
                          Random& random) final;

  // The regression targets: each state variable's delta, or an output-only variable's next value.
  [[nodiscard]] Eigen::MatrixXd compute_deltas(const Transitions& transitions) const;

  // The standard deviation of each regression target over the training data.
  [[nodiscard]] const Eigen::VectorXf& get_scale() const { return scale_; }

  // Root mean square error of the mean prediction, with each variable divided by its entry of
  // `scales`.
  float compute_rmse(const Transitions& transitions, const Eigen::VectorXf& scales);

  [[nodiscard]] const EnvironmentSpec& get_spec() const { return spec_; }

 protected:
  // Sets the inputs for subsequent calls to `predict_member`.
  virtual void set_inputs(const Batch& states, const Batch& actions) = 0;

  // Returns the member's mean deltas, followed by as many rows of noise standard deviations if it
  // is probabilistic. The result is valid until the next call with the same `member`.
  virtual const Batch& predict_member(int member) = 0;

  [[nodiscard]] const Transitions& get_data() const { return data_; }

  // Returns whether transitions were added since the last call, and if so updates `scale_`.
  bool consume_dirty_flag();

 private:
  EnvironmentSpec spec_;
  Transitions data_;
  Eigen::VectorXf scale_;
  bool is_dirty_ = false;
  std::vector<const Batch*> predictions_;
};

// The standard deviation of each row, at least 1e-5.
Eigen::VectorXf compute_row_stddevs(const Eigen::MatrixXd& rows);

}  // namespace unfog
