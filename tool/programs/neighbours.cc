#include "tool/programs/neighbours.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <atomic>

#include "support/files.h"
#include "support/terminal.h"

namespace spikebench {

// The mark is a read lock on one byte of the temporary folder itself. It needs no file, works
// between users, and ends with the process.
void WarnOfOtherRuns() {
  static const int folder = open(SystemTemporaryFolder().c_str(), O_RDONLY | O_CLOEXEC);
  static std::atomic_flag warned;
  struct flock mark{};
  mark.l_start = 0x5b1ce;
  mark.l_len = 1;
  mark.l_type = F_RDLCK;
  fcntl(folder, F_SETLK, &mark);
  mark.l_type = F_WRLCK;
  if (fcntl(folder, F_GETLK, &mark) != 0 || mark.l_type == F_UNLCK || warned.test_and_set()) return;
  Warn(fmt::format(
      "another spikebench (process {}) is measuring too, and each disturbs the other's timing.",
      mark.l_pid));
}

}  // namespace spikebench
