// The linker puts this in the place of cuda::ProbeDevice. Its L2 is that of an H100.
#include "cuda/device.h"

spikebench::cuda::Device SeemingGpu() asm("__wrap__ZN10spikebench4cuda11ProbeDeviceEv");

spikebench::cuda::Device SeemingGpu() {
  return {.memory_bytes = 80e9,
          .l2_bytes = 50 << 20,
          .multiprocessors = 132,
          .context = {{"device_cuda", "scripted GPU"}}};
}
