#include "labs/walker/training_pipeline.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace unfog {
namespace {

constexpr int kHiddenWidth = 192;
constexpr int kBatchSize = 512;
constexpr int kCurvePointCount = 20;  // per curve
constexpr int kChunkFrames = 10'000;  // frames per checkpoint chunk
constexpr const char* kStateChunk = "state";

// Pitch has no velocity variable, because the angular momentum replaces it. The centroidal
// velocities have the highest loss weight.
KinematicsConfig make_kinematics_config() {
  KinematicsConfig config{std::vector(walker::kObservationDim, -1),
                          std::vector(walker::kObservationDim, 1.F), walker::kTimeStep};
  for (int row = 0; row < walker::kVelocityX; ++row) {
    if (row == walker::kPitch) continue;
    config.velocity_indices[row] = walker::kVelocityZ + row;
    config.loss_weights[row] = 0.3F;
  }
  std::fill_n(&config.loss_weights[walker::kVelocityX], 3, 2.F);
  return config;
}

// Returns 1 for the first `constant_fraction` of the steps, then decays linearly to 0.
float get_annealing_factor(int step, int step_count, float constant_fraction) {
  return std::min(1.F, (1 - static_cast<float>(step) / static_cast<float>(step_count)) /
                           (1 - constant_fraction));
}

std::string get_chunk_name(int chunk) { return "frames-" + std::to_string(chunk); }

}  // namespace

double TrainingPipeline::TaskResult::get_mean_return() const {
  return std::reduce(evaluation_returns.begin(), evaluation_returns.end()) /
         static_cast<double>(evaluation_returns.size());
}

TrainingPipeline::TrainingPipeline(const Environment& environment, const std::string& method,
                                   int frame_budget, std::uint64_t seed)
    : environment_(environment),
      seed_(seed),
      model_update_budget_(kCurvePointCount * (frame_budget / 16 / kCurvePointCount)),
      policy_round_budget_(kCurvePointCount * (frame_budget / 80 / kCurvePointCount + 1)),
      collector_(environment, method, frame_budget, seed),
      random_(seed, "batches"),
      model_(environment.get_encoder(), make_kinematics_config(), kHiddenWidth,
             Random(seed, "model")) {}

int TrainingPipeline::get_task_index() const {
  return static_cast<int>(std::ranges::count_if(results_, &TaskResult::is_done));
}

TrainingPipeline::Stage TrainingPipeline::get_stage() const {
  if (!collector_.is_done()) return Stage::kExplore;
  if (model_update_count_ < model_update_budget_) return Stage::kModel;
  return results_.back().is_done() ? Stage::kDone : Stage::kPolicy;
}

float TrainingPipeline::get_progress() const {
  // Measured costs, relative to one frame of exploration.
  constexpr double kUpdateCost = 26;
  constexpr double kRoundCost = 25;
  constexpr double kEvaluationCost = 250;
  double done = collector_.get_frame_count() + kUpdateCost * model_update_count_;
  double total = collector_.get_frame_budget() + kUpdateCost * model_update_budget_;
  for (const TaskResult& result : results_) {
    done += kRoundCost * result.round_count +
            kEvaluationCost * static_cast<double>(result.evaluation_returns.size());
    total += kRoundCost * policy_round_budget_ + kEvaluationCost * kEvaluationEpisodes;
  }
  return static_cast<float>(done / total);
}

void TrainingPipeline::step() {
  if (get_stage() == Stage::kExplore) return collector_.step();
  if (get_stage() == Stage::kModel) return fit_model();
  if (get_stage() == Stage::kPolicy)
    results_[get_task_index()].round_count < policy_round_budget_ ? train_policy()
                                                                  : run_evaluation_episode();
}

// Upright frames are rare and every task needs them, so part of the batch is chosen by tournament
// selection on uprightness. In half of the batch the two legs are swapped, as they are identical.
void TrainingPipeline::sample_batch() {
  constexpr int kPrioritizedCount = 200;
  constexpr int kTournamentSize = 7;
  const ReplayBuffer& replay_buffer = collector_.get_replay_buffer();
  for (auto i = std::ssize(upright_scores_); i < replay_buffer.get_size(); ++i) {
    upright_scores_.push_back(
        std::min(replay_buffer.get_matrix()(walker::kHeight, i), 0.9F) +
        0.3F * sincos(splat(replay_buffer.get_matrix()(walker::kPitch, i))).cos[0]);
  }
  std::vector<int> indices = replay_buffer.sample_indices(kBatchSize, random_);
  for (int i = 0; i < kPrioritizedCount * kTournamentSize; ++i) {
    const int candidate = random_.sample_index(replay_buffer.get_size());
    if (upright_scores_[candidate] > upright_scores_[indices[i / kTournamentSize]])
      indices[i / kTournamentSize] = candidate;
  }
  replay_buffer.gather_batch(indices, batch_);
  for (const auto& [batch, first] : {std::pair<Batch*, int>(&batch_.actions, 0),
                                     {&batch_.states, walker::kJoints},
                                     {&batch_.states, walker::kJointVelocities},
                                     {&batch_.next_states, walker::kJoints},
                                     {&batch_.next_states, walker::kJointVelocities}}) {
    for (int q = 0; q < batch->get_packet_count(); q += 2) {
      for (int row = first; row < first + 3; ++row)
        std::swap(batch->packet_at(row, q), batch->packet_at(row + 3, q));
    }
  }
}

void TrainingPipeline::fit_model() {
  constexpr float kWarmupUpdates = 100;
  sample_batch();
  environment_.get_encoder().encode_observations(batch_.states, observations_);
  concatenate_state_action(batch_.actions, observations_, state_actions_);
  const float learning_rate_scale =
      std::min(static_cast<float>(model_update_count_ + 1) / kWarmupUpdates,
               get_annealing_factor(model_update_count_, model_update_budget_, 1.F / 3));
  metric_sum_ += model_.train_step(batch_.states, state_actions_, batch_.next_states,
                                   3e-3F * learning_rate_scale);
  const int interval = model_update_budget_ / kCurvePointCount;
  if (++model_update_count_ % interval == 0)
    errors_.add(model_update_count_, std::exchange(metric_sum_, 0) / interval);
}

Dreamer TrainingPipeline::make_dreamer() const {
  return {environment_.get_encoder(),
          [task = walker::kTasks[get_task_index()]](const Batch& observations, Batch& rewards) {
            walker::compute_rewards(task, observations, rewards);
          },
          Random(seed_, "dream", get_task_index())};
}

void TrainingPipeline::train_policy() {
  TaskResult& result = results_[get_task_index()];
  if (!dreamer_) dreamer_.emplace(make_dreamer());
  metric_sum_ +=
      dreamer_->train_step(model_, collector_.get_replay_buffer(),
                           get_annealing_factor(result.round_count, policy_round_budget_, 0.5F));
  const int interval = policy_round_budget_ / kCurvePointCount;
  if (++result.round_count % interval > 0) return;
  result.model_returns.add(result.round_count,
                           std::exchange(metric_sum_, 0) / interval * walker::kEpisodeLength);
  if (result.round_count % (4 * interval) > 0) return;
  const EvaluationEpisode evaluation =
      evaluate_policy(environment_, walker::kTasks[get_task_index()], dreamer_->get_actor(),
                      Random(seed_, "trial", result.round_count));
  result.real_returns.add(result.round_count, evaluation.episode_return);
  result.recording = evaluation.recording;
}

void TrainingPipeline::run_evaluation_episode() {
  TaskResult& result = results_[get_task_index()];
  const EvaluationEpisode evaluation =
      evaluate_policy(environment_, walker::kTasks[get_task_index()], dreamer_->get_actor(),
                      Random(seed_, "exam", result.evaluation_returns.size()));
  result.evaluation_returns.push_back(evaluation.episode_return);
  if (!result.is_done()) return;
  result.recording = evaluation.recording;
  result.weights = dreamer_->get_actor().get_weights();
  dreamer_.reset();
}

// Serializes only what the remaining stages need. The order matters: each call restores the values
// that decide what follows.
void TrainingPipeline::serialize(Serializer& serializer) {
  bool has_dreamer = dreamer_.has_value();
  serializer(collector_, random_, model_update_count_, errors_, metric_sum_, has_dreamer,
             saved_chunk_count_);
  for (TaskResult& result : results_) serializer(result);
  if (get_stage() == Stage::kDone) return;
  collector_.get_replay_buffer().serialize(serializer, saved_chunk_count_ * kChunkFrames,
                                           collector_.get_frame_count());
  serializer(model_);
  if (has_dreamer && !dreamer_) dreamer_.emplace(make_dreamer());
  if (has_dreamer) serializer(*dreamer_);
}

CheckpointChunks TrainingPipeline::save_checkpoint() {
  CheckpointChunks chunks;
  const bool done = get_stage() == Stage::kDone;
  while (done && saved_chunk_count_ > 0) chunks[get_chunk_name(--saved_chunk_count_)];
  for (; !done && (saved_chunk_count_ + 1) * kChunkFrames <= collector_.get_frame_count();
       ++saved_chunk_count_) {
    Serializer serializer;
    collector_.get_replay_buffer().serialize(serializer, saved_chunk_count_ * kChunkFrames,
                                             (saved_chunk_count_ + 1) * kChunkFrames);
    chunks[get_chunk_name(saved_chunk_count_)] = std::move(serializer).finish_writing();
  }
  Serializer serializer;
  serialize(serializer);
  chunks[kStateChunk] = std::move(serializer).finish_writing();
  return chunks;
}

bool TrainingPipeline::restore_checkpoint(const CheckpointChunks& chunks) {
  const auto open = [&](const std::string& name) {
    return chunks.contains(name) ? Serializer::open_reader(chunks.at(name)) : std::nullopt;
  };
  std::optional<Serializer> serializer = open(kStateChunk);
  if (!serializer) return false;
  collector_.get_replay_buffer().reserve(collector_.get_frame_budget());
  serialize(*serializer);
  for (int chunk = 0; chunk < saved_chunk_count_; ++chunk) {
    serializer = open(get_chunk_name(chunk));
    if (!serializer) return false;
    collector_.get_replay_buffer().serialize(*serializer, chunk * kChunkFrames,
                                             (chunk + 1) * kChunkFrames);
  }
  return true;
}

}  // namespace unfog
