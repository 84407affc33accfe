// Three estimators of a biased coin's probability of heads. Each adds pseudo-observations, half of
// them heads, to the observed flips; they differ in the pseudo-count.
#include <algorithm>
#include <cmath>

#include "core/string_utils.h"
#include "labs/common/lecture_labs.h"
#include "math/random.h"

namespace unfog {
namespace {

constexpr int kFlipCount = 1000;

class CoinTrial final : public Trial {
 public:
  // The random stream does not depend on `method`, so all methods observe the same flips.
  CoinTrial(double heads_probability, std::string method, std::uint64_t seed)
      : heads_probability_(heads_probability), method_(std::move(method)), random_(seed, "coin") {}

  // Step sizes grow geometrically, so the points are evenly spaced on a logarithmic axis.
  bool step() override {
    for (const int end = std::min(get_next_evaluation_step(flip_count_), kFlipCount);
         flip_count_ < end; ++flip_count_)
      head_count_ += static_cast<int>(random_.sample_uniform() < heads_probability_);
    const double pseudo_count = get_pseudo_count();
    estimate_ = (head_count_ + pseudo_count / 2) / (flip_count_ + pseudo_count);
    curves[0].add(flip_count_, compute_error());
    return flip_count_ < kFlipCount;
  }

  [[nodiscard]] std::vector<Metric> get_metrics() const override {
    return {{"estimate", "Estimate", estimate_}, {"error", "Error", compute_error()}};
  }

  [[nodiscard]] Scene build_scene(const std::string& color) const override {
    const auto true_probability = static_cast<float>(heads_probability_);
    return {.caption = format_fixed(estimate_, 2) + " after " + format_count(flip_count_, "flip") +
                       ". The line marks the true chance.",
            .ground = "card",
            .scenery =
                {{"box", "line", {{0, 0}, {1, 0.1F}}},
                 {"box", color, {{0, 0}, {static_cast<float>(estimate_), 0.1F}}},
                 {"line", "ink", {{true_probability, -0.05F}, {true_probability, 0.15F}}, 0.005F}},
            .camera = {{0, -0.05F, 1, 0.15F}},
            .framed = true};
  }

 private:
  [[nodiscard]] double get_pseudo_count() const {
    if (method_ == "laplace") return 2;
    return method_ == "minimax" ? std::sqrt(flip_count_) : 0;
  }
  [[nodiscard]] double compute_error() const { return std::fabs(estimate_ - heads_probability_); }

  double heads_probability_;
  std::string method_;
  Random random_;
  int flip_count_ = 0, head_count_ = 0;
  double estimate_ = 0.5;  // `build_scene` can be called before the first `step`.
};

LectureSpec make_spec(const Settings& settings) {
  return {.headline = "How often does it land heads?",
          .note = "Each bar runs from 0 to 1, and is filled as far as the estimate.",
          .methods = {{"laplace", "Laplace"}, {"frequency", "Frequency"}, {"minimax", "Minimax"}},
          .create_trial = make_trial_factory<CoinTrial>(settings.get_double("chance")),
          .plots = {{.title = "How far off each is",
                     .x_label = "Flips",
                     .y_label = "Error",
                     .logarithmic_x = true}},
          .scene_count = 3,
          .default_seed_count = 32};
}

}  // namespace

LabDescriptor make_coin_descriptor() {
  return make_lecture_lab(
      {.name = "coin",
       .title = "Coin",
       .guide = "Imagined flips pull an estimate towards a half. That helps while real flips are "
                "few, unless the coin is very biased.",
       .settings = {make_number_setting("chance", "Chance", "The true chance of heads.", 0.7, 0,
                                        1)},
       .presets = {{"biased", "A biased coin", {}}, {"rare", "Rare heads", {{"chance", "0.02"}}}}},
      {"laplace", "frequency", "minimax"}, make_spec);
}

}  // namespace unfog
