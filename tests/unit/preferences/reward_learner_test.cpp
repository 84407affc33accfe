#include "preferences/reward_learner.h"

#include "support/preference_fixture.h"

namespace unfog {
namespace {

class RewardLearnerTest : public testing::Test, public PreferenceFixture {
 protected:
  RewardLearnerTest() : PreferenceFixture("driver") { learner.fit_pending(); }

  RewardLearner learner = make_linear_learner();
};

TEST_F(RewardLearnerTest, SkipExcludesSimilarClipsAndLeavesPosteriorUnchanged) {
  std::vector<Eigen::VectorXf> skipped;
  for (int turn = 0; turn < 5; ++turn) {
    const auto [left, right] = learner.generate_query("information", library, simulator);
    for (const Eigen::VectorXf& old : skipped) {
      EXPECT_GE((compute_features(left) - old).norm(), 0.999);
      EXPECT_GE((compute_features(right) - old).norm(), 0.999);
    }
    skipped.insert(skipped.end(), {compute_features(left), compute_features(right)});
    learner.add(make_pair(run_episode(left), run_episode(right), Choice::kSkip));
    learner.fit_pending();
  }
  EXPECT_EQ(learner.get_summary_history().size(), 1U);
}

// Any sequence of additions, truncations and fits must equal a direct fit of the remaining pairs.
TEST_F(RewardLearnerTest, DependsOnlyOnCurrentPairs) {
  std::vector<ObservationLabel> current_pairs;
  for (int operation = 0; operation < 60; ++operation) {
    if (!current_pairs.empty() && random.sample_index(3) == 0) {
      current_pairs.pop_back();
      learner.truncate(current_pairs.size());
    } else {
      learner.add(current_pairs.emplace_back(
          make_pair(sample_clip(), sample_clip(), static_cast<Choice>(random.sample_index(4)))));
    }
    if (random.sample_index(2) == 0) learner.fit_pending();
  }
  RewardLearner direct = make_linear_learner();
  for (const ObservationLabel& pair : current_pairs) direct.add(pair);
  learner.fit_pending();
  direct.fit_pending();
  ASSERT_EQ(learner.get_summary_history().size(), direct.get_summary_history().size());
  EXPECT_EQ(learner.get_summary().weights, direct.get_summary().weights);
  EXPECT_EQ(learner.generate_query("regret", library, simulator),
            direct.generate_query("regret", library, simulator));
}

}  // namespace
}  // namespace unfog
