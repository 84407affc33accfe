// What a packed study publishes of a user's clips: only what its questions need.
#pragma once

#include "core/json.h"
#include "labs/study/study_config.h"

namespace unfog {

// The result is `Publication` of web/engine/types.ts, with `settings` in place of `link`. Fixed
// pairs are chosen here, so that they need no features on the participant's side; a clip without a
// video needs its drawn columns. Adaptive pairs need every feature of every clip. Throws InputError
// if a clip would have nothing to show.
Json plan_publication(const ClipDataset& dataset, const StudyConfig& config,
                      const Settings& settings);

}  // namespace unfog
