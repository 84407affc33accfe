#include "bandits/lsvi.h"

#include "envs/tabular/misspecified.h"
#include "support/test_support.h"

namespace unfog {
namespace {

TEST(CertLsviUcbTest, LevelsNeverConflictWithoutMisspecification) {
  const MisspecifiedLinearMdp mdp(0, 0.6);
  const auto learner = make_cert_lsvi_ucb(mdp.get_features(), 2, 2);
  Random random(7);
  for (int episode = 0; episode < 3000; ++episode) {
    learner->refit_values();
    for (int step = 0, state = MisspecifiedLinearMdp::reset(random); step < 2; ++step) {
      const ActionSelection decision = learner->select_action(step, state);
      ASSERT_FALSE(decision.has_conflict);
      if (state == 0) {
        ASSERT_GE(decision.value, 0.9);  // The true value of state 0.
      }
      const auto [reward, regret, next] = mdp.step(step, state, decision.action, 0.1, random);
      learner->add_transition(step, state, decision, reward, next);
      state = next;
    }
  }
}

}  // namespace
}  // namespace unfog
