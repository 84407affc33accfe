#include "evaluation/grid_world.h"

#include "core/error.h"

namespace unfog {

std::vector<int> rotate_rooms(Maze& maze) {
  const int middle_row = (maze.get_tile_map().get_height() - 1) / 2;
  const int middle_column = (maze.get_tile_map().get_width() - 1) / 2;
  maze.assign_zones([&](int row, int column) {
    const int right = column > middle_column ? 1 : 0;
    return right + (row > middle_row + right ? 2 : 0);
  });
  return {0, 1, 3, 2};
}

GridWorld::GridWorld(Maze maze, const TransitionNoise& noise, int horizon)
    : maze_(std::move(maze)), horizon_(horizon), optimal_returns_(get_goal_count(), -1) {
  constexpr int kSouth = 2;
  if (static_cast<double>(horizon) * get_topology().get_state_count() > 1e7)
    throw InputError(ErrorCode::kLimitExceeded,
                     "The horizon is " + std::to_string(horizon) + " and the maze has " +
                         std::to_string(get_topology().get_state_count()) +
                         " open cells; expected a product of at most 10,000,000.");
  for (int state = 0; state < get_topology().get_state_count(); ++state) {
    const int rotation =
        noise.zone_rotations.empty() ? 0 : noise.zone_rotations[get_topology().zones[state]];
    TransitionProbabilities probabilities =
        TransitionProbabilities::Constant(noise.slip / (kDirectionCount - 1));
    probabilities.col(kDirectionCount).setZero();
    for (int action = 0; action < kDirectionCount; ++action)
      probabilities(action, (action + rotation) % kDirectionCount) = 1 - noise.slip;
    probabilities *= 1 - noise.wind;
    probabilities.col(kSouth).array() += noise.wind;
    true_model_.push_back(probabilities);
  }
}

std::vector<TabularTransition> GridWorld::rollout(const TabularPolicy& policy, Random& random,
                                                  float epsilon) const {
  std::vector<TabularTransition> episode(horizon_);
  int state = 0;
  for (int step = 0; step < horizon_; ++step) {
    const int action = random.sample_uniform() < epsilon
                           ? random.sample_index(kDirectionCount)
                           : policy.sample_action(step, state, random);
    episode[step] = {state, action, sample_next_state(state, action, random)};
    state = episode[step].next_state;
  }
  return episode;
}

PolicyGap GridWorld::evaluate_model(const TransitionModel& model, int goal) const {
  const Eigen::VectorXd reward = Eigen::VectorXd::Unit(get_topology().get_state_count(), goal);
  if (optimal_returns_[goal] < 0) optimal_returns_[goal] = get_optimal_return(reward);
  return {make_mdp(reward).evaluate_policy(
              FiniteHorizonMdp{get_topology(), model, reward, horizon_}.solve()),
          optimal_returns_[goal]};
}

double GridWorld::get_optimal_return(const Eigen::VectorXd& reward) const {
  if (cached_reward_.size() == 0 || reward != cached_reward_)
    cached_optimal_return_ = make_mdp(reward).solve().value;
  cached_reward_ = reward;
  return cached_optimal_return_;
}

std::vector<Point> GridWorld::get_path(const std::vector<TabularTransition>& episode) const {
  std::vector<Point> path{maze_.get_center(0)};
  for (const TabularTransition& transition : episode)
    path.push_back(maze_.get_center(transition.next_state));
  return path;
}

}  // namespace unfog
