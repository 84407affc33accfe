#include <algorithm>

#include "core/string_utils.h"
#include "labs/study/aggregation_report.h"
#include "math/top_k.h"

namespace unfog {
namespace {

std::string format_optional_percent(std::optional<double> fraction) {
  return fraction ? format_percent(*fraction) : "-";
}

}  // namespace

void AggregationReport::populate_view(View& view) const {
  const std::vector<LabellerStats>& labeller_stats = model_.get_labeller_stats();
  const auto flagged = std::ranges::count(labeller_stats, true, &LabellerStats::is_random);
  view.note = "Held-out accuracy is " +
              format_optional_percent(model_.compute_accuracy(false).get_fraction());
  if (flagged > 0) {
    view.note += ", and " + format_optional_percent(model_.compute_accuracy(true).get_fraction()) +
                 " without the " + std::to_string(flagged) + " flagged as clicking at random";
  }
  if (const auto agreement = model_.compute_agreement())
    view.note +=
        ". Two labellers answer a pair alike " + format_percent(*agreement) + " of the time";
  view.note += ".";
  ClipPair extremes{};
  const Eigen::VectorXf returns =
      features_.get_model_features().get_matrix().transpose().lazyProduct(
          model_.get_weights().cast<float>());
  returns.maxCoeff(extremes.data());
  returns.minCoeff(&extremes[1]);
  for (const int side : {0, 1})
    view.stage.emplace_back(dataset_.render_clip(extremes, side)).title =
        side == 0 ? "The best clip, by the pooled reward" : "The worst";
  view.sheets = {make_reward_table(), make_labeller_table()};
  if (labeller_stats.size() > 1) view.plots = {make_labeller_plot()};
}

TableView AggregationReport::make_reward_table() const {
  TableView table{
      "The pooled reward",
      std::string(features_.neural
                      ? "The reward is neural, and these are the best linear weights beside it. "
                      : "") +
          "A weight is per unit of its feature. Importance is how far the feature moves returns, "
          "as a share of the most.",
      {{"Feature", "Weight", "90% likely", "Importance"}}};
  const Eigen::VectorXd& weights = model_.get_linear_weights();
  const Eigen::VectorXd scales =
      features_.linear.unscale_weights(Eigen::VectorXd::Ones(weights.size()));
  for (int i = 0; i < weights.size(); ++i) {
    const auto [low, high] = compute_credible_interval(model_.get_linear_samples().row(i));
    table.rows.push_back(
        {dataset_.get_clips().table.names[i], format_significant(scales[i] * weights[i], 3),
         format_significant(scales[i] * low, 3) + " to " + format_significant(scales[i] * high, 3),
         format_percent(std::fabs(weights[i]) / std::max(1e-300, weights.cwiseAbs().maxCoeff()))});
  }
  return table;
}

TableView AggregationReport::make_labeller_table() const {
  constexpr int kMaxRowCount = 200;
  const std::vector<LabellerStats>& labeller_stats = model_.get_labeller_stats();
  TableView table{
      "Labellers, least reliable first",
      "Their own reward is in brief. The table of labellers, above, saves all of it.",
      {{"Name", "Answers", "Reliability", "Repeats alike", "Seconds each", "Their own reward"}}};
  std::vector<double> negated_reliabilities;
  negated_reliabilities.reserve(labeller_stats.size());
  for (const LabellerStats& stats : labeller_stats)
    negated_reliabilities.push_back(-stats.reliability);
  const std::vector<Feature> features = dataset_.get_features();
  for (const int index : find_top_k(negated_reliabilities, kMaxRowCount)) {
    const LabellerStats& stats = labeller_stats[index];
    std::string description = stats.has_individual_reward ? "Unlike the rest: " : "";
    description += join_names(find_top_k(Eigen::VectorXd(stats.weights.cwiseAbs()), 2), [&](int i) {
      return stats.weights[i] > 0 ? features[i].positive_description
                                  : features[i].negative_description;
    });
    if (stats.is_random || stats.answer_count == 0)
      description = stats.is_random ? "Flagged: clicks at random" : "-";
    table.rows.push_back({preferences_.labellers[index], std::to_string(stats.answer_count),
                          format_percent(stats.reliability),
                          stats.repeat_count > 0 ? std::to_string(stats.consistent_repeat_count) +
                                                       " of " + std::to_string(stats.repeat_count)
                                                 : "-",
                          stats.median_seconds > 0 ? format_fixed(stats.median_seconds, 1) : "-",
                          description});
  }
  return table;
}

Plot AggregationReport::make_labeller_plot() const {
  Plot plot{"Each labeller against the pool",
            "Cosine of their own reward with the pooled one",
            "Reliability",
            false,
            {{.name = "Counted", .colour = "blue", .dots = true},
             {.name = "Flagged", .colour = "red", .dots = true}}};
  for (const LabellerStats& stats : model_.get_labeller_stats()) {
    plot.series[stats.is_random ? 1 : 0].x.push_back(static_cast<float>(compute_similarity(stats)));
    plot.series[stats.is_random ? 1 : 0].y.push_back(static_cast<float>(stats.reliability));
  }
  return plot;
}

}  // namespace unfog
