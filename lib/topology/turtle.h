#pragma once

#include "topology/lsystem.h"
#include "topology/vessel.h"

namespace vein::topology {

// Walks a word over the finger's surface and returns smooth vessels. Each one ends in a fork, joins another
// vessel, or tapers to nothing as it dives.
std::vector<Vessel> interpret(const std::vector<Module>& word, const Growth& growth, float finger_length,
                              Random random);

}  // namespace vein::topology
