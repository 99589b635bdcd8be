// A Google Benchmark program that does what its script says: the file PROGRAM.script, or else the
// text after the last null byte of its own file. Each line is a benchmark: NAME, a tab, and then a
// time in ms to report, or one of the words below with its numbers.
#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <mutex>
#include <set>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

namespace {

using namespace std::chrono_literals;

struct Act {
  std::string word;
  double time_ms = 0;
  double other = 0;
  double period = 0;
  long calls = 0;  // Its iterations so far in this process.
};

void Hang() {
  std::ofstream("hanging." + std::to_string(getpid())).flush();
  if (fork() == 0) std::ofstream("hanging." + std::to_string(getpid())).flush();
  std::this_thread::sleep_for(1h);
}

bool IsFirstProcessTo(const std::string& word) {
  return !std::filesystem::exists(word) && std::ofstream(word).flush();
}

// Counts this process among those that have called it in this folder, from 1.
double NumberOfProcess() {
  static const auto number =
      static_cast<double>((std::ofstream("runs", std::ios::app) << '.').flush().tellp());
  return number;
}

// Goes on only when something has cut its log short.
void Flood() {
  constexpr off_t kBytes = 40 << 20;
  std::cerr << std::string(kBytes, '.');
  while (lseek(STDERR_FILENO, 0, SEEK_END) >= kBytes) std::this_thread::sleep_for(1ms);
}

// Holds the lock long enough to meet a twin that starts at the same time.
bool Lock() {
  static const bool has_it =
      flock(open("lock", O_CREAT | O_RDWR, 0600), LOCK_EX | LOCK_NB) == 0 && usleep(100'000) == 0;
  return has_it;
}

void Prepare(benchmark::State& state, const std::string& word, bool follows_another) {
  if (word == "hang") Hang();
  if (word == "crash" || (word == "needs" && !follows_another) ||
      (word == "spoilt" && follows_another))
    std::abort();
  if (word == "error") state.SkipWithError("it went wrong");
  if (word == "skip") state.SkipWithError("cannot run here: it is not wanted");
  if (word == "locks" && !Lock()) state.SkipWithError("it is locked");
  if (word == "floods" && IsFirstProcessTo(word)) Flood();
  if (word == "helper") {
    static std::once_flag started;
    std::call_once(started, [] {
      std::thread([] { pause(); }).detach();
      std::this_thread::sleep_for(200ms);
    });
  }
}

double ReportedMs(Act& act, bool follows_another) {
  const long calls = act.calls++;
  if (act.word == "first_call" && calls == 0) return act.other;
  if (act.word == "periodic" && (calls + 1) % static_cast<long>(act.period) == 0) return act.other;
  if (act.word == "after_another" && follows_another) return act.other;
  return act.time_ms;
}

[[gnu::noinline]] void Work(long steps) {
  for (long step = 0; step < steps; ++step) benchmark::DoNotOptimize(step);
}

void Run(benchmark::State& state, Act& act) {
  static const Act* const first = &act;
  const bool follows_another = first != &act;
  Prepare(state, act.word, follows_another);
  if (act.word == "crash_in_run" && NumberOfProcess() == act.other) std::abort();
  static const std::vector<char> data(act.word == "large" ? 64 << 20 : 1, 1);
  const bool sleeps = act.word == "sleep" || act.word == "paused";
  for ([[maybe_unused]] auto iteration : state) {
    if (sleeps) std::this_thread::sleep_for(1ms * std::max(act.other, 1.0));
    benchmark::DoNotOptimize(data.data());
    if (act.word == "work") Work(static_cast<long>(act.other));
    if (act.word == "untimed") {
      state.PauseTiming();
      Work(static_cast<long>(act.other));
      state.ResumeTiming();
      Work(static_cast<long>(act.period));
    }
    if (act.word == "random") Work(1000 + 100 * (getpid() % 997));
    if (act.time_ms > 0) state.SetIterationTime(1e-3 * ReportedMs(act, follows_another));
  }
  state.counters["flops"] = act.time_ms;
  if (act.word == "items")
    state.SetItemsProcessed(state.iterations() * static_cast<long>(act.other));
  if (act.word == "counts") state.counters["allocations"] = act.other;
  if (act.word == "label")
    state.SetLabel("<b>" + std::to_string(static_cast<int>(act.other)) + " items");
  if (act.word == "checksum") state.counters["model_checksum"] = act.other;
}

void Register(const std::string& name, const Act& act) {
  auto* registered = benchmark::RegisterBenchmark(
      name.c_str(),
      [own = std::make_shared<Act>(act)](benchmark::State& state) { Run(state, *own); });
  if (act.time_ms > 0 || std::set<std::string>{"hang", "crash", "error", "skip"}.contains(act.word))
    registered->UseManualTime();
  if (act.word == "threads") registered->Threads(2);
  if (act.word == "process") registered->MeasureProcessCPUTime();
}

// Its first member skips, and the library crashes if that one runs alone.
void RegisterFamily(const std::string& name) {
  const auto run = [](benchmark::State& state) {
    if (state.range(0) == 1) state.SkipWithError("it is too small");
    for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(0.01);
    state.SetComplexityN(state.range(0));
  };
  benchmark::RegisterBenchmark(name.c_str(), run)->DenseRange(1, 3)->UseManualTime()->Complexity();
}

bool IsListing(const std::vector<std::string>& arguments) {
  return std::ranges::any_of(arguments, [](const std::string& argument) {
    return argument.starts_with("--benchmark_list_tests");
  });
}

std::string ScriptOf(const std::string& program) {
  std::ifstream file(program + ".script");
  if (!file) {
    constexpr int kLongestScript = 4096;
    file.open(program, std::ios::binary);
    file.seekg(-kLongestScript, std::ios::end);
  }
  const std::string text(std::istreambuf_iterator<char>(file), {});
  return text.substr(text.rfind('\0') + 1);
}

}  // namespace

int main(int argc, char** argv) {
  std::istringstream script(ScriptOf(argv[0]));
  std::unique_ptr<benchmark::BenchmarkReporter> reporter;
  for (std::string name, line; std::getline(script, name, '\t') && std::getline(script, line);) {
    Act act;
    std::istringstream words(line);
    if (std::isalpha(line[0]) != 0) words >> act.word;
    words >> act.time_ms >> act.other >> act.period;
    if (line == "crash at the start") std::abort();
    if (act.period > 0 && act.word == "paused" && IsListing({argv, argv + argc}))
      std::this_thread::sleep_for(1ms * act.period);
    if (act.word == "banner") {
      std::cout << name << ", process " << getpid() << "\nStarted with " << argv[argc - 1] << "\n";
    } else if (act.word == "only_argument") {
      if (argc != 2 || argv[1] != name) return 2;
    } else if (act.word == "reporter") {
      reporter = std::make_unique<benchmark::JSONReporter>();
    } else if (act.word == "family") {
      RegisterFamily(name);
    } else {
      Register(name, act);
    }
  }
  benchmark::Initialize(&argc, argv);
  benchmark::JSONReporter to_file;
  benchmark::RunSpecifiedBenchmarks(reporter.get(), reporter ? &to_file : nullptr);
}
