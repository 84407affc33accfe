// The Teach lab: reward-free pretraining, then a loop of fitting, querying and policy evaluation.
// teach_view.cpp builds its view.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>

#include "labs/common/lab.h"
#include "labs/teach/ground_truth_evaluator.h"
#include "labs/teach/history.h"
#include "labs/teach/interactive_tool.h"
#include "labs/teach/record_editor.h"
#include "labs/teach/reward_map.h"
#include "preferences/misspecification_test.h"

namespace unfog {

// kInteractive also computes display data, and kComparison evaluates at regular intervals.
enum class RunMode : std::uint8_t { kBatch, kInteractive, kComparison };

// The metrics after some number of questions.
struct EvaluationPoint : EvaluationMetrics {
  int crash_count = 0;  // in real episodes run for queries
};

class TeachLab final : public Lab,
                       public AnswerHandler,
                       public CommandHandler,
                       public RewardExporter {
 public:
  // Reuses the pretraining of `previous`, which may be null, if the settings allow it.
  TeachLab(Record record, RunMode mode, const TeachLab* previous);

  [[nodiscard]] bool is_busy() const override { return get_next_stage() != Stage::kIdle; }
  float step() override;
  void submit_answer(int question, Choice choice, int milliseconds) override;
  void undo() override;
  void handle_command(const std::string& name, const std::string& value) override;
  [[nodiscard]] Json export_reward() const override;
  [[nodiscard]] const Record& get_record() const override { return editor_.get_record(); }
  [[nodiscard]] View build_view() const override;
  [[nodiscard]] Json get_metrics() const override;
  [[nodiscard]] std::uint64_t compute_digest() const override;

  // Both require a true reward. Evaluations are keyed by question count.
  [[nodiscard]] const std::map<int, EvaluationPoint>& get_evaluations() const {
    return evaluations_;
  }
  [[nodiscard]] ProxyAndTrueReturn measure_overoptimization(int iteration_count) const {
    return evaluator_->measure_overoptimization(*agent_, iteration_count);
  }

 private:
  enum class Command : std::uint8_t {
    kHistory,
    kEdit,
    kDemonstrate,
    kEditMap,
    kToolInput,
    kCancel,
    kKeep
  };
  enum class Stage : std::uint8_t {
    kPretrain,
    kPrepare,
    kRefit,
    kTool,
    kQuery,
    kCalibrate,
    kBaseline,
    kEvaluate,
    kSimulate,
    kIdle
  };

  [[nodiscard]] Stage get_next_stage() const;

  [[nodiscard]] bool is_human() const { return config_.teacher == kHuman; }
  [[nodiscard]] int get_question_count() const {
    return static_cast<int>(get_record().answers.size());
  }
  [[nodiscard]] int get_skip_count() const { return get_record().get_skip_count(); }
  [[nodiscard]] int get_answer_count() const { return get_question_count() - get_skip_count(); }
  [[nodiscard]] bool is_simulating() const {
    return !is_human() && get_question_count() < config_.simulated_answer_count;
  }
  [[nodiscard]] bool is_calibrating() const {
    return evaluator_ && !evaluator_->get_normalizer().is_ready();
  }
  [[nodiscard]] bool should_query() const;
  [[nodiscard]] bool should_evaluate() const;
  [[nodiscard]] bool can_answer() const { return is_human() && has_question_ && !tool_; }
  [[nodiscard]] bool can_edit() const { return is_human() && agent_; }
  [[nodiscard]] bool can_undo() const { return can_edit() && !tool_ && editor_.can_undo(); }
  [[nodiscard]] bool is_poor_fit() const { return misspecification_.is_poor_fit(); }
  [[nodiscard]] bool can_export() const;
  [[nodiscard]] RewardKind get_reward_kind() const {
    return config_.get_reward_kind(environment_.get_task());
  }
  [[nodiscard]] bool has_converged() const;

  // Whether the record came from a link that holds a behaviour and no answers.
  [[nodiscard]] bool has_only_behaviour() const {
    return get_record().behaviour && get_record().get_event_count() == 0;
  }

  void create_agent();
  void generate_query();
  void evaluate_policy();
  [[nodiscard]] Answer simulate_answer(const EncodedPair& pair, std::string_view stream_name,
                                       std::size_t index) const;
  void sync_with_record(int unchanged_count);
  bool try_command(Command command, const std::string& name, const std::string& value);
  bool try_edit(const std::string& name, const std::string& value);

  void set_question_text(View& view) const;
  void set_status_text(View& view) const;
  void populate_belief_view(View& view) const;
  void populate_learning_view(View& view) const;
  [[nodiscard]] Scene render_exploration() const;
  [[nodiscard]] Scene render_recent_queries() const;
  [[nodiscard]] Scene render_behaviour() const;
  [[nodiscard]] std::vector<ControlGroup> make_controls() const;

  TeachConfig config_;
  EnvironmentCache environments_;
  RecordEditor editor_;
  RunMode mode_;
  Environment& environment_;
  std::optional<Eigen::VectorXd> true_weights_;
  std::shared_ptr<RewardFreePretraining> pretraining_;
  int reused_step_count_ = 0;
  std::unique_ptr<PreferenceAgent> agent_;
  std::unique_ptr<PreferenceAgent> baseline_agent_;  // queries the same teacher with random pairs
  std::optional<GroundTruthEvaluator> evaluator_;

  EncodedPair pair_;
  int question_id_ = 0;
  bool has_question_ = false;

  // Results of the last policy evaluation.
  bool is_evaluated_ = false;
  std::optional<Trajectory> behaviour_;
  std::map<int, EvaluationPoint> evaluations_;
  std::vector<bool> contradictions_;
  MisspecificationResult misspecification_;
  std::optional<RewardMap> reward_map_;

  std::unique_ptr<InteractiveTool> tool_;
  HistoryPagination history_;
};

}  // namespace unfog
