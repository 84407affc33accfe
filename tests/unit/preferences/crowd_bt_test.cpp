#include "preferences/crowd_bt.h"

#include "support/test_support.h"

namespace unfog {
namespace {

// Clips of two rows. The features' scales differ by orders of magnitude, and the last is constant.
ClipSet make_clips(int count, Random& random) {
  ClipSet clips{.table = {.names = {"a", "b", "c", "d"},
                          .values = make_normal_matrix(2 * count, 4, random).cast<double>()}};
  clips.table.values =
      (clips.table.values * Eigen::Vector4d(1e-3, 1, 1e4, 0).asDiagonal()).array() + 7e6;
  for (int clip = 1; clip <= count; ++clip) {
    clips.names.push_back(std::to_string(clip));
    clips.row_offsets.push_back(2 * clip);
  }
  return clips;
}

// Samples Bradley-Terry labels on random pairs.
void add_labels(const Eigen::VectorXd& returns, int labeller, int count, Random& random,
                std::vector<IndexLabel>& labels) {
  for (int i = 0; i < count; ++i) {
    const ClipPair pair{random.sample_index(static_cast<int>(returns.size())),
                        random.sample_index(static_cast<int>(returns.size()))};
    const bool left =
        random.sample_uniform() < 1 / (1 + std::exp(returns[pair[1]] - returns[pair[0]]));
    labels.push_back({pair, left ? Choice::kLeft : Choice::kRight, labeller});
  }
}

CrowdBtModel fit_model(const ClipFeatures& linear, const ClipFeatures& model,
                       const std::vector<IndexLabel>& labels) {
  CrowdBtModel crowd_model(linear, model, labels, labels.back().labeller + 1);
  while (crowd_model.get_progress() < 1) crowd_model.step();
  return crowd_model;
}

TEST(CrowdBtTest, RecoversUnscaledWeightsAndClassifiesLabellers) {
  Random random(1);
  const ClipSet clips = make_clips(200, random);
  const Eigen::Vector4d true_weights(1000, -0.5, 1.5e-4, 0);
  const Eigen::VectorXd returns = clips.compute_feature_sums().transpose() * true_weights;
  std::vector<IndexLabel> labels;
  for (int labeller = 0; labeller < 11; ++labeller)
    add_labels((labeller < 8 ? 1 : labeller - 10.0) * (labeller == 9 ? 0 : 1) * returns, labeller,
               120, random, labels);
  const ClipFeatures features(clips, false, 0);
  const CrowdBtModel crowd_model = fit_model(features, features, labels);
  const Eigen::VectorXd weights = features.unscale_weights(crowd_model.get_weights());
  for (const int i : {0, 1, 2}) EXPECT_NEAR(weights[i] / true_weights[i], 1.1, 0.35) << i;
  EXPECT_EQ(weights[3], 0);
  for (int labeller = 0; labeller < 11; ++labeller) {
    const LabellerStats& stats = crowd_model.get_labeller_stats()[labeller];
    EXPECT_EQ(stats.reliability > 0.5, labeller < 8) << labeller;
    EXPECT_EQ(stats.has_individual_reward, labeller == 8) << labeller;
    EXPECT_EQ(stats.is_random, labeller > 8) << labeller;
  }
  EXPECT_GT(crowd_model.compute_accuracy(true).get_fraction(),
            crowd_model.compute_accuracy(false).get_fraction());
}

TEST(CrowdBtTest, HeldOutAccuracyIsChanceOnRepeatedRandomLabels) {
  Random random(2);
  const ClipSet clips = make_clips(100, random);
  std::vector<IndexLabel> labels;
  add_labels(Eigen::VectorXd::Zero(100), 0, 150, random, labels);
  for (int i = 0; i < 150; ++i) labels.push_back({labels[i].clips, labels[i].choice, 1});
  const ClipFeatures features(clips, false, 0);
  const CrowdBtModel crowd_model = fit_model(features, features, labels);
  EXPECT_NEAR(*crowd_model.compute_accuracy(false).get_fraction(), 0.5, 0.12);
  EXPECT_EQ(crowd_model.compute_agreement(), 1);
  EXPECT_FALSE(crowd_model.get_labeller_stats()[0].is_random);  // the features may be misspecified
}

TEST(CrowdBtTest, ComputesRepeatAgreementAndTimeStatistics) {
  Random random(3);
  const ClipFeatures features(make_clips(3, random), false, 0);
  const CrowdBtModel crowd_model = fit_model(features, features,
                                             {{{0, 1}, Choice::kLeft, 0, 1000},
                                              {{1, 0}, Choice::kRight, 0, 3000},
                                              {{1, 2}, Choice::kEqual, 0, 8000},
                                              {{2, 1}, Choice::kLeft, 0},
                                              {{0, 2}, Choice::kSkip, 1},
                                              {{1, 0}, Choice::kRight, 1},
                                              {{1, 2}, Choice::kLeft, 1}});
  const LabellerStats& first = crowd_model.get_labeller_stats()[0];
  EXPECT_EQ(std::tuple(first.answer_count, first.repeat_count, first.consistent_repeat_count,
                       first.median_seconds),
            std::tuple(4, 2, 1, 3.0));
  EXPECT_EQ(crowd_model.get_labeller_stats()[1].skip_count, 1);
  EXPECT_EQ(crowd_model.compute_agreement(), 0.5);
}

#ifdef __EMSCRIPTEN__  // takes a minute under the sanitizers
TEST(CrowdBtTest, NeuralFeaturesFitNonlinearReward) {
  Random random(4);
  ClipSet clips = make_clips(200, random);
  Eigen::VectorXd returns(200);
  for (int clip = 0; clip < 200; ++clip)
    returns[clip] = -8 * (clips.get_rows(clip).col(1).array() - 7e6).abs().sum();
  std::vector<IndexLabel> labels;
  add_labels(returns, 0, 300, random, labels);
  const ClipFeatures linear(clips, false, 0);
  const ClipFeatures neural(clips, true, 0);
  EXPECT_LT(fit_model(linear, linear, labels).compute_accuracy(false).get_fraction(), 0.62);
  EXPECT_GT(fit_model(linear, neural, labels).compute_accuracy(false).get_fraction(), 0.8);
}
#endif

}  // namespace
}  // namespace unfog
