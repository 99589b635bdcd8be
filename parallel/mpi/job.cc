#include "parallel/mpi/job.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>

#include "support/cores.h"
#include "support/files.h"
#include "support/text.h"

namespace spikebench {
namespace {

std::vector<std::string> ArgumentsOf(const Job& job) {
  std::vector<std::string> words;
  ForEachKey([&](const char* key, auto member) {
    if (job.*member != Job().*member) words.push_back(fmt::format("{}={}", key, job.*member));
  });
  if (!job.currents.empty())
    words.push_back(fmt::format("currents={}", fmt::join(job.currents, ",")));
  return words;
}

Path OwnProgram() { return ProgramFolder() / "spikebench-mpi"; }

std::vector<std::string> LocalSettings(const std::vector<RankGroup>& groups) {
  std::vector<std::string> words;
  const auto set = [&](const char* name, const char* value) {
    words.insert(words.end(), {"--mca", name, value});
  };
  // Local ranks use only shared memory, without the single-copy calls that containers often forbid.
  set("pml", "ob1");
#ifdef SPIKEBENCH_IS_OPEN_MPI_4
  set("btl", "self,vader");
  set("btl_vader_single_copy_mechanism", "none");
  set("oob_tcp_if_include", "lo");  // With this, version 5 would find no interface.
#else
  set("btl", "self,sm");
  set("smsc", "^cma,xpmem,knem");
#endif
  // A rank that waits by spinning would hold the core of the one that it waits for.
  size_t threads = 0;
  for (const RankGroup& group : groups) threads += group.count * group.job.threads;
  if (std::cmp_greater(threads, UsableCores())) set("mpi_yield_when_idle", "1");
  return words;
}

}  // namespace

std::string WhyNoMpi() {
  if (access(OwnProgram().c_str(), X_OK) != 0) {
    return "it is not part of this build, which needs Open MPI and Random123";
  }
  const char* path = std::getenv("PATH");
  for (const std::string& folder : Split(path == nullptr ? "" : path, ':')) {
    if (access((Path(folder) / "mpirun").c_str(), X_OK) == 0) return "";
  }
  return "there is no mpirun on PATH; it comes with the package openmpi-bin";
}

std::vector<std::string> MpirunCommand(const std::vector<RankGroup>& groups, std::string program) {
  if (program.empty()) program = OwnProgram();
  // If a rank were bound to one core, all its threads would share that core.
  std::vector<std::string> words = {"mpirun", "--oversubscribe", "--bind-to", "none"};
  const auto add = [&](const std::vector<std::string>& more) {
    words.insert(words.end(), more.begin(), more.end());
  };
  if (geteuid() == 0) add({"--allow-run-as-root"});
  std::map<std::string, size_t> slots;
  for (const RankGroup& group : groups) slots[group.host] += group.count;
  // Under a batch system, mpirun finds the hosts itself.
  const bool is_allocated =
      std::ranges::any_of(std::array{"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID"},
                          [](const char* name) { return std::getenv(name) != nullptr; });
  const bool is_local = std::ranges::all_of(groups, [&](const RankGroup& group) {
    return group.host == "localhost" || (group.host.empty() && (group.job.serves || !is_allocated));
  });
  if (is_local) add(LocalSettings(groups));
  for (const RankGroup& group : groups) {
    if (&group != groups.data()) add({":"});
    add({"-np", std::to_string(group.count)});
    if (!group.host.empty()) add({"--host", fmt::format("{}:{}", group.host, slots[group.host])});
    add({program});
    add(ArgumentsOf(group.job));
  }
  return words;
}

std::string CauseOfFailure(std::string_view printed, std::optional<int> code) {
  std::vector<std::string> lines = Split(printed, '\n');
  std::erase_if(
      lines, [](const std::string& line) { return Trim(line).empty() || line.starts_with("---"); });
  const auto thrown =
      std::ranges::find_if(lines, [](const auto& line) { return line.starts_with("rank "); });
  if (thrown != lines.end()) return Printable(*thrown);
  // Open MPI 5 calls itself prterun here, and breaks the sentence.
  const std::string text = Join(lines, " ");
  if (const size_t noticed = text.find(kLostRank); noticed != std::string::npos) {
    const size_t start = text.find("rank ", noticed);
    return Printable(text.substr(start, text.find(").", start) + 1 - start));
  }
  // Open MPI 4 can forget a rank that died while the job started. Only its exit code tells then.
  constexpr int kCodeOfSignalZero = 128;
  const int signal = code.value_or(0) - kCodeOfSignalZero;
  if (signal > 0 && signal < NSIG && text.find("non-zero exit code") != std::string::npos) {
    return fmt::format("a rank exited on signal {} ({}), and mpirun did not say which", signal,
                       strsignal(signal));
  }
  lines.resize(std::min<size_t>(lines.size(), 12));
  return "mpirun failed: " + Printable(Join(lines, " "));
}

}  // namespace spikebench
