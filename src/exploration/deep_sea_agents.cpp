#include "exploration/deep_sea_agents.h"

#include "exploration/bootstrapped_dqn.h"
#include "exploration/psrl.h"
#include "exploration/q_learning.h"

namespace unfog {

std::unique_ptr<DeepSeaAgent> make_deep_sea_agent(const std::string& name, int size,
                                                  Random& random) {
  if (name == "psrl") return std::make_unique<Psrl>(size);
  if (name == "boot-dqn") return std::make_unique<BootstrappedDqn>(size, random);
  return std::make_unique<QLearning>(size);
}

}  // namespace unfog
