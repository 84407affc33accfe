#include "labs/common/transition_export.h"

#include <numeric>

namespace unfog {

std::vector<DatasetArray> make_index_arrays(const std::vector<int>& episode_lengths) {
  const Eigen::MatrixXf blank(1,
                              std::accumulate(episode_lengths.begin(), episode_lengths.end(), 0));
  std::vector<DatasetArray> arrays{{"episode", {"episode"}, blank, true},
                                   {"step", {"step"}, blank, true}};
  for (int episode = 0, index = 0; episode < std::ssize(episode_lengths); ++episode) {
    for (int step = 0; step < episode_lengths[episode]; ++step, ++index) {
      arrays[0].values(index) = static_cast<float>(episode);
      arrays[1].values(index) = static_cast<float>(step);
    }
  }
  return arrays;
}

std::vector<DatasetArray> export_transitions(const EnvironmentSpec& spec,
                                             const ReplayBuffer& replay_buffer,
                                             const std::vector<int>& episode_lengths) {
  std::vector<DatasetArray> arrays = make_index_arrays(episode_lengths);
  std::vector<std::string> state_names;
  std::vector<std::string> next_state_names;
  for (const StateVariable& variable : spec.state_variables) {
    state_names.push_back(variable.name);
    next_state_names.push_back("next_" + variable.name);
  }
  const auto transitions = replay_buffer.get_matrix();
  const int state_dim = spec.get_state_dim();
  arrays.push_back({"observations", state_names, transitions.topRows(state_dim)});
  arrays.push_back(
      {"actions", spec.action_names, transitions.middleRows(state_dim, spec.get_action_dim())});
  arrays.push_back({"next_observations", next_state_names,
                    transitions.middleRows(state_dim + spec.get_action_dim(), state_dim)});
  arrays.push_back({"terminals", {"terminal"}, 1 - transitions.bottomRows(1).array(), true});
  return arrays;
}

}  // namespace unfog
