// What the labs that ask questions share: the question, and the weights that were learned.
#pragma once

#include "core/preference_task.h"
#include "preferences/posterior.h"
#include "view/view.h"

namespace unfog {

Question make_question(int id, Scene left, Scene right);

// Gives both scenes the camera that covers both of theirs in each frame.
void share_camera(Scene& left, Scene& right);

// Throws InputError unless a question is open and has the id `actual_id`.
void check_question_id(bool is_open, int actual_id, int expected_id);

// If `summary` is null, every interval is [-1, 1].
void populate_estimates(const std::vector<Feature>& features, const PosteriorSummary* summary,
                        View& view);

// The same for the summary's beliefs: a fixed number of rows, so that the layout is stable.
void populate_beliefs(const PosteriorSummary* summary, View& view);

}  // namespace unfog
