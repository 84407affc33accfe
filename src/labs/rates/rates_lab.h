#pragma once

#include "labs/common/lab.h"

namespace unfog {

// Compares the measured sample complexity of UCRL-RFE with its theoretical rates.
LabDescriptor make_rates_descriptor();

}  // namespace unfog
