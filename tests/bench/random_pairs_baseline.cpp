// A baseline for Teach on Driver: random pairs whose initial states are drawn uniformly from the
// box that the query rules search. Teach's own query=random fixes the initial state.
//
// The world model, the reward learner, the teacher and their random streams are Teach's, so without
// free starts this reproduces `unfog run teach reward=linear teacher=weak query=random`.
#include <emscripten.h>

#include <string>

#include "labs/teach/ground_truth_evaluator.h"
#include "labs/teach/teach_descriptor.h"

namespace unfog {
namespace {

// Appends an offset in [-1, 1] for each state variable, which `RolloutEngine` scales by the initial
// state range.
Eigen::VectorXf append_start_offsets(Eigen::VectorXf controls, const PreferenceTask& task,
                                     Random& random) {
  controls.conservativeResize(task.get_action_sequence_size() + task.get_state_dim());
  for (float& offset : controls.tail(task.get_state_dim())) offset = random.sample_uniform(-1, 1);
  return controls;
}

EncodedPair sample_pair(const Environment& environment, const PreferenceAgent& agent,
                        bool has_free_starts, Random random) {
  const RolloutEngine rollout_engine = agent.make_rollout_engine();
  const RewardModel& model = agent.get_learner().get_model();
  Query query = SynthesizedClips(model, model.get_library(), rollout_engine).sample_pair(random);
  EncodedPair pair;
  for (int side = 0; side < 2; ++side) {
    if (has_free_starts)
      query[side] = append_start_offsets(query[side], environment.get_task(), random);
    pair[side] =
        encode_clip(environment, rollout_engine.predict_trajectory(quantize_controls(query[side])));
  }
  return pair;
}

EvaluationMetrics evaluate_run(const TeachConfig& config, bool has_free_starts) {
  const std::uint64_t seed = config.seed;
  const EnvironmentCache environments(config.task);
  Environment& environment = environments.get_environment(config.map);
  RewardFreePretraining pretraining(config);
  while (!pretraining.is_ready()) pretraining.step(false);
  GroundTruthEvaluator evaluator(environment, get_true_weights(config, environment).value(),
                                 config);
  while (!evaluator.get_normalizer().is_ready()) evaluator.get_normalizer().prepare();
  PreferenceAgent agent(config, environments, pretraining, "random");
  agent.get_learner().fit_pending();
  for (int index = 0; index < config.simulated_answer_count; ++index) {
    const EncodedPair pair =
        sample_pair(environment, agent, has_free_starts, Random(seed, "query", index));
    agent.add_answer(
        evaluator.simulate_answer(config.teacher, pair, Random(seed, "teacher", index)));
    agent.get_learner().fit_pending();
  }
  return evaluator.evaluate(agent, agent.run_policy());
}

}  // namespace

// The cosine between the learned and the true weights after 20 answers from a weak teacher.
extern "C" EMSCRIPTEN_KEEPALIVE double evaluate_random_pairs(int seed, bool has_free_starts) {
  Settings settings(get_teach_descriptor().settings);
  settings.assign({{"seed", std::to_string(seed)},
                   {"reward", "linear"},
                   {"teacher", "weak"},
                   {"answers", "20"}});
  return evaluate_run(TeachConfig(settings), has_free_starts).alignment.value();
}

}  // namespace unfog
