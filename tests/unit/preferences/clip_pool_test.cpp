#include "preferences/clip_pool.h"

#include <set>

#include "preferences/laplace_posterior.h"
#include "support/test_support.h"

namespace unfog {
namespace {

ClipPair select_pair(const std::string& rule, const Eigen::MatrixXf& clips,
                     const std::vector<IndexLabel>& labels, Random& random) {
  return ClipPool(clips, true, labels).select_query(rule, LaplacePosterior(clips, labels), random);
}

// The mean cosine between the learned and the true weights after 18 noise-free answers.
double compute_mean_alignment(const std::string& rule) {
  constexpr int kSeedCount = 6;
  double total = 0;
  for (int seed = 0; seed < kSeedCount; ++seed) {
    Random random(seed);
    const Eigen::MatrixXf clips = make_normal_matrix(6, 60, random);
    const Eigen::VectorXf true_weights = make_normal_matrix(6, 1, random).normalized();
    std::vector<IndexLabel> labels;
    while (labels.size() < 18) {
      const ClipPair pair = select_pair(rule, clips, labels, random);
      const bool is_left_better = true_weights.dot(clips.col(pair[0]) - clips.col(pair[1])) > 0;
      labels.push_back({pair, is_left_better ? Choice::kLeft : Choice::kRight});
    }
    total +=
        LaplacePosterior(clips, labels).get_mode().normalized().dot(true_weights.cast<double>());
  }
  return total / kSeedCount;
}

TEST(ClipPoolTest, EveryRuleLearnsTheWeights) {
  for (const std::string& rule : get_query_rules())
    EXPECT_GT(compute_mean_alignment(rule), 0.8) << rule;
}

TEST(ClipPoolTest, InformationGainOutperformsRandomPairs) {
  EXPECT_GT(compute_mean_alignment("information"), compute_mean_alignment("random") + 0.03);
}

TEST(ClipPoolTest, OptimizesBothSidesOfAnAsymmetricAcquisition) {
  Random random(1);
  const Eigen::MatrixXf clips = Eigen::RowVectorXf::LinSpaced(100, 0, 1);
  const AcquisitionFunction acquisition{
      .evaluate = [](const auto& /*samples*/, const auto& first,
                     const auto& second) { return first[0] - second[0]; },
      .is_symmetric = false};
  const ClipPair pair = ClipPool(clips, true, {})
                            .maximize_acquisition(acquisition, LaplacePosterior(clips, {}), random);
  EXPECT_THAT(pair, testing::UnorderedElementsAre(0, 99));
}

std::set<ClipPair> collect_pairs(const std::string& rule, const Eigen::MatrixXf& clips,
                                 int query_count, Random& random) {
  std::vector<IndexLabel> labels;
  std::set<ClipPair> pairs;
  while (std::ssize(labels) < query_count) {
    labels.push_back({select_pair(rule, clips, labels, random)});
    pairs.insert(labels.back().get_sorted_pair());
  }
  return pairs;
}

// With fewer queries than clips, every clip has an unqueried pair, so any search finds one.
TEST(ClipPoolTest, EveryRulePrefersUnqueriedPairs) {
  Random random(5);
  const Eigen::MatrixXf clips = make_normal_matrix(2, 10, random);
  for (const std::string& rule : get_query_rules())
    EXPECT_EQ(collect_pairs(rule, clips, 9, random).size(), 9U) << rule;
}

TEST(ClipPoolTest, RepeatsNoPairUntilPoolIsExhausted) {
  Random random(5);
  const Eigen::MatrixXf clips = make_normal_matrix(2, 4, random);
  std::set<ClipPair> expected;
  for (const ClipPair& pair : select_fixed_pairs(clips, 6, random))
    expected.insert(IndexLabel{pair}.get_sorted_pair());
  EXPECT_EQ(expected.size(), 6U);
  for (const char* rule : {"information", "random"})
    EXPECT_EQ(collect_pairs(rule, clips, 6, random), expected) << rule;
}

}  // namespace
}  // namespace unfog
