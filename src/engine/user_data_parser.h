// Parses the user data of an "open" request. Each function throws InputError.
#pragma once

#include <memory>

#include "core/json.h"
#include "core/user_data.h"

namespace unfog {

// `table` holds the per-step features of the clips.
std::shared_ptr<const ClipSet> read_clips(const Json& clips, Table table);

// Returns null if `request` has neither results nor labels. An unreadable result becomes a
// submission with an error.
std::shared_ptr<const SubmissionSet> read_submissions(const Json& request);

}  // namespace unfog
