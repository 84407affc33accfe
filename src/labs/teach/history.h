// Paginated view of an experiment's answers and demonstrations, newest first.
#pragma once

#include <string>
#include <vector>

#include "labs/common/environment_cache.h"

namespace unfog {

struct HistoryPagination {
  bool is_open = false;
  bool flagged_only = false;
  int page = 0;

  // Applies the `value` of a history control. Returns whether it is valid.
  bool handle_command(const std::string& value);
};

// `flags` marks the answers that contradict the others, and may be shorter than the record.
// `editable` is true only for a human teacher.
History build_history(const Record& record, const EnvironmentCache& environments,
                      const std::vector<bool>& flags, const HistoryPagination& pagination,
                      bool editable);

// Parses the 1-based number after `prefix` in `name` to a 0-based index. Returns -1 unless the
// number is in [1, `count`].
int parse_index(const std::string& name, const std::string& prefix, std::size_t count);

}  // namespace unfog
