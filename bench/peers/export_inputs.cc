// Writes what a peer needs to do the suite's own work, and the float64 reference's outcome.
#include <nlohmann/json.hpp>

#include "catalogue/catalogue.h"
#include "kernels/workloads/recognition/glyphs.h"
#include "kernels/workloads/recognition/network.h"
#include "kernels/workloads/step/settled_population.h"
#include "support/files.h"

namespace spikebench {
namespace {

using Json = nlohmann::json;

constexpr int kCheckedSteps = 64;

template <class T>
void WriteArray(const Path& file, const std::vector<T>& values) {
  WriteAtomically(
      file, std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)));
}

Json PoolOf(const Model& model) {
  const FoldedConstants constants = model.fold(DefaultParameters(model));
  Json pool = Json::array();
  for (const Neuron& settled : model.settled_pool) {
    std::vector<double> values(settled.state.begin(),
                               settled.state.begin() + std::ssize(model.variables));
    values.push_back(settled.current);
    std::vector<int> spikes;
    Neuron neuron = settled;
    for (int step = 0; step < kCheckedSteps; ++step) {
      if (model.step(constants, neuron).fired) spikes.push_back(step);
    }
    pool.push_back({{"values", values}, {"spikes", spikes}});
  }
  return pool;
}

Json NetworkOf(const Model& model) {
  const Weights weights = Train(model, Glyphs());
  const Pixels& image = Glyphs().front().images.front();
  const Recognition answer = ReferenceRecognition(model, weights, image);
  std::vector<double> currents;
  for (size_t i = 0; i < image.size(); ++i)
    currents.push_back(image[i] ? model.highest_current : 0);
  std::vector<double> start;
  for (const StateVariable& variable : model.variables) start.push_back(variable.start);
  return {{"weights", weights.of_label},
          {"currents", currents},
          {"start", start},
          {"label", answer.label.value_or(kGlyphCount)},
          {"steps", answer.steps}};
}

void ExportModel(const Model& model, size_t neurons, const Path& folder) {
  std::vector<uint16_t> draws(neurons);
  for (size_t i = 0; i < neurons; ++i) {
    draws[i] = static_cast<uint16_t>(&SettledNeuron(model, i) - model.settled_pool.data());
  }
  WriteArray(folder / "draws.u16", draws);
  WriteAtomically(folder / "inputs.json", Json({{"checked_steps", kCheckedSteps},
                                                {"pool", PoolOf(model)},
                                                {"network", NetworkOf(model)}})
                                              .dump());
}

// The graph, the start state and the noise, so that a peer can run the very same.
void ExportCircuit(const Circuit& circuit, size_t steps, const Path& folder) {
  const Wiring wiring(circuit, circuit.sizes.front());
  std::vector<uint32_t> pairs;
  std::vector<double> start;
  for (size_t source = 0; source < wiring.neurons; ++source) {
    wiring.graph.ForEachTarget(source, {0, wiring.neurons}, [&](size_t target) {
      pairs.insert(pairs.end(), {static_cast<uint32_t>(source), static_cast<uint32_t>(target)});
    });
    const CircuitNeuron neuron = wiring.StartOf(source);
    std::copy_n(neuron.state.begin(), circuit.variables.size(), std::back_inserter(start));
  }
  const Poisson noise = wiring.Noise();
  std::vector<uint8_t> counts;
  for (size_t step = 0; step < steps && noise.count > 0; ++step) {
    for (size_t i = 0; i < wiring.neurons; ++i)
      counts.push_back(static_cast<uint8_t>(noise.At(noise.KeyOf(step), i)));
  }
  WriteArray(folder / "pairs.u32", pairs);
  WriteArray(folder / "start.f64", start);
  WriteArray(folder / "noise.u8", counts);
}

}  // namespace
}  // namespace spikebench

int main(int argc, char** argv) {
  using namespace spikebench;
  try {
    if (argc != 4)
      throw std::runtime_error("usage: export_inputs (MODEL NEURONS | CIRCUIT STEPS) FOLDER");
    const Catalogue catalogue = LoadCatalogue(Devices::kLeaveOut);
    const std::string name = argv[1];
    const size_t count = std::stoul(argv[2]);
    if (NamesACircuit(catalogue, name)) {
      ExportCircuit(*FindCircuitKernel(catalogue, name + "/scalar/naive/f64").circuit, count,
                    argv[3]);
    } else {
      ExportModel(FindModel(catalogue, name), count, argv[3]);
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
