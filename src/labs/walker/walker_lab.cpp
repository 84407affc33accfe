// The walker explores without a reward, then learns Stand, Walk and Run from that data alone.
#include "labs/walker/walker_lab.h"

#include <nlohmann/json.hpp>

#include "core/string_utils.h"
#include "labs/common/transition_export.h"
#include "labs/walker/training_pipeline.h"
#include "math/hash.h"

namespace unfog {
namespace {

using Stage = TrainingPipeline::Stage;
constexpr int kTaskCount = walker::kTasks.size();

// Table 3.1 of Zhang's dissertation (2024): means of 8 runs.
constexpr std::array<std::array<const char*, 4>, 5> kPublished{
    {{"Published: ICM", "466", "411", "108"},
     {"Published: Disagreement", "726", "851", "340"},
     {"Published: RND", "750", "709", "306"},
     {"Published: APT", "891", "772", "304"},
     {"Published: GFA-RFE", "925", "826", "339"}}};

struct WalkerConfig {
  explicit WalkerConfig(const Settings& settings)
      : method(settings.get_string("method")),
        frame_budget(settings.get_int("frames")),
        seed(settings.get_int64("seed")) {}

  std::string method;
  int frame_budget;
  std::uint64_t seed;
};

class WalkerLab final : public Lab,
                        public Checkpointable,
                        public RewardExporter,
                        public DataExporter {
 public:
  WalkerLab(Record record, const LabContext& context)
      : record_(std::move(record)),
        pretrained_(context.is_interactive ? context.policies : nullptr) {
    reset_pipeline();
    for (int task = 0; pretrained_ && task < kTaskCount; ++task) {
      const walker::Task& walker_task = walker::kTasks[task];
      const Mlp actor = actor_from_json(pretrained_->at("policies").at(walker_task.name));
      pretrained_episodes_[task] =
          evaluate_policy(*environment_, walker_task, actor, Random(config_.seed, "sample", task));
    }
  }

  [[nodiscard]] bool is_busy() const override { return pipeline_->get_stage() != Stage::kDone; }
  [[nodiscard]] const Record& get_record() const override { return record_; }

  float step() override {
    pipeline_->step();
    return kMinDisplaySeconds;
  }

  CheckpointChunks save_checkpoint() override { return pipeline_->save_checkpoint(); }
  bool restore_checkpoint(const CheckpointChunks& chunks) override {
    reset_pipeline();
    is_resumed_ = pipeline_->restore_checkpoint(chunks);
    if (!is_resumed_) reset_pipeline();
    return is_resumed_;
  }

  [[nodiscard]] View build_view() const override {
    View view;
    set_status_text(view);
    for (int task = 0; task < kTaskCount; ++task) {
      if (pretrained_ || !get_result(task).real_returns.x.empty())
        view.stage.push_back(render_task(task));
    }
    const DataCollector& collector = pipeline_->get_collector();
    if (collector.get_recorded_episode() > 0) {
      view.maps = {
          render_recording(collector.get_recording(), "left",
                           "Exploring: episode " + std::to_string(collector.get_recorded_episode()),
                           "Nothing rewards it for standing or moving on.")};
    }
    view.controls = {make_choice_controls(record_.settings, "method")};
    view.plots = make_plots();
    view.sheets = {make_results_table()};
    return view;
  }

  [[nodiscard]] Json get_metrics() const override {
    Json metrics = Json::object();
    for (int task = 0; task < kTaskCount; ++task)
      metrics[walker::kTasks[task].name] = get_result(task).get_mean_return();
    metrics["real_steps"] = pipeline_->get_collector().get_frame_count();
    metrics["model_error"] = pipeline_->get_model_errors().y.back();
    return metrics;
  }

  [[nodiscard]] std::uint64_t compute_digest() const override {
    Hash hash;
    for (const TrainingPipeline::TaskResult& result : pipeline_->get_results()) {
      hash.add(result.evaluation_returns);
      for (const Batch& layer : result.weights) hash.add(layer.get_packets());
    }
    return hash.get_value();
  }

  [[nodiscard]] Json export_reward() const override {
    if (is_busy())
      throw InputError(ErrorCode::kInvalidState, "The policies are not ready yet: training is " +
                                                     format_percent(pipeline_->get_progress()) +
                                                     " done.");
    Json document{{"settings", to_json(record_.settings)}, {"metrics", get_metrics()}};
    for (int task = 0; task < kTaskCount; ++task)
      document["policies"][walker::kTasks[task].name] = actor_to_json(get_result(task).weights);
    return document;
  }

  [[nodiscard]] std::vector<DatasetArray> export_data(
      const std::string& /*dataset_name*/) const override {
    const DataCollector& collector = pipeline_->get_collector();
    const int frames = collector.get_replay_buffer().get_size();
    if (frames < collector.get_frame_count())
      throw InputError(ErrorCode::kInvalidState, "A finished run's checkpoint holds no frames.");
    std::vector<int> lengths(frames / walker::kEpisodeLength, walker::kEpisodeLength);
    lengths.push_back(frames % walker::kEpisodeLength);
    return export_transitions(environment_->get_spec(), collector.get_replay_buffer(), lengths);
  }

 private:
  void reset_pipeline() {
    pipeline_.emplace(*environment_, config_.method, config_.frame_budget, config_.seed);
  }

  [[nodiscard]] const TrainingPipeline::TaskResult& get_result(int task) const {
    return pipeline_->get_results()[task];
  }

  void set_status_text(View& view) const {
    const DataCollector& collector = pipeline_->get_collector();
    view.tally = format_count(collector.get_frame_count(), "frame");
    switch (pipeline_->get_stage()) {
      case Stage::kExplore:
        view.headline = "Exploring with no reward";
        break;
      case Stage::kModel:
        view.headline = "Learning how its body moves";
        break;
      case Stage::kPolicy:
        view.headline = std::string("Practising ") +
                        walker::kTasks[pipeline_->get_task_index()].title + " in its imagination";
        break;
      case Stage::kDone:
        view.headline = "Learned from reward-free frames alone";
        view.note = "It took no real step for any of the tasks, but to be scored.";
        break;
    }
    view.status = view.headline + ": " + view.tally;
    if (!is_busy()) return;
    view.progress = pipeline_->get_progress();
    view.status += ", " + format_percent(view.progress) + " done.";
    view.note =
        std::string(
            "Policies from an earlier unfog export walker play until this run has its own.") +
        (is_resumed_ ? " It went on from a checkpoint." : "");
  }

  [[nodiscard]] Scene render_recording(const StateRecording& recording, const char* color,
                                       std::string title, std::string caption) const {
    Scene scene = environment_->render(recording.states, color);
    scene.seconds = (StateRecording::kFrameCount - StateRecording::kStride) * walker::kTimeStep;
    scene.title = std::move(title);
    scene.caption = std::move(caption);
    return scene;
  }

  [[nodiscard]] Scene render_task(int task) const {
    const std::string title = walker::kTasks[task].title;
    const TrainingPipeline::TaskResult& result = get_result(task);
    const auto format_return = [](double episode_return) {
      return "Earns " + format_fixed(episode_return, 0) + " of 1000";
    };
    if (result.is_done())
      return render_recording(result.recording, "agent", title + ": this run",
                              format_return(result.get_mean_return()) + ".");
    if (!result.real_returns.x.empty())
      return render_recording(result.recording, "agent", title + ": this run, so far",
                              format_return(result.real_returns.y.back()) + ".");
    return render_recording(pretrained_episodes_[task].recording, "right",
                            title + ": trained earlier",
                            format_return(pretrained_episodes_[task].episode_return) + ".");
  }

  [[nodiscard]] std::vector<Plot> make_plots() const {
    std::vector<Plot> plots{{"Time on its feet while exploring",
                             "Frames",
                             "% of frames",
                             false,
                             {make_line_series(config_.method, "left",
                                               pipeline_->get_collector().get_upright_curve())}}};
    if (!pipeline_->get_model_errors().x.empty()) {
      plots.push_back({"What its model misses",
                       "Updates",
                       "Share of the variance",
                       true,
                       {make_line_series("Squared error", "left", pipeline_->get_model_errors())}});
    }
    if (get_result(0).model_returns.x.empty()) return plots;
    for (const auto& [title, curve] :
         {std::pair("Return in its imagination", &TrainingPipeline::TaskResult::model_returns),
          {"Return of one real episode", &TrainingPipeline::TaskResult::real_returns}}) {
      Plot& plot = plots.emplace_back(Plot{title, "Rounds of practice", "Return"});
      for (int task = 0; task < kTaskCount; ++task)
        plot.series.push_back(make_line_series(walker::kTasks[task].title, kSeriesColors[task],
                                               get_result(task).*curve));
    }
    return plots;
  }

  [[nodiscard]] TableView make_results_table() const {
    TableView table{
        "Beside the published table",
        "Zhang et al. explored for 1,000,000 frames, and learned with no model, from less telling "
        "inputs, on networks 1,024 wide. Each score here is the mean of 10 episodes.",
        {{"Method", "Stand", "Walk", "Run"}, {"This run"}}};
    for (int task = 0; task < kTaskCount; ++task)
      table.rows[1].push_back(get_result(task).is_done()
                                  ? format_fixed(get_result(task).get_mean_return(), 0)
                                  : "not yet");
    for (const auto& row : kPublished) table.rows.emplace_back(row.begin(), row.end());
    table.rows.push_back({"Standing still", "1000", "167", "167"});
    return table;
  }

  Record record_;
  WalkerConfig config_{record_.settings};
  std::unique_ptr<Environment> environment_ = make_environment(Suite::kLocomotion, "walker");
  std::optional<TrainingPipeline> pipeline_;
  bool is_resumed_ = false;
  std::shared_ptr<const Json> pretrained_;
  std::array<EvaluationEpisode, kTaskCount> pretrained_episodes_;  // one per policy
};

}  // namespace

LabDescriptor make_walker_descriptor() {
  return {
      .name = "walker",
      .title = "Walker",
      .guide =
          "A walker on MuJoCo throws itself about with no reward, fits a model of its body to "
          "those frames, and then practises standing, walking and running inside that model. Watch "
          "how little of its exploring is spent on its feet, and how far imagined returns are from "
          "real ones.",
      .settings = {make_choice_setting(
                       "method", "Explorer",
                       "The intrinsic reward. The later training stages are the same for all.",
                       {"disagreement", "icm", "rnd", "gfa-rfe", "plan2explore", "random"}),
                   make_integer_setting(
                       "frames", "Frames",
                       "The number of exploration frames. Model and policy training scale with it.",
                       400'000, 1000, 1'000'000),
                   make_seed_setting()},
      .presets = {{"table", "The published tasks", {}},
                  {"short", "A shorter course", {{"frames", "150000"}}},
                  {"random", "Random play instead", {{"method", "random"}}}},
      .create = [](Record record, const LabContext& context) -> std::unique_ptr<Lab> {
        require_no_events(record);
        return std::make_unique<WalkerLab>(std::move(record), context);
      }};
}

}  // namespace unfog
