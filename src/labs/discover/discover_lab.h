// Discover: learns an environment's equations of motion from a few transitions, and plans with
// them. This is Symbolic-PETS (Kamienny and Lamprier 2022), compared with neural PETS on the same
// data.
//
// Departures: the models are refitted within an episode, whenever the dataset has grown by half.
// When the user changes the physics, the agent is notified and discards its data. planning/pets.h
// and models/ list the others.
#pragma once

#include "labs/common/lab.h"

namespace unfog {

LabDescriptor make_discover_descriptor();

}  // namespace unfog
