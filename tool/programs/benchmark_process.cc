#include "tool/programs/benchmark_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "support/error.h"
#include "support/text.h"
#include "tool/programs/neighbours.h"
#include "tool/results/json.h"
#include "tool/results/read/decode.h"
#include "tool/results/results_file.h"

namespace spikebench {
namespace {

constexpr const char* kResultsFile = "results.json";
constexpr size_t kStepOfPadding = 37;
constexpr size_t kMostPadding = 509;

// What the program itself had to say, which the library's preamble and advice would hide.
std::string WithoutLibraryText(std::string errors) {
  const size_t preamble = errors.rfind("Load Average:");
  const size_t warning = errors.rfind("***WARNING***");
  if (preamble != std::string::npos) {
    errors.erase(0, errors.find('\n', warning == std::string::npos ? preamble : warning));
  }
  // From 1.8 on, and with no line end.
  constexpr std::string_view kAdviceEnd = "for 30-seconds.";
  const size_t advice = errors.find("-- LOG(0): Value passed to --benchmark_min_time");
  if (const size_t end = errors.find(kAdviceEnd, advice); end != std::string::npos) {
    errors.erase(advice, end + kAdviceEnd.size() - advice);
  }
  return errors;
}

// The library flushes its results after each benchmark. The system stops whoever writes to this
// pipe within that very call, so a pause never falls into a timed loop.
int OpenPausingPipe(const TemporaryFolder& folder) {
  const Path file = folder / kResultsFile;
  const int pipe =
      mkfifo(file.c_str(), 0600) == 0 ? open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
#ifdef __linux__
  if (fcntl(pipe, F_SETSIG, SIGSTOP) == 0 && fcntl(pipe, F_SETFL, O_NONBLOCK | O_ASYNC) == 0)
    return pipe;
#endif
  folder.RequireRoom();
  throw UserError("cannot make a pipe in " + Shown(folder.Where()) +
                  "; set TMPDIR to another folder");
}

}  // namespace

// A minimum time with no unit is the one form that every version of the library takes.
Launch LaunchFor(const BenchmarkProgram& program, const Request& request, const Path& folder) {
  // This gives the arguments and the environment another length. A static program has nothing else
  // to move its stack and its heap.
  const std::string padding(request.layout.value_or(0) * kStepOfPadding % kMostPadding, '/');
  std::vector<std::string> patterns;
  for (const ListedBenchmark& benchmark : request.benchmarks)
    patterns.push_back(ExactPattern(benchmark.registered_name));
  std::vector<std::string> settings = {
      "filter=" + Join(patterns, "|"), fmt::format("repetitions={}", request.repetitions),
      fmt::format("out={}{}/{}", folder.string(), padding, kResultsFile), "out_format=json"};
  if (request.min_time_s) settings.push_back(fmt::format("min_time={:.9f}", *request.min_time_s));
  Launch launch = LaunchOf(program, settings, request.benchmarks.front().arguments);
  if (request.seat) launch.command.push_back("--turns=" + Spell(*request.seat));
  launch.command.insert(launch.command.begin(), request.under.begin(), request.under.end());
  launch.core = request.core;
  launch.count_threads = request.count_threads;
  launch.keeps_output = false;
  if (patterns.size() > 1 && !request.pauses) launch.progress_file = folder / kResultsFile;
  return launch;
}

Launch BenchmarkProcess::Prepare(const BenchmarkProgram& program) {
  Launch launch = LaunchFor(program, request_, folder_.Where());
  launch.signalling_descriptor = pipe_.number;
  if (request_.layout)
    preloads_.AddTo(launch, folder_.Where(), *request_.layout, request_.sets_calendar);
  return launch;
}

BenchmarkProcess::BenchmarkProcess(const BenchmarkProgram& program, Request request)
    : request_(std::move(request)),
      pipe_(request_.pauses ? OpenPausingPipe(folder_) : -1),
      child_(Prepare(program)) {
  WarnOfOtherRuns();
}

void BenchmarkProcess::ReadPipe() {
  std::array<char, 4096> bytes{};
  for (ssize_t count = 0; (count = read(pipe_.number, bytes.data(), bytes.size())) > 0;)
    text_.append(bytes.data(), static_cast<size_t>(count));
}

bool BenchmarkProcess::HasReported() {
  const bool has_paused = child_.HasPaused();
  ReadPipe();
  if (!has_paused) return false;
  // A long report takes several writes.
  const bool is_whole = text_.size() > std::exchange(reported_bytes_, text_.size()) &&
                        (text_.ends_with('}') || text_.ends_with("\"benchmarks\": [\n"));
  if (!is_whole) child_.Resume();
  return is_whole;
}

Measured BenchmarkProcess::Finish(bool is_abandoned) {
  if (is_abandoned) child_.SetTimeout(0);
  ReadPipe();
  const size_t bytes_so_far = text_.size();
  Exit exit = child_.Wait();
  ReadPipe();
  if (is_abandoned) text_.resize(bytes_so_far);
  Results results;
  std::string unreadable = "wrote no results";
  try {
    if (!request_.pauses && std::filesystem::exists(folder_ / kResultsFile))
      text_ = ReadFile(folder_ / kResultsFile);
    // The rows before a crash can be read.
    const char* end = Trim(text_).ends_with("]\n}") || Json::accept(text_) ? "" : "]}";
    if (!text_.empty()) {
      results = ParseResults(ReplaceInvalidUtf8(text_) + end, "its results");
      unreadable = "wrote no row for it";
    }
  } catch (const UserError& error) {
    unreadable = error.what();
  }
  const bool ended_badly = !exit.failure.empty() && !is_abandoned;
  if (!ended_badly) exit.failure = unreadable;
  exit.errors = WithoutLibraryText(std::move(exit.errors));
  Benchmark failure = FailedBenchmark("", ReplaceInvalidUtf8(DescribeFailure(exit, 1, ": ")));
  failure.hung = exit.timed_out;
  failure.broke_down = true;

  Measured measured{{}, results.context, exit.usage};
  std::vector<Benchmark>& rows = measured.benchmarks;
  const BenchmarkIndex index = IndexByName(results);
  for (const ListedBenchmark& wanted : request_.benchmarks) {
    const Benchmark* row = index.contains(wanted.name) ? index.at(wanted.name) : nullptr;
    // A program with a reporter of its own may spell the names in another way.
    if (row == nullptr && index.size() == request_.benchmarks.size())
      row = &results.benchmarks[rows.size()];
    if (row == nullptr && is_abandoned) return measured;
    rows.emplace_back(row == nullptr ? failure : *row).name = wanted.name;
    if (row == nullptr && (ended_badly || rows.size() > index.size())) return measured;
  }
  // It broke down on its way out, and no row says why.
  failure.name = rows.back().name;
  if (ended_badly && std::ranges::count(rows, Outcome::kFailed, &Benchmark::outcome) == 0)
    rows.back() = failure;
  return measured;
}

Context ContextOfFirstRun(const Build& build) {
  if (build.listing.benchmarks.empty()) return {};
  return BenchmarkProcess(build.program, {{build.listing.benchmarks.front()}, kOneIterationSeconds})
      .Finish()
      .context;
}

bool TakesTurns(const Context& context) { return TextOf(context, kTurnsKey) == kTurnsVersion; }

}  // namespace spikebench
