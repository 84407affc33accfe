// The libFuzzer entry points for targets.h. UNFOG_TARGET selects the target, whose seed inputs are
// written to the directory UNFOG_CORPUS.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <tuple>

#include "targets.h"

namespace {

const unfog::fuzz::Target* target = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const std::string_view name = std::getenv("UNFOG_TARGET");
  target = &*std::ranges::find(unfog::fuzz::kTargets, name, &unfog::fuzz::Target::name);
  int count = 0;
  for (const std::string& seed : target->make_seeds())
    std::ofstream(std::getenv("UNFOG_CORPUS") + ("/seed-" + std::to_string(++count))) << seed;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  std::ignore = target->accepts_input({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
