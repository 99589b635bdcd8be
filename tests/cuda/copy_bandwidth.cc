// Prints the GPU's bandwidth for a copy within its own memory, which the streaming kernels are held
// to.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <limits>

#include "cuda/timer.h"
#include "support/error.h"

int main() {
  using namespace spikebench::cuda;
  constexpr size_t kBytes = size_t{512} << 20;
  try {
    const Device device = ProbeDevice();
    if (!device.unavailable.empty()) throw spikebench::UserError(device.unavailable);
    const Stream stream = MakeStream();
    const DeviceMemory from = AllocateOnDevice(kBytes);
    const DeviceMemory to = AllocateOnDevice(kBytes);
    Check(cudaMemsetAsync(from.get(), 1, kBytes, stream.get()), "fill a buffer");
    Timer timer(device, false);
    double best_s = std::numeric_limits<double>::infinity();
    for (int i = 0; i < 200; ++i) {
      best_s = std::min(best_s, timer.Seconds(stream.get(), [&] {
        CopyAsync(to.get(), from.get(), kBytes, stream.get());
      }));
    }
    fmt::print("{}: a copy reads and writes {:.0f} GB/s\n", device.context.at("device_cuda"),
               2e-9 * kBytes / best_s);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "The GPU cannot be used: %s\n", error.what());
    return 2;
  }
}
