// Text and plots that describe Teach's learned reward.
#pragma once

#include "labs/teach/teach_lab.h"

namespace unfog {

// "Try teaching it to ...", and the predicate of a sentence whose subject is the teacher.
std::string format_suggestions(const EnvironmentInfo& info);
std::string describe_preference(const Environment& environment,
                                const Eigen::VectorXd& true_weights);

// `baseline` may be empty. `true_weights` are on the task's features.
Plot make_learning_plot(const std::vector<PosteriorSummary>& summaries,
                        const std::vector<PosteriorSummary>& baseline,
                        const std::optional<Eigen::VectorXd>& true_weights);

Plot make_evaluation_plot(const std::map<int, EvaluationPoint>& evaluations);

Plot make_prediction_error_plot(const PreferenceTask& task,
                                const std::vector<float>& prediction_errors);

}  // namespace unfog
