// The CUDA back end's host side, against GPUs that are broken, old or small.
#include <cuda_runtime.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "cuda/device.h"
#include "kernels/workloads/step/settled_population.h"
#include "kernels/workloads/step/step_trial.h"
#include "support/error.h"
#include "tests/kernels/subjects.h"

namespace spikebench {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class CudaBackEnd : public testing::Test {
 protected:
  void SetUp() override { KernelsUnderTest(); }
  void TearDown() override { shim::TheGpu() = {}; }

  static Subject Find(const std::string& id, const Tuning& tuning = {}) {
    const auto found = std::ranges::find(KernelsUnderTest(), id, &KernelRecord::name);
    if (found == KernelsUnderTest().end()) throw std::out_of_range(id);
    return {&*found, tuning, id};
  }

  static std::string WhyUnavailable(const shim::Gpu& gpu) {
    shim::TheGpu() = gpu;
    return cuda::ProbeDevice().unavailable;
  }
};

TEST_F(CudaBackEnd, SaysWhyItCannotRun) {
  EXPECT_EQ(WhyUnavailable({}), "");
  EXPECT_THAT(WhyUnavailable({.driver = 0}), HasSubstr("no NVIDIA driver"));
  EXPECT_THAT(WhyUnavailable({.driver = 12040}),
              HasSubstr("for CUDA 12.4, and this build needs CUDA 13.0"));
  EXPECT_THAT(WhyUnavailable({.count = 0}), HasSubstr("no GPU"));
  EXPECT_THAT(WhyUnavailable({.capability = 61}), HasSubstr("compute capability 6.1, and 7.5"));
}

TEST_F(CudaBackEnd, NamesTheCauseWhenAKernelCannotBeMade) {
  const std::string id = "wilson/cuda/ballot/f32";
  EXPECT_THAT([&] { return Find(id, {.block = 2048}).Make(10); },
              ThrowsMessage<CannotRunHere>(HasSubstr("limit is 1024")));
  for (const int block : {48, -32}) {
    EXPECT_THAT([&] { return Find(id, {.block = block}).Make(10); },
                ThrowsMessage<UserError>(HasSubstr("a multiple of 32")));
  }
  shim::TheGpu().memory_bytes = 1000000;
  EXPECT_THAT([&] { return Find(id).Make(102400); },
              ThrowsMessage<UserError>(HasSubstr("device memory: 2.05 MB is needed")));
  shim::TheGpu().load_status = cudaErrorNoKernelImageForDevice;
  EXPECT_THAT([&] { return Find(id).Make(10); },
              ThrowsMessage<UserError>(HasSubstr("CMAKE_CUDA_ARCHITECTURES")));
}

TEST_F(CudaBackEnd, HasEveryRungThatTheHardwareAllows) {
  const auto count = [](const std::string& model, Precision precision) {
    return std::ranges::count_if(KernelsUnderTest(), [&](const KernelRecord& kernel) {
      return kernel.model->name == model && kernel.id.precision == precision;
    });
  };
  EXPECT_EQ(count("hodgkin_huxley", Precision::kFloat32), 28);
  // Float64 lacks `persistent` and the seven rungs on top of `fused`.
  EXPECT_EQ(count("morris_lecar", Precision::kFloat64), 20 - 3);  // texture, fast_math, reduced
  EXPECT_EQ(count("wilson", Precision::kFloat64), 20 - 3);        // table, shared_exp, fast_math
  for (const KernelRecord& kernel : KernelsUnderTest()) {
    if (kernel.id.variant == "naive") continue;
    EXPECT_NE(KernelWith(KernelsUnderTest(), kernel.parent.value_or(KernelId())), nullptr)
        << kernel.name;
  }
}

TEST_F(CudaBackEnd, IsRightAtEveryBlockSize) {
  for (const char* id :
       {"izhikevich/cuda/best/f32", "izhikevich/cuda/shared/f64", "morris_lecar/cuda/shared/f32",
        "wilson/cuda/ballot/f32", "wilson/cuda/best_fused/f32", "adex/cuda/persistent/f32"}) {
    for (const int block : {32, 96, 512, 1024}) {
      const Subject subject = Find(id, {.block = block});
      const auto kernel = subject.Make(2500);
      LoadSettledPopulation(*subject.record->model, *kernel, 2500);
      EXPECT_EQ(Verify(*subject.record, *kernel, subject.Setup(2500), 2).fault, "") << id << block;
    }
  }
}

TEST_F(CudaBackEnd, OnlyARungWithoutATableToCarryIsAControl) {
  std::set<std::string> controls;
  for (const KernelRecord& kernel : KernelsUnderTest()) {
    if (!IsControl(kernel.change)) continue;
    EXPECT_EQ(kernel.model->rate_count, 0) << kernel.name;
    controls.insert(kernel.id.variant);
  }
  EXPECT_THAT(controls, testing::ElementsAre("fused_readonly", "fused_shared", "fused_texture",
                                             "readonly", "shared", "texture"));
}

TEST_F(CudaBackEnd, PersistentTakesAllItsStepsInOneLaunchOfTheBlocksThatFit) {
  const auto kernel = Find("wilson/cuda/persistent/f32").Make(5000);
  shim::TheGpu().launches = 0;
  kernel->Advance(16);
  kernel->Wait();
  EXPECT_EQ(shim::TheGpu().launches, 1);
  EXPECT_EQ(shim::TheGpu().blocks_of_last_launch, 2);  // Of five tiles.
}

TEST_F(CudaBackEnd, ASmallPopulationStillReachesEveryMultiprocessor) {
  const auto kernel = Find("wilson/cuda/best/f32").Make(576);
  kernel->Advance(1);
  EXPECT_GE(shim::TheGpu().blocks_of_last_launch, shim::TheGpu().multiprocessors);
}

TEST_F(CudaBackEnd, AHealthyPopulationIsNotCopiedToTheHost) {
  const auto kernel = Find("wilson/cuda/naive/f32").Make(5000);
  shim::TheGpu().bytes_copied = 0;
  EXPECT_EQ(FindUnhealthyNeuron(*kernel, 5000), std::nullopt);
  EXPECT_EQ(shim::TheGpu().bytes_copied, sizeof(unsigned));
  const Neuron broken{.state = {0, 0, 0, HUGE_VAL}};
  kernel->Write(4999, {&broken, 1});
  EXPECT_EQ(FindUnhealthyNeuron(*kernel, 5000), 4999);
}

TEST_F(CudaBackEnd, HoldsTheStreamWhileItQueuesUnlessTheHostCopies) {
  for (const auto& [rung, launches] : {std::pair("ballot", 3), std::pair("pinned", 2)}) {
    const auto kernel = Find("wilson/cuda/" + std::string(rung) + "/f32").Make(3);
    shim::TheGpu().launches = 0;
    kernel->AdvanceTimed(2);
    EXPECT_EQ(shim::TheGpu().launches, launches) << rung;
  }
}

TEST_F(CudaBackEnd, SaysWhetherTransfersAreInTheTime) {
  for (const Subject& subject : SubjectsOf("izhikevich")) {
    const std::string& variant = subject.record->id.variant;
    EXPECT_EQ(subject.Make(1)->Facts().transfers,
              variant == "transfer" || variant == "pinned" || variant == "double_buffer");
  }
}

TEST_F(CudaBackEnd, TimedStepsAreRealStepsAndTheShimGivesNoTime) {
  const Subject subject = Find("wilson/cuda/double_buffer/f32", {.flush_l2 = true});
  const auto timed = subject.Make(3);
  const auto untimed = subject.Make(3);
  EXPECT_TRUE(std::isnan(timed->AdvanceTimed(16).value_or(0)));
  untimed->Advance(16);
  EXPECT_EQ(ReadAll(*timed, 3)[2].state, ReadAll(*untimed, 3)[2].state);
}

// The test's own libnvidia-ml.so.1 takes its reasons from this variable.
TEST_F(CudaBackEnd, MarksATimingTakenWhileThrottled) {
  const auto kernel = Find("wilson/cuda/ballot/f32").Make(3);
  const auto throttled_for = [&](const char* reasons) {
    setenv("THROTTLE_REASONS", reasons, 1);
    kernel->AdvanceTimed(1);
    return kernel->Facts().clock.throttled;
  };
  EXPECT_TRUE(throttled_for("64"));  // Too hot.
  EXPECT_FALSE(throttled_for("1"));  // Idle.
  kernel->AdvanceTimed(1);
  EXPECT_EQ(kernel->Facts().clock.mhz, 1230);
  EXPECT_EQ(cuda::ProbeDevice().context.at("cuda_driver"), "1.2.3 for CUDA 13.0");
}

}  // namespace
}  // namespace spikebench
