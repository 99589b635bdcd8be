#include "kernels/workloads/ceilings/device_ceilings.h"

#include <numeric>

namespace spikebench {
namespace {

constexpr size_t kKilobyte = 1024;

// `expected` is given the runs so far, and the index of a value that was read.
std::unique_ptr<Trial> TrialOf(const DeviceJob& job, const Tally& tally, double tolerance,
                               const std::function<double(double, size_t)>& expected) {
  const auto runs = std::make_shared<double>(0);
  return MakeTrial({tally,
                    [=] {
                      ++*runs;
                      return job.run();
                    },
                    [=] {
                      const std::vector<double> values = job.read();
                      for (size_t i = 0; i < values.size(); ++i) {
                        RequireNear(values[i], expected(*runs, i), tolerance, "a device's value");
                      }
                    },
                    job.take_clock});
}

std::unique_ptr<Trial> ArithmeticTrial(const DeviceTraits& device, DeviceOperation operation,
                                       Precision precision) {
  const size_t lanes = device.cores * device.lanes_per_core;
  const bool is_peak = operation == DeviceOperation::kMultiplyAdd;
  const int trips = is_peak ? device.trips : device.trips / 8;
  const double count = static_cast<double>(lanes * kDeviceChains) * trips;
  Tally tally = is_peak ? CountMultiplyAdds(count, true) : Tally{.updates = count};
  constexpr double kChains = kDeviceChains;
  double sum = kChains * (kChains + 1) / 2;  // An even number of divisions leads back to the start.
  if (is_peak) sum += kChains * trips;
  if (operation == DeviceOperation::kDivision) tally.divisions = count;
  if (operation == DeviceOperation::kExp) {
    tally.exponentials = count;
    sum = kChains * kOmega;
  }
  return TrialOf(device.open()->Arithmetic(operation, precision, lanes, trips), tally,
                 is_peak ? 0 : 1e-3, [=](double, size_t) { return sum; });
}

std::unique_ptr<Trial> SweepTrial(const DeviceTraits& device, const Mix& mix, size_t bytes) {
  const size_t length = bytes / mix.read / sizeof(float) / kKilobyte * kKilobyte;
  int sweeps = bytes > 100 * kKilobyte * kKilobyte ? 2 : kMaxStepsPerAdvance;
  // A GPU sweeps its cache in less time than a launch takes, so one launch makes many sweeps.
  if (device.backend->is_gpu && static_cast<double>(bytes) <= device.cache_bytes)
    sweeps = device.trips / 16;
  return TrialOf(device.open()->Sweep(mix, length, sweeps),
                 CountSweeps(mix, static_cast<double>(length * mix.read * sizeof(float)), sweeps),
                 0, [=](double runs, size_t) { return std::min(runs * sweeps, 0x1p24 - 1); });
}

std::unique_ptr<Trial> WalkTrial(const DeviceTraits& device, size_t bytes, size_t streams,
                                 int work) {
  const int steps = device.trips / 16;
  constexpr size_t kLineBytes = kDeviceWordsPerLine * sizeof(uint32_t);
  const Chase chase(bytes / kLineBytes);
  std::vector<uint32_t> words(bytes / sizeof(uint32_t));
  chase.Fill(words.data(), kDeviceWordsPerLine);
  const std::vector<uint32_t> starts = chase.Starts(device.cores * streams);
  const double accesses_per_core = static_cast<double>(streams) * steps;
  return TrialOf(device.open()->Walk(words, starts, streams, steps, work),
                 {.updates = accesses_per_core,
                  .bytes = accesses_per_core * static_cast<double>(device.cores * kLineBytes),
                  .footprint = static_cast<double>(bytes)},
                 0, [=](double runs, size_t i) {
                   return chase.After(starts[i], static_cast<uint64_t>(runs * steps));
                 });
}

std::unique_ptr<Trial> LaunchTrial(const DeviceTraits& device) {
  constexpr int kLaunches = 64;
  return TrialOf(device.open()->Launches(kLaunches), {.updates = kLaunches, .syncs = kLaunches}, 0,
                 [](double runs, size_t) { return runs * kLaunches; });
}

std::unique_ptr<Trial> TransferTrial(const DeviceTraits& device, size_t bytes) {
  std::vector<float> values(bytes / sizeof(float));
  std::iota(values.begin(), values.end(), 0.0F);
  const Tally tally{
      .updates = 2, .bytes_transferred = 2 * static_cast<double>(bytes), .transfers = 1};
  return TrialOf(device.open()->RoundTrip(values), tally, 0,
                 [](double, size_t i) { return static_cast<double>(i); });
}

}  // namespace

std::vector<BenchmarkCase> DeviceCeilings(const DeviceTraits& device) {
  std::vector<BenchmarkCase> ceilings;
  const auto add = [&](const char* kind, std::vector<std::string> manner, Axes axes, size_t bytes,
                       auto make) {
    ceilings.push_back(MachineCase(
        kCeiling, kind, *device.backend, std::move(manner), std::move(axes),
        [=](const Tuning&) { return make(device); }, bytes));
    ceilings.back().unavailable = device.unavailable.empty()
                                      ? WhyNoBuffer(bytes, device.largest_buffer_bytes)
                                      : device.unavailable;
  };
  const auto level = [&](size_t kilobytes) {
    return static_cast<double>(kilobytes * kKilobyte) <= device.cache_bytes ? device.cache_name
                                                                            : "memory";
  };

  for (const Precision precision : kPrecisions) {
    for (const auto& [kind, operation] : {std::pair("flops", DeviceOperation::kMultiplyAdd),
                                          std::pair("division", DeviceOperation::kDivision),
                                          std::pair("exp", DeviceOperation::kExp)}) {
      add(kind, {std::string(Name(precision))}, {}, 0,
          [precision, timed = operation](const DeviceTraits& d) {
            return ArithmeticTrial(d, timed, precision);
          });
      std::string& reason = ceilings.back().unavailable;
      if (reason.empty() && precision == Precision::kFloat64) reason = device.no_float64;
    }
  }
  for (const Mix& mix : {kMixes[0], kMixes[2], kMixes[3]}) {
    for (size_t kilobytes = 240; kilobytes < 1'000'000; kilobytes *= 4) {
      add("bandwidth", {mix.name, level(kilobytes)}, {Axis("kb", kilobytes)}, kilobytes * kKilobyte,
          [=](const DeviceTraits& d) { return SweepTrial(d, mix, kilobytes * kKilobyte); });
    }
  }
  const auto add_walk = [&](const char* kind, size_t kilobytes, size_t streams, int work) {
    add(kind, {level(kilobytes)}, {Axis("kb", kilobytes), Axis("streams", streams)},
        kilobytes * kKilobyte,
        [=](const DeviceTraits& d) { return WalkTrial(d, kilobytes * kKilobyte, streams, work); });
  };
  constexpr size_t kPastEveryCache = 262144;
  constexpr int kWork = 64;
  if (device.most_streams > 0) add_walk("hiding", 16, device.most_streams, kWork);
  for (size_t streams = 1; streams <= std::max<size_t>(device.most_streams, 1); streams *= 2) {
    add_walk("latency", kPastEveryCache, streams, 0);
    if (device.most_streams > 0) add_walk("hiding", kPastEveryCache, streams, kWork);
  }
  add("launch", {}, {}, 0, LaunchTrial);
  constexpr size_t kTransferBytes = 16 * kKilobyte * kKilobyte;
  add("transfer", {}, {}, kTransferBytes,
      [](const DeviceTraits& d) { return TransferTrial(d, kTransferBytes); });
  return ceilings;
}

}  // namespace spikebench
