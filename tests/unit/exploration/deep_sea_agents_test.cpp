#include "exploration/deep_sea_agents.h"

#include "support/test_support.h"

namespace unfog {
namespace {

TEST(DeepSeaAgentTest, PosteriorSamplesAgreeOnlyOnVisitedStates) {
  for (const char* name : {"psrl", "boot-dqn"}) {
    Random random(1);
    const auto agent = make_deep_sea_agent(name, 2, random);
    for (int episode = 0; episode < 150; ++episode)
      agent->learn_from_episode({{1, 0, 0.7, -1, true}}, random);
    Eigen::ArrayX2d samples(40, 2);
    for (int i = 0; i < 40; ++i) {
      const Eigen::Matrix2Xd values = agent->sample_q_values(random);
      samples.row(i) << values(0, 1), values(0, 2);
    }
    EXPECT_LT((samples.col(0) - 0.7).abs().maxCoeff(), 0.05) << name;
    EXPECT_GT(samples.col(1).maxCoeff() - samples.col(1).minCoeff(), 1) << name;
  }
}

}  // namespace
}  // namespace unfog
