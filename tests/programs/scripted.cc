// A Google Benchmark program that does what the file PROGRAM.script says, a benchmark to a line:
// NAME, a tab, and a time in ms to report or one of the words below.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace {

void Hang() {
  std::ofstream("hanging." + std::to_string(getpid())).flush();
  if (fork() == 0) std::ofstream("hanging." + std::to_string(getpid())).flush();
  std::this_thread::sleep_for(std::chrono::hours(1));
}

void Act(benchmark::State& state, const std::string& act, double time_ms) {
  if (act == "hang") Hang();
  if (act == "crash") std::abort();
  if (act == "error") state.SkipWithError("it went wrong");
  if (act == "helper") {
    static std::once_flag started;
    std::call_once(started, [] {
      std::thread([] { pause(); }).detach();
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
    });
  }
  static const std::vector<char> data(act == "large" ? 64 << 20 : 1, 1);
  for ([[maybe_unused]] auto iteration : state) {
    if (act == "sleep") std::this_thread::sleep_for(std::chrono::milliseconds(1));
    benchmark::DoNotOptimize(data.data());
    state.SetIterationTime(1e-3 * time_ms);
  }
  state.counters["flops"] = time_ms;
}

}  // namespace

int main(int argc, char** argv) {
  std::ifstream script(std::string(argv[0]) + ".script");
  for (std::string name, act; std::getline(script, name, '\t') && std::getline(script, act);) {
    if (act == "banner") {
      std::cout << name << ", process " << getpid() << "\nStarted with " << argv[argc - 1] << "\n";
    } else if (act == "crash at the start") {
      std::abort();
    } else {
      const double time_ms = std::strtod(act.c_str(), nullptr);
      auto* registered = benchmark::RegisterBenchmark(name.c_str(), Act, act, time_ms);
      if (time_ms > 0 || act == "hang" || act == "crash" || act == "error")
        registered->UseManualTime();
      if (act == "threads") registered->Threads(2);
    }
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
