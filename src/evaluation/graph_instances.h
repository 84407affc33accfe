// Two graph instances: one with unknown edge costs, and one with unknown obstacles.
#pragma once

#include <vector>

#include "envs/tile_map.h"
#include "planning/lazy_search.h"

namespace unfog {

// The binomial bridge of Russo et al. (2018): a directed graph that widens for 10 stages and
// narrows for 10.
Graph make_binomial_bridge();

// A map of 25 × 15 cells with two walls, each with an opening at one of four positions, and one
// block.
TileMap sample_obstacles(Random& random);

// An 8-connected lattice over that map, with the edge-validity prior that `sample_obstacles`
// induces.
const EdgeValidityPrior& get_roadmap_prior();

bool is_edge_free(const Graph& graph, int edge, const TileMap& obstacles);

}  // namespace unfog
