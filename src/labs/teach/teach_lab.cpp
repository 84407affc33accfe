#include "labs/teach/teach_lab.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "labs/common/command.h"
#include "labs/common/preference_view.h"
#include "labs/common/python_export.h"

namespace unfog {
namespace {

// Display time, in interactive mode, of an exploration episode and of a simulated question.
constexpr float kEpisodeDisplaySeconds = 0.04F;
constexpr float kQuestionDisplaySeconds = 0.8F;

Record validate_record(Record record, const EnvironmentCache& environments) {
  check_and_set_environment_version(
      record, environments.get_environment(record.settings.get_string("map")));
  if (!record.interventions.empty())
    throw InputError(ErrorCode::kInvalidRecord, "The record has " +
                                                    std::to_string(record.interventions.size()) +
                                                    " interventions; Teach takes none.");
  const auto check = [&](const std::string& event, std::size_t index, const EncodedClip& code,
                         const std::string& map) {
    try {
      validate_encoded_clip(environments.get_environment(map).get_task(), code);
    } catch (const InputError& error) {
      const std::string reason = error.what();
      throw InputError(ErrorCode::kInvalidRecord, event + " " + std::to_string(index + 1) +
                                                      " is damaged: " + reason +
                                                      (reason.ends_with('.') ? "" : "."));
    }
  };
  for (std::size_t i = 0; i < record.answers.size(); ++i) {
    const Answer& answer = record.answers[i];
    for (const EncodedClip* code : {&answer.left, &answer.right})
      check("Answer", i, *code, answer.map);
  }
  for (std::size_t i = 0; i < record.demonstrations.size(); ++i)
    check("Demonstration", i, record.demonstrations[i].clip, record.demonstrations[i].map);
  if (record.behaviour) check("Behaviour", 0, *record.behaviour, record.settings.get_string("map"));
  return record;
}

template <class Values>
std::vector<double> to_vector(const Values& values) {
  return {values.begin(), values.end()};
}

}  // namespace

TeachLab::TeachLab(Record record, RunMode mode, const TeachLab* previous)
    : config_(record.settings, record.format_version),
      environments_(config_.task),
      editor_(validate_record(std::move(record), environments_)),
      mode_(mode),
      environment_(environments_.get_environment(config_.map)),
      true_weights_(get_true_weights(config_, environment_)),
      pretraining_(previous != nullptr && previous->pretraining_->is_reusable_for(config_)
                       ? previous->pretraining_
                       : std::make_shared<RewardFreePretraining>(config_)),
      reused_step_count_(pretraining_->get_real_step_count()) {
  if (previous != nullptr && previous->is_human()) editor_.inherit_undo_stack(previous->editor_);
}

TeachLab::Stage TeachLab::get_next_stage() const {
  if (!pretraining_->is_ready()) return Stage::kPretrain;
  if (!agent_) return Stage::kPrepare;
  if (!agent_->get_learner().is_up_to_date()) return Stage::kRefit;
  if (tool_ && tool_->is_busy()) return Stage::kTool;
  if (!has_question_ && should_query()) return Stage::kQuery;
  if (is_calibrating()) return Stage::kCalibrate;
  if (baseline_agent_ &&
      baseline_agent_->get_learner().get_pair_count() < get_record().answers.size())
    return Stage::kBaseline;
  if (should_evaluate()) return Stage::kEvaluate;
  return is_simulating() ? Stage::kSimulate : Stage::kIdle;
}

bool TeachLab::should_query() const {
  return is_human() ? get_record().answers.size() < kMaxAnswers : is_simulating();
}

bool TeachLab::should_evaluate() const {
  constexpr int kEvaluationCount = 10;
  if (is_evaluated_) return false;
  if (mode_ == RunMode::kInteractive || !is_simulating()) return true;
  const auto interval = (config_.simulated_answer_count + kEvaluationCount - 1) / kEvaluationCount;
  return mode_ == RunMode::kComparison && get_question_count() % interval == 0;
}

float TeachLab::step() {
  switch (get_next_stage()) {
    case Stage::kPretrain:
      pretraining_->step(mode_ == RunMode::kInteractive);
      return !get_record().has_log() && !pretraining_->is_ready() ? kEpisodeDisplaySeconds : 0;
    case Stage::kPrepare:
      create_agent();
      break;
    case Stage::kCalibrate:
      evaluator_->get_normalizer().prepare();
      break;
    case Stage::kRefit:
      agent_->get_learner().fit_pending();
      break;
    case Stage::kTool:
      return tool_->step();
    case Stage::kQuery:
      generate_query();
      break;
    case Stage::kBaseline:
      baseline_agent_->add_answer(simulate_answer(baseline_agent_->generate_query(), "baseline",
                                                  baseline_agent_->get_learner().get_pair_count()));
      baseline_agent_->get_learner().fit_pending();
      break;
    case Stage::kEvaluate:
      evaluate_policy();
      return is_simulating() ? kQuestionDisplaySeconds : 0;
    case Stage::kSimulate:
      sync_with_record(editor_.add(simulate_answer(pair_, "teacher", get_record().answers.size())));
      break;
    case Stage::kIdle:
      break;
  }
  return 0;
}

void TeachLab::create_agent() {
  agent_ =
      std::make_unique<PreferenceAgent>(config_, environments_, *pretraining_, config_.query_rule);
  agent_->sync_with_record(get_record(), RecordEditor::kAllChanged);
  if (true_weights_) evaluator_.emplace(environment_, *true_weights_, config_);
  if (mode_ != RunMode::kInteractive || is_human() || get_reward_kind() != RewardKind::kLinear ||
      !environment_.get_task().has_engineered_features)
    return;
  baseline_agent_ =
      std::make_unique<PreferenceAgent>(config_, environments_, *pretraining_, "random");
  baseline_agent_->get_learner().fit_pending();
}

void TeachLab::generate_query() {
  pair_ = agent_->generate_query();
  has_question_ = true;
  ++question_id_;
}

void TeachLab::evaluate_policy() {
  behaviour_ = agent_->run_policy();
  is_evaluated_ = true;
  if (get_record().format_version > 1 && get_record().get_event_count() > 0)
    editor_.set_behaviour(encode_clip(environment_, *behaviour_));
  if (evaluator_) {
    // The score is normalized for the default scenario.
    evaluations_[get_question_count()] = {
        evaluator_->evaluate(*agent_, environment_.get_task().is_stochastic()
                                          ? agent_->run_policy(true)
                                          : *behaviour_),
        config_.uses_real_clips ? agent_->count_crashes_shown() : 0};
  }
  const RewardLearner& learner = agent_->get_learner();
  contradictions_ = learner.find_contradictions();
  if (learner.get_model().is_linear())
    misspecification_ =
        test_misspecification(learner.get_pairs(), learner.get_model().get_weights());
  const bool has_reward_map =
      config_.uses_neural_reward(environment_.get_task()) || !environment_.get_info().map.empty();
  if (mode_ == RunMode::kInteractive && has_reward_map)
    reward_map_ = compute_reward_map(environment_, learner.get_model());
}

Answer TeachLab::simulate_answer(const EncodedPair& pair, std::string_view stream_name,
                                 std::size_t index) const {
  return evaluator_->simulate_answer(config_.teacher, pair,
                                     Random(config_.seed, stream_name, index));
}

// Also generates the next question, unless the refit needs further steps.
void TeachLab::sync_with_record(int unchanged_count) {
  agent_->sync_with_record(get_record(), unchanged_count);
  has_question_ = is_evaluated_ = false;
  editor_.set_behaviour({});
  evaluations_.erase(evaluations_.upper_bound(unchanged_count), evaluations_.end());
  contradictions_.resize(
      std::min<std::size_t>(contradictions_.size(), std::max(0, unchanged_count)));
  agent_->get_learner().fit_pending();
  if (get_next_stage() == Stage::kQuery) generate_query();
}

void TeachLab::submit_answer(int question, Choice choice, int milliseconds) {
  check_question_id(can_answer(), question, question_id_);
  sync_with_record(editor_.add({pair_[0], pair_[1], choice, std::string(kHuman), milliseconds,
                                environment_.get_info().map}));
}

void TeachLab::undo() {
  if (!can_undo()) throw InputError(ErrorCode::kInvalidState, "There is no answer to undo.");
  const Settings previous_settings = get_record().settings;
  const int unchanged_count = editor_.undo(environment_.get_info().map);
  editor_.set_behaviour({});
  if (get_record().settings == previous_settings) sync_with_record(unchanged_count);
}

void TeachLab::handle_command(const std::string& name, const std::string& value) {
  // A name that ends in a dot takes a 1-based index.
  static constexpr auto kCommands =
      std::to_array<CommandName<Command>>({{Command::kHistory, "history"},
                                           {Command::kEdit, "answer."},
                                           {Command::kEdit, "demonstration."},
                                           {Command::kDemonstrate, "steer"},
                                           {Command::kEditMap, "paint"},
                                           {Command::kToolInput, "brush"},
                                           {Command::kToolInput, "dab"},
                                           {Command::kCancel, "cancel"},
                                           {Command::kKeep, "keep"}});
  // The recorder's commands are the environment's action bindings, so they are not in the table.
  if (tool_ && tool_->handle_command(name, value)) return;
  const Command command =
      parse_command(kCommands, name.contains('.') ? name.substr(0, name.find('.') + 1) : name);
  if ((command == Command::kHistory || can_edit()) && try_command(command, name, value)) return;
  throw InputError(ErrorCode::kInvalidCommand, "The control " + quote_text(name) +
                                                   " does not take " + quote_text(value) + " now.");
}

bool TeachLab::try_command(Command command, const std::string& name, const std::string& value) {
  switch (command) {
    case Command::kHistory:
      return history_.handle_command(value);
    case Command::kEdit:
      return try_edit(name, value);
    case Command::kDemonstrate:
      if (get_record().demonstrations.size() >= kMaxDemonstrations) return false;
      tool_ = make_demonstration_recorder(environment_);
      break;
    case Command::kEditMap:
      if (environment_.get_info().map.empty()) return false;
      tool_ = make_map_editor(environment_.get_info().map);
      break;
    case Command::kToolInput:
      return false;  // no tool accepted it
    case Command::kCancel:
      tool_.reset();
      break;
    case Command::kKeep:
      if (!tool_ || !tool_->get_demonstration()) return false;
      editor_.add(*tool_->get_demonstration());
      tool_.reset();
      sync_with_record(RecordEditor::kAllChanged);
      break;
  }
  return true;
}

bool TeachLab::try_edit(const std::string& name, const std::string& value) {
  const int answer = parse_index(name, "answer.", get_record().answers.size());
  const int demonstration = parse_index(name, "demonstration.", get_record().demonstrations.size());
  const auto choice = std::ranges::find(kChoiceNames, value) - kChoiceNames.begin();
  if (answer >= 0 && choice < std::ssize(kChoiceNames)) {
    sync_with_record(editor_.change_choice(answer, static_cast<Choice>(choice)));
  } else if (value == "remove" && std::max(answer, demonstration) >= 0) {
    sync_with_record(answer >= 0 ? editor_.remove_answer(answer)
                                 : editor_.remove_demonstration(demonstration));
  } else {
    return false;
  }
  return true;
}

bool TeachLab::has_converged() const {
  constexpr int kMinAnswerCount = 8;
  const PosteriorSummary& summary = agent_->get_learner().get_summary();
  if (get_reward_kind() != RewardKind::kHybrid)
    return summary.confidence >= 0.98F && !is_poor_fit();
  return summary.confidence >= 0.9F && summary.answer_count >= kMinAnswerCount;
}

bool TeachLab::can_export() const {
  return config_.distractor_count == 0 || !config_.uses_neural_reward(environment_.get_task());
}

Json TeachLab::export_reward() const {
  if (!can_export())
    throw InputError(ErrorCode::kInvalidState,
                     "A reward with distractors depends on their noise, and cannot be exported.");
  if (!behaviour_ || !agent_->get_learner().is_up_to_date())
    throw InputError(ErrorCode::kInvalidState, "The reward is not ready yet.");
  Json states = Json::array();
  for (int step = 1; step < behaviour_->states.cols(); ++step)
    states.push_back(to_vector(behaviour_->states.col(step)));
  const std::vector<Eigen::MatrixXf> layers = agent_->get_learner().get_model().export_layers();
  return {{"python", get_reward_kind() == RewardKind::kHybrid
                         ? export_hybrid_reward_as_python(environment_, layers, get_answer_count())
                         : export_reward_as_python(environment_, layers, get_answer_count())},
          {"states", states},
          {"rewards", to_vector(agent_->compute_rewards(*behaviour_))}};
}

Json TeachLab::get_metrics() const {
  const PosteriorSummary& summary = agent_->get_learner().get_summary();
  const EvaluationPoint* const evaluation =
      evaluator_ ? &evaluations_.at(get_question_count()) : nullptr;
  const bool has_alignment = evaluation != nullptr && evaluation->alignment;
  const int question_step_count =
      config_.uses_real_clips ? 2 * get_question_count() * environment_.get_task().get_step_count()
                              : 0;
  const auto has_crash = [&](const Trajectory& clip) { return environment_.is_unsafe(clip); };
  std::vector<std::size_t> flagged;
  for (std::size_t i = 0; i < contradictions_.size(); ++i) {
    if (contradictions_[i]) flagged.push_back(i + 1);
  }
  Json beliefs = Json::array();
  for (const auto& [statement, probability] : summary.beliefs)
    beliefs.push_back({{"statement", statement}, {"probability", probability}});
  return {{"answers", get_answer_count()},
          {"skipped", get_skip_count()},
          {"demonstrations", get_record().demonstrations.size()},
          {"flagged", flagged},
          {"misfit", misspecification_.log_bayes_factor},
          {"poor_fit", is_poor_fit()},
          {"weights", to_vector(summary.weights)},
          {"expected_alignment", summary.expected_alignment},
          {"beliefs", beliefs},
          {"confidence", summary.confidence},
          {"converged", has_converged()},
          {"teacher_weights", true_weights_ ? Json(to_vector(*true_weights_)) : Json()},
          {"alignment", has_alignment ? Json(*evaluation->alignment) : Json()},
          {"epic", evaluation != nullptr ? Json(evaluation->epic) : Json()},
          {"score", evaluation != nullptr ? Json(evaluation->score) : Json()},
          {"behaviour", environment_.render_clip(*behaviour_, "agent").caption},
          {"real_steps", pretraining_->get_real_step_count()},
          {"new_real_steps",
           pretraining_->get_real_step_count() - reused_step_count_ + question_step_count},
          {"question_steps", question_step_count},
          {"crashes", config_.uses_real_clips ? agent_->count_crashes_shown() : 0},
          {"crashes_shown", agent_->count_crashes_shown()},
          {"crashes_exploring", std::ranges::count_if(pretraining_->get_episodes(), has_crash)}};
}

std::uint64_t TeachLab::compute_digest() const {
  Hash hash;
  if (pretraining_->get_explorer() != nullptr)
    pretraining_->get_explorer()->get_model().add_to_hash(hash);
  for (const Eigen::MatrixXf& layer : agent_->get_learner().get_model().export_layers())
    hash.add(layer);
  return hash.add(behaviour_->actions).add(behaviour_->states).get_value();
}

}  // namespace unfog
