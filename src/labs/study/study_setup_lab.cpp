#include <nlohmann/json.hpp>

#include "core/string_utils.h"
#include "labs/study/labs.h"
#include "labs/study/publication.h"
#include "labs/study/study_identity.h"

namespace unfog {
namespace {

// The organiser's page: the study's settings, and a preview of one pair.
class StudySetupLab final : public Lab, public StudyPublisher {
 public:
  StudySetupLab(Record record, const LabContext& context)
      : record_(std::move(record)), config_(record_) {
    require_no_events(record_);
    dataset_ = load_dataset(config_, record_, context);
    if (!dataset_) return;
    dataset_->finalize();
    pair_ = dataset_->select_fixed_pairs(1, config_.seed)[0];
  }

  [[nodiscard]] bool is_busy() const override { return false; }
  float step() override { return 0; }
  [[nodiscard]] const Record& get_record() const override { return record_; }

  [[nodiscard]] View build_view() const override {
    View view{.headline = "Set up a study"};
    view.tally = format_count(config_.get_total_question_count(), "pair") + " for each person";
    view.status = view.headline + ". " + view.tally;
    view.note =
        "Participants see only your instructions, the clips and their progress. Each ends with a "
        "result to hand back to you. Nothing is sent anywhere.";
    const bool has_user_clips = config_.task == kOwnClips;
    if (has_user_clips)
      view.note =
          "To give others your clips, unfog study packs them with this page into a folder for any "
          "static host. A link alone asks them for the files.";
    for (const int side : {0, 1}) {
      if (dataset_)
        view.stage.emplace_back(dataset_->render_clip(pair_, side)).title =
            side == 0 ? "A pair like those it will show" : "Its other side";
    }
    const auto questions = static_cast<float>(config_.question_count);
    const auto repeats = static_cast<float>(config_.repeat_count);
    view.sliders = {{"Questions", "questions", questions, std::max(1.F, repeats),
                     std::max(100.F, questions), 1},
                    {"Repeats, to check attention", "repeats", repeats, 0,
                     std::min(std::max(10.F, repeats), questions), 1}};
    view.controls = {make_choice_controls(record_.settings, "task"),
                     make_choice_controls(record_.settings, "pairs")};
    if (has_user_clips) view.controls.push_back({"", {{"Choose files", "files"}}});
    if (dataset_) view.controls.append_range(dataset_->make_column_controls(record_));
    view.controls.push_back(
        {"",
         {{"Write the instructions", "write", "instructions"},
          {"Get the link", "invite", "", "", dataset_.has_value(), true},
          {"Pool its results", "open", "#v=1&lab=pool&study=" + compute_study_id(record_), "",
           dataset_.has_value()}}});
    if (!config_.instructions.empty())
      view.sheets = {{"Instructions", "", {{"How they begin"}, {config_.instructions}}}};
    return view;
  }

  [[nodiscard]] Json get_metrics() const override { return {{"study", compute_study_id(record_)}}; }

  [[nodiscard]] Json get_publication() const override {
    if (!dataset_ || dataset_->get_environment() != nullptr)
      throw InputError(ErrorCode::kInvalidState,
                       "Only a study of own clips can be published, and its clips must be loaded.");
    return plan_publication(*dataset_, config_, record_.settings);
  }

  [[nodiscard]] std::uint64_t compute_digest() const override {
    return hash_metrics(get_metrics());
  }

 private:
  Record record_;
  StudyConfig config_;
  std::optional<ClipDataset> dataset_;
  ClipPair pair_{};
};

}  // namespace

std::unique_ptr<Lab> make_study_setup_lab(Record record, const LabContext& context) {
  return std::make_unique<StudySetupLab>(std::move(record), context);
}

}  // namespace unfog
