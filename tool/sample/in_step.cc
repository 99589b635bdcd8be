// Whole programs that go from benchmark to benchmark in step. That keeps their order, and pays for
// their start-up once.
#include <algorithm>
#include <random>
#include <thread>

#include "support/host.h"
#include "tool/sample/round.h"

namespace spikebench {
namespace {

// Left alone, the system swaps two processes on one core only every few milliseconds, and by then
// the machine's speed has changed. It chooses anew whenever a third one has woken.
void Interleave(const std::stop_token& stop, int core) {
  KeepToCore(core);
  while (!stop.stop_requested()) std::this_thread::sleep_for(std::chrono::microseconds(700));
}

class InStep {
 public:
  explicit InStep(const Round& round) : round_(round), runners_(round.seats.size()) {
    for (size_t i = 0; i < runners_.size(); ++i) runners_[i].seat = &round.seats[i];
    if (round.mode.sharing == Sharing::kTogether)
      interleaver_ = std::jthread(Interleave, round.core);
  }

  std::optional<std::vector<Seen>> Advance() {
    for (Runner& runner : runners_) {
      if (runner.is_running) Watch(runner);
    }
    while (std::ranges::none_of(runners_, &Runner::is_running)) {
      if (queue_.empty()) QueueNextStep();
      if (queue_.empty()) return Collect();
      do {
        Resume(*queue_.back());
        queue_.pop_back();
      } while (!queue_.empty() && round_.mode.sharing == Sharing::kTogether);
    }
    return std::nullopt;
  }

 private:
  struct Runner {
    const RoundSeat* seat = nullptr;
    std::unique_ptr<BenchmarkProcess> process;
    size_t steps = 0;  // Those that it has begun: its start-up, each benchmark, and its end.
    bool is_running = false;
    bool has_ended = false;
    SteadyClock::time_point start;
    Usage at_start;
    long sleeps = 0;
    Seen seen;
  };

  // The runners with the lowest go next. A benchmark that only one of them has waits for nothing.
  [[nodiscard]] size_t PlaceOf(const Runner& runner) const {
    if (runner.steps > runner.seat->rows.size()) return SIZE_MAX;
    if (runner.steps == 0) return 0;
    const size_t row = runner.seat->rows[runner.steps - 1];
    const auto has_it = [&](const RoundSeat& seat) {
      return std::ranges::count(seat.rows, row) > 0;
    };
    return std::ranges::all_of(round_.seats, has_it) ? 1 + row : 0;
  }

  // Once one has broken down, the other's later runs would have no partners.
  void QueueNextStep() {
    size_t next = SIZE_MAX;
    for (const Runner& runner : runners_) {
      if (runner.has_ended && runner.seen.measured.benchmarks.size() < runner.seat->rows.size())
        return;
      if (!runner.has_ended) next = std::min(next, PlaceOf(runner));
    }
    for (Runner& runner : runners_) {
      if (!runner.has_ended && PlaceOf(runner) == next) queue_.push_back(&runner);
    }
    // In a probe the base goes first, as its time shows when the other has hung.
    if (round_.mode.is_probe || random_() % 2 == 0) std::ranges::reverse(queue_);
    base_usage_.reset();
  }

  void Resume(Runner& runner) {
    runner.is_running = true;
    runner.start = SteadyClock::now();
    const RoundSeat& seat = *runner.seat;
    if (runner.steps == 0) {
      runner.process = std::make_unique<BenchmarkProcess>(seat.program, seat.request);
    } else {
      runner.process->Process().Resume();
    }
    ++runner.steps;
    SetTimeout(runner);
  }

  void SetTimeout(Runner& runner) {
    const RoundSeat& seat = *runner.seat;
    const size_t benchmark = std::clamp<size_t>(runner.steps, 2, seat.rows.size() + 1) - 2;
    const double allowed_s =
        TimeAllowed(seat.program, seat.request.benchmarks[benchmark], round_.mode.length_s);
    runner.process->Process().SetTimeout(base_usage_ ? TimeoutAfter(*base_usage_, allowed_s)
                                                     : allowed_s);
  }

  void Watch(Runner& runner) {
    Child& child = runner.process->Process();
    const bool is_ending = runner.steps > runner.seat->rows.size() + 1;
    const bool has_reported = runner.process->HasReported();
    if (has_reported && is_ending) return child.Resume();
    if (!has_reported) {
      if (!child.IsDone()) return;
      runner.is_running = false;
      runner.has_ended = true;
      runner.seen.measured = runner.process->Finish();
      return;
    }
    runner.is_running = false;
    Usage usage = child.UsageSoFar();
    usage.wall_s = SecondsSince(runner.start);
    if (runner.steps == 1) runner.at_start = usage;
    usage.peak_bytes -= runner.at_start.peak_bytes;
    usage.sleeps =
        usage.sleeps - std::exchange(runner.sleeps, usage.sleeps) - 1;  // The pause is one.
    if (runner.steps == 1) return;
    runner.seen.usages.push_back(usage);
    round_.on_benchmark(usage.wall_s);
    if (&runner != &runners_.front()) return;
    base_usage_ = usage;
    if (runners_.back().is_running) SetTimeout(runners_.back());
  }

  std::vector<Seen> Collect() {
    std::vector<Seen> seen;
    for (Runner& runner : runners_) {
      if (!runner.has_ended) runner.seen.measured = runner.process->Finish(/*is_abandoned=*/true);
      seen.push_back(std::move(runner.seen));
    }
    return seen;
  }

  const Round& round_;
  std::vector<Runner> runners_;
  std::vector<Runner*> queue_;       // Those that have yet to take this step, the next one last.
  std::optional<Usage> base_usage_;  // Of this step.
  std::mt19937 random_{std::random_device()()};
  std::jthread interleaver_;
};

}  // namespace

RunningRound StartInStep(const Round& round) {
  return [steps = std::make_shared<InStep>(round)] { return steps->Advance(); };
}

}  // namespace spikebench
