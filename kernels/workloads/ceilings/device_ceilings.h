// A device's ceilings. A back end supplies the functions that run there; the sizes, the counts and
// the checks are the same for all.
#pragma once

#include <limits>
#include <span>

#include "kernels/workloads/ceilings/ceiling.h"

namespace spikebench {

enum class DeviceOperation : uint8_t { kMultiplyAdd, kDivision, kExp };

// Work that is ready on the device.
struct DeviceJob {
  std::function<double()> run;  // Returns the seconds by the device's timer.
  std::function<std::vector<double>()> read;
  std::function<DeviceClock()> take_clock{};  // Empty where the device does not tell.
};

inline constexpr size_t kDeviceChains = 8;
inline constexpr size_t kDeviceWordsPerLine = 32;

class DeviceProbe {
 public:
  DeviceProbe() = default;
  DeviceProbe(const DeviceProbe&) = delete;
  DeviceProbe& operator=(const DeviceProbe&) = delete;
  virtual ~DeviceProbe() = default;

  // Each of `lanes` has kDeviceChains values, which start at 1, 2, ... and are taken `trips` times
  // through x * 1 + 1, 3 / x or exp(-x). Reads each lane's sum. `trips` is a
  // multiple of 16.
  virtual DeviceJob Arithmetic(DeviceOperation operation, Precision precision, size_t lanes,
                               int trips) = 0;

  // Arrays of `length` floats, all 1. Each run adds the last to the others `sweeps` times, or for a
  // mix with none written sums them. Reads what the first and the last value have grown by.
  virtual DeviceJob Sweep(const Mix& mix, size_t length, int sweeps) = 0;

  // A thread for each start, `streams` to a core. Each takes `steps` steps through `words` in a
  // run, with `work` multiplications after each. Reads where they stand.
  virtual DeviceJob Walk(std::span<const uint32_t> words, std::span<const uint32_t> starts,
                         size_t streams, int steps, int work) = 0;

  // Each run queues `count` launches that add 1 to a counter, and waits. Reads the counter.
  virtual DeviceJob Launches(int count) = 0;

  // Each run copies the values to the device and back, from pinned memory. Reads what came back.
  virtual DeviceJob RoundTrip(std::span<const float> values) = 0;
};

struct DeviceTraits {
  const Backend* backend = nullptr;
  std::string unavailable;
  std::string no_float64;  // Why float64 cannot run; empty if it can.
  size_t cores = 0;
  size_t lanes_per_core = 0;  // This many lanes keep a core busy.
  size_t most_streams = 0;
  double largest_buffer_bytes = std::numeric_limits<double>::infinity();
  double cache_bytes = 0;
  std::string cache_name;
  int trips = 0;
  std::function<std::unique_ptr<DeviceProbe>()> open;
};

std::vector<BenchmarkCase> DeviceCeilings(const DeviceTraits& device);

}  // namespace spikebench
