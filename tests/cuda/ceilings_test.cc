#include "cuda/backend.h"

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

namespace spikebench {
namespace {

// Each trial checks the values that the device gives back.
TEST(CudaCeilings, EachKindPassesItsCheck) {
  DeviceTraits small = CudaTraits(cuda::ProbeDevice());
  small.lanes_per_core = 256;
  small.most_streams = 2;
  small.trips = 256;
  std::set<std::string> kinds;
  for (const BenchmarkCase& ceiling : DeviceCeilings(small)) {
    const std::string kind = ceiling.id.machine.kind;
    if (ceiling.memory_bytes > 250e3 && kind != "transfer") continue;
    SCOPED_TRACE(Name(ceiling.id));
    const auto trial = ceiling.make({});
    trial->Iterate();
    trial->CheckAfterTiming();
    kinds.insert(kind);
  }
  EXPECT_EQ(kinds, (std::set<std::string>{"bandwidth", "division", "exp", "flops", "hiding",
                                          "launch", "transfer"}));
}

TEST(CudaCeilings, OneLaunchMakesAllTheSweepsOfL2) {
  cuda::Device device = cuda::ProbeDevice();
  device.l2_bytes = 1 << 20;
  DeviceTraits traits = CudaTraits(device);
  traits.trips = 64;
  int tried = 0;
  for (const BenchmarkCase& ceiling : DeviceCeilings(traits)) {
    if (ceiling.id.machine.kind != "bandwidth" || ceiling.memory_bytes > 250e3) continue;
    shim::TheGpu().launches = 0;
    const auto trial = ceiling.make({});  // It runs once, and checks that every sweep was made.
    EXPECT_EQ(shim::TheGpu().launches, 2) << "one holds the stream";
    EXPECT_GT(trial->TakeTally().bytes, 3.9 * trial->TakeTally().footprint);
    ++tried;
  }
  EXPECT_EQ(tried, 3);
}

// The test's own libnvidia-ml.so.1 takes its reasons from this variable.
TEST(CudaCeilings, SayWhenTheGpuWasThrottled) {
  const auto ceilings = DeviceCeilings(CudaTraits(cuda::ProbeDevice()));
  const auto launch = std::ranges::find(ceilings, "launch",
                                        [](const BenchmarkCase& c) { return c.id.machine.kind; });
  ASSERT_NE(launch, ceilings.end());
  for (const auto& [reasons, throttled] : {std::pair("64", true), std::pair("1", false)}) {
    setenv("THROTTLE_REASONS", reasons, 1);
    EXPECT_EQ(launch->make({})->TakeTally().throttled, throttled ? 1 : 0);
  }
}

TEST(CudaOffload, EachKindPassesItsCheck) {
  std::set<std::string> manners;
  for (const BenchmarkCase& cost : CudaOffload(cuda::ProbeDevice())) {
    const std::string manner = cost.id.machine.manner.at(0);
    if (cost.memory_bytes > 1e5) continue;
    manners.insert(manner);
#ifdef __SANITIZE_THREAD__
    if (manner == "resident") continue;  // To the sanitizer, volatile and a fence are a race.
#endif
    SCOPED_TRACE(Name(cost.id));
    const auto trial = cost.make({});
    trial->Iterate();
    trial->CheckAfterTiming();
  }
  EXPECT_EQ(manners, (std::set<std::string>{"blocking", "graph", "launched", "managed", "pageable",
                                            "pinned", "queued", "resident"}));
}

}  // namespace
}  // namespace spikebench
