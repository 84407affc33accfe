#include "labs/walker/training_pipeline.h"

#include "support/test_support.h"

namespace unfog {
namespace {

using TrainingPipelineTest = MujocoTest;

// A training pipeline and its accumulated checkpoint chunks.
struct CheckpointedRun {
  CheckpointedRun(std::string method, int frames) : method(std::move(method)), frames(frames) {
    restart();
  }

  void restart() { pipeline.emplace(*environment, method, frames, 3); }
  void save() {
    for (auto& [name, bytes] : pipeline->save_checkpoint()) chunks[name] = std::move(bytes);
  }
  bool reload() {
    restart();
    return pipeline->restore_checkpoint(chunks);
  }

  std::unique_ptr<Environment> environment = make_environment(Suite::kLocomotion, "walker");
  std::string method;
  int frames;
  std::optional<TrainingPipeline> pipeline;
  CheckpointChunks chunks;
};

TEST_F(TrainingPipelineTest, ResumesFromCheckpointWithEveryExplorationMethod) {
  for (const std::string& method : get_intrinsic_reward_names()) {
    CheckpointedRun run(method, 4320);
    while (run.pipeline->get_collector().get_frame_count() < 4100) run.pipeline->step();
    run.save();
    const auto finish = [&]() -> Eigen::MatrixXf {
      while (!run.pipeline->get_collector().is_done()) run.pipeline->step();
      return run.pipeline->get_collector().get_replay_buffer().get_matrix();
    };
    const Eigen::MatrixXf uninterrupted = finish();
    ASSERT_TRUE(run.reload());
    EXPECT_TRUE(finish() == uninterrupted) << method;
  }
}

TEST_F(TrainingPipelineTest, ResumesFromCheckpointInEveryTrainingStage) {
  CheckpointedRun uninterrupted("random", 1000);
  CheckpointedRun interrupted("random", 1000);
  for (int step = 0; uninterrupted.pipeline->get_stage() != TrainingPipeline::Stage::kDone;
       ++step) {
    uninterrupted.pipeline->step();
    interrupted.pipeline->step();
    if (step % 29 > 0 && interrupted.pipeline->get_stage() != TrainingPipeline::Stage::kDone)
      continue;
    interrupted.save();
    ASSERT_TRUE(interrupted.reload());
    ASSERT_EQ(interrupted.pipeline->get_progress(), uninterrupted.pipeline->get_progress());
  }
  EXPECT_EQ(interrupted.pipeline->get_progress(), 1);
  for (int task = 0; task < 3; ++task) {
    EXPECT_EQ(interrupted.pipeline->get_results()[task].evaluation_returns,
              uninterrupted.pipeline->get_results()[task].evaluation_returns);
    EXPECT_EQ(interrupted.pipeline->get_results()[task].model_returns.y,
              uninterrupted.pipeline->get_results()[task].model_returns.y);
  }
}

TEST_F(TrainingPipelineTest, SavesEachFrameOnceAndDetectsCorruption) {
  CheckpointedRun run("random", 20'000);
  while (run.pipeline->get_collector().get_frame_count() < 10'100) run.pipeline->step();
  run.save();
  EXPECT_EQ(run.chunks.size(), 2U);
  EXPECT_EQ(run.pipeline->save_checkpoint().size(), 1U);
  const Eigen::MatrixXf frames = run.pipeline->get_collector().get_replay_buffer().get_matrix();
  ASSERT_TRUE(run.reload());
  EXPECT_TRUE(run.pipeline->get_collector().get_replay_buffer().get_matrix() == frames);
  for (auto& [name, bytes] : run.chunks) {
    bytes[bytes.size() / 2] ^= 1;
    EXPECT_FALSE(run.reload()) << name;
    bytes[bytes.size() / 2] ^= 1;
  }
  run.chunks.erase("frames-0");
  EXPECT_FALSE(run.reload());
}

}  // namespace
}  // namespace unfog
