// Bandits and an MDP that are linear in their features up to a misspecification error ζ. Δ is the
// minimum suboptimality gap.
#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

#include "math/random.h"

namespace unfog {

// Arms, one per row, that are available until `end_fraction` of the rounds have passed.
struct ArmSet {
  Eigen::MatrixXd arms;
  Eigen::VectorXd means;
  double end_fraction = 1;
};

struct BanditInstance {
  Eigen::VectorXd theta;
  std::vector<ArmSet> arm_sets;

  // The actual ζ and Δ of the instance.
  [[nodiscard]] double compute_misspecification() const;
  [[nodiscard]] double compute_gap() const;
};

// The experiment of Zhang et al. (2023): θ and the arms are random unit vectors, and each arm's
// error is ±ζ with equal probability. If `gap` is given, arms are rotated away from θ until it
// holds exactly. Otherwise the instance is resampled until its gap is within 0.01 of the paper's
// 0.18.
BanditInstance make_paper_instance(int dimension, int arms, double zeta, std::optional<double> gap,
                                   Random& random);

// Our own instance. For two thirds of the rounds the only arm is (0.1, 0), whose mean is ζ below
// the linear prediction. Then the arms are (1, 0), with mean 0.6, and (0, 1), with mean 0.6 - Δ.
BanditInstance make_trap_instance(double zeta, double gap);

// The paper's lower-bound instance, with nearly orthogonal arms. One random arm has mean Δ. The
// mean of each other arm is Δ times its cosine with that arm if `mix` is 0, and 0 if `mix` is 1.
BanditInstance make_hard_instance(int dimension, int arms, double gap, double mix, Random& random);

// Our own linear MDP with horizon 2. With probability 0.02 an episode starts in the branch state,
// whose two actions lead to the good state with probabilities 0.9 and 0.9 - Δ. Otherwise it starts
// in one of two decoy states, whose actions are identical. Each decoy's features are 0.2 times
// those of one branch action, and its transition probability is off by ζ in the direction that
// reverses their ranking. The good state's actions have rewards 1 and 1 - Δ.
class MisspecifiedLinearMdp {
 public:
  static constexpr int kHorizon = 2;

  struct StepResult {
    double reward, regret;
    int next_state;
  };

  MisspecifiedLinearMdp(double zeta, double gap);

  [[nodiscard]] const std::vector<Eigen::MatrixXd>& get_features() const { return features_; }
  static int reset(Random& random);
  [[nodiscard]] StepResult step(int step_index, int state, int action, double noise,
                                Random& random) const;

 private:
  double zeta_, gap_;
  std::vector<Eigen::MatrixXd> features_;
};

}  // namespace unfog
