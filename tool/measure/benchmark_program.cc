#include "tool/measure/benchmark_program.h"
#include "tool/results/figures.h"
#include "tool/results/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <unordered_map>

#include "support/error.h"
#include "support/text.h"
#include "tool/measure/libraries.h"
#include "tool/measure/neighbours.h"
#include "tool/results/read/decode.h"
#include "tool/results/read/rows.h"
#include "tool/results/results_file.h"

namespace spikebench {
namespace {

Launch LaunchOf(const BenchmarkProgram& program, const std::vector<std::string>& flags,
                const Request& request = {}) {
  // The library takes a default for each flag from the environment. These would leave benchmarks
  // untimed.
  for (const char* variable : {"BENCHMARK_DRY_RUN", "BENCHMARK_LIST_TESTS"}) {
    unsetenv(variable);
  }
  Launch launch{{program.file.string()},
                program.folder,
                request.core,
                std::clamp(-SecondsSince(program.deadline), 0.0, program.timeout_s),
                request.count_threads};
  launch.variables = program.variables;
  launch.deadline = program.deadline;
  launch.command.insert(launch.command.begin(), request.under.begin(), request.under.end());
  for (const auto* words : {&program.arguments, &request.benchmark.arguments, &flags})
    launch.command.insert(launch.command.end(), words->begin(), words->end());
  return launch;
}

Exit List(const BenchmarkProgram& program, const std::vector<std::string>& filter) {
  // The library empties its output file even for a listing, and a program with a reporter of its
  // own refuses to run without one.
  const TemporaryFolder folder;
  std::vector<std::string> flags = {"--benchmark_list_tests=true", "--benchmark_format=console",
                                    "--benchmark_out=" + (folder / "unused").string()};
  flags.insert(flags.end(), filter.begin(), filter.end());
  return RunToEnd(LaunchOf(program, flags));
}

std::vector<std::string> LinesOf(std::string_view text) {
  std::vector<std::string> lines = Split(text, '\n');
  for (std::string& line : lines) {
    if (line.ends_with('\r')) line.pop_back();
  }
  std::erase_if(lines, [](const std::string& line) { return Trim(line).empty(); });
  return lines;
}

// A program with a JSON reporter of its own lists in JSON, if its library is new enough.
std::vector<std::string> NamesListed(const std::string& listing) {
  const size_t start = listing.find("\"benchmarks\": [");
  if (start == std::string::npos) return LinesOf(listing);
  const Json list =
      Json::parse("{" + listing.substr(start, listing.rfind('}') + 1 - start), nullptr, false);
  std::vector<std::string> names;
  for (const Json& row : list.is_object() ? list["benchmarks"] : Json::array()) {
    if (row.contains("name") && row["name"].is_string()) names.push_back(row["name"]);
  }
  return names;
}

// The rates of a turn follow from those that the library gave for the one iteration that it timed.
void TakeTurnsAsSamples(Benchmark& benchmark, const std::vector<Turn>& turns) {
  const Sample timed = benchmark.samples.front();
  const Figure time{DeclaredClock(benchmark.name)};
  benchmark.samples.clear();
  for (const Turn& turn : turns) {
    Sample sample{turn.real_ns, turn.cpu_ns, turn.iterations, timed.counters};
    for (auto& [name, value] : sample.counters) {
      if (IsRate(name)) value *= CostOf(timed, time) / CostOf(sample, time);
      if (name == kRealTimeFactor) value *= CostOf(sample, time) / CostOf(timed, time);
    }
    benchmark.samples.push_back(std::move(sample));
  }
}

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

bool IsRegistered(const BenchmarkProgram& program, const ListedBenchmark& benchmark) {
  const Exit exit =
      List(program, {"--benchmark_filter=" + ExactPattern(benchmark.registered_name)});
  return exit.errors.find("Failed to match any benchmarks") == std::string::npos;
}

Request WithGpuTiming(Request request) {
  if (!request.benchmark.on_gpu) return request;
  request.repetitions = 7;
  request.min_time_s = 0.008;
  return request;
}

void KeepMedianSample(Benchmark& benchmark) {
  if (benchmark.samples.empty()) return;
  std::ranges::sort(benchmark.samples, {}, &Sample::real_ns);
  benchmark.samples = {benchmark.samples[benchmark.samples.size() / 2]};
}

// A minimum time with no unit is the one form that every version of the library takes.
Launch LaunchFor(const BenchmarkProgram& program, const Request& request, const Path& folder) {
  std::string filter;
  for (const ListedBenchmark& earlier : request.before)
    filter += ExactPattern(earlier.registered_name) + "|";
  std::vector<std::string> flags = {
      "--benchmark_filter=" + filter + ExactPattern(request.benchmark.registered_name),
      fmt::format("--benchmark_repetitions={}", request.repetitions),
      fmt::format("--benchmark_out={}{}/results.json", folder.string(),
                  std::string(request.padding, '/')),
      "--benchmark_out_format=json"};
  if (request.min_time_s)
    flags.push_back(fmt::format("--benchmark_min_time={:.9f}", *request.min_time_s));
  if (request.seat) flags.push_back("--turns=" + Spell(*request.seat));
  Launch launch = LaunchOf(program, flags, request);
  launch.keeps_output = false;
  if (!request.before.empty()) launch.progress_file = folder / "results.json";
  return launch;
}

// The library writes each benchmark's rows as it ends, so those before a crash can be read.
Results ReadWhatWasWritten(const Path& file, bool is_whole) {
  std::string text = ReplaceInvalidUtf8(ReadFile(file));
  if (!is_whole && !text.ends_with("]\n}\n")) text += "]}";
  return ParseResults(std::move(text), "its results");
}

}  // namespace

Listing ListBenchmarks(const BenchmarkProgram& program) {
  const Exit all = List(program, {});
  if (!all.code) return {.breakdown = DescribeFailure(all, 1, ": ")};
  if (!all.failure.empty()) {
    throw UserError(fmt::format("{} cannot list its benchmarks: it {}", Shown(program.file),
                                DescribeFailure(all, 3, ": ")));
  }
  // What the program prints when asked for no benchmark at all is its banner.
  const Exit none = List(program, {"--benchmark_filter=^$"});
  std::unordered_map<std::string, int> banner;
  for (const std::string& line : NamesListed(none.output)) ++banner[WithoutDigits(line)];
  Listing listing{.has_banner = !banner.empty(), .idle = none.usage};
  std::unordered_map<std::string, size_t> copies;
  for (const std::string& line : NamesListed(all.output)) {
    const auto found = banner.find(WithoutDigits(line));
    if (found != banner.end() && found->second > 0) {
      --found->second;
    } else {
      listing.benchmarks.push_back(
          {NameOfCopy(ReplaceInvalidUtf8(line), ++copies[ReplaceInvalidUtf8(line)]), line});
    }
  }
  // A banner line that changes in more than its digits is still among the first or the last names.
  size_t unmatched = 0;
  for (const auto& [line, count] : banner) unmatched += static_cast<size_t>(count);
  std::vector<ListedBenchmark> candidates = std::move(listing.benchmarks);
  listing.benchmarks.clear();
  for (size_t i = 0; i < candidates.size(); ++i) {
    const bool at_an_end = i < unmatched || i + unmatched >= candidates.size();
    if (!at_an_end || IsRegistered(program, candidates[i]))
      listing.benchmarks.push_back(std::move(candidates[i]));
  }
  for (ListedBenchmark& benchmark : listing.benchmarks) {
    if (copies[ReplaceInvalidUtf8(benchmark.registered_name)] > 1)
      benchmark.why_uncounted = "its name is registered twice";
  }
  if (listing.benchmarks.empty()) {
    throw UserError(Shown(program.file) +
                    " lists no benchmark under --benchmark_list_tests. Is it a Google Benchmark "
                    "program?");
  }
  return listing;
}

std::span<const ListedBenchmark> AsManyAsFit(std::span<const ListedBenchmark> benchmarks) {
  // Linux takes 128 kB in one argument, and std::regex 100,000 states.
  constexpr size_t kMostBytes = 40'000;
  size_t count = 0;
  for (size_t bytes = 0; count < benchmarks.size() && bytes < kMostBytes; ++count) {
    bytes += benchmarks[benchmarks.size() - 1 - count].registered_name.size() + 3;
  }
  return benchmarks.last(count);
}

std::string CommandFor(BenchmarkProgram program, const ListedBenchmark& benchmark) {
  const auto shorten = [](Path& path, const Path& folder) {
    if (IsBelow(path, std::filesystem::absolute(folder)))
      path = "." / path.lexically_relative(std::filesystem::absolute(folder));
  };
  shorten(program.file, program.folder.empty() ? std::filesystem::current_path() : program.folder);
  if (!program.folder.empty()) shorten(program.folder, std::filesystem::current_path());
  std::vector<std::string> words;
  if (!program.folder.empty()) words = {"cd", ShellWord(program.folder), "&&"};
  for (const std::string& variable : program.variables) {
    const size_t value = variable.find('=') + 1;
    words.push_back(variable.substr(0, value) + ShellWord(variable.substr(value)));
  }
  const std::string filter = "--benchmark_filter=" + ExactPattern(benchmark.registered_name);
  for (const std::string& word : LaunchOf(program, {filter}, {benchmark}).command)
    words.push_back(ShellWord(word));
  return program.folder.empty() ? Join(words, " ") : "(" + Join(words, " ") + ")";
}

bool TakesTurns(const Context& context) { return TextOf(context, kTurnsKey) == kTurnsVersion; }

bool Measurement::HasHadItsTurns() const {
  return request_.seat && !ReadTurns(*request_.seat).empty();
}

Measurement::Measurement(const BenchmarkProgram& program, Request request)
    : request_(WithGpuTiming(std::move(request))),
      child_(LaunchFor(program, request_, folder_.Where())) {}

Measured Measurement::Finish() {
  Exit exit = child_.Wait();
  WarnOfOtherRuns();
  Results results;
  std::string unreadable = "wrote no row for it";
  try {
    results = ReadWhatWasWritten(folder_ / "results.json", exit.failure.empty());
  } catch (const UserError& error) {
    std::error_code missing;
    const auto size = std::filesystem::file_size(folder_ / "results.json", missing);
    unreadable = missing || size == 0 ? "wrote no results" : error.what();
  }
  if (request_.benchmark.on_gpu) std::ranges::for_each(results.benchmarks, KeepMedianSample);
  Measured measured{{}, results.context, exit.usage};
  const BenchmarkIndex rows = IndexByName(results);
  for (const ListedBenchmark& earlier : request_.before) {
    if (!rows.contains(earlier.name)) break;
    measured.before.push_back(*rows.at(earlier.name));
  }
  const std::string& name = request_.benchmark.name;
  const Benchmark* row = rows.contains(name) ? rows.at(name) : nullptr;
  // A program with a reporter of its own may spell the name in another way.
  if (request_.before.empty() && rows.size() == 1) row = &results.benchmarks.front();
  if (row != nullptr && (exit.failure.empty() || row->outcome == Outcome::kFailed)) {
    measured.benchmark = *row;
    measured.benchmark.name = name;
    if (!request_.seat || row->outcome != Outcome::kTimed) return measured;
    TakeTurnsAsSamples(measured.benchmark, ReadTurns(*request_.seat));
    if (!measured.benchmark.samples.empty()) return measured;
    unreadable = "took no turns";
  }
  if (exit.failure.empty()) exit.failure = unreadable;
  exit.errors = WithoutLibraryText(std::move(exit.errors));
  measured.benchmark = FailedBenchmark(name, ReplaceInvalidUtf8(DescribeFailure(exit, 1, ": ")));
  measured.benchmark.hung = exit.timed_out;
  return measured;
}

}  // namespace spikebench
