// Symbolic regression for one target: genetic programming (Koza 1992) with optimized constants
// (Kommenda et al. 2020, as in Operon), a Pareto front of error against size, and model selection
// by minimum description length (Rissanen 1978).
//
// Departures: formulas are simplified sums of products, not arbitrary trees; most mutations are
// guided by sparse least squares (guided_mutation.h); and many short runs replace one large
// population, each with its own row subsample and target transform (evolution.h).
//
// Results depend only on the seed, the data and the number of steps. Calling a const member
// function does not affect later steps.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "symbolic/expression.h"

namespace unfog::symbolic {

struct SearchOptions {
  std::vector<std::string> operators = get_operator_names();
  std::uint64_t seed = 1;
};

// An expression, scored exactly as printed on all rows.
struct ScoredFormula {
  Expression expression;
  int node_count = 1;
  double rmse = 0;                // In the target's units.
  double normalized_mse = 0;      // 1 - R².
  double description_length = 0;  // In nats, up to a constant.
};

class Search {
 public:
  // Throws InputError if `options.operators` contains an unknown name.
  explicit Search(const SearchOptions& options = {});
  Search(Search&&) noexcept;
  Search& operator=(Search&&) noexcept;
  ~Search();

  // Sets the data; call it before any function below. `inputs` has one row per sample and one
  // column per variable. A later call with the same column count refits the formulas found so far
  // and warm-starts from them. Throws InputError if there are no rows, the row counts differ, or a
  // value is not finite.
  void set_data(const Eigen::Ref<const Eigen::MatrixXd>& inputs,
                const Eigen::Ref<const Eigen::VectorXd>& targets);

  // Adds `expression`, such as another output's formula in the same variables, as a candidate and
  // as a source of building blocks. The 8 most recent hints are kept.
  void add_hint(const Expression& expression);

  // Advances the search by a fixed operation count, which takes a few milliseconds.
  void step();

  // Increases with every step. One evaluation is the operation count of a 32-node formula on 128
  // rows, so the count is roughly proportional to time.
  [[nodiscard]] std::int64_t get_evaluation_count() const;

  // Whether the best formula fits to rounding error or the noise level, and no longer improves.
  [[nodiscard]] bool is_solved() const;

  // By ascending node count and descending error; never empty. The reference is valid until the
  // next non-const call.
  [[nodiscard]] const std::vector<ScoredFormula>& get_pareto_front() const;
  // Returns the formula on the Pareto front with the minimum description length.
  [[nodiscard]] ScoredFormula get_best_formula() const;

  // Estimates the standard deviation of the target's irreducible noise.
  [[nodiscard]] double estimate_noise_stddev() const;

  // Returns `member_count` formulas that fit about equally well: the best, then near-best ones with
  // bootstrapped constants. They agree where the data constrain the prediction.
  [[nodiscard]] std::vector<Expression> sample_ensemble(int member_count) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace unfog::symbolic
