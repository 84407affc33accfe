#include "exploration/model_based_explorer.h"

#include <algorithm>
#include <cmath>

#include "math/top_k.h"
#include "models/neural_ensemble.h"
#include "planning/mpc.h"

namespace unfog {
namespace {

constexpr const char* kActorDisagreement = "disagreement-actor";
constexpr int kMaxEpisodeCount = 64;
constexpr int kFinalTrainingRounds = 8;
constexpr CemConfig kCemConfig{.population_size = 16, .iteration_count = 2, .initial_stddev = 0.5F};

}  // namespace

std::vector<std::string> get_explorer_method_names() {
  std::vector<std::string> names{"disagreement", "random"};
  for (const std::string& name : get_intrinsic_reward_names())
    names.push_back(name == names[0] ? kActorDisagreement : name);
  return names;
}

std::unique_ptr<Ensemble> make_exploration_ensemble(const PreferenceTask& task,
                                                    std::uint64_t seed) {
  return std::make_unique<NeuralEnsemble>(
      task, NeuralEnsembleConfig{.member_count = 4, .updates_per_round = 1200},
      Random(seed, "model"));
}

ModelBasedExplorer::ModelBasedExplorer(const PreferenceTask& task, std::unique_ptr<Ensemble> model,
                                       std::string method, std::uint64_t seed)
    : task_(task),
      method_(std::move(method)),
      seed_(seed),
      random_(seed, "explore"),
      model_(std::move(model)),
      rollout_engine_(task, *model_) {}

bool ModelBasedExplorer::has_enough_data() const {
  // Stop early if the model is exact and its prediction error on the last episodes was negligible.
  constexpr int kWindowSize = 3;
  const auto is_small = [](float error) { return error < 1e-4F; };
  const bool are_errors_small =
      std::ssize(prediction_errors_) >= kWindowSize &&
      std::all_of(prediction_errors_.end() - kWindowSize, prediction_errors_.end(), is_small);
  return std::ssize(episodes_) == kMaxEpisodeCount || (are_errors_small && model_->is_exact());
}

float ModelBasedExplorer::get_progress() const {
  return static_cast<float>((has_enough_data() ? kMaxEpisodeCount : std::ssize(episodes_)) +
                            final_round_count_) /
         (kMaxEpisodeCount + kFinalTrainingRounds);
}

Policy ModelBasedExplorer::make_policy() {
  const Eigen::VectorXf random_controls = sample_uniform_controls(task_, 1, random_);
  if (agent_) {
    return [this](const Eigen::VectorXd& state, int /*step*/) -> Eigen::VectorXd {
      return agent_->select_action(state.cast<float>()).cast<double>();
    };
  }
  if (method_ == "disagreement" && !episodes_.empty()) {
    const PlanningObjective objective{.weights = Eigen::VectorXf::Zero(task_.get_feature_count()),
                                      .uncertainty_weight = 1};
    return Mpc(rollout_engine_, objective, random_controls, kCemConfig, random_);
  }
  return make_open_loop_policy(task_, random_controls.cast<double>());
}

void ModelBasedExplorer::learn_from_episode(const Trajectory& episode) {
  const Transitions transitions = make_transitions(task_, episode);
  prediction_errors_.push_back(model_->compute_rmse(transitions, model_->get_scale()));
  episodes_.push_back(episode);
  model_->add_transitions(transitions);
  model_->update_members();
  if (method_ != "disagreement" && method_ != "random") train_agent();
}

// The agent takes one transition for each action repeat. Initial random episodes determine the
// variables' ranges.
void ModelBasedExplorer::train_agent() {
  constexpr int kRandomEpisodeCount = 8;
  constexpr int kUpdateCount = 100;
  if (std::ssize(episodes_) < kRandomEpisodeCount) return;
  const std::span<const Trajectory> new_episodes =
      std::span(episodes_).last(agent_ ? 1 : kRandomEpisodeCount);
  if (!agent_) {
    Eigen::MatrixXd visited_states(task_.get_state_dim(),
                                   kRandomEpisodeCount * task_.get_step_count());
    for (int i = 0; i < kRandomEpisodeCount; ++i)
      visited_states.middleCols(i * task_.get_step_count(), task_.get_step_count()) =
          new_episodes[i].states.rightCols(task_.get_step_count());
    encoder_ = {task_,
                visited_states.rowwise().mean().cast<float>(),
                4 * compute_row_stddevs(visited_states),
                {}};
    agent_.emplace(encoder_, method_ == kActorDisagreement ? "disagreement" : method_, seed_);
  }
  for (const Trajectory& episode : new_episodes) {
    const Eigen::MatrixXf states = episode.states.cast<float>();
    for (int step = 0; step < task_.get_step_count(); step += task_.action_repeat) {
      agent_->get_replay_buffer().add_transition(
          states.col(step),
          episode.actions.segment(task_.get_action_offset(step), task_.get_action_dim())
              .cast<float>(),
          states.col(step + task_.action_repeat), false);
    }
  }
  agent_->train(kUpdateCount);
}

void ModelBasedExplorer::finalize_training() {
  model_->finalize_training(final_round_count_++, kFinalTrainingRounds);
}

std::vector<float> ModelBasedExplorer::compute_uncertainty_grid(const std::array<float, 4>& bounds,
                                                                int resolution) {
  constexpr int kProbeCount = 8;
  // A cell's uncertainty is the mean over `kProbeCount` probes: the nearest visited states, each
  // moved to the cell and paired with a random action.
  Eigen::MatrixXf visited_states = task_.initial_state.cast<float>().replicate(
      1, kProbeCount + task_.action_count * std::ssize(episodes_));
  Eigen::Index column = kProbeCount;
  for (const Trajectory& episode : episodes_) {
    for (int action_index = 1; action_index <= task_.action_count; ++action_index)
      visited_states.col(column++) =
          episode.states.col(action_index * task_.action_repeat).cast<float>();
  }
  const Eigen::ArrayX2f positions = visited_states.topRows(2).transpose();
  Random random(0, "fog");
  const Batch actions =
      to_batch(sample_uniform_controls(task_, kProbeCount, random).topRows(task_.get_action_dim()));
  Batch states(task_.get_state_dim(), kProbeCount);
  Batch uncertainty(1, kProbeCount);
  std::vector<float> grid(resolution * resolution);
  for (int cell = 0; cell < resolution * resolution; ++cell) {
    const auto get_coordinate = [&](int axis, int index) {
      return std::lerp(bounds[axis], bounds[axis + 2],
                       (static_cast<float>(index) + 0.5F) / static_cast<float>(resolution));
    };
    const float x = get_coordinate(0, cell % resolution);
    const float y = get_coordinate(1, cell / resolution);
    const Eigen::ArrayXf negated_distances =
        -(positions.col(0) - x).square() - (positions.col(1) - y).square();
    const std::vector<int> nearest = find_top_k(negated_distances, kProbeCount);
    for (int probe = 0; probe < kProbeCount; ++probe) {
      states.set_column(probe, visited_states.col(nearest[probe]));
      states(0, probe) = x;
      states(1, probe) = y;
    }
    model_->predict_next_states(states, actions, uncertainty);
    grid[cell] = sum(uncertainty.packet_at(0, 0) + uncertainty.packet_at(0, 1)) / kProbeCount;
  }
  return grid;
}

}  // namespace unfog
