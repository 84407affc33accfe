// The quantized form in which a clip is displayed, labelled and stored.
//
// An encoded clip holds the initial state, the controls and, for each state variable, evenly spaced
// knots of the residual between the clip and the true dynamics. The dynamics serve only for
// compression: each variable gets as many knots as it needs to stay within its tolerance, up to one
// per step. The decoded clip is therefore the model's prediction, and leaks nothing about the true
// dynamics to a learner.
//
// All fields are integers. Controls are in units of 1/50. The initial state is an offset from the
// task's initial state, and each knot an increment on the previous knot, in units of the tolerance.
#pragma once

#include "core/record.h"
#include "envs/environment.h"

namespace unfog {

// Rounds to the nearest controls that an encoded clip represents exactly.
Eigen::VectorXd quantize_controls(const Eigen::VectorXf& controls);

EncodedClip encode_clip(const Environment& environment, const Trajectory& clip);

// Encodes the real episode that the quantized `controls` produce from the task's initial state.
EncodedClip encode_open_loop(const PreferenceTask& task, const Eigen::VectorXf& controls);

// Both throw InputError if a field's size or range does not match the task.
void validate_encoded_clip(const PreferenceTask& task, const EncodedClip& encoded);
Trajectory decode_clip(const Environment& environment, const EncodedClip& encoded);

}  // namespace unfog
