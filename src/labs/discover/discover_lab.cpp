#include "labs/discover/discover_lab.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "core/string_utils.h"
#include "labs/common/command.h"
#include "labs/common/model_views.h"
#include "labs/discover/model_evaluation.h"
#include "models/symbolic_ensemble.h"
#include "symbolic/options.h"

namespace unfog {
namespace {

constexpr int kFirstRefit = 5;  // transitions
constexpr int kStepsAfterIntervention = 150;
constexpr int kSlowSteps = 30;  // displayed slowly, because the equations change most in them

// A command that scales the physics has the name of its setting.
enum class Command : std::uint8_t { kPush, kScalePhysics };
constexpr auto kCommands =
    std::to_array<CommandName<Command>>({{Command::kPush, "push"},
                                         {Command::kScalePhysics, "gravity"},
                                         {Command::kScalePhysics, "mass"},
                                         {Command::kScalePhysics, "cart_mass"},
                                         {Command::kScalePhysics, "length"}});

struct DiscoverConfig {
  explicit DiscoverConfig(const Settings& settings)
      : task(settings.get_string("task")),
        operators(settings.get_string("operators")),
        is_symbolic(settings.get_string("model") == "symbolic"),
        collects_by_planning(settings.get_string("collect") == "planned"),
        step_budget(settings.get_int("steps")),
        test_episode_count(settings.get_int("trials")),
        seed(settings.get_int64("seed")),
        physics{settings.get_double("gravity"), settings.get_double("mass"),
                settings.get_double("cart_mass"), settings.get_double("length")} {}

  std::string task, operators;
  bool is_symbolic, collects_by_planning;
  int step_budget, test_episode_count;
  std::uint64_t seed;
  PhysicsScales physics;
};

// Returns `settings` after `intervention`. Throws InputError if the intervention is invalid.
Settings apply_to_settings(Settings settings, const Intervention& intervention) {
  if (parse_command(kCommands, intervention.name) == Command::kScalePhysics) {
    settings.assign({{intervention.name, intervention.value}});
  } else if (intervention.value != "left" && intervention.value != "right") {
    throw InputError(
        ErrorCode::kInvalidCommand,
        "The value of push is " + quote_text(intervention.value) + "; expected left or right.");
  }
  return settings;
}

void validate_record(const Record& record, int end_step) {
  if (record.get_event_count() > record.interventions.size())
    throw InputError(ErrorCode::kInvalidRecord,
                     "Discover takes no answers or demonstrations; the record has " +
                         std::to_string(record.get_event_count() - record.interventions.size()) +
                         ".");
  if (record.world_version > 1)
    throw InputError(ErrorCode::kUnsupportedVersion, "The record's environment version is " +
                                                         std::to_string(record.world_version) +
                                                         "; expected 1. It needs a newer Unfog.");
  int previous_step = 0;
  for (const Intervention& intervention : record.interventions) {
    apply_to_settings(record.settings, intervention);
    if (intervention.step < previous_step || intervention.step > end_step)
      throw InputError(ErrorCode::kInvalidRecord,
                       "The step of a " + intervention.name + " event is " +
                           std::to_string(intervention.step) + "; expected " +
                           std::to_string(previous_step) + " to " + std::to_string(end_step) + ".");
    previous_step = intervention.step;
    end_step = std::max(end_step, previous_step + kStepsAfterIntervention);
  }
}

class DiscoverLab final : public Lab, public CommandHandler {
 public:
  DiscoverLab(Record record, bool is_interactive)
      : record_(std::move(record)), is_interactive_(is_interactive) {
    validate_record(record_, end_step_);
    record_.world_version = 1;
    for (const bool is_symbolic : {config_.is_symbolic, !config_.is_symbolic}) {
      if (is_interactive || models_.empty())
        models_.emplace_back(is_symbolic ? "symbolic" : "neural", environment_->get_spec(),
                             config_.operators, config_.seed);
    }
  }

  [[nodiscard]] bool is_busy() const override { return get_next_stage() != Stage::kIdle; }

  float step() override {
    switch (get_next_stage()) {
      case Stage::kTrain:
        train();
        break;
      case Stage::kIntervene:
        apply_intervention(record_.interventions[applied_count_++]);
        break;
      case Stage::kAct:
        act();
        return dataset_size_ <= kSlowSteps
                   ? 0.1F
                   : std::min(static_cast<float>(environment_->get_info().display_seconds),
                              is_planning() ? 1 : 0.015F);
      case Stage::kTest:
        run_test_step();
        break;
      case Stage::kScore:
        std::ranges::max_element(models_, {}, &ModelEvaluation::get_pending_count)
            ->evaluate_pending();
        break;
      case Stage::kIdle:
        break;
    }
    return 0;
  }

  void handle_command(const std::string& name, const std::string& value) override {
    if (!can_intervene())
      throw InputError(ErrorCode::kInvalidState,
                       "The run cannot take the command " + quote_text(name) +
                           " now: it is replaying recorded ones, or has reached the limit of " +
                           std::to_string(kMaxInterventions) + ".");
    const Intervention intervention{step_count_, name, value};
    if (value.size() > kMaxEventTextLength)
      throw InputError(ErrorCode::kLimitExceeded,
                       "The value " + quote_text(value) + " has " + std::to_string(value.size()) +
                           " bytes; expected at most " + std::to_string(kMaxEventTextLength) + ".");
    apply_to_settings(settings_, intervention);
    record_.interventions.push_back(intervention);
  }

  [[nodiscard]] const Record& get_record() const override { return record_; }

  [[nodiscard]] View build_view() const override {
    View view;
    view.tally = format_count(step_count_, "real step");
    set_status_text(view);
    view.status = view.headline;
    view.stage = {test_scene_ ? *test_scene_ : render_episode(episode_, episode_.get_step_count())};
    view.controls = make_controls();
    Plot returns{.title = "How well it does", .x_label = "Real steps", .y_label = "Return"};
    Plot errors{.title = "Error outside its data",
                .x_label = "Real steps",
                .y_label = "Relative error",
                .logarithmic = true};
    for (const ModelEvaluation& evaluation : models_) {
      returns.series.push_back(evaluation.get_returns());
      errors.series.push_back(evaluation.get_errors());
      if (const auto* model = dynamic_cast<const SymbolicEnsemble*>(&evaluation.get_model())) {
        view.formulas = {build_equation_formulas(*model)};
      }
    }
    view.plots = {returns, errors};
    return view;
  }

  [[nodiscard]] Json get_metrics() const override {
    Json returns = Json::array();
    for (const Episode& episode : test_evaluation_.value().get_episodes())
      returns.push_back(episode.get_return());
    const auto* model = dynamic_cast<const SymbolicEnsemble*>(&get_acting_model().get_model());
    return {
        {"return", test_evaluation_.value().get_mean_return()},
        {"returns", returns},
        {"equations", model == nullptr ? std::vector<std::string>() : model->format_equations()},
        {"error_outside", get_acting_model().compute_ood_error(*environment_)},
        {"real_steps", step_count_}};
  }

  [[nodiscard]] std::uint64_t compute_digest() const override {
    Hash hash;
    get_acting_model().get_model().add_to_hash(hash);
    for (const Episode& episode : test_evaluation_.value().get_episodes())
      hash.add(episode.get_states());
    return hash.get_value();
  }

 private:
  enum class Stage : std::uint8_t { kTrain, kIntervene, kAct, kTest, kScore, kIdle };

  [[nodiscard]] Stage get_next_stage() const {
    if (std::ranges::any_of(models_, &ModelEvaluation::is_training)) return Stage::kTrain;
    if (applied_count_ < record_.interventions.size() &&
        record_.interventions[applied_count_].step == step_count_)
      return Stage::kIntervene;
    if (step_count_ < end_step_) return Stage::kAct;
    if (!test_evaluation_ || !test_evaluation_->is_done()) return Stage::kTest;
    return get_pending_count() > 0 ? Stage::kScore : Stage::kIdle;
  }

  [[nodiscard]] const ModelEvaluation& get_acting_model() const { return models_[0]; }
  [[nodiscard]] std::size_t get_pending_count() const {
    return get_acting_model().get_pending_count() +
           (is_interactive_ ? models_[1].get_pending_count() : 0);
  }

  // False while a stored run has recorded interventions left to replay.
  [[nodiscard]] bool can_intervene() const {
    return record_.interventions.size() < kMaxInterventions &&
           (record_.interventions.empty() || record_.interventions.back().step <= step_count_);
  }

  [[nodiscard]] bool is_planning() const {
    const bool is_warmed_up =
        config_.collects_by_planning && step_count_ >= environment_->get_info().warmup_steps;
    return is_warmed_up || step_count_ >= config_.step_budget;
  }

  Eigen::VectorXd plan_action() {
    return Eigen::VectorXd::Constant(
        1, planner_.select_action(get_acting_model().get_model(), episode_.get_state(),
                                  episode_.get_step_count()));
  }

  void act() {
    if (episode_.is_done()) reset_episode();
    const Eigen::VectorXd action =
        is_planning() ? plan_action() : environment_->sample_action(random_);
    episode_.step(*environment_, action, random_);
    const Transitions transition = episode_.get_last_transition();
    ++step_count_;
    ++dataset_size_;
    for (ModelEvaluation& evaluation : models_) evaluation.get_model().add_transitions(transition);
    if (dataset_size_ < next_refit_ && step_count_ != end_step_ &&
        step_count_ != environment_->get_info().warmup_steps)
      return;
    next_refit_ = dataset_size_ + std::max(3, dataset_size_ / 2);
    for (ModelEvaluation& evaluation : models_) evaluation.begin_refit(step_count_ == end_step_);
  }

  void reset_episode() {
    episode_ = Episode(*environment_, random_);
    planner_ = Pets(environment_->get_control_task(), Random(config_.seed, "plan", step_count_));
  }

  void train() {
    ModelEvaluation& evaluation = *std::ranges::find_if(models_, &ModelEvaluation::is_training);
    evaluation.train();
    if (is_interactive_ && !evaluation.is_training())
      evaluation.record_metrics(environment_, step_count_);
  }

  void apply_intervention(const Intervention& intervention) {
    end_step_ = std::max(end_step_, step_count_ + kStepsAfterIntervention);
    test_evaluation_.reset();
    test_scene_.reset();
    if (episode_.is_done()) reset_episode();
    if (parse_command(kCommands, intervention.name) == Command::kPush) {
      episode_.apply_impulse((intervention.value == "left" ? -1 : 1) *
                             environment_->get_info().push_impulse);
      return;
    }
    settings_ = apply_to_settings(settings_, intervention);
    config_ = DiscoverConfig(settings_);
    environment_ = make_environment(Suite::kControl, config_.task, {.physics = config_.physics});
    planner_ = Pets(environment_->get_control_task(), Random(config_.seed, "plan", step_count_));
    for (ModelEvaluation& evaluation : models_) evaluation.get_model().clear_data();
    dataset_size_ = 0;
    next_refit_ = kFirstRefit;
  }

  void run_test_step() {
    if (!test_evaluation_)
      test_evaluation_.emplace(environment_, get_acting_model().get_model().clone_for_inference(),
                               config_.test_episode_count, config_.seed);
    test_evaluation_->step();
    if (is_interactive_ && !test_scene_ && test_evaluation_->get_episodes()[0].is_done())
      test_scene_ = render_episode(test_evaluation_->get_episodes()[0], 0);
  }

  // Renders `episode` from `first_step` on, with each model's prediction as a translucent overlay.
  [[nodiscard]] Scene render_episode(const Episode& episode, int first_step) const {
    const int step_count = episode.get_step_count() - first_step;
    Scene scene = environment_->render(episode.get_states().rightCols(step_count + 1), "ink");
    const std::vector<Sprite> real_sprites = std::exchange(scene.actors, {});
    for (const ModelEvaluation& evaluation : models_) {
      if (step_count_ <= kFirstRefit) break;
      Scene prediction = environment_->render(
          episode.predict_open_loop(evaluation.get_model(), first_step), evaluation.get_color());
      for (Sprite& sprite : prediction.actors)
        scene.actors.emplace_back(std::move(sprite)).opacity = 0.75F;
    }
    scene.actors.append_range(real_sprites);
    scene.seconds = static_cast<float>(step_count * environment_->get_info().display_seconds);
    scene.title = step_count > 0
                      ? "A test episode: return " + format_significant(episode.get_return(), 4)
                      : "Live";
    scene.caption = "Ghosts are forecasts: equations in blue, and networks in orange.";
    return scene;
  }

  [[nodiscard]] std::vector<ControlGroup> make_controls() const {
    std::vector<ControlGroup> groups{
        {"",
         {{"Push left", "nudge", "push", "left", can_intervene(), false, "ArrowLeft"},
          {"Push right", "nudge", "push", "right", can_intervene(), false, "ArrowRight"}}}};
    if (config_.task == "toy") return groups;
    ControlGroup& gravity = groups.emplace_back(ControlGroup{.title = "Gravity"});
    for (const auto& [label, value] : {std::pair("Moon", 0.17), {"Earth", 1.0}, {"Jupiter", 2.5}}) {
      gravity.controls.push_back({label, "nudge", "gravity", format_setting_value(value),
                                  can_intervene(), config_.physics.gravity == value});
    }
    return groups;
  }

  void set_status_text(View& view) const {
    const std::string model = config_.is_symbolic ? "equations" : "networks";
    if (step_count_ < end_step_) {
      view.headline = is_planning() ? "Acting on its " + model : "Trying random actions";
      view.note = "Both models are refitted to the same real steps as they arrive.";
      view.progress = static_cast<float>(step_count_) / static_cast<float>(end_step_);
    } else if (!test_evaluation_ || !test_evaluation_->is_done()) {
      view.headline = "Testing its " + model;
      view.note = "It plans with them for " + format_count(config_.test_episode_count, "episode") +
                  ", and learns nothing from those.";
      view.progress = test_evaluation_
                          ? static_cast<float>(test_evaluation_->get_episodes().size() - 1) /
                                static_cast<float>(config_.test_episode_count)
                          : 0;
    } else {
      view.headline = "Mean return " + format_significant(test_evaluation_->get_mean_return(), 4) +
                      " after " + view.tally;
      view.note = "Push it, or change gravity, and watch it learn on.";
      if (get_pending_count() > 0)
        view.progress = 1 - static_cast<float>(get_pending_count()) /
                                static_cast<float>(2 * get_acting_model().get_errors().x.size());
    }
  }

  Record record_;
  bool is_interactive_;
  Settings settings_ = record_.settings;  // with the interventions applied so far
  DiscoverConfig config_{settings_};
  Random random_{config_.seed, "collect"};
  std::shared_ptr<const Environment> environment_ =
      make_environment(Suite::kControl, config_.task, {.physics = config_.physics});
  std::vector<ModelEvaluation> models_;  // the first selects actions; the second is only displayed
  Episode episode_{*environment_, random_};
  Pets planner_{environment_->get_control_task(), Random(config_.seed, "plan")};
  int step_count_ = 0;
  int end_step_ = config_.step_budget;
  int dataset_size_ = 0;  // transitions since the physics last changed
  int next_refit_ = kFirstRefit;
  std::size_t applied_count_ = 0;
  std::optional<PlannerEvaluation> test_evaluation_;
  std::optional<Scene> test_scene_;
};

Setting make_scale_setting(const char* name, const char* label, const std::string& subject) {
  return make_number_setting(name, label, (subject + ", as a multiple of the task's own.").c_str(),
                             1, 0.1, 5);
}

}  // namespace

LabDescriptor make_discover_descriptor() {
  return {.name = "discover",
          .title = "Discover",
          .guide =
              "The agent writes down equations for how its world moves, and plans with them. "
              "Networks learn from the same steps. Watch how few steps the equations need, and "
              "whose ghost drifts. An equation can fit its data and still be wrong elsewhere: the "
              "second plot shows that.",
          .settings =
              {{.name = "task",
                .label = "Task",
                .help = "The environment to act in.",
                .default_value = "cartpole-continuous",
                .choices = get_environment_names(Suite::kControl),
                .always_in_links = true},
               make_seed_setting(),
               make_choice_setting("model", "World model", "The model that the agent plans with.",
                                   {"symbolic", "neural"}),
               make_integer_setting("steps", "Real steps", "The transitions that it learns from.",
                                    200, kFirstRefit, 20000),
               make_choice_setting(
                   "collect", "Collecting",
                   "Plans after the task's first random steps, or acts at random throughout.",
                   {"planned", "random"}),
               make_integer_setting("trials", "Test episodes",
                                    "The episodes that the return is a mean of.", 10, 1, 100),
               symbolic::make_operators_setting(),
               make_scale_setting("gravity", "Gravity", "Gravity"),
               make_scale_setting("mass", "Mass", "The mass of the pole, the links or the car"),
               make_scale_setting("cart_mass", "Cart mass", "The mass of the cart"),
               make_scale_setting("length", "Length", "The length of the pole or the links")},
          .presets = {{"cartpole", "Balance in 30 steps", {{"steps", "30"}}},
                      {"toy", "Reach beyond the data", {{"task", "toy"}, {"steps", "500"}}},
                      {"pendulum", "Swing a pendulum up", {{"task", "pendulum"}}},
                      {"law", "CartPole's whole law", {{"task", "cartpole-swingup"}}}},
          .create = [](Record record, const LabContext& context) {
            return std::make_unique<DiscoverLab>(std::move(record), context.is_interactive);
          }};
}

}  // namespace unfog
