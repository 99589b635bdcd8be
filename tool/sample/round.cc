#include "tool/sample/round.h"

#include <algorithm>

namespace spikebench {

double TimeAllowed(const BenchmarkProgram& program, const ListedBenchmark& benchmark,
                   double length_s) {
  // Nothing says how long fixed iterations take.
  return program.timeout_s * (SetsItsOwnLength(benchmark) ? 10 : 1) +
         4 * DeclaredSeconds(benchmark) + 60 * length_s;
}

// It has the machine to itself, so it is over when this returns.
RunningRound StartApart(const Round& round) {
  std::vector<Seen> seen(round.seats.size());
  for (size_t i = 0; i < seen.size(); ++i) {
    const size_t index = (round.first + i) % seen.size();
    const RoundSeat& seat = round.seats[index];
    BenchmarkProgram program = seat.program;
    for (const ListedBenchmark& benchmark : seat.request.benchmarks)
      program.timeout_s =
          std::max(program.timeout_s, TimeAllowed(seat.program, benchmark, round.mode.length_s));
    Measured& measured = seen[index].measured = BenchmarkProcess(program, seat.request).Finish();
    const Usage& idle = round.plan->rows[seat.rows.front()].sides[seat.side].build->listing.idle;
    const Usage& all = measured.usage;
    // A system that counts no sleeps gives -1.
    const Usage each{all.wall_s / static_cast<double>(measured.benchmarks.size()),
                     all.peak_bytes - idle.peak_bytes,
                     all.sleeps == 0 ? -1 : std::max(all.sleeps - idle.sleeps, 0L), all.threads};
    seen[index].usages.assign(measured.benchmarks.size(), each);
  }
  return [seen] { return seen; };
}

RunningRound StartTurns(const Round& round) {
  const auto folder = std::make_shared<TemporaryFolder>();
  PrepareTurns(folder->Where());
  BothSides<Seat> places;
  BothSides<std::shared_ptr<BenchmarkProcess>> processes;
  for (const size_t index : {round.first, 1 - round.first}) {
    Request request = round.seats[index].request;
    request.seat = places[index] = {folder->Where(), index ^ round.first, request.core};
    request.min_time_s = kOneIterationSeconds;
    request.repetitions = 1;
    // With the machine to themselves, the sides can set themselves up on different cores.
    if (round.mode.cores != Cores::kOneOfSeveral) request.core.reset();
    processes[index] = std::make_shared<BenchmarkProcess>(round.seats[index].program, request);
  }
  return [folder, places, processes]() -> std::optional<std::vector<Seen>> {
    const auto is_done = [&](size_t index) { return processes[index]->Process().IsDone(); };
    std::vector<Seen> seen(2);
    for (const size_t index : {0U, 1U}) {
      if (!is_done(index) || !ReadTurns(places[index]).empty()) continue;
      seen[index].measured = processes[index]->Finish();  // The other would wait for ever.
      Benchmark& result = seen[index].measured.benchmarks.front();
      if (result.outcome == Outcome::kTimed) result = FailedBenchmark(result.name, "took no turns");
      return seen;
    }
    if (!is_done(0) || !is_done(1)) return std::nullopt;
    for (const size_t index : {0U, 1U}) {
      const Measured measured = processes[index]->Finish();
      seen[index] = {measured, {measured.usage}, ReadTurns(places[index])};
    }
    return seen;
  };
}

}  // namespace spikebench
