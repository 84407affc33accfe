#include "evaluation/planner_evaluation.h"

namespace unfog {

PlannerEvaluation::PlannerEvaluation(std::shared_ptr<const Environment> environment,
                                     std::unique_ptr<DynamicsModel> model, int episode_count,
                                     std::uint64_t seed)
    : environment_(std::move(environment)),
      model_(std::move(model)),
      episode_count_(episode_count),
      seed_(seed),
      planner_(environment_->get_control_task(), Random(seed)) {
  start_episode();
}

void PlannerEvaluation::start_episode() {
  environment_random_ = Random(0, "trial", episodes_.size());
  planner_ = Pets(environment_->get_control_task(), Random(seed_, "trial", episodes_.size()));
  episodes_.emplace_back(*environment_, environment_random_);
}

void PlannerEvaluation::step() {
  constexpr int kActionsPerCall = 5;
  if (episodes_.back().is_done()) start_episode();
  Episode& episode = episodes_.back();
  for (int i = 0; i < kActionsPerCall && !episode.is_done(); ++i) {
    const double action =
        planner_.select_action(*model_, episode.get_state(), episode.get_step_count());
    episode.step(*environment_, Eigen::VectorXd::Constant(1, action), environment_random_);
  }
}

double PlannerEvaluation::get_mean_return() const {
  double total = 0;
  for (const Episode& episode : episodes_) total += episode.get_return();
  return total / static_cast<double>(episodes_.size());
}

}  // namespace unfog
