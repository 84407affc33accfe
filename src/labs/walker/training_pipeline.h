// The walker's training pipeline, in bounded steps: reward-free exploration, fitting a dynamics
// model, then learning each task's policy in that model. Later real episodes serve only for
// evaluation.
#pragma once

#include <array>
#include <optional>

#include "labs/common/curves.h"
#include "labs/common/lab.h"
#include "labs/walker/data_collector.h"
#include "labs/walker/policy_evaluation.h"
#include "models/differentiable_mlp_dynamics.h"
#include "rl/dreamer.h"

namespace unfog {

class TrainingPipeline {
 public:
  enum class Stage : std::uint8_t { kExplore, kModel, kPolicy, kDone };
  static constexpr int kEvaluationEpisodes = 10;  // a score is their mean return

  // The training progress and results of one task.
  struct TaskResult {
    int round_count = 0;                     // rounds of policy training
    Curve model_returns, real_returns;       // by round; a real return is of one episode
    std::vector<double> evaluation_returns;  // of the final policy
    std::vector<Batch> weights;              // of the final policy
    StateRecording recording;

    [[nodiscard]] bool is_done() const {
      return std::ssize(evaluation_returns) == kEvaluationEpisodes;
    }
    [[nodiscard]] double get_mean_return() const;
    void serialize(Serializer& serializer) {
      serializer(round_count, model_returns, real_returns, evaluation_returns, weights, recording);
    }
  };

  TrainingPipeline(const Environment& environment, const std::string& method, int frame_budget,
                   std::uint64_t seed);

  [[nodiscard]] Stage get_stage() const;
  void step();
  [[nodiscard]] float get_progress() const;  // roughly proportional to elapsed time

  [[nodiscard]] const DataCollector& get_collector() const { return collector_; }
  [[nodiscard]] const Curve& get_model_errors() const { return errors_; }  // by update
  [[nodiscard]] const std::array<TaskResult, 3>& get_results() const { return results_; }
  [[nodiscard]] int get_task_index() const;  // the first unfinished task

  // As in `Checkpointable`. If `restore_checkpoint` fails, the object must be discarded.
  CheckpointChunks save_checkpoint();
  bool restore_checkpoint(const CheckpointChunks& chunks);

 private:
  void fit_model();
  void sample_batch();
  void train_policy();
  void run_evaluation_episode();
  [[nodiscard]] Dreamer make_dreamer() const;
  void serialize(Serializer& serializer);

  const Environment& environment_;
  std::uint64_t seed_;
  int model_update_budget_, policy_round_budget_;  // the latter is per task
  DataCollector collector_;

  Random random_;
  DifferentiableMlpDynamics model_;
  std::vector<float> upright_scores_;  // per frame
  int model_update_count_ = 0;
  Curve errors_;
  std::optional<Dreamer> dreamer_;
  std::array<TaskResult, 3> results_;
  double metric_sum_ = 0;  // sum of the plotted metric since its last point

  int saved_chunk_count_ = 0;  // full replay chunks already saved
  TransitionBatch batch_;
  Batch observations_, state_actions_;
};

}  // namespace unfog
