// Wasm exports for the rollout, formula and peak-throughput benchmarks. Timing is in
// tests/bench/kernels.ts.
#include <emscripten.h>

#include <array>

#include "envs/environment.h"
#include "exploration/model_based_explorer.h"
#include "symbolic/constant_optimizer.h"

namespace unfog {
namespace {

// CartPole's angular acceleration, from the angle, angular velocity and force: a tree of 30 nodes.
symbolic::Sum make_cart_pole_formula() {
  using namespace symbolic;
  const Factor sine =
      make_function_factor(Op::sin, make_single_factor_sum(make_variable_factor(0)));
  const Sum force{{0.9, {make_variable_factor(2)}}, {0.045, {make_variable_factor(1, 2), sine}}};
  const Sum inertia =
      make_constant_sum(0.67) +
      make_single_factor_sum(
          make_function_factor(Op::cos, make_single_factor_sum(make_variable_factor(0)), 2),
          -0.045);
  const Sum torque{{9.8, {sine}},
                   {-1,
                    {make_function_factor(Op::cos, make_single_factor_sum(make_variable_factor(0))),
                     make_function_factor(Op::add, force)}}};
  return {{1, {make_function_factor(Op::add, torque), make_function_factor(Op::add, inertia, -1)}}};
}

symbolic::Table make_random_table(int rows) {
  Random random(1);
  const auto make_column = [&] {
    symbolic::Column values(rows);
    for (double& value : values) value = random.sample_normal();
    return values;
  };
  return {{make_column(), make_column(), make_column()}, make_column()};
}

}  // namespace

// A step is 96,000 floating-point operations in registers, half multiplications and half additions.
extern "C" EMSCRIPTEN_KEEPALIVE float spin(int step_count, float scale, float shift) {
  std::array<Float4, 12> chains{};
  for (int i = 0; i < 12; ++i) chains[i] = Float4{0, 1, 2, 3} + shift * static_cast<float>(i);
  for (int round = 0; round < 1000 * step_count; ++round) {
    for (Float4& chain : chains) chain = chain * scale + shift;
  }
  Float4 total{};
  for (const Float4 chain : chains) total += chain;
  return sum(total);
}

// A step computes 256 Driver rollouts of 50 time steps, with their features.
extern "C" EMSCRIPTEN_KEEPALIVE float roll(int step_count, bool learned) {
  static const auto kEnvironment = make_environment("driver");
  static const auto kEnsemble = make_exploration_ensemble(kEnvironment->get_task(), 1);
  Random random(1);
  const Eigen::MatrixXf controls = sample_diverse_controls(kEnvironment->get_task(), 256, random);
  const RolloutEngine rollout_engine(
      kEnvironment->get_task(), learned ? static_cast<DynamicsModel&>(*kEnsemble) : *kEnvironment);
  float last = 0;
  for (int step = 0; step < step_count; ++step)
    last = rollout_engine.evaluate_controls(rollout_engine.get_start(), controls).features(0, 0);
  return last;
}

// A step compiles a formula and evaluates it on 500 rows, as the search does.
extern "C" EMSCRIPTEN_KEEPALIVE double score(int step_count) {
  symbolic::OperationCount operation_count = 0;
  symbolic::ConstantOptimizer<Float4> optimizer(
      symbolic::PackedDataset<Float4>(make_random_table(500)), operation_count);
  symbolic::Sum form = make_cart_pole_formula();
  double last = 0;
  for (int step = 0; step < step_count; ++step) last = optimizer.compute_loss(form);
  return last;
}

}  // namespace unfog
