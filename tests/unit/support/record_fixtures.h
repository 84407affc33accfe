#pragma once

#include <string>

#include "support/test_support.h"

namespace unfog {

// The link of a released version 1 record, equal to tests/data/v1/`prefix`record.json.
inline std::string read_fixture_link(const std::string& prefix = "") {
  const std::string text = read_test_data("v1/" + prefix + "link.txt");
  return text.substr(0, text.find('\n'));
}

}  // namespace unfog
