// Decides which records belong to one study. The functions that take any record accept the labs
// study, label and teach.
#pragma once

#include <string>

#include "core/record.h"

namespace unfog {

// Whether the record is a participant's side of a study, with or without answers.
bool is_participant(const Record& record);

// Equal for all records that can be pooled with each other. It does not depend on the participant,
// the instructions or the selected columns.
std::string compute_design_id(const Record& record);

// The id that users see. It is the design id, except in format version 1, whose ids also hash the
// instructions.
std::string compute_study_id(const Record& record);

// Whether `id` is the record's in either format version, allowing for the final punctuation that a
// link detector drops from a version 1 invitation.
bool matches_study_id(const Record& record, const std::string& id);

// For example: `questions is 5, not 4`.
std::string describe_design_difference(const Record& actual, const Record& expected);

// The record that a study's participants open: it has no name and no answers.
Record make_invitation(const Record& record);

}  // namespace unfog
