// The shim must be able to fail: each mistake that it is there to catch is made here.
#include <gtest/gtest.h>

#include <vector>

#include "cuda/resources.h"

namespace spikebench::cuda {

extern __shared__ float4 shared_memory[];

namespace {

std::vector<float> RunOneBlock(void (*function)(float*), size_t outputs) {
  const Stream stream = MakeStream();
  std::vector<float> out(outputs);
  const cudaLaunchConfig_t config{dim3(1), dim3(64), 64 * sizeof(float4), stream.get()};
  Check(cudaLaunchKernelEx(&config, function, out.data()), "launch");
  Check(cudaStreamSynchronize(stream.get()), "run");
  return out;
}

template <bool kWait, unsigned kOffset = 0>
__global__ void Reverse(float* out) {
  shared_memory[threadIdx.x + kOffset].x = static_cast<float>(threadIdx.x);
  if (kWait) __syncthreads();
  out[threadIdx.x] = shared_memory[63 - threadIdx.x].x;
}

__global__ void LeaveBeforeTheBallot(float* out) {
  if (threadIdx.x >= 40) return;
  out[threadIdx.x] = static_cast<float>(__ballot_sync(0xffffffff, 1));
}

TEST(Shim, RunsABlockThroughItsBarrier) {
  const std::vector<float> out = RunOneBlock(Reverse<true>, 64);
  EXPECT_EQ(out.front(), 63);
  EXPECT_EQ(out.back(), 0);
}

TEST(Shim, CatchesAReturnBeforeABallot) {
  EXPECT_DEATH(RunOneBlock(LeaveBeforeTheBallot, 64), "deadlock");
}

#ifdef __SANITIZE_THREAD__
TEST(Shim, CatchesAMissingBarrier) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH((RunOneBlock(Reverse<false>, 64), std::exit(0)), "data race");
}
#endif

#ifdef __SANITIZE_ADDRESS__
TEST(Shim, CatchesOverruns) {
  EXPECT_DEATH(RunOneBlock(Reverse<true>, 63), "heap-buffer-overflow");
  EXPECT_DEATH(RunOneBlock(Reverse<true, 1>, 64), "use-after-poison");
}
#endif

TEST(Shim, RunsAStreamOnlyWhenSomethingWaitsForIt) {
  const Stream first = MakeStream();
  const Stream second = MakeStream();
  const int source = 7;
  int copy = 0;
  CopyAsync(&copy, &source, sizeof(copy), first.get());
  Check(cudaStreamSynchronize(second.get()), "run");
  EXPECT_EQ(copy, 0);
  WaitForStream(second.get(), first.get(), MakeEvent(false));
  Check(cudaStreamSynchronize(second.get()), "run");
  EXPECT_EQ(copy, 7);
}

TEST(Shim, FiltersATextureAsTheGuideSays) {
  const std::vector<float> rows = {0, 256, 512, -1, -2, -3};
  const Texture texture(rows, 3, MakeStream().get());
  const auto at = [&](float x, float y) { return tex2D<float>(texture.Handle(), x, y); };
  EXPECT_EQ(at(1.5F, 0.5F), 256);
  EXPECT_EQ(at(1.0F, 0.5F), 128);
  EXPECT_EQ(at(0.6F, 0.5F), 26);  // 25.6, to 8 bits of fraction.
  EXPECT_EQ(at(-9, 1.5F), -1);
  EXPECT_EQ(at(9, 1.5F), -3);
}

}  // namespace
}  // namespace spikebench::cuda
