#include "tool/programs/preload.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "tool/programs/libraries.h"

#ifdef SPIKEBENCH_PRELOADS
asm(".pushsection .rodata\n"
    "spikebench_start: .incbin \"" SPIKEBENCH_PRELOADS
    "/spikebench_start.so\"\n"
    "spikebench_calendar: .incbin \"" SPIKEBENCH_PRELOADS
    "/spikebench_calendar.so\"\n"
    "spikebench_files: .incbin \"" SPIKEBENCH_PRELOADS
    "/spikebench_files.so\"\n"
    "spikebench_end: .popsection");

// NOLINTBEGIN(modernize-avoid-c-arrays)
[[gnu::visibility("hidden")]] extern const char kStart[] asm("spikebench_start");
[[gnu::visibility("hidden")]] extern const char kCalendar[] asm("spikebench_calendar");
[[gnu::visibility("hidden")]] extern const char kFiles[] asm("spikebench_files");
[[gnu::visibility("hidden")]] extern const char kEnd[] asm("spikebench_end");
// NOLINTEND(modernize-avoid-c-arrays)
#endif

namespace spikebench {

void Preloads::AddTo(Launch& launch, [[maybe_unused]] const Path& folder, size_t layout,
                     [[maybe_unused]] bool sets_calendar) {
  launch.variables.push_back(fmt::format("SPIKEBENCH_LAYOUT={}", layout));
#ifdef SPIKEBENCH_PRELOADS
  const auto add = [&](const Path& file, std::string_view bytes) {
    // A part of one would crash the program. A full disk is reported when the process ends.
    if (!(std::ofstream(file, std::ios::binary) << bytes).flush()) return;
    // LD_PRELOAD cannot name a path that has a space.
    const int number = files_.emplace_back(open(file.c_str(), O_RDONLY | O_CLOEXEC)).number;
    AppendToList(launch.variables, "LD_PRELOAD", fmt::format("/proc/{}/fd/{}", getpid(), number));
  };
  add(folder / "spikebench_start.so", {kStart, kCalendar});
  if (sets_calendar) add(folder / kCalendarLibrary, {kCalendar, kFiles});
  AppendToList(launch.variables, "ASAN_OPTIONS", "verify_asan_link_order=0");
#endif
}

void PreloadFilesLibrary([[maybe_unused]] BenchmarkProgram& program,
                         [[maybe_unused]] const Path& folder) {
#ifdef SPIKEBENCH_PRELOADS
  constexpr const char* kName = "spikebench_files.so";
  WriteAtomically(folder / kName, {kFiles, kEnd});
  PreferLibrariesIn({folder}, program);
  AppendToList(program.variables, "LD_PRELOAD", kName);
  AppendToList(program.variables, "ASAN_OPTIONS", "verify_asan_link_order=0");
#endif
}

}  // namespace spikebench
