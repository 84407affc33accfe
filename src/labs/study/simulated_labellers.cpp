#include "labs/study/simulated_labellers.h"

#include "core/string_utils.h"
#include "evaluation/simulated_teacher.h"
#include "labs/study/clip_dataset.h"
#include "labs/study/labs.h"

namespace unfog {

SubmissionSet simulate_submissions(int labeller_count, const Eigen::VectorXd& true_weights,
                                   std::uint64_t seed) {
  constexpr int kQuestionCount = 50;
  ClipDataset dataset("driver");
  Record invitation{"study", Settings(get_study_descriptor().settings),
                    dataset.get_environment()->get_version()};
  invitation.settings.assign({{"role", "participant"},
                              {"questions", std::to_string(kQuestionCount)},
                              {"repeats", "0"},
                              {"seed", std::to_string(seed)}});
  dataset.generate_clips(seed);
  dataset.finalize();
  const std::vector<ClipPair> pairs = dataset.select_fixed_pairs(kQuestionCount, seed);
  const Eigen::VectorXd returns =
      dataset.get_clips().compute_feature_sums().transpose().lazyProduct(true_weights);
  SubmissionSet submissions;
  for (int labeller = 1; labeller <= labeller_count; ++labeller) {
    const bool is_random = labeller % 5 == 0;
    Random random(seed, "labeller", labeller);
    Record record = invitation;
    record.participant = "p" + format_hexadecimal(labeller).substr(4);
    for (const ClipPair& pair : pairs) {
      Answer& answer = record.answers.emplace_back(dataset.make_answer(pair));
      answer.labeller = is_random ? "random" : "weak";
      answer.choice = is_random ? static_cast<Choice>(random.sample_index(3))
                                : simulate_choice("weak", returns.segment(pair[0], 1),
                                                  returns.segment(pair[1], 1), {}, random);
    }
    submissions.push_back(
        {(is_random ? "simulated clicker " : "simulated teacher ") + std::to_string(labeller),
         record});
  }
  return submissions;
}

}  // namespace unfog
