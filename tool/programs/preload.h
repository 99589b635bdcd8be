// Gives a process one of many layouts of its stack, its heap and its environment.
#pragma once

#include <list>

#include "support/child.h"

namespace spikebench {

inline constexpr std::string_view kCalendarLibrary = "spikebench_calendar.so";

// The libraries of tool/preload/, as files that last as long as this object.
class Preloads {
 public:
  // A static program loads none. With `sets_calendar`, the date follows the layout too.
  void AddTo(Launch& launch, const Path& folder, size_t layout, bool sets_calendar);

 private:
  std::list<Descriptor> files_;
};

}  // namespace spikebench
