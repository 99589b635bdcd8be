#include "kernels/workloads/step/settled_population.h"

#include <bit>
#include <vector>

#include "kernels/hash.h"

namespace spikebench {
namespace {

// A piece is a small part of the memory, and there are few enough to hide a copy's latency.
size_t PieceOf(size_t neurons) { return std::max<size_t>(4096, RoundUp(neurons / 256, 64)); }

}  // namespace

const Neuron& SettledNeuron(const Model& model, size_t index) {
  return model.settled_pool[((HashIndex(index) >> 32) * model.settled_pool.size()) >> 32];
}

void LoadSettledPopulation(const Model& model, Kernel& kernel, size_t neurons, size_t offset) {
  std::vector<Neuron> piece;
  for (size_t first = 0; first < neurons; first += PieceOf(neurons)) {
    piece.resize(std::min(PieceOf(neurons), neurons - first));
    for (size_t i = 0; i < piece.size(); ++i) piece[i] = SettledNeuron(model, offset + first + i);
    kernel.Write(first, piece);
  }
}

size_t CountSpikes(Kernel& kernel, size_t neurons, int steps) {
  std::vector<uint64_t> words(SpikeWords(neurons));
  size_t spikes = 0;
  for (int step = 0; step < steps; ++step) {
    kernel.ReadSpikes(step, words);
    for (const uint64_t word : words) spikes += static_cast<size_t>(std::popcount(word));
  }
  return spikes;
}

std::optional<size_t> FindUnhealthyNeuron(Kernel& kernel, size_t neurons) {
  if (kernel.IsSurelyFinite()) return std::nullopt;
  std::vector<Neuron> piece;
  for (size_t first = 0; first < neurons; first += PieceOf(neurons)) {
    piece.resize(std::min(PieceOf(neurons), neurons - first));
    kernel.Read(first, piece);
    for (size_t i = 0; i < piece.size(); ++i) {
      if (!IsFinite(piece[i])) return first + i;
    }
  }
  return std::nullopt;
}

}  // namespace spikebench
