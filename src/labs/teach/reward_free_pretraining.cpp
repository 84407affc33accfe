#include "labs/teach/reward_free_pretraining.h"

#include "labs/common/model_views.h"
#include "models/symbolic_ensemble.h"

namespace unfog {

std::vector<Trajectory> run_open_loop_episodes(const Environment& environment,
                                               const Eigen::MatrixXf& controls) {
  std::vector<Trajectory> clips;
  for (const auto& column : controls.colwise())
    clips.push_back(
        environment.rollout(make_open_loop_policy(environment.get_task(), column.cast<double>())));
  return clips;
}

RewardFreePretraining::RewardFreePretraining(const TeachConfig& config)
    : config_(config), environment_(make_environment(config.task)) {
  constexpr int kFormulaCount = 7;
  const PreferenceTask& full_task = environment_->get_task();
  if (config.model == "simulator" || full_task.is_expensive) return;
  if (full_task.is_stochastic()) agent_task_ = make_agent_task(full_task);
  const PreferenceTask& task = agent_task_ ? *agent_task_ : full_task;
  auto model = config.model == "neural"
                   ? make_exploration_ensemble(task, config.seed)
                   : std::make_unique<SymbolicEnsemble>(task, kFormulaCount, "", config.seed);
  explorer_ =
      std::make_unique<ModelBasedExplorer>(task, std::move(model), config.explorer, config.seed);
  if (agent_task_)
    factored_dynamics_ =
        std::make_unique<FactoredDynamics>(full_task, explorer_->get_model(), config.seed);
}

bool RewardFreePretraining::is_reusable_for(const TeachConfig& config) const {
  return config.task == config_.task && config.seed == config_.seed &&
         config.model == config_.model && config.explorer == config_.explorer;
}

float RewardFreePretraining::get_progress() const {
  if (extremal_search_) return extremal_search_->get_progress();
  return explorer_ ? explorer_->get_progress() : 0;
}

void RewardFreePretraining::run_generation(bool interactive) {
  constexpr int kPreviewCount = 12;
  if (extremal_search_->get_progress() == 1) {
    library_ = extremal_search_->run_to_completion();
    return;
  }
  extremal_search_->run_generation();
  if (interactive)
    preview_episodes_ = run_open_loop_episodes(
        *environment_, extremal_search_->get_elites().leftCols(kPreviewCount));
}

void RewardFreePretraining::step(bool interactive) {
  constexpr int kActorRoundCount = 8;
  if (extremal_search_) return run_generation(interactive);
  if (factored_dynamics_ && explorer_->is_done() && actor_round_count_ < kActorRoundCount)
    return factored_dynamics_->get_actor_model().finalize_training(actor_round_count_++,
                                                                   kActorRoundCount);
  if (!explorer_ || explorer_->is_done()) {
    const RolloutEngine rollout_engine(environment_->get_task(), get_dynamics());
    TrajectoryLibrary varied =
        make_initial_library(rollout_engine, Random(config_.seed, "repertoire"));
    if (environment_->get_task().is_expensive) {
      extremal_search_.emplace(varied, rollout_engine, false, Random(config_.seed, "frontier"));
    } else {
      library_ = std::move(varied);
    }
    return;
  }
  if (explorer_->has_enough_data()) {
    explorer_->finalize_training();
  } else {
    run_episode();
  }
  if (interactive) fog_ = build_model_fog(*explorer_, environment_->render_overview({}).camera[0]);
}

void RewardFreePretraining::run_episode() {
  const int agent_dim = environment_->get_task().get_actor_offset(0);
  const Policy policy = explorer_->make_policy();
  Random random(config_.seed, "exploration scenario", episodes_.size());
  const Eigen::VectorXd initial_state = environment_->reset(random);
  const Trajectory& episode = episodes_.emplace_back(environment_->rollout(
      initial_state,
      [&](const Eigen::VectorXd& state, int step) { return policy(state.head(agent_dim), step); },
      random));
  explorer_->learn_from_episode({episode.states.topRows(agent_dim), episode.actions});
  if (factored_dynamics_) factored_dynamics_->add_episode(episode);
}

DynamicsModel& RewardFreePretraining::get_dynamics() const {
  if (factored_dynamics_) return *factored_dynamics_;
  return explorer_ ? static_cast<DynamicsModel&>(explorer_->get_model()) : *environment_;
}

int RewardFreePretraining::get_real_step_count() const {
  return static_cast<int>(get_episodes().size()) * environment_->get_task().get_step_count();
}

std::vector<Trajectory> RewardFreePretraining::get_pretraining_episodes() const {
  constexpr int kEpisodeCount = 64;
  if (explorer_) return episodes_;
  const Eigen::MatrixXf& controls = library_.controls;  // the extremal trajectories are last
  return run_open_loop_episodes(
      *environment_,
      controls.middleCols(extremal_search_ ? controls.cols() - kEpisodeCount : 0, kEpisodeCount));
}

}  // namespace unfog
