// Asks one labeller about pairs from a fixed pool of clips. label_lab.cpp and participant_lab.cpp
// add the views.
#pragma once

#include "labs/common/preference_view.h"
#include "labs/study/study_config.h"

namespace unfog {

class LabellingLab : public Lab, public AnswerHandler, public RewardExporter, public DataExporter {
 public:
  LabellingLab(Record record, const LabContext& context);

  [[nodiscard]] bool is_busy() const override { return dataset_ && question_id_ == 0; }
  float step() override;
  void submit_answer(int question, Choice choice, int milliseconds) override;
  void undo() override;
  [[nodiscard]] const Record& get_record() const override { return record_; }
  [[nodiscard]] Json get_metrics() const override;
  [[nodiscard]] std::uint64_t compute_digest() const override;
  [[nodiscard]] Json export_reward() const override;
  [[nodiscard]] std::vector<DatasetArray> export_data(const std::string& part) const override;

 protected:
  [[nodiscard]] int get_question_count() const { return static_cast<int>(record_.answers.size()); }
  [[nodiscard]] int get_answer_count() const {
    return get_question_count() - record_.get_skip_count();
  }
  [[nodiscard]] bool is_finished() const {
    return get_question_count() == config_.get_total_question_count();
  }

  // The question, or a prompt for the files if the clips are not loaded.
  [[nodiscard]] View build_question_view() const;

  Record record_;
  StudyConfig config_;
  std::optional<ClipDataset> dataset_;
  std::optional<ClipFeatureSets> features_;
  ClipPair pair_{};
  Eigen::MatrixXf weight_samples_;  // on the linear features, one in each column

 private:
  [[nodiscard]] bool has_question() const { return question_id_ > 0 && !is_finished(); }
  [[nodiscard]] bool can_undo() const;
  [[nodiscard]] bool covers_record(const ClipSet& clips) const;
  void require_clips() const;
  void add_label(const Answer& answer);
  void select_next_pair();
  [[nodiscard]] std::optional<ClipPair> find_scheduled_pair() const;

  PreferenceDataset preferences_;
  std::vector<ClipPair> fixed_pairs_;
  int question_id_ = 0;  // 0 until the first step
};

}  // namespace unfog
