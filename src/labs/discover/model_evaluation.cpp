#include "labs/discover/model_evaluation.h"

#include "models/neural_ensemble.h"
#include "models/symbolic_ensemble.h"

namespace unfog {
namespace {

constexpr int kMemberCount = 7;
constexpr int kRounds = 4;
constexpr int kFinalRounds = 16;
constexpr int kEvaluationEpisodes = 2;
constexpr std::size_t kMaxPendingCount = 32;  // each holds a copy of the model

}  // namespace

ModelEvaluation::ModelEvaluation(const std::string& kind, const EnvironmentSpec& spec,
                                 const std::string& operators, std::uint64_t seed)
    : seed_(seed) {
  if (kind == "symbolic") {
    model_ = std::make_unique<SymbolicEnsemble>(spec, kMemberCount, operators, seed);
    errors_ = {.name = "Equations", .colour = "left"};
  } else {
    const NeuralEnsembleConfig config{
        .member_count = kMemberCount, .probabilistic = true, .updates_per_round = 200};
    model_ = std::make_unique<NeuralEnsemble>(spec, config, Random(seed, "model"));
    errors_ = {.name = "Networks", .colour = "right"};
  }
  returns_ = errors_;
}

void ModelEvaluation::begin_refit(bool is_final) {
  round_ = 0;
  round_count_ = is_final ? kFinalRounds : kRounds;
}

void ModelEvaluation::train() { model_->finalize_training(round_++, round_count_); }

float ModelEvaluation::compute_ood_error(const Environment& environment) const {
  Random random(0, "survey");
  const Transitions transitions = environment.sample_transitions(512, random);
  return model_->compute_rmse(transitions,
                              compute_row_stddevs(model_->compute_deltas(transitions)));
}

void ModelEvaluation::record_metrics(const std::shared_ptr<const Environment>& environment,
                                     int real_steps) {
  errors_.x.push_back(static_cast<float>(real_steps));
  errors_.y.push_back(compute_ood_error(*environment));
  if (pending_.size() == kMaxPendingCount) pending_.pop_front();
  pending_.emplace_back(real_steps, PlannerEvaluation(environment, model_->clone_for_inference(),
                                                      kEvaluationEpisodes, seed_));
}

void ModelEvaluation::evaluate_pending() {
  auto& [real_steps, evaluation] = pending_.front();
  evaluation.step();
  if (!evaluation.is_done()) return;
  returns_.x.push_back(static_cast<float>(real_steps));
  returns_.y.push_back(static_cast<float>(evaluation.get_mean_return()));
  pending_.pop_front();
}

}  // namespace unfog
