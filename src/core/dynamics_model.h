// State and action spaces, transitions, and the dynamics model interface.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <string>
#include <vector>

#include "math/batch.h"
#include "math/random.h"

namespace unfog {

struct StateVariable {
  std::string name;
  std::string symbol;           // in LaTeX
  bool is_angle = false;        // periodic, with period 2π
  bool is_output_only = false;  // a sensor value, which does not affect the next state
  double tolerance = 0;         // maximum encoding error in a stored clip; required by Teach
};

struct EnvironmentSpec {
  std::vector<StateVariable> state_variables;
  std::vector<std::string> action_names;  // each action is in [-1, 1]

  [[nodiscard]] int get_state_dim() const { return static_cast<int>(state_variables.size()); }
  [[nodiscard]] int get_action_dim() const { return static_cast<int>(action_names.size()); }

  // Returns `to` - `from` for state variable `row`, wrapped to [-π, π] for an angle.
  [[nodiscard]] Float4 compute_difference(int row, Float4 from, Float4 to) const {
    return state_variables[row].is_angle ? wrap_angle(to - from) : to - from;
  }

  // Encodes states as network inputs: an angle becomes its sine and cosine, and an output-only
  // variable is omitted. Calls `callback(row, q, values)` for each packet of each encoded row.
  template <class Callback>
  void encode_states(const Batch& states, Callback callback) const {
    int row = 0;
    for (int i = 0; i < get_state_dim(); ++i) {
      if (state_variables[i].is_output_only) continue;
      const bool is_angle = state_variables[i].is_angle;
      const auto values = states.row(i);
      for (int q = 0, packet_count = states.get_packet_count(); q < packet_count; ++q) {
        if (is_angle) {
          const auto [sin, cos] = sincos(values[q]);
          callback(row, q, sin);
          callback(row + 1, q, cos);
        } else {
          callback(row, q, values[q]);
        }
      }
      row += is_angle ? 2 : 1;
    }
  }
  [[nodiscard]] int get_encoded_dim() const {
    return get_state_dim() +
           static_cast<int>(
               std::ranges::count(state_variables, true, &StateVariable::is_angle) -
               std::ranges::count(state_variables, true, &StateVariable::is_output_only));
  }
};

// Environment transitions (s, a, s′), one per column.
struct Transitions {
  Eigen::MatrixXd states, actions, next_states;

  [[nodiscard]] int size() const { return static_cast<int>(states.cols()); }
};

// Predicts next states. Implemented by learned models, and by simulators that a lab exposes to a
// planner.
class DynamicsModel {
 public:
  virtual ~DynamicsModel() = default;

  // Advances each column of `states` by one step, in place, and writes the uncertainty of the
  // prediction to the single row of `uncertainty`.
  virtual void predict_next_states(Batch& states, const Batch& actions, Batch& uncertainty) = 0;

  // The ensemble size, and a stochastic step by ensemble member `member`.
  [[nodiscard]] virtual int get_member_count() const { return 1; }
  virtual void sample_next_states(int /*member*/, Batch& states, const Batch& actions,
                                  Random& /*random*/) {
    Batch unused(1, states.columns());
    predict_next_states(states, actions, unused);
  }
};

}  // namespace unfog
