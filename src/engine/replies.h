// The replies that describe labs and experiments. web/engine/types.ts declares their schemas.
#pragma once

#include "core/json.h"
#include "labs/common/lab.h"

namespace unfog {

// The settings, presets and links of `lab`.
Json describe_lab(const LabDescriptor& lab);

// `record` as a link and as a file, with its event counts and its study identity.
Json build_snapshot(const Record& record);

// The metrics and the digest. Throws InputError if `lab` is busy.
Json build_result(const Lab& lab);

// The publication of `publisher`, with a link to the lab `lab_name` in place of its settings.
Json build_publication(const StudyPublisher& publisher, const std::string& lab_name);

}  // namespace unfog
