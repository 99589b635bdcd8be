#include "cuda/ladder.h"
#include "cuda/step.cuh"

namespace spikebench {
namespace cuda {
namespace {

using Text = SPIKEBENCH_MODEL;

template <class Real, class Design>
auto FunctionOf() {
  using Code = DeviceCodeOf<Design>;
  if constexpr (Code::kCapsRegisters) {
    return &StepNeuronsInAnyBlock<Text, Real, Code>;
  } else {
    return &StepNeurons<Text, Real, Code>;
  }
}

template <class Real, class Design>
void AddDesign(const Model& model, const Device& device, std::vector<KernelRecord>& records) {
  if constexpr (kApplies<Design, Text, Real>) {
    DeviceDesign<Real> design{};
    design.function = FunctionOf<Real, Design>();
    design.array_of_structs = Design::kArrayOfStructs;
    design.atomic_spikes = Design::kAtomicSpikes;
    design.rates = Design::kRates;
    design.route = Design::kRoute;
    design.neurons_per_thread = Design::kNeuronsPerThread;
    design.fused = Design::kFused;
    design.graph = Design::kGraph;
    design.transfers = Design::kTransfers;
    records.push_back(MakeDeviceRecord(model, device, Design::kRung, design));
  }
}

template <class Real, class... Design>
void AddDesigns(const Model& model, const Device& device, std::vector<KernelRecord>& records,
                std::tuple<Design...> /*designs*/) {
  (AddDesign<Real, Design>(model, device, records), ...);
}

}  // namespace
}  // namespace cuda

template <>
std::vector<KernelRecord> CudaLadder<cuda::Text>(const Model& model, const cuda::Device& device) {
  std::vector<KernelRecord> records;
  cuda::AddDesigns<float>(model, device, records, cuda::Designs<cuda::Text, float>());
  cuda::AddDesigns<double>(model, device, records, cuda::Designs<cuda::Text, double>());
  return records;
}

}  // namespace spikebench
