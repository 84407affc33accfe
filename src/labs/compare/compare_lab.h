// Compare: runs Teach with a simulated teacher over many seeds, under each value of one setting.
#pragma once

#include "labs/common/lab.h"

namespace unfog {

LabDescriptor make_compare_descriptor();

}  // namespace unfog
