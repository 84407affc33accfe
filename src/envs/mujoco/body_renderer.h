// Renders an articulated body and the floor.
#pragma once

#include <Eigen/Core>
#include <string>

#include "envs/mujoco/articulated_body.h"
#include "view/view.h"

namespace unfog {

// The floor from x = `left` to `right`, with a marker at every metre.
Scene render_floor(float left, float right);

// Renders a frame for each column of `states`. The camera tracks the center of mass, and extends
// `view_height` metres above the floor.
Scene render_body(const ArticulatedBody& body, const Eigen::MatrixXd& states,
                  const std::string& color, float view_height);

}  // namespace unfog
