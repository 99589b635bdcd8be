#include "cuda/backend.h"
#include "cuda/step.cuh"

namespace spikebench {
namespace cuda {
namespace {

using Text = SPIKEBENCH_MODEL;

#define SPIKEBENCH_QUOTED(name) #name
#define SPIKEBENCH_NAME_OF(macro) SPIKEBENCH_QUOTED(macro)

template <class Real>
constexpr size_t FirstRungWith(const DeviceCode& code) {
  size_t rung = 0;
  while (DesignAt<Text, Real>(rung) != code) ++rung;
  return rung;
}

template <class Real, size_t kRung = 0>
void AddLadder(const Model& model, const Device& device, std::vector<KernelRecord>& records) {
  constexpr auto kLadder = Ladder(kRoot<Text, Real>);
  if constexpr (kLadder[kRung].offered) {
    constexpr DeviceCode kCode = DesignAt<Text, Real>(kRung);
    constexpr size_t kFirst = FirstRungWith<Real>(kCode);
    constexpr uint32_t kName = HashOfName(kLadder[kFirst].name);
    DeviceDesign<Real> design{DesignAt<Text, Real>(kRung)};
    if constexpr (kCode.caps_registers) {
      design.function = &StepNeuronsInAnyBlock<Text, Real, kName, kFirst>;
    } else {
      design.function = &StepNeurons<Text, Real, kName, kFirst>;
    }
    design.symbol = "<spikebench::" SPIKEBENCH_NAME_OF(SPIKEBENCH_MODEL) +
                    std::string(kIsFloat32<Real> ? ", float, " : ", double, ") +
                    std::to_string(kName) + "u, ";
    design.compiler = "nvcc " SPIKEBENCH_NAME_OF(__CUDACC_VER_MAJOR__) "." SPIKEBENCH_NAME_OF(
        __CUDACC_VER_MINOR__) "." SPIKEBENCH_NAME_OF(__CUDACC_VER_BUILD__);
    records.push_back(MakeDeviceRecord(model, device, kLadder[kRung].Label(), design));
  }
  if constexpr (kRung + 1 < kLadder.size()) AddLadder<Real, kRung + 1>(model, device, records);
}

}  // namespace
}  // namespace cuda

template <>
std::vector<KernelRecord> CudaLadder<cuda::Text>(const Model& model, const cuda::Device& device) {
  std::vector<KernelRecord> records;
  cuda::AddLadder<float>(model, device, records);
  cuda::AddLadder<double>(model, device, records);
  return records;
}

}  // namespace spikebench
