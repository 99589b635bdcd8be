// Running other programs.
#pragma once

#include <sys/types.h>

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "cli/process/interrupt.h"
#include "support/files.h"

namespace spikebench {

struct Launch {
  std::vector<std::string> command;  // Never passes through a shell.
  Path folder{};
  std::optional<int> core{};
  double timeout_s = std::numeric_limits<double>::infinity();
};

struct Exit {
  std::string failure;  // Such as "crashed (Segmentation fault)"; empty after exit status 0.
  bool timed_out = false;
  std::string output;
  std::string errors;
};

// The failure, with the last lines that the program printed.
std::string DescribeFailure(const Exit& exit, size_t lines, std::string_view separator);

// Leads a process group of its own, none of which outlives this object.
class Child {
 public:
  // Throws UserError if the program cannot be started.
  explicit Child(const Launch& launch);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Throws Interrupted.
  Exit Wait();

 private:
  [[nodiscard]] bool HasEnded() const;
  int Stop();

  TemporaryFolder streams_;
  double timeout_s_;
  SteadyClock::time_point deadline_;
  pid_t pid_ = -1;
};

Exit RunToEnd(const Launch& launch);

// The folder that holds the running program.
Path ProgramFolder();

}  // namespace spikebench
