// The probabilistic ensemble of PETS (Chua et al. 2018): small MLPs that each predict a mean and,
// if `probabilistic` is set, a noise variance.
//
// Departures: two hidden layers of 32 units, where PETS has four of 200. Members differ by
// initialization and minibatches, with no bootstrap resampling. The means are fitted by squared
// error and only the variances by likelihood, so that a large variance cannot mask an inaccurate
// mean.
#pragma once

#include "models/ensemble.h"
#include "nn/adam.h"
#include "nn/mlp.h"

namespace unfog {

struct NeuralEnsembleConfig {
  int member_count = 0;
  bool probabilistic = false;
  int updates_per_round = 0;  // Of `finalize_training`.
  float learning_rate = 0.01F;
};

class NeuralEnsemble final : public Ensemble {
 public:
  NeuralEnsemble(const EnvironmentSpec& spec, const NeuralEnsembleConfig& config, Random random);

  void update_members() override;
  void finalize_training(int round, int round_count) override;
  [[nodiscard]] int get_member_count() const override { return config_.member_count; }
  [[nodiscard]] std::unique_ptr<DynamicsModel> clone_for_inference() const override {
    return std::make_unique<NeuralEnsemble>(*this);
  }
  void add_to_hash(Hash& hash) const override;

 private:
  struct Member {
    Mlp network;
    Adam optimizer;
    Batch prediction;
  };

  void set_inputs(const Batch& states, const Batch& actions) override;
  const Batch& predict_member(int member) override;

  void encode_inputs(const Batch& states, const Batch& actions);
  void standardize_data();
  void train_members(int update_count, float initial_learning_rate, float final_learning_rate);
  void compute_gradients(Mlp& network);

  NeuralEnsembleConfig config_;
  Random random_;
  int input_count_;
  std::vector<Member> members_;
  Eigen::MatrixXf examples_;       // Standardized; input rows, then delta rows.
  Eigen::VectorXf mean_, stddev_;  // Of each row of `examples_`, before standardization.
  Batch inputs_, targets_, output_gradient_;
};

}  // namespace unfog
