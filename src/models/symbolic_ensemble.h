// The symbolic ensemble of Symbolic-PETS (Kamienny and Lamprier 2022): one symbolic regression
// search for each state variable, warm-started as data arrives.
//
// Departures: the poster runs Operon once for each member. Here the members are the near-best
// formulas of one search, and duplicates are removed, so planning in an exact model is as fast as
// in a simulator. Each search is seeded with the others' formulas, since they often share terms.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/ensemble.h"
#include "symbolic/compiled_expression.h"
#include "symbolic/search.h"

namespace unfog {

// The best equation found for one state variable.
struct LearnedEquation {
  std::string text, latex;
  std::optional<double> normalized_mse;  // 1 - R². Empty before any data has arrived.
  bool is_exact = false;
};

class SymbolicEnsemble final : public Ensemble {
 public:
  SymbolicEnsemble(const EnvironmentSpec& spec, int max_member_count, const std::string& operators,
                   std::uint64_t seed);

  void update_members() override;
  void finalize_training(int /*round*/, int /*round_count*/) override { update_members(); }
  [[nodiscard]] bool is_exact() const override;
  [[nodiscard]] int get_member_count() const override { return static_cast<int>(members_.size()); }
  [[nodiscard]] std::unique_ptr<DynamicsModel> clone_for_inference() const override {
    return std::make_unique<SymbolicEnsemble>(*this);
  }
  void add_to_hash(Hash& hash) const override;

  // The best equation for each state variable as plain text, or none before any data has arrived.
  [[nodiscard]] std::vector<std::string> format_equations() const;

  // One for each state variable. Before any data has arrived, they are placeholders.
  [[nodiscard]] std::vector<LearnedEquation> describe_equations() const;

 private:
  void set_inputs(const Batch& states, const Batch& actions) override;
  const Batch& predict_member(int member) override;

  [[nodiscard]] std::vector<std::string> get_input_names(
      std::string StateVariable::* name_field) const;
  void set_search_data();
  void select_members();

  int max_member_count_;
  std::vector<int> input_indices_;  // All state variables except output-only ones.
  std::shared_ptr<std::vector<symbolic::Search>> searches_;  // Unused by inference clones.
  std::vector<symbolic::ScoredFormula> best_formulas_;
  std::vector<std::vector<symbolic::Expression>> members_;
  std::vector<symbolic::CompiledExpressions> programs_;  // One for each member.
  Batch inputs_;
  std::vector<Batch> predictions_;
};

}  // namespace unfog
