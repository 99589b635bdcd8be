// The counters that the suite writes for each benchmark, and that the tool reads back.
#pragma once

#include <array>

namespace spikebench {

// The one list of them: each counter's name, its default, and whether it grows with the number of
// steps. All are of one iteration, and docs/counting.md defines each.
#define SPIKEBENCH_COUNTERS(COUNTER)   \
  COUNTER(updates, 0, true)            \
  COUNTER(spikes, 0, true)             \
  COUNTER(events, 0, true)             \
  COUNTER(flops, 0, true)              \
  COUNTER(operations, 0, true)         \
  COUNTER(divisions, 0, true)          \
  COUNTER(exponentials, 0, true)       \
  COUNTER(lookups, 0, true)            \
  COUNTER(serial, 0, true)             \
  COUNTER(syncs, 0, true)              \
  COUNTER(bytes, 0, true)              \
  COUNTER(bytes_written, 0, true)      \
  COUNTER(bytes_transferred, 0, true)  \
  COUNTER(simulated_s, 0, true)        \
  COUNTER(bytes_per_synapse, 0, false) \
  COUNTER(footprint, 0, false)         \
  COUNTER(intensity, 0, false)         \
  COUNTER(lanes, 0, false)             \
  COUNTER(threads_used, 1, false)      \
  COUNTER(occupancy, 0, false)         \
  COUNTER(registers, 0, false)         \
  COUNTER(transfers, 0, false)         \
  COUNTER(throttled, 0, false)         \
  COUNTER(clock_mhz, 0, false)         \
  COUNTER(max_error, 0, false)         \
  COUNTER(model_checksum, 0, false)

struct Tally {
#define SPIKEBENCH_MEMBER(name, initial, grows) double name = initial;
  SPIKEBENCH_COUNTERS(SPIKEBENCH_MEMBER)
#undef SPIKEBENCH_MEMBER

  // The time of each phase that the workload declares, in its order.
  std::array<double, 4> phases_ns{};
};

// Wall seconds for a simulated second. It follows from `simulated_s` and the time.
inline constexpr const char* kRealTimeFactor = "real_time_factor";

struct Counter {
  const char* name;
  double Tally::* member;
  bool grows_with_steps;
};

#define SPIKEBENCH_ENTRY(name, initial, grows) Counter{#name, &Tally::name, grows},
inline constexpr std::array kCounters = {SPIKEBENCH_COUNTERS(SPIKEBENCH_ENTRY)};
#undef SPIKEBENCH_ENTRY

}  // namespace spikebench
