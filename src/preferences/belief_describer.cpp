#include "preferences/belief_describer.h"

#include <algorithm>

#include "math/top_k.h"

namespace unfog {
namespace {

// A column for each clip of `library`: each event's mean over the episode, then each attribute's
// mean over its last 40%.
Eigen::MatrixXf compute_attribute_means(const PreferenceTask& task,
                                        const TrajectoryLibrary& library) {
  const auto event_count = static_cast<int>(task.events.size());
  const int row_count = event_count + static_cast<int>(task.attributes.size());
  const int step_count = task.get_step_count();
  const int late_count = step_count * 4 / 10;
  Eigen::MatrixXf means(row_count, library.controls.cols());
  Eigen::Index first = 0;
  for (const std::vector<Batch>& chunk : *library.states) {
    Batch values(row_count, chunk[0].columns());
    Batch sums = values;
    Batch late_sums = values;
    for (int step = 0; step < step_count; ++step) {
      task.compute_attributes(step, chunk[step], values);
      sums.add(values);
      if (step >= step_count - late_count) late_sums.add(values);
    }
    auto block = means.middleCols(first, values.columns());
    block = to_matrix(late_sums) / static_cast<float>(late_count);
    block.topRows(event_count) =
        to_matrix(sums).topRows(event_count) / static_cast<float>(step_count);
    first += values.columns();
  }
  return means;
}

}  // namespace

BeliefDescriber::BeliefDescriber(const PreferenceTask& task, const TrajectoryLibrary& library,
                                 const Eigen::MatrixXf& prior_returns) {
  constexpr float kMinEventShare = 0.06F;  // of the steps
  const Eigen::MatrixXf means = compute_attribute_means(task, library);
  const Batch returns = to_batch(prior_returns);
  const auto add_group = [&](const std::vector<AttributeRange>& ranges) {
    StatementGroup group{.statement_indices = std::vector<int>(means.cols())};
    group.statements.reserve(ranges.size());
    for (const AttributeRange& range : ranges) group.statements.push_back(range.description);
    for (int clip = 0; clip < means.cols(); ++clip) {
      for (const AttributeRange& range : std::span(ranges).first(ranges.size() - 1))
        group.statement_indices[clip] +=
            static_cast<int>(means(std::ssize(groups_), clip) > range.upper_bound);
    }
    group.prior_probabilities = compute_probabilities(group, returns);
    groups_.push_back(std::move(group));
  };
  for (const Event& event : task.events)
    add_group({{kMinEventShare, event.absent_description}, {1, event.present_description}});
  for (const Attribute& attribute : task.attributes) add_group(attribute.ranges);
}

Eigen::VectorXf BeliefDescriber::compute_probabilities(const StatementGroup& group,
                                                       const Batch& returns) {
  constexpr float kMinAdvantage = 0.08F;  // where the median clip has a regret of 1
  const auto statement_count = static_cast<int>(group.statements.size());
  Eigen::VectorXf counts = Eigen::VectorXf::Zero(statement_count);
  std::vector<Float4> best_returns(statement_count);
  for (int q = 0; q < returns.get_packet_count(); ++q) {
    std::ranges::fill(best_returns, splat(-1e30F));
    for (int clip = 0; const int statement : group.statement_indices)
      best_returns[statement] = max(best_returns[statement], returns.packet_at(clip++, q));
    for (int statement = 0; statement < statement_count; ++statement) {
      Int4 is_clearly_best = Int4{} - 1;
      for (int other = 0; other < statement_count; ++other) {
        if (other != statement)
          is_clearly_best &= best_returns[statement] > best_returns[other] + kMinAdvantage;
      }
      counts[statement] += sum(is_clearly_best ? splat(1) : Float4{});
    }
  }
  return counts / static_cast<float>(returns.columns());
}

bool BeliefDescriber::is_implied(const StatementGroup& premise_group, int premise,
                                 const StatementGroup& group, int conclusion) {
  int premise_count = 0;
  int joint_count = 0;
  for (std::size_t clip = 0; clip < group.statement_indices.size(); ++clip) {
    if (premise_group.statement_indices[clip] != premise) continue;
    ++premise_count;
    joint_count += static_cast<int>(group.statement_indices[clip] == conclusion);
  }
  return 10 * joint_count > 9 * premise_count;
}

std::vector<Belief> BeliefDescriber::describe(const Eigen::MatrixXf& returns) const {
  constexpr float kSmoothing = 0.02F;
  constexpr float kMinGain = 0.15F;  // so that common sense is listed too, after what was learned
  const Batch packed_returns = to_batch(returns);
  std::vector<Belief> beliefs;
  std::vector<int> statements;
  std::vector<float> gains;
  for (const StatementGroup& group : groups_) {
    Eigen::VectorXf probabilities = compute_probabilities(group, packed_returns);
    for (int i = 0; i < probabilities.size(); ++i) {
      if (group.statements[i].empty()) probabilities[i] = -1;
    }
    int& best = statements.emplace_back();
    const float probability = probabilities.maxCoeff(&best);
    const float ratio = (probability + kSmoothing) / (group.prior_probabilities[best] + kSmoothing);
    beliefs.push_back({group.statements[best], probability});
    gains.push_back(probability * (kMinGain + log(splat(ratio))[0]));
  }
  std::vector<int> listed;
  std::vector<int> redundant;
  for (const int group : find_top_k(gains, static_cast<int>(gains.size()))) {
    const bool is_redundant = std::ranges::any_of(listed, [&](int earlier) {
      // Common sense, and a conclusion that is much more probable than its premise, are kept.
      return beliefs[earlier].probability > 0.6F * beliefs[group].probability &&
             groups_[group].prior_probabilities[statements[group]] < 0.5F &&
             is_implied(groups_[earlier], statements[earlier], groups_[group], statements[group]);
    });
    (is_redundant ? redundant : listed).push_back(group);
  }
  listed.append_range(redundant);
  std::vector<Belief> ranked;
  ranked.reserve(listed.size());
  for (const int group : listed) ranked.push_back(beliefs[group]);
  return ranked;
}

}  // namespace unfog
