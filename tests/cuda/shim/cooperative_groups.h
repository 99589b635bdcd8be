// The shim runs one block after another, so a grid's barrier orders only each block's own threads.
#pragma once

#include "tests/cuda/shim/device_functions.h"

namespace cooperative_groups {

struct grid_group {
  void sync() const { shim::MeetGrid(); }
};

inline grid_group this_grid() { return {}; }

}  // namespace cooperative_groups
