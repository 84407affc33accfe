// Label: the questions, with the reward that has been learned so far and its exports.
#include "core/string_utils.h"
#include "labs/study/labelling_lab.h"
#include "labs/study/labs.h"
#include "labs/study/study_export.h"
#include "math/top_k.h"

namespace unfog {
namespace {

class LabelLab final : public LabellingLab {
 public:
  using LabellingLab::LabellingLab;

  [[nodiscard]] View build_view() const override {
    View view = build_question_view();
    if (!dataset_) populate_file_help(view);
    if (features_) populate_reward(view);
    view.tally = format_count(get_answer_count(), "answer");
    view.status = std::to_string(get_answer_count()) + " answers. " + view.headline;
    return view;
  }

 private:
  void populate_file_help(View& view) const {
    if (!record_.settings.get_string("clips").empty())
      view.note = "Your answers are kept. Choose the same files again to go on.";
    view.controls[0].controls.push_back({"Try example clips", "example", "clips"});
    view.sheets = {{"What a file looks like",
                    "A row for each step, and any features that you like. The video of walk-1 "
                    "would be walk-1.mp4.",
                    {{"clip", "step", "speed", "effort"},
                     {"walk-1", "0", "1.2", "0.31"},
                     {"walk-1", "1", "1.3", "0.28"},
                     {"walk-2", "0", "0.4", "0.05"}}}};
  }

  void populate_reward(View& view) const {
    constexpr int kEstimateCount = 5;
    view.note =
        "It asks about the pair, of your " + std::to_string(dataset_->get_clips().size()) +
        " clips, that " +
        (config_.query_rule == "information" ? "would tell it most."
                                             : "the rule " + config_.query_rule + " picks.");
    if (is_finished()) view.headline = "This experiment is full";
    view.controls = make_export_controls(get_answer_count() > 0);
    view.controls.back().controls.push_back({"Choose files", "files"});
    view.controls.append_range(dataset_->make_column_controls(record_));
    view.estimates_title =
        features_->neural ? "What you want, in linear terms" : "What it thinks you want";
    const PosteriorSummary summary = summarize_samples(weight_samples_);
    std::vector<int> top_features =
        find_top_k(Eigen::VectorXf(summary.weights.cwiseAbs()), kEstimateCount);
    std::ranges::sort(top_features);
    populate_estimates(dataset_->get_features(), get_answer_count() > 0 ? &summary : nullptr, view);
    const std::vector<WeightEstimate> estimates = std::exchange(view.estimates, {});
    for (const int index : top_features) view.estimates.push_back(estimates[index]);
    if (get_answer_count() == 0) return;
    int best = 0;
    features_->linear.get_matrix().transpose().lazyProduct(summary.weights).maxCoeff(&best);
    view.behaviour.emplace_back(dataset_->render_clip({best, pair_[0]}, 0)).title =
        "Its favourite so far";
  }
};

}  // namespace

std::unique_ptr<Lab> make_label_lab(Record record, const LabContext& context) {
  return std::make_unique<LabelLab>(std::move(record), context);
}

}  // namespace unfog
