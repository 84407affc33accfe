// Wasm exports for the TD3 benchmark. Timing and the baseline are in tests/bench/*.ts.
#include <emscripten.h>

#include <optional>

#include "pendulum_training.h"

namespace unfog {
namespace {

std::optional<PendulumTrainer>& get_trainer() {
  static std::optional<PendulumTrainer> trainer;
  return trainer;
}

}  // namespace

extern "C" EMSCRIPTEN_KEEPALIVE void begin_practice(int seed) { get_trainer().emplace(seed); }

extern "C" EMSCRIPTEN_KEEPALIVE void practise(int steps) {
  for (int step = 0; step < steps; ++step) get_trainer()->step();
}

extern "C" EMSCRIPTEN_KEEPALIVE double mean_return(int episodes) {
  return get_trainer()->compute_mean_return(episodes);
}

}  // namespace unfog
