// Neurons in memory that the host can reach only by copying runs of values.
#pragma once

#include <functional>
#include <vector>

#include "kernels/layout.h"

namespace spikebench {

enum class CopyWay : uint8_t { kToDevice, kToHost };

template <class Real>
class StagedNeurons {
 public:
  // Copies between `host` and the device's values from `index` on, and has finished on return.
  using Copy = std::function<void(CopyWay way, size_t index, std::span<Real> host)>;

  StagedNeurons(const Layout& layout, Copy copy) : layout_(layout), copy_(std::move(copy)) {}

  void Write(size_t first, std::span<const Neuron> neurons) const {
    std::vector<Real> staged(neurons.size() * (layout_.variables + 1));
    Staging(neurons.size()).Store(neurons, staged.data());
    CopyNeurons(CopyWay::kToDevice, first, staged);
  }

  void Read(size_t first, std::span<Neuron> neurons) const {
    std::vector<Real> staged(neurons.size() * (layout_.variables + 1));
    CopyNeurons(CopyWay::kToHost, first, staged);
    Staging(neurons.size()).Load(staged.data(), neurons);
  }

  void SetCurrents(size_t first, std::span<const double> currents) const {
    if (currents.empty()) return;
    if (IsByField()) {
      std::vector<Real> narrow(currents.size());
      for (size_t i = 0; i < narrow.size(); ++i)
        narrow[i] = layout_.Stored<Real>(layout_.variables, currents[i]);
      copy_(CopyWay::kToDevice, layout_.Index(first, layout_.variables), narrow);
      return;
    }
    std::vector<Neuron> neurons(currents.size());
    Read(first, neurons);
    for (size_t i = 0; i < neurons.size(); ++i) neurons[i].current = currents[i];
    Write(first, neurons);
  }

 private:
  [[nodiscard]] bool IsByField() const { return layout_.neuron_stride == 1; }

  [[nodiscard]] Layout Staging(size_t count) const {
    return IsByField() ? Layout::StructOfArrays(layout_.variables, count, layout_.units) : layout_;
  }

  void CopyNeurons(CopyWay way, size_t first, std::span<Real> staged) const {
    if (staged.empty()) return;
    const size_t runs = IsByField() ? layout_.variables + 1 : 1;
    const size_t length = staged.size() / runs;
    for (size_t run = 0; run < runs; ++run) {
      copy_(way, layout_.Index(first, run), staged.subspan(run * length, length));
    }
  }

  Layout layout_;
  Copy copy_;
};

}  // namespace spikebench
