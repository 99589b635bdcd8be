// Which functions a program runs on this very processor, and which files it reads.
#pragma once

#include <set>

#include "support/child.h"
#include "tool/programs/elf_file.h"

namespace spikebench {

struct Coverage {
  std::set<std::string> start_up;   // The functions that ran before main().
  std::set<std::string> functions;  // Those that ran from there to its end.
  std::vector<Path> files;          // In the order of their first use.
  bool has_threads = false;
};

// Runs it with a breakpoint at each function of the `watched` files. Throws UserError if it fails,
// starts another program, or cannot be traced.
Coverage CoverageOf(Launch launch, std::map<Path, const ElfFile*> watched);

}  // namespace spikebench
