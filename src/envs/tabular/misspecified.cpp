#include "envs/tabular/misspecified.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/error.h"
#include "math/top_k.h"

namespace unfog {
namespace {

enum State : std::uint8_t { kBranch, kFirstDecoy, kSecondDecoy, kGood, kPoor };

Eigen::MatrixXd sample_unit_rows(int rows, int columns, Random& random) {
  Eigen::MatrixXd matrix(rows, columns);
  for (double& value : matrix.reshaped()) value = random.sample_normal();
  return matrix.rowwise().normalized();
}

// Rotates an arm so that its expected reward is `mean`, keeping unit norm if possible.
void rotate_arm(ArmSet& arm_set, int arm, const Eigen::VectorXd& theta, double mean) {
  const double projection = arm_set.arms.row(arm).dot(theta);
  const double target_projection = projection + mean - arm_set.means[arm];
  const Eigen::VectorXd orthogonal =
      (arm_set.arms.row(arm).transpose() - projection * theta).normalized();
  arm_set.arms.row(arm) =
      target_projection * theta +
      std::sqrt(std::max(0.0, 1 - target_projection * target_projection)) * orthogonal;
  arm_set.means[arm] = mean;
}

}  // namespace

double BanditInstance::compute_misspecification() const {
  double max_error = 0;
  for (const ArmSet& arm_set : arm_sets)
    max_error = std::max(max_error,
                         (arm_set.means - arm_set.arms.lazyProduct(theta)).cwiseAbs().maxCoeff());
  return max_error;
}

double BanditInstance::compute_gap() const {
  const Eigen::VectorXd& means = arm_sets.back().means;
  const std::vector<int> top = find_top_k(means, 2);
  return means[top[0]] - means[top[1]];
}

BanditInstance make_paper_instance(int dimension, int arms, double zeta, std::optional<double> gap,
                                   Random& random) {
  for (int budget = 10'000'000; budget > 0; budget -= dimension * arms) {
    BanditInstance instance{sample_unit_rows(1, dimension, random).transpose(),
                            {{sample_unit_rows(arms, dimension, random)}}};
    ArmSet& arm_set = instance.arm_sets[0];
    arm_set.means = arm_set.arms.lazyProduct(instance.theta);
    for (double& mean : arm_set.means) mean += random.sample_uniform() < 0.5F ? zeta : -zeta;
    if (!gap) {
      if (std::fabs(instance.compute_gap() - 0.18) <= 0.01) return instance;
      continue;
    }
    const std::vector<int> top = find_top_k(arm_set.means, 2);
    const double cap = arm_set.means[top[0]] - *gap;
    for (int arm = 0; arm < arms; ++arm) {
      if (arm == top[1]) rotate_arm(arm_set, arm, instance.theta, cap);
      if (arm != top[0] && arm_set.means[arm] > cap)
        rotate_arm(arm_set, arm, instance.theta, 2 * cap - arm_set.means[arm]);
    }
    return instance;
  }
  throw InputError(ErrorCode::kInvalidSetting,
                   "No sampled instance with " + std::to_string(arms) + " arms in " +
                       std::to_string(dimension) +
                       " dimensions has a gap near 0.18. Set gap to a number.");
}

BanditInstance make_trap_instance(double zeta, double gap) {
  const Eigen::Vector2d theta(0.6, 0.6 - gap);
  return {theta,
          {{Eigen::RowVector2d(0.1, 0), Eigen::VectorXd::Constant(1, 0.06 - zeta), 2.0 / 3},
           {Eigen::Matrix2d::Identity(), theta}}};
}

BanditInstance make_hard_instance(int dimension, int arms, double gap, double mix, Random& random) {
  ArmSet arm_set{sample_unit_rows(arms, dimension, random)};
  const int hidden = random.sample_index(arms);
  const Eigen::VectorXd theta = gap * arm_set.arms.row(hidden).transpose();
  arm_set.means = (1 - mix) * arm_set.arms.lazyProduct(theta);
  arm_set.means[hidden] = gap;
  return {theta, {arm_set}};
}

MisspecifiedLinearMdp::MisspecifiedLinearMdp(double zeta, double gap) : zeta_(zeta), gap_(gap) {
  const Eigen::MatrixXd choice = Eigen::MatrixXd::Identity(3, 2);
  const auto single_action = [](double first, double second) -> Eigen::MatrixXd {
    return Eigen::Vector3d(first, second, 1 - first - second).replicate(1, 2);
  };
  features_ = {choice, single_action(0.2, 0), single_action(0, 0.2), choice, single_action(0, 0)};
}

int MisspecifiedLinearMdp::reset(Random& random) {
  return sample_categorical(std::array{0.02, 0.49, 0.49}, random);
}

MisspecifiedLinearMdp::StepResult MisspecifiedLinearMdp::step(int step_index, int state, int action,
                                                              double noise, Random& random) const {
  const auto features = features_[state].col(action);
  const double regret = (state == kBranch || state == kGood) && action == 1 ? gap_ : 0;
  if (step_index > 0)
    return {features[0] + (1 - gap_) * features[1] + noise * random.sample_normal(), regret, kPoor};
  const double error = std::array{0.0, -zeta_, zeta_}[state];
  const double probability = 0.9 * features[0] + (0.9 - gap_) * features[1] + error;
  return {0, regret, random.sample_uniform() < probability ? kGood : kPoor};
}

}  // namespace unfog
