#include "symbolic/population.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace unfog::symbolic {
namespace {

// A loss ratio closer to 1 usually means a refit of the same formula.
constexpr double kMinImprovementRatio = 0.999;

}  // namespace

double Population::get_loss_bound(int complexity) const {
  double min_loss = kInfinity;
  for (int i = 0; i <= std::min(complexity, kMaxComplexity); ++i)
    min_loss = std::min(min_loss, individuals_[i].loss);
  return min_loss;
}

bool Population::try_insert(Individual individual) {
  if (individual.complexity > kMaxComplexity) return false;
  const double incumbent_loss = individuals_[individual.complexity].loss;
  if (individual.loss >= kMinImprovementRatio * incumbent_loss && individual.loss != incumbent_loss)
    return false;
  individuals_[individual.complexity] = std::move(individual);
  return true;
}

std::vector<Individual*> Population::get_pareto_front() {
  std::vector<Individual*> front;
  double min_loss = kInfinity;
  for (Individual& individual : individuals_) {
    if (individual.loss >= kMinImprovementRatio * min_loss) continue;
    min_loss = individual.loss;
    front.push_back(&individual);
  }
  return front;
}

std::vector<Individual*> Population::get_tied_individuals() {
  const Individual& best = *get_pareto_front().back();
  std::vector<Individual*> tied;
  for (int complexity = best.complexity;
       complexity <= std::min(best.complexity + kComplexitySlack, kMaxComplexity); ++complexity) {
    if (individuals_[complexity].loss == best.loss) tied.push_back(&individuals_[complexity]);
  }
  return tied;
}

Individual& Population::select_parent(Random& random) {
  std::vector<Individual*> candidates = get_pareto_front();
  if (random.sample_uniform() < 0.15F) {
    candidates.clear();
    for (Individual& individual : individuals_) {
      if (individual.loss < kInfinity) candidates.push_back(&individual);
    }
  }
  const int candidate_count = static_cast<int>(candidates.size());
  Individual* selected = candidates[random.sample_index(candidate_count)];
  Individual* competitor = candidates[random.sample_index(candidate_count)];
  if (competitor->child_count < selected->child_count) selected = competitor;
  ++selected->child_count;
  return *selected;
}

double compute_description_length(double loss, int row_count, int parameter_count, int node_count) {
  constexpr double kNatsPerNode = 2;
  return 0.5 * std::max(row_count - parameter_count, 0) * std::log(std::max(loss, kExactLoss)) +
         0.5 * parameter_count * std::log(row_count) + kNatsPerNode * node_count;
}

}  // namespace unfog::symbolic
