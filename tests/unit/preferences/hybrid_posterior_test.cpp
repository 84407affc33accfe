#include "preferences/hybrid_posterior.h"

#include <gtest/gtest.h>

#include "envs/environment.h"

namespace unfog {
namespace {

class HybridPosteriorTest : public testing::Test {
 protected:
  // The hybrid features of a Driver clip whose state is constant.
  [[nodiscard]] Eigen::VectorXf compute_features(double x, double speed) const {
    return features.compute_sums({Eigen::Vector4d(x, -2, 1.57, speed).replicate(1, 51), {}});
  }

  std::unique_ptr<Environment> driver = make_environment("driver");
  HybridFeatures features{driver->get_task()};
  BasisDictionary dictionary{features, Eigen::Vector4f(3, 4, 16, 3)};
};

TEST_F(HybridPosteriorTest, RampsInterpolateBetweenKnots) {
  const int speed_offset = features.get_ramp_offset(2);  // knots from -1, -0.7 and -0.4
  const Eigen::VectorXf values = compute_features(0, -0.55);
  for (int phase = 0; phase < kPhaseCount; ++phase) {
    const auto ramps = values.segment<3>(speed_offset + phase * features.get_ramp_count(2));
    EXPECT_TRUE(ramps.isApprox(Eigen::Vector3f(1, 0.5F, 0), 1e-4F)) << ramps;
  }
}

TEST_F(HybridPosteriorTest, ProjectionAgreesWithBasisWeights) {
  Random random(1);
  const Eigen::VectorXf values = compute_features(0.1, 0.3);
  const Eigen::VectorXf projection = dictionary.project(values);
  for (int trial = 0; trial < 200; ++trial) {
    const Basis basis = sample_hypothesis(driver->get_task(), random).goals[0].basis;
    Eigen::VectorXf weights = Eigen::VectorXf::Zero(values.size());
    dictionary.add_basis(basis, 2, weights);
    EXPECT_NEAR(weights.dot(values), 2 * projection[dictionary.get_index(basis)], 1e-4);
  }
}

TEST_F(HybridPosteriorTest, ProposalsLeaveThePriorInvariant) {
  constexpr int kChainCount = 4000;
  Random random(2);
  Eigen::Array3d prior = Eigen::Array3d::Zero();
  Eigen::Array3d moved = prior;
  const auto measure = [](const Goal& goal) {
    return Eigen::Array3d(static_cast<double>(goal.basis.index == 0),
                          static_cast<double>(goal.basis.shape == CurveShape::kRising),
                          static_cast<double>(goal.weight_score > 1));
  };
  for (int chain = 0; chain < kChainCount; ++chain) {
    Goal goal = sample_hypothesis(driver->get_task(), random).goals[0];
    prior += measure(goal) / kChainCount;
    for (int step = 0; step < 5; ++step) goal = propose_goal(driver->get_task(), goal, random);
    moved += measure(goal) / kChainCount;
  }
  EXPECT_LT((moved - prior).abs().maxCoeff(), 0.025);
}

TEST_F(HybridPosteriorTest, LearnsInteriorOptimumDespiteAWrongAnswer) {
  HybridPosterior posterior(dictionary, 3);
  const auto prefer = [&](double better, double worse) {
    posterior.add(compute_features(0, worse) - compute_features(0, better), Choice::kRight);
  };
  prefer(0.9, 0.4);
  for (const double worse : {0.1, 0.9, 0.7, 0.2, 1.0, 0.6, 0.9, 0.05, 0.8, 0.15, 0.95, 0.0})
    prefer(0.4, worse);
  Random random(4);
  const Eigen::MatrixXf rewards = posterior.sample(256, random).get_reward_weights();
  for (const double other : {0.05, 0.95}) {
    const Eigen::VectorXf difference = compute_features(0, 0.4) - compute_features(0, other);
    EXPECT_GT((rewards.transpose().lazyProduct(difference).array() > 0).count(), 220) << other;
  }
}

}  // namespace
}  // namespace unfog
