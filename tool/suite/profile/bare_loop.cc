#include "tool/suite/profile/bare_loop.h"

#include <sys/stat.h>

#include <algorithm>

#include "support/error.h"
#include "tool/suite/profile/kernel_comparison.h"

namespace spikebench {
namespace {

using Words = std::vector<std::string>;

Words LoopCommand(Words tool, const Subject& subject, size_t iterations) {
  const BenchmarkProgram program = subject.Program();
  tool.push_back(program.file);
  tool.insert(tool.end(), program.arguments.begin(), program.arguments.end());
  tool.push_back("--benchmark_filter=" + ExactPattern(subject.BenchmarkName()));
  tool.push_back(fmt::format("--loop={}", iterations));
  return tool;
}

std::string OutputOf(const Words& command, const std::string& package = "") {
  Exit exit;
  try {
    exit = RunToEnd({command});
  } catch (const UserError& error) {
    if (package.empty()) throw;
    throw UserError(fmt::format("{}; it comes with {}", error.what(), package));
  }
  if (exit.failure.empty()) return exit.output;
  throw UserError(Printable(command.front()) + " " + DescribeFailure(exit, 8, "\n  "));
}

size_t IterationsOfASecond(const Subject& subject) {
  return static_cast<size_t>(std::max(1.0, 1e9 / Quickest(RunAlone(subject)).real_ns));
}

std::string Summary(const std::string& text, const Path& file) {
  Words lines = Split(text, '\n');
  std::erase_if(lines, [](const std::string& l) { return Trim(l).empty() || l.starts_with('#'); });
  lines.resize(std::min<size_t>(lines.size(), 40));
  for (std::string& line : lines) line = Printable(line.substr(0, 160));
  return Join(lines, "\n") + "\n\nThe whole profile is in " + Shown(file) + "\n";
}

// perf starts switched off, and the suite switches it on for just the loop.
std::string UnderPerf(const Subject& subject, const Path& file) {
  const TemporaryFolder pipes;
  for (const char* name : {"control", "answer"}) mkfifo((pipes / name).c_str(), 0600);
  const std::string both = (pipes / "control").string() + "," + (pipes / "answer").string();
  Words command = LoopCommand(
      {"perf", "record", "--delay=-1", "--control=fifo:" + both, "--output", file, "--"}, subject,
      IterationsOfASecond(subject));
  command.push_back("--perf_control=" + both);
  OutputOf(command, "the package linux-perf or linux-tools");
  return OutputOf(
      {"perf", "report", "--stdio", "--sort=symbol", "--percent-limit=0.1", "-i", file});
}

}  // namespace

BareLoop RunBareLoop(const Subject& subject, size_t iterations) {
  BareLoop loop;
  double updates = 1;
  for (const std::string& line : Split(OutputOf(LoopCommand({}, subject, iterations)), '\n')) {
    const Words fields = Split(line, '\t');
    if (fields.size() != 2 || fields[0] == "lanes") continue;
    const double value = ParseNumber(fields[1]).value_or(0);
    if (fields[0] == "updates") {
      updates = value;
    } else if (fields[0] == "code") {
      loop.code_offset = static_cast<int64_t>(value);
    } else if (fields[0] == "trip") {
      loop.updates_per_trip = value;
    } else if (fields[0] == "no_counters") {
      loop.no_counters = fields[1];
    } else {
      loop.counts_per_update[fields[0]] = value / updates;
    }
  }
  return loop;
}

std::string RunUnder(const std::string& tool, const Subject& subject, const Path& folder) {
  const std::string stem = Slug(Name(subject.kernel));
  const Path file =
      std::filesystem::absolute(folder) / (stem + (tool == "ncu" ? ".ncu-rep" : "." + tool));
  if (tool == kCuda.profiler && subject.Traits().profiler != tool) {
    throw UserError("ncu profiles CUDA kernels; use --under perf or --under callgrind");
  }
  RequireWritable(file);
  if (tool == "perf") return Summary(UnderPerf(subject, file), file);
  if (tool == "ncu") {
    // Left to itself, ncu empties the caches before each pass, which the timed loop does not.
    OutputOf(LoopCommand({"ncu", "--cache-control", "none", "--nvtx", "--nvtx-include", "timed/",
                          "--force-overwrite", "--export", file},
                         subject, 1),
             "NVIDIA Nsight Compute");
    return Summary(OutputOf({"ncu", "--import", file}), file);
  }
  OutputOf(LoopCommand({"valgrind", "--tool=callgrind", "--toggle-collect=SpikebenchTimedLoop",
                        "--callgrind-out-file=" + file.string()},
                       subject, 10),
           "the package valgrind");
  return Summary(OutputOf({"callgrind_annotate", "--auto=no", file}), file) +
         "Valgrind's processor has no AVX-512, and counts the main thread alone.\n";
}

}  // namespace spikebench
