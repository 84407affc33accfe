// The planar walker of the DeepMind Control Suite (Tassa et al. 2018), on MuJoCo, with the tasks
// Stand, Walk and Run. An episode starts in the air in a random pose, so a policy must stand up.
//
// Departure: observations use centroidal coordinates, which depend on the body's geometry and
// masses but not on its dynamics. The torso's height and three velocities are replaced by the
// height and velocity of the center of mass and the angular momentum, so a model's error on a leg
// cannot create momentum. The encoder adds each contact point's proximity to the floor and its
// velocity.
#pragma once

#include <array>

#include "envs/environment.h"

namespace unfog::walker {

struct Task {
  const char* name;
  const char* title;
  float target_speed;  // m/s at which the reward saturates; 0 for no speed term
};

inline constexpr std::array<Task, 3> kTasks{
    {{"stand", "Stand", 0}, {"walk", "Walk", 1}, {"run", "Run", 8}}};
inline constexpr int kEpisodeLength = 1000;  // frames
inline constexpr float kTimeStep = 0.025F;

// Indices into an observation. A state has one more variable: x comes first.
inline constexpr int kHeight = 0, kPitch = 1, kJoints = 2;
inline constexpr int kVelocityX = 8, kVelocityZ = 9, kMomentum = 10, kJointVelocities = 11;
inline constexpr int kObservationDim = 17;

// The reward for reaching each column of the encoded `observations`. The environment's own reward
// is 0.
void compute_rewards(const Task& task, const Batch& observations, Batch& rewards);

}  // namespace unfog::walker
