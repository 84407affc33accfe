#include "labs/study/labelling_lab.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "labs/study/aggregation_report.h"
#include "labs/study/answer_merging.h"
#include "labs/study/labs.h"
#include "labs/study/study_export.h"
#include "preferences/clip_pool.h"

namespace unfog {

LabellingLab::LabellingLab(Record record, const LabContext& context)
    : record_(std::move(record)), config_(record_) {
  if (record_.get_event_count() > record_.answers.size())
    throw InputError(ErrorCode::kInvalidRecord, "A study takes answers, and no other events.");
  if (get_question_count() > config_.get_total_question_count()) {
    throw InputError(ErrorCode::kInvalidRecord,
                     "The record has " + std::to_string(get_question_count()) +
                         " answers; expected at most " +
                         std::to_string(config_.get_total_question_count()) + ".");
  }
  if (!record_.has_log()) {
    record_.participant = context.participant;
    record_.format_version = get_study_descriptor().format_version;
  }
  dataset_ = load_dataset(config_, record_, context);
  if (!dataset_) return;
  if (dataset_->get_environment() != nullptr) {
    check_and_set_environment_version(record_, *dataset_->get_environment());
  } else if (covers_record(dataset_->get_clips())) {
    fixed_pairs_ = dataset_->get_clips().fixed_pairs;
  } else {
    dataset_.reset();
    return;
  }
  preferences_.labellers = {get_export_name(record_)};
  for (const Answer& answer : record_.answers) add_label(answer);
  dataset_->finalize();
}

// False if the site was packed again with settings whose clips do not cover this record.
bool LabellingLab::covers_record(const ClipSet& clips) const {
  if (clips.fixed_pairs.empty()) return true;
  const auto is_published = [&](const Answer& answer) {
    return std::ranges::contains(clips.names, answer.clip_names[0]) &&
           std::ranges::contains(clips.names, answer.clip_names[1]);
  };
  return config_.question_count <= std::ssize(clips.fixed_pairs) &&
         std::ranges::all_of(record_.answers, is_published);
}

float LabellingLab::step() {
  if (!is_busy()) return 0;
  // A packed study has its fixed pairs, but not the features from which they were selected.
  if (fixed_pairs_.empty()) {
    features_ = dataset_->compute_features(config_.reward, config_.seed);
    if (config_.has_fixed_pairs)
      fixed_pairs_ = dataset_->select_fixed_pairs(config_.question_count, config_.seed);
  }
  select_next_pair();
  return 0;
}

void LabellingLab::submit_answer(int question, Choice choice, int milliseconds) {
  check_question_id(has_question(), question, question_id_);
  Answer& answer = record_.answers.emplace_back(dataset_->make_answer(pair_));
  answer.choice = choice;
  answer.labeller = kHuman;
  answer.milliseconds = milliseconds;
  answer.revision = record_.revision;
  add_label(answer);
  select_next_pair();
}

void LabellingLab::add_label(const Answer& answer) {
  preferences_.answer_ids.push_back(
      {record_.participant, static_cast<int>(preferences_.labels.size()), answer.revision});
  preferences_.labels.push_back(dataset_->make_label(answer));
}

// A finished study is final.
bool LabellingLab::can_undo() const {
  return question_id_ > 0 && get_question_count() > 0 && (record_.lab == "label" || !is_finished());
}

void LabellingLab::undo() {
  if (!can_undo()) throw InputError(ErrorCode::kInvalidState, "There is no answer to undo.");
  record_.answers.pop_back();
  preferences_.labels.pop_back();
  preferences_.answer_ids.pop_back();
  if (!record_.participant.empty()) record_.revision = std::min(kMaxRevision, record_.revision + 1);
  select_next_pair();
}

void LabellingLab::select_next_pair() {
  constexpr int kSampleCount = 64;
  Random random(config_.seed, "query", get_question_count());
  std::optional<LaplacePosterior> posterior;
  if (features_) {
    posterior.emplace(features_->linear.get_matrix(), preferences_.labels);
    weight_samples_ = posterior->sample_weights(kSampleCount, random);
  }
  ++question_id_;
  if (is_finished()) return;
  if (const std::optional<ClipPair> scheduled = find_scheduled_pair()) {
    pair_ = *scheduled;
    return;
  }
  const Eigen::MatrixXf& features = features_->get_model_features().get_matrix();
  if (features_->neural) posterior.emplace(features, preferences_.labels);
  pair_ = ClipPool(features, !features_->neural, preferences_.labels)
              .select_query(config_.query_rule, *posterior, random);
}

// A repeat or a fixed pair. The questions form one equal block for each repeat. After each block
// its first pair is repeated with the sides swapped.
std::optional<ClipPair> LabellingLab::find_scheduled_pair() const {
  const auto get_block_start = [&](int block) {
    return block * config_.question_count / config_.repeat_count + block;
  };
  int block = 0;
  while (block < config_.repeat_count && get_question_count() >= get_block_start(block + 1))
    ++block;
  if (block < config_.repeat_count && get_question_count() == get_block_start(block + 1) - 1) {
    const auto [left, right] = preferences_.labels[get_block_start(block)].clips;
    return ClipPair{right, left};
  }
  if (fixed_pairs_.empty()) return {};
  return fixed_pairs_[get_question_count() - block];
}

View LabellingLab::build_question_view() const {
  View view;
  if (!dataset_) {
    view.headline = record_.settings.get_string("clips").empty() ? "Label your own clips"
                                                                 : "These clips are not at hand";
    view.note =
        "Choose a CSV file with a column named clip and columns of numbers, along with any videos "
        "that are named after the clips. They stay on this machine.";
    view.controls = {{"", {{"Choose files", "files", "", "", true, true}}}};
    return view;
  }
  view.takes_answers = true;
  view.headline = question_id_ > 0 ? "Which is better?" : "Getting ready";
  view.can_answer = has_question();
  view.can_undo = can_undo();
  if (has_question())
    view.question = {make_question(question_id_, dataset_->render_clip(pair_, 0),
                                   dataset_->render_clip(pair_, 1))};
  return view;
}

Json LabellingLab::get_metrics() const {
  Json metrics{{"answers", get_answer_count()},
               {"skipped", record_.get_skip_count()},
               {"finished", is_finished()}};
  if (!features_) return metrics;
  const Eigen::VectorXd weights =
      features_->linear.unscale_weights(weight_samples_.rowwise().mean().cast<double>());
  metrics["weights"] = std::vector(weights.begin(), weights.end());
  return metrics;
}

std::uint64_t LabellingLab::compute_digest() const { return hash_metrics(get_metrics()); }

void LabellingLab::require_clips() const {
  if (dataset_) return;
  throw InputError(ErrorCode::kInvalidState,
                   "The clips that these answers were given on are not loaded.");
}

Json LabellingLab::export_reward() const {
  require_clips();
  if (!features_ || get_answer_count() == 0)
    throw InputError(ErrorCode::kInvalidState, "The reward is not ready yet.");
  AggregationReport report(*dataset_, *features_, preferences_);
  while (report.get_progress() < 1) report.step();
  return report.export_reward();
}

std::vector<DatasetArray> LabellingLab::export_data(const std::string& part) const {
  require_clips();
  return export_study_data(part, dataset_->get_clips(), preferences_);
}

}  // namespace unfog
