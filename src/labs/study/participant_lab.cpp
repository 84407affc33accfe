// A study as its participant sees it.
#include "labs/study/labelling_lab.h"
#include "labs/study/labs.h"

namespace unfog {
namespace {

class ParticipantLab final : public LabellingLab {
 public:
  using LabellingLab::LabellingLab;

  [[nodiscard]] View build_view() const override {
    const int total_count = config_.get_total_question_count();
    View view = is_finished() ? View() : build_question_view();
    ControlGroup result_controls{"",
                                 {{"Get my result so far", "share", "", "", record_.has_log()},
                                  {"Start as someone else", "switch-participant"},
                                  {"Earlier results", "earlier-results"}}};
    if (is_finished()) {
      view.headline = "Thank you. That was the last one.";
      view.note =
          "Nothing has been sent. Hand your result back to whoever asked you, as a link or a file.";
      std::vector<Control>& controls = result_controls.controls;
      controls[0] = {"Instructions", "brief"};
      controls.insert(controls.begin(), Control{"Get my result", "share", "", "", true, true});
    } else if (dataset_) {
      view.progress = static_cast<float>(get_question_count()) / static_cast<float>(total_count);
      view.note = "You can close this tab, and go on later from the same link.";
      view.controls = {
          {"", {{"Instructions", "brief"}, {"Pause or play", "pause", "", "", true, false, "p"}}}};
    } else if (!record_.settings.get_string("clips").empty()) {
      view.note =
          "Open the study at the address that its organiser gave, or choose its files here.";
    }
    view.controls.push_back(result_controls);
    view.bare = true;
    view.tally = std::to_string(get_question_count()) + " of " + std::to_string(total_count);
    view.status = std::to_string(get_answer_count()) + " answers. " + view.headline;
    return view;
  }
};

}  // namespace

std::unique_ptr<Lab> make_participant_lab(Record record, const LabContext& context) {
  return std::make_unique<ParticipantLab>(std::move(record), context);
}

}  // namespace unfog
