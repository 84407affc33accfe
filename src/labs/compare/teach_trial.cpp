#include "labs/compare/teach_trial.h"

#include <utility>

namespace unfog {

TeachTrial::TeachTrial(std::vector<Settings> variants, int format_version, std::int64_t seed,
                       bool along_planning)
    : variants_(std::move(variants)),
      format_version_(format_version),
      along_planning_(along_planning) {
  for (Settings& settings : variants_) settings.assign({{"seed", std::to_string(seed)}});
  curves.resize(variants_.size() * kMetricCount);
  start_next_variant();
}

void TeachTrial::start_next_variant() {
  experiment_ = std::make_unique<TeachLab>(
      Record{
          .lab = "teach", .settings = variants_[variant_index_], .format_version = format_version_},
      along_planning_ ? RunMode::kBatch : RunMode::kComparison, experiment_.get());
}

bool TeachTrial::step() {
  constexpr std::array kRounds{0, 1, 2, 3, 5, 8, 12, 18, 25};
  if (experiment_->is_busy()) {
    experiment_->step();
    return true;
  }
  if (along_planning_) {
    const int rounds = kRounds[get_curve(kTrueReturn).x.size()];
    const ProxyAndTrueReturn returns = experiment_->measure_overoptimization(rounds);
    get_curve(kTrueReturn).add(rounds, returns.true_return);
    get_curve(kLearnedReturn).add(rounds, returns.proxy_return);
    if (rounds < kRounds.back()) return true;
  } else {
    for (const auto& [questions, metrics] : experiment_->get_evaluations()) {
      get_curve(kScore).add(questions, metrics.score);
      get_curve(kEpic).add(questions, metrics.epic);
      get_curve(kCrashes).add(questions, metrics.crash_count);
      if (metrics.alignment) get_curve(kAlignment).add(questions, *metrics.alignment);
    }
  }
  const bool has_next_variant = ++variant_index_ < std::ssize(variants_);
  has_next_variant ? start_next_variant() : experiment_.reset();
  return has_next_variant;
}

}  // namespace unfog
