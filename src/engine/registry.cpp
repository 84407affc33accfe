#include "engine/registry.h"

#include <algorithm>

#include "core/error.h"
#include "labs/caution/caution_lab.h"
#include "labs/common/lecture_labs.h"
#include "labs/compare/compare_lab.h"
#include "labs/discover/discover_lab.h"
#include "labs/explore/explore_lab.h"
#include "labs/fit/fit_lab.h"
#include "labs/rates/rates_lab.h"
#include "labs/select/select_lab.h"
#include "labs/study/labs.h"
#include "labs/teach/teach_descriptor.h"
#include "labs/walker/walker_lab.h"

namespace unfog {

std::span<const LabDescriptor> get_labs() {
  static const std::vector<LabDescriptor> kLabs{
      get_teach_descriptor(),     make_compare_descriptor(),   get_study_descriptor(),
      make_label_descriptor(),    make_pool_descriptor(),      make_discover_descriptor(),
      make_fit_descriptor(),      make_explore_descriptor(),   make_caution_descriptor(),
      make_rates_descriptor(),    make_select_descriptor(),    make_bandits_descriptor(),
      make_deep_sea_descriptor(), make_routes_descriptor(),    make_information_descriptor(),
      make_planning_descriptor(), make_imitation_descriptor(), make_walker_descriptor(),
  };
  return kLabs;
}

const LabDescriptor& find_lab(std::string_view name) {
  const auto labs = get_labs();
  const auto match = std::ranges::find(labs, name, &LabDescriptor::name);
  if (match == labs.end()) {
    throw InputError(ErrorCode::kUnknownName,
                     "Unknown lab " + quote_text(name) + ". The labs are " +
                         join_names(labs, [](const LabDescriptor& lab) { return lab.name; }) + ".");
  }
  return *match;
}

int get_latest_format_version() {
  return std::ranges::max_element(get_labs(), {}, &LabDescriptor::format_version)->format_version;
}

void check_format_version(const std::string& subject, int version, int latest_version) {
  if (version > latest_version) {
    throw InputError(ErrorCode::kUnsupportedVersion,
                     subject + " has format version " + std::to_string(version) +
                         ", which needs a newer Unfog; expected at most " +
                         std::to_string(latest_version) + ".");
  }
}

Record make_record(std::string_view lab, const Assignments& settings) {
  const LabDescriptor& descriptor = find_lab(lab);
  Record record{.lab = descriptor.name,
                .settings = Settings(descriptor.settings),
                .format_version = descriptor.format_version};
  record.settings.assign(settings);
  return record;
}

}  // namespace unfog
