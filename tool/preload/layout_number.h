#pragma once

#include <cstdlib>

// A newer glibc's strtol() has a name that an older one, which may load this code, lacks.
static inline unsigned LayoutOfThisProcess() {
  unsigned layout = 0;
  for (const char* digit = getenv("SPIKEBENCH_LAYOUT"); digit != nullptr && *digit != 0; ++digit)
    layout = 10 * layout + static_cast<unsigned>(*digit - '0');
  return layout;
}
