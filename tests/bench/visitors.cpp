// Runs the simulated visitors of tests/unit/support against Teach, for visitors.ts.
#include <emscripten.h>

#include <nlohmann/json.hpp>

#include "support/visit.h"

namespace unfog {

// Returns a JSON array, with an object for each visit. It is valid until the next call.
extern "C" EMSCRIPTEN_KEEPALIVE const char* run_visitors(const char* task_name, int seed) {
  static std::string reply;
  const std::string task = task_name;
  VisitRunner runner;
  Json visits = Json::array();
  const auto add_visit = [&](const Visitor& visitor, const char* protocol, const char* reward,
                             int answer_count, double flip_probability) {
    const VisitResult result = runner.run_visit(
        visitor, {{"task", task}, {"seed", std::to_string(seed)}, {"reward", reward}}, answer_count,
        flip_probability);
    const int convergence = result.convergence_answer_count;
    visits.push_back(
        {{"wish", visitor.wish.name},
         {"protocol", protocol},
         {"isMet", static_cast<bool>(result.is_satisfied.back())},
         {"absurdFraction", static_cast<double>(result.absurd_pair_count) / answer_count},
         {"isMetAtConvergence",
          convergence < 0 ? Json() : Json(static_cast<bool>(result.is_satisfied[convergence]))}});
  };
  for (const Visitor& visitor :
       task == "garden" ? make_garden_visitors() : make_road_visitors(task == "traffic")) {
    if (!visitor.wish.accepted_fault.empty()) {
      add_visit(visitor, "against-prior-30", "auto", 30, 0);
      continue;
    }
    add_visit(visitor, "exact-12", "auto", 12, 0);
    add_visit(visitor, "flipped-20", "auto", 20, 0.1);
    if (task != "traffic") add_visit(visitor, "linear-12", "linear", 12, 0);
  }
  reply = visits.dump();
  return reply.c_str();
}

}  // namespace unfog
