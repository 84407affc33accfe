#include <algorithm>

#include "core/string_utils.h"
#include "labs/common/model_views.h"
#include "labs/common/preference_view.h"
#include "labs/teach/report.h"
#include "labs/teach/teach_lab.h"
#include "models/symbolic_ensemble.h"

namespace unfog {

View TeachLab::build_view() const {
  View view;
  view.status = std::to_string(get_answer_count()) + " answers";
  if (get_skip_count() > 0) view.status += ", " + std::to_string(get_skip_count()) + " skipped";
  view.tally = format_count(get_answer_count(), "answer");
  if (const auto count = std::ssize(get_record().demonstrations); count > 0) {
    view.status += ", " + format_count(count, "demonstration");
    view.tally += ", " + std::to_string(count) + " shown";
  }
  view.takes_answers = true;
  view.can_answer = can_answer();
  view.can_undo = can_undo();
  view.fogs[kModelFog] = pretraining_->get_fog();
  if (behaviour_ || get_record().behaviour || !pretraining_->get_episodes().empty())
    view.behaviour = {render_behaviour()};
  populate_belief_view(view);
  if (tool_) {
    tool_->populate_view(view);
  } else {
    set_status_text(view);
    if (has_question_ && should_query()) {
      Scene left = environment_.render_clip(decode_clip(environment_, pair_[0]), "left");
      Scene right = environment_.render_clip(decode_clip(environment_, pair_[1]), "right");
      share_camera(left, right);
      view.question = {make_question(question_id_, std::move(left), std::move(right))};
    }
    populate_learning_view(view);
  }
  view.status += ". " + view.headline;
  return view;
}

// A simulated teacher's true reward is marked on the weights, so only a person gets statements.
void TeachLab::populate_belief_view(View& view) const {
  const bool has_summary = agent_ && !agent_->get_learner().get_summary_history().empty();
  const PosteriorSummary* const summary =
      has_summary ? &agent_->get_learner().get_summary() : nullptr;
  view.estimates_title = is_human() ? "What it thinks you want" : "What it thinks is wanted";
  if (get_reward_kind() == RewardKind::kHybrid && !true_weights_)
    return populate_beliefs(summary, view);
  populate_estimates(environment_.get_task().features, summary, view);
  for (int i = 0; true_weights_ && environment_.get_task().has_engineered_features &&
                  i < true_weights_->size();
       ++i)
    view.estimates[i].truth = {static_cast<float>((*true_weights_)[i])};
}

void TeachLab::populate_learning_view(View& view) const {
  const ModelBasedExplorer* const explorer = pretraining_->get_explorer();
  if (reward_map_) {
    view.maps = {reward_map_->scene};
    view.fogs[kRewardFog] = reward_map_->fog;
  }
  if (view.question.empty() && !behaviour_ && get_record().behaviour)
    view.stage = {render_behaviour()};
  if (explorer != nullptr) {
    (view.question.empty() && view.stage.empty() ? view.stage : view.maps)
        .push_back(render_exploration());
    if (const auto* model = dynamic_cast<const SymbolicEnsemble*>(&explorer->get_model()))
      view.formulas = {build_equation_formulas(*model)};
  }
  if (view.question.empty() && view.stage.empty() && !behaviour_ &&
      environment_.get_task().is_expensive) {
    view.stage = {environment_.render_overview(pretraining_->get_preview_episodes())};
    view.stage[0].title = "Moves that it has found";
  }
  if (view.question.empty() && view.stage.empty() && behaviour_)
    view.stage = {render_recent_queries()};
  if (!agent_) return;
  view.controls = make_controls();
  if (history_.is_open)
    view.history = {
        build_history(get_record(), environments_, contradictions_, history_, is_human())};
  view.plots = {make_learning_plot(
      agent_->get_learner().get_summary_history(),
      baseline_agent_ ? baseline_agent_->get_learner().get_summary_history()
                      : std::vector<PosteriorSummary>(),
      environment_.get_task().has_engineered_features ? true_weights_ : std::nullopt)};
  if (get_reward_kind() == RewardKind::kHybrid)
    view.plots[0].y_label = true_weights_ ? "Confidence or alignment" : "Confidence";
  if (!evaluations_.empty()) view.plots.push_back(make_evaluation_plot(evaluations_));
  if (explorer != nullptr)
    view.plots.push_back(
        make_prediction_error_plot(environment_.get_task(), explorer->get_prediction_errors()));
}

Scene TeachLab::render_exploration() const {
  Scene scene = environment_.render_overview(pretraining_->get_episodes());
  scene.title = "Where it explored";
  scene.caption =
      std::to_string(pretraining_->get_real_step_count()) + " real steps" +
      (reused_step_count_ == pretraining_->get_real_step_count() && pretraining_->is_ready()
           ? ", none of them new"
           : "") +
      ". Fog is where its model is unsure.";
  scene.fog = kModelFog;
  return scene;
}

Scene TeachLab::render_recent_queries() const {
  constexpr int kRecentCount = 6;
  std::vector<Trajectory> clips;
  for (const Answer& answer :
       std::span(get_record().answers).last(std::min(kRecentCount, get_question_count()))) {
    for (const EncodedClip* code : {&answer.left, &answer.right})
      clips.push_back(environments_.decode(*code, answer.map));
  }
  Scene scene = environment_.render_overview(clips);
  scene.title = "The last clips that it asked about";
  return scene;
}

Scene TeachLab::render_behaviour() const {
  if (get_record().behaviour && (!behaviour_ || has_only_behaviour())) {
    Scene scene =
        environment_.render_clip(decode_clip(environment_, *get_record().behaviour), "agent");
    scene.title = "What it was taught";
    scene.fog = kNoFog;
    return scene;
  }
  if (!behaviour_) {
    constexpr std::size_t kEpisodeInterval = 16;  // episodes are too brief to display each
    const std::size_t episode =
        (pretraining_->get_episodes().size() - 1) / kEpisodeInterval * kEpisodeInterval;
    Scene scene = environment_.render_clip(pretraining_->get_episodes()[episode], "agent");
    scene.title = "Exploring: episode " + std::to_string(episode + 1);
    return scene;
  }
  Scene scene = environment_.render_clip(*behaviour_, "agent");
  scene.title = get_record().get_event_count() == static_cast<std::size_t>(get_skip_count())
                    ? "Its first guess"
                    : "What it does now";
  if (!evaluations_.empty())
    scene.title += ": score " + format_percent(evaluations_.rbegin()->second.score);
  return scene;
}

std::vector<ControlGroup> TeachLab::make_controls() const {
  const auto flagged_count = std::ranges::count(contradictions_, true);
  const std::string history =
      flagged_count > 0 ? "History: " + std::to_string(flagged_count) + " flagged" : "History";
  std::vector<Control> controls{
      {history, "nudge", "history", "toggle", true, history_.is_open, "h"}};
  if (is_human()) {
    controls.push_back({"Show it yourself", "nudge", "steer", "",
                        get_record().demonstrations.size() < kMaxDemonstrations});
    if (!environment_.get_info().map.empty())
      controls.push_back({"Paint the garden", "nudge", "paint"});
    controls.push_back(
        {"Teach another behaviour", "another", "", "", get_record().get_event_count() > 0});
  }
  if (is_poor_fit())
    controls.insert(controls.begin(),
                    {"Use the neural reward", "set", "reward", "neural", true, true});
  controls.push_back({"Export reward", "export", "", "", can_export() && behaviour_});
  return {{"", controls}};
}

void TeachLab::set_question_text(View& view) const {
  constexpr int kHintQuestionCount = 3;
  const EnvironmentInfo& info = environment_.get_info();
  view.headline = "Which " + info.episode_noun + " is better?";
  view.note = (config_.uses_real_clips ? "It acted both out." : "It imagined both.") +
              std::string(" Pick the one you like more, even if neither is good.");
  if (get_question_count() < kHintQuestionCount)
    view.note = "Pick the one you like more. " + format_suggestions(info);
  if (has_only_behaviour())
    view.note = "The link holds a taught behaviour and no answers. Pick a clip to teach your own.";
  if (has_converged()) {
    view.note = "More answers would add little. Share what you taught, or carry on.";
    view.status += ", and more would add little";
  }
}

void TeachLab::set_status_text(View& view) const {
  const EnvironmentInfo& info = environment_.get_info();
  if (!agent_) {
    view.headline = get_record().has_log() ? "Opening the experiment" : "Exploring the world";
    view.note = "The " + info.agent_noun + " has no reward yet. " +
                (environment_.get_task().is_expensive
                     ? "It breeds the moves that go furthest in every direction."
                     : "It goes where its model is least sure, and the fog lifts as it learns.");
    if (get_record().behaviour)
      view.note =
          "This is what the " + info.agent_noun + " was taught. In a moment you can teach it too.";
    view.progress = pretraining_->get_progress();
  } else if (is_calibrating() && !is_human()) {
    view.headline = "Finding the best score, to compare with";
    view.progress = evaluator_->get_normalizer().get_progress();
  } else if (!agent_->get_learner().is_up_to_date()) {
    view.headline = "Weighing the answers";
    view.progress = agent_->get_learner().get_progress();
  } else if (!is_human()) {
    view.headline =
        is_simulating() ? "A simulated teacher is answering" : "The simulated teacher has finished";
    view.note =
        "The " + config_.teacher + " teacher" + describe_preference(environment_, *true_weights_);
    if (is_simulating())
      view.progress = static_cast<float>(get_question_count()) /
                      static_cast<float>(config_.simulated_answer_count);
  } else if (!should_query()) {
    view.headline = "This experiment is full";
    view.note = "An experiment holds at most " + std::to_string(kMaxAnswers) + " answers.";
  } else {
    set_question_text(view);
  }
  if (is_poor_fit()) {
    view.note =
        "These answers fit its features badly. The neural reward, below, can learn what the "
        "features miss.";
    view.status += ", which fit the features badly";
  }
  if (environment_.get_task().is_expensive) view.note += " It plans in the simulator itself.";
}

}  // namespace unfog
