#pragma once

#include "labs/common/lab.h"

namespace unfog {

// Study: the organiser's setup page, or a participant's questions.
const LabDescriptor& get_study_descriptor();

// Label: a user labels their own clips.
LabDescriptor make_label_descriptor();

// Pool: aggregates many labellers' results into one reward.
LabDescriptor make_pool_descriptor();

// Their factories.
std::unique_ptr<Lab> make_study_setup_lab(Record record, const LabContext& context);
std::unique_ptr<Lab> make_participant_lab(Record record, const LabContext& context);
std::unique_ptr<Lab> make_label_lab(Record record, const LabContext& context);
std::unique_ptr<Lab> make_aggregation_lab(Record record, const LabContext& context);

}  // namespace unfog
