#include "labs/teach/report.h"

namespace unfog {
namespace {

template <class GetValue>
Series make_series(std::string name, std::string colour,
                   const std::vector<PosteriorSummary>& summaries, GetValue get_value) {
  Series series{
      .name = std::move(name), .colour = std::move(colour), .dots = summaries.size() == 1};
  for (const PosteriorSummary& summary : summaries) {
    series.x.push_back(static_cast<float>(summary.answer_count));
    series.y.push_back(static_cast<float>(get_value(summary)));
  }
  return series;
}

}  // namespace

std::string format_suggestions(const EnvironmentInfo& info) {
  std::string text = "Try teaching it to ";
  for (const RewardPreset& preset : info.reward_presets) {
    const bool is_last = &preset == &info.reward_presets.back();
    text += is_last ? "or " + preset.description + "." : preset.description + ", ";
  }
  return text;
}

std::string describe_preference(const Environment& environment,
                                const Eigen::VectorXd& true_weights) {
  if (environment.get_task().has_engineered_features)
    return "'s hidden reward is marked ▲ under the agent's beliefs.";
  Eigen::Index max_index = 0;
  if (true_weights.maxCoeff(&max_index) < 1) return " wants a mixture of tricks.";
  return " wants it to " + environment.get_info().reward_presets[max_index].description + ".";
}

Plot make_learning_plot(const std::vector<PosteriorSummary>& summaries,
                        const std::vector<PosteriorSummary>& baseline,
                        const std::optional<Eigen::VectorXd>& true_weights) {
  Plot plot{.title = "How well it knows the reward", .x_label = "Answers", .y_label = "Alignment"};
  Series expected = make_series("Its own estimate", "agent", summaries,
                                [](const PosteriorSummary& summary) { return summary.confidence; });
  for (const PosteriorSummary& summary : summaries) {
    expected.low.push_back(summary.confidence_interval.low);
    expected.high.push_back(summary.confidence_interval.high);
  }
  plot.series.push_back(expected);
  if (!true_weights) return plot;
  const auto true_alignment = [&](const PosteriorSummary& summary) {
    return summary.weights.cast<double>().dot(*true_weights);
  };
  plot.series.push_back(make_series("True", "left", summaries, true_alignment));
  if (!baseline.empty())
    plot.series.push_back(
        make_series("True, with random pairs", "right", baseline, true_alignment));
  return plot;
}

Plot make_evaluation_plot(const std::map<int, EvaluationPoint>& evaluations) {
  Series score{.name = "Score", .colour = "agent", .dots = evaluations.size() == 1};
  Series epic{.name = "EPIC distance to the true reward", .colour = "left", .dots = score.dots};
  for (const auto& [question_count, metrics] : evaluations) {
    score.x.push_back(static_cast<float>(question_count));
    score.y.push_back(static_cast<float>(metrics.score));
    epic.y.push_back(static_cast<float>(metrics.epic));
  }
  epic.x = score.x;
  return {.title = "How well it does",
          .x_label = "Questions",
          .y_label = "Score or distance",
          .series = {score, epic}};
}

Plot make_prediction_error_plot(const PreferenceTask& task,
                                const std::vector<float>& prediction_errors) {
  Series series;
  series.name = "On each new episode";
  series.colour = "agent";
  // Episode 0 is omitted: the model has no data yet, so its error has no scale.
  for (std::size_t episode = 1; episode < prediction_errors.size(); ++episode) {
    series.x.push_back(static_cast<float>(episode * task.get_step_count()));
    series.y.push_back(prediction_errors[episode]);
  }
  return {.title = "How well it knows the world",
          .x_label = "Real steps",
          .y_label = "Model error",
          .logarithmic = true,
          .series = {series}};
}

}  // namespace unfog
