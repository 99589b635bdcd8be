// spikebench-suite linked anew, with the kernels that NEW_SLOWDOWNS names made slower.
#include "bench/suite.h"
#include "tests/programs/planted.h"

namespace spikebench {
namespace {

class SlowedKernel final : public Kernel {
 public:
  SlowedKernel(std::unique_ptr<Kernel> inner, const std::string& id)
      : inner_(std::move(inner)), slowdown_("NEW_SLOWDOWNS", id) {}

  void Write(size_t first, std::span<const Neuron> in) override { inner_->Write(first, in); }
  void Read(size_t first, std::span<Neuron> out) override { inner_->Read(first, out); }
  void SetCurrents(size_t first, std::span<const double> in) override {
    inner_->SetCurrents(first, in);
  }
  void AdvanceInto(int first_row, int steps) override { inner_->AdvanceInto(first_row, steps); }
  void ReadSpikes(int row, std::span<uint64_t> words) override { inner_->ReadSpikes(row, words); }

  std::optional<double> AdvanceTimed(int steps) override {
    if (slowdown_.RepeatThisOne()) inner_->Advance(steps);
    return inner_->AdvanceTimed(steps);
  }

 private:
  std::unique_ptr<Kernel> inner_;
  PlantedSlowdown slowdown_;
};

Catalogue LoadSlowed(Devices devices) {
  Catalogue catalogue = LoadCatalogue(devices);
  for (KernelRecord& kernel : catalogue.kernels) {
    kernel.make = [make = kernel.make, id = kernel.id](const KernelSetup& setup) {
      return std::make_unique<SlowedKernel>(make(setup), id);
    };
  }
  return catalogue;
}

}  // namespace
}  // namespace spikebench

int main(int argc, char** argv) {
  return spikebench::SuiteMain(argc, argv, spikebench::LoadSlowed);
}
