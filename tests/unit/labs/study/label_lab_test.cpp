#include <nlohmann/json.hpp>
#include <set>

#include "labs/study/labs.h"
#include "preferences/acquisition.h"
#include "support/test_support.h"

namespace unfog {
namespace {

constexpr int kClipCount = 40;

// Clips of one row. The clip with index i is named i.
std::shared_ptr<const ClipSet> make_clips(const Eigen::MatrixXd& values) {
  ClipSet clips{.table = {.names = {"a", "b", "c"}, .values = values}};
  for (int clip = 0; clip < kClipCount; ++clip) {
    clips.names.push_back(std::to_string(clip));
    clips.row_offsets.push_back(clip + 1);
  }
  clips.has_video.assign(kClipCount, true);  // so that a question names its clips
  validate_and_fingerprint(clips);
  return std::make_shared<const ClipSet>(std::move(clips));
}

// Answers 15 questions by `true_returns`, and returns the learned returns.
Eigen::VectorXd learn_returns(const Assignments& assignments, const Eigen::MatrixXd& values,
                              const Eigen::VectorXd& true_returns) {
  const LabDescriptor descriptor = make_label_descriptor();
  Record record{.lab = "label", .settings = Settings(descriptor.settings)};
  record.settings.assign(assignments);
  const std::unique_ptr<Lab> lab = descriptor.create(record, {.clips = make_clips(values)});
  lab->step();
  for (int i = 0; i < 15; ++i) {
    const Question question = lab->build_view().question.at(0);
    const bool is_left_better = true_returns[std::stoi(question.left.video)] >
                                true_returns[std::stoi(question.right.video)];
    dynamic_cast<AnswerHandler&>(*lab).submit_answer(
        question.id, is_left_better ? Choice::kLeft : Choice::kRight, 0);
  }
  const auto returns =
      dynamic_cast<RewardExporter&>(*lab).export_reward()["returns"].get<std::vector<double>>();
  return Eigen::VectorXd::Map(returns.data(), kClipCount);
}

TEST(SlowLabelTest, EveryRuleLearnsOnUserClips) {
  Random random(1);
  const Eigen::MatrixXd values = make_normal_matrix(kClipCount, 3, random).cast<double>();
  const Eigen::VectorXd true_returns =
      (values.rowwise() - values.colwise().mean()) * Eigen::Vector3d(1, -0.5, 0);
  for (const auto& [reward, min_correlation] : {std::pair{"linear", 0.8}, {"neural", 0.4}}) {
    std::set<double> correlations;
    for (const std::string& rule : get_query_rules()) {
      const Eigen::VectorXd returns =
          learn_returns({{"reward", reward}, {"query", rule}}, values, true_returns);
      const double correlation = returns.normalized().dot(true_returns.normalized());
      EXPECT_GT(correlation, min_correlation) << reward << " " << rule;
      correlations.insert(correlation);
    }
    EXPECT_EQ(correlations.size(), get_query_rules().size()) << "each rule selects its own pairs";
  }
}

}  // namespace
}  // namespace unfog
