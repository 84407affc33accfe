#include "exploration/intrinsic_reward.h"

#include "exploration/disagreement.h"
#include "exploration/gfa_rfe.h"
#include "exploration/icm.h"
#include "exploration/plan2explore.h"
#include "exploration/rnd.h"

namespace unfog {

std::vector<std::string> get_intrinsic_reward_names() {
  return {"rnd", "icm", "disagreement", "plan2explore", "gfa-rfe"};
}

std::unique_ptr<IntrinsicReward> make_intrinsic_reward(const std::string& name,
                                                       const ObservationEncoder& encoder,
                                                       Random random) {
  if (name == "rnd") return std::make_unique<Rnd>(encoder, random);
  if (name == "icm") return std::make_unique<Icm>(encoder, random);
  if (name == "disagreement") return std::make_unique<Disagreement>(encoder, random);
  if (name == "plan2explore") return std::make_unique<Plan2Explore>(encoder, random);
  return std::make_unique<GfaRfe>(encoder);
}

}  // namespace unfog
