#pragma once

#include "labs/common/lab.h"

namespace unfog {

LabDescriptor make_walker_descriptor();

}  // namespace unfog
