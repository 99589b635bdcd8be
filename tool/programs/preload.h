// Loads the libraries of tool/preload/ into a process.
#pragma once

#include <list>

#include "tool/programs/benchmark_program.h"

namespace spikebench {

inline constexpr std::string_view kCalendarLibrary = "spikebench_calendar.so";

// Gives a process one of many layouts of its stack, its heap and its environment. It must not
// outlast this object.
class Preloads {
 public:
  // A static program loads none. With `sets_calendar`, the date follows the layout too.
  void AddTo(Launch& launch, const Path& folder, size_t layout, bool sets_calendar);

 private:
  std::list<Descriptor> files_;
};

// Writes the library that notes or replaces the files which a program opens, and has it loaded.
void PreloadFilesLibrary(BenchmarkProgram& program, const Path& folder);

}  // namespace spikebench
