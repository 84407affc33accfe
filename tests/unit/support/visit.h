// Runs a simulated visitor against Teach, through its view alone.
#pragma once

#include <memory>

#include "labs/teach/teach_descriptor.h"
#include "labs/teach/teach_lab.h"
#include "support/simulated_visitors.h"

namespace unfog {

struct VisitResult {
  std::vector<bool> is_satisfied;  // after each number of answers, from 0
  int absurd_pair_count = 0;
  int convergence_answer_count = -1;  // when the page first says that more answers would add little
};

class VisitRunner {
 public:
  // Visits with the same task and seed share their exploration.
  VisitResult run_visit(const Visitor& visitor, const Assignments& assignments, int answer_count,
                        double flip_probability) {
    constexpr double kIndifference = 0.03;
    Record record{.lab = "teach",
                  .settings = Settings(get_teach_descriptor().settings),
                  .format_version = kTeachFormatVersion};
    record.settings.assign(assignments);
    Random random(record.settings.get_int64("seed"), visitor.wish.name);
    lab_ = std::make_unique<TeachLab>(std::move(record), RunMode::kBatch, lab_.get());
    VisitResult result;
    for (int index = 0;; ++index) {
      while (lab_->is_busy()) lab_->step();
      const View view = lab_->build_view();
      result.is_satisfied.push_back(visitor.is_satisfied(ObservedClip(view.behaviour[0])));
      if (result.convergence_answer_count < 0 && view.note.starts_with("More answers"))
        result.convergence_answer_count = index;
      if (index == answer_count) return result;
      const Question& question = view.question[0];
      const ObservedClip left(question.left);
      const ObservedClip right(question.right);
      result.absurd_pair_count +=
          static_cast<int>(visitor.is_absurd(left) && visitor.is_absurd(right));
      const double difference = visitor.compute_utility(left) - visitor.compute_utility(right);
      const bool is_flipped = random.sample_uniform() < flip_probability;
      const Choice side = (difference > 0) != is_flipped ? Choice::kLeft : Choice::kRight;
      lab_->submit_answer(question.id,
                          std::fabs(difference) < kIndifference ? Choice::kEqual : side, 0);
    }
  }

  [[nodiscard]] const TeachLab& get_lab() const { return *lab_; }

 private:
  std::unique_ptr<TeachLab> lab_;
};

}  // namespace unfog
