#include "labs/study/aggregation_report.h"

#include <nlohmann/json.hpp>

#include "labs/common/python_export.h"

namespace unfog {
namespace {

std::vector<double> to_vector(const Eigen::VectorXd& values) {
  return {values.data(), values.data() + values.size()};
}

Json to_json_or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

}  // namespace

AggregationReport::AggregationReport(const ClipDataset& dataset, const ClipFeatureSets& features,
                                     const PreferenceDataset& preferences)
    : dataset_(dataset),
      features_(features),
      preferences_(preferences),
      model_(features.linear, features.get_model_features(), preferences.labels,
             static_cast<int>(preferences.labellers.size())) {}

double AggregationReport::compute_similarity(const LabellerStats& stats) const {
  return stats.weights.normalized().dot(model_.get_linear_weights().normalized());
}

Json AggregationReport::get_metrics() const {
  Json labellers = Json::array();
  Eigen::VectorXd directions = Eigen::VectorXd::Zero(features_.linear.get_feature_count());
  double count = 0;
  int answer_count = 0;
  for (const LabellerStats& stats : model_.get_labeller_stats()) {
    labellers.push_back(
        {{"name", preferences_.labellers[labellers.size()]},
         {"answers", stats.answer_count},
         {"skipped", stats.skip_count},
         {"reliability", stats.reliability},
         {"flagged", stats.is_random},
         {"differs", stats.has_individual_reward},
         {"weights", to_vector(features_.linear.unscale_weights(stats.weights))},
         {"similarity", compute_similarity(stats)},
         {"checks", stats.repeat_count},
         {"checks_passed", stats.consistent_repeat_count},
         {"seconds", stats.median_seconds > 0 ? Json(stats.median_seconds) : Json()}});
    directions += stats.weights.normalized();
    count += stats.weights.normalized().squaredNorm();
    answer_count += stats.answer_count;
  }
  return {
      {"features", dataset_.get_clips().table.names},
      {"weights", to_vector(features_.linear.unscale_weights(model_.get_linear_weights()))},
      {"accuracy", to_json_or_null(model_.compute_accuracy(false).get_fraction())},
      {"labellers", labellers},
      {"reward", features_.neural ? "neural" : "linear"},
      {"answers", answer_count},
      {"unflagged_accuracy", to_json_or_null(model_.compute_accuracy(true).get_fraction())},
      {"agreement", to_json_or_null(model_.compute_agreement())},
      {"similarity",
       count > 1.5 ? Json((directions.squaredNorm() - count) / (count * (count - 1))) : Json()}};
}

Json AggregationReport::export_reward() const {
  std::vector<Eigen::MatrixXf> layers =
      features_.get_model_features().export_layers(model_.get_weights());
  int answer_count = 0;
  for (const LabellerStats& stats : model_.get_labeller_stats()) answer_count += stats.answer_count;
  const Eigen::VectorXd returns =
      features_.get_model_features().get_matrix().cast<double>().transpose().lazyProduct(
          model_.get_weights());
  const Environment* const environment = dataset_.get_environment();
  // The exported task features are the per-step features multiplied by the step count.
  if (environment != nullptr)
    layers[0].topRows(layers[0].rows() - 1) /=
        static_cast<float>(environment->get_task().get_step_count());
  return {{"python",
           environment != nullptr
               ? export_reward_as_python(*environment, layers, answer_count)
               : export_reward_as_python(dataset_.get_clips().table.names, layers, answer_count)},
          {"returns", to_vector(returns)}};
}

}  // namespace unfog
