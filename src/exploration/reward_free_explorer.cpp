#include "exploration/reward_free_explorer.h"

#include "exploration/hf_ucrl_rfe.h"
#include "exploration/ucrl_rfe.h"

namespace unfog {

std::unique_ptr<RewardFreeExplorer> make_reward_free_explorer(const std::string& name,
                                                              const GridTopology& topology,
                                                              int horizon) {
  if (name == "ucrl-rfe") return std::make_unique<UcrlRfe>(topology, horizon);
  if (name == "hf-ucrl-rfe") return std::make_unique<HfUcrlRfe>(topology, horizon);
  if (name == "counts") return std::make_unique<CountBonusExplorer>(topology, horizon);
  return std::make_unique<RandomExplorer>(topology, horizon);
}

}  // namespace unfog
