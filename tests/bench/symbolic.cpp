// The Wasm exports of the symbolic regression benchmarks. tests/bench/symbolic.ts measures the
// time.
#include <emscripten.h>

#include <array>
#include <optional>
#include <string>

#include "symbolic/expression_printer.h"
#include "symbolic/search.h"
#include "symbolic_recovery_check.h"

namespace unfog::symbolic::bench {
namespace {

struct BenchmarkState {
  RegressionDataset dataset;
  Search search;
  std::string formula_text;
};

BenchmarkState& get_state() {
  static BenchmarkState state;
  return state;
}

// In the order of `SUITES` in symbolic.ts.
const std::vector<Problem>& get_problems(int suite) {
  static const std::array suites{make_control_problems(), make_strogatz_problems(),
                                 make_physics_problems(false), make_physics_problems(true)};
  return suites.at(suite);
}

}  // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE int problem_count(int suite) {
  return static_cast<int>(get_problems(suite).size());
}

EMSCRIPTEN_KEEPALIVE const char* problem_name(int suite, int index) {
  return get_problems(suite).at(index).name;
}

EMSCRIPTEN_KEEPALIVE void draw_data(int suite, int index, double noise, int seed) {
  get_state().dataset = generate_dataset(get_problems(suite).at(index), noise, seed);
  get_state().search = Search({.seed = static_cast<std::uint64_t>(seed)});
}

EMSCRIPTEN_KEEPALIVE void start() {
  get_state().search.set_data(get_state().dataset.inputs, get_state().dataset.targets);
}

// Returns whether the search is solved.
EMSCRIPTEN_KEEPALIVE bool step() {
  get_state().search.step();
  return get_state().search.is_solved();
}

EMSCRIPTEN_KEEPALIVE double evaluations() {
  return static_cast<double>(get_state().search.get_evaluation_count());
}

EMSCRIPTEN_KEEPALIVE double unexplained() {
  return get_state().search.get_best_formula().normalized_mse;
}

EMSCRIPTEN_KEEPALIVE bool recovered(bool noisy) {
  const Expression expression = get_state().search.get_best_formula().expression;
  return noisy ? has_correct_structure(expression, get_state().dataset)
               : is_exact_recovery(expression, get_state().dataset);
}

EMSCRIPTEN_KEEPALIVE const char* formula() {
  get_state().formula_text = to_text(get_state().search.get_best_formula().expression);
  return get_state().formula_text.c_str();
}

}  // extern "C"

}  // namespace unfog::symbolic::bench
