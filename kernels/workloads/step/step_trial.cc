#include "kernels/workloads/step/step_trial.h"

#include <fmt/format.h>

#include <climits>
#include <stdexcept>

#include "kernels/rate_table.h"
#include "kernels/workloads/step/settled_population.h"

namespace spikebench {
namespace {

// Returns "" if a compiler or a device chooses the instruction set.
std::string InstructionSetOf(const KernelRecord& record, const std::string& wanted) {
  if (!record.isas.empty()) return wanted.empty() ? record.isas.front() : wanted;
  return record.has_vectors ? "" : "scalar";
}

double VectorBytes(std::string_view isa) {
  if (isa == "avx512") return 64;
  if (isa == "avx2") return 32;
  return isa.empty() ? 0 : 16;
}

void AddFacts(Tally& tally, const KernelFacts& facts) {
  tally.threads_used = facts.threads;
  tally.registers = facts.registers;
  tally.occupancy = facts.occupancy;
  tally.transfers = facts.transfers ? 1 : 0;
  AddClock(tally, facts.clock);
}

class StepTrial final : public Trial {
 public:
  StepTrial(const KernelRecord& record, const KernelSetup& setup)
      : record_(record),
        neurons_(setup.neurons),
        steps_(record.backend->steps_per_iteration),
        kernel_(record.make(setup)),
        tally_(CountSteps(record, neurons_, steps_, kernel_->Facts(), setup.tuning.isa)) {
    tally_.model_checksum = ChecksumOf(*record.model);
    // The check ends with a whole iteration, which is also the warm-up.
    tally_.max_error = RequireRight(record, *kernel_, setup);
    tally_.spikes = static_cast<double>(CountSpikes(*kernel_, neurons_, steps_));
  }

  std::optional<double> Iterate() override { return kernel_->AdvanceTimed(steps_); }

  void CheckAfterTiming() override {
    if (const auto neuron = FindUnhealthyNeuron(*kernel_, neurons_)) {
      throw std::runtime_error(
          fmt::format("neuron {} is not finite at dt = {} ms", *neuron, record_.model->dt_ms));
    }
  }

  Tally TakeTally() override {
    AddFacts(tally_, kernel_->Facts());
    return tally_;
  }

  KernelFacts HotKernel() override { return kernel_->Facts(); }

 private:
  const KernelRecord& record_;
  size_t neurons_;
  int steps_;
  std::unique_ptr<Kernel> kernel_;
  Tally tally_;
};

}  // namespace

double RequireRight(const KernelRecord& record, Kernel& kernel, const KernelSetup& setup) {
  LoadSettledPopulation(*record.model, kernel, setup.neurons);
  const Verification verified = Verify(record, kernel, setup, record.backend->steps_per_iteration);
  if (!verified.fault.empty()) throw std::runtime_error("wrong result: " + verified.fault);
  return verified.max_error_mv;
}

double RequireRight(const KernelRecord& record, const Tuning& tuning) {
  const KernelSetup setup{DefaultParameters(*record.model), 4096, tuning};
  return RequireRight(record, *record.make(setup), setup);
}

std::unique_ptr<Trial> MakeStepTrial(const KernelRecord& record, size_t neurons,
                                     const Tuning& tuning) {
  return std::make_unique<StepTrial>(
      record, KernelSetup{DefaultParameters(*record.model), neurons, tuning});
}

bool FusesMultiplyAdd(std::string_view isa) {
#ifndef __FP_FAST_FMAF
  if (isa == "scalar") return false;
#endif
  return isa != "sse4";
}

Tally CountSteps(const KernelRecord& record, size_t neurons, int steps, const KernelFacts& facts,
                 const std::string& isa) {
  const Work work = WorkPerUpdate(record);
  const Operations each = record.model->count(record.rates, record.id.precision);
  const std::string set = InstructionSetOf(record, isa);
  const double updates = static_cast<double>(neurons) * steps;
  const double sweeps =
      record.fuses_steps ? static_cast<double>(steps) / kMaxStepsPerAdvance : steps;
  const auto value_bytes = static_cast<double>(BytesOf(record.id.precision));

  Tally tally{.updates = updates, .flops = updates * work.flops};
  AddFacts(tally, facts);
  tally.lanes = set == "scalar" ? 1 : VectorBytes(set) / value_bytes;
  // A row of pieces that fits two vectors is looked up by one permutation.
  const bool permutes = record.rates >= RateMethod::kPiecewise && 2 * tally.lanes == kPieces;
  tally.operations =
      updates * (each.additions + each.multiplications + each.selections -
                 (FusesMultiplyAdd(set) ? each.fusions : 0) + (permutes ? each.lookups : 0));
  tally.divisions = updates * each.divisions;
  tally.exponentials = updates * each.exponentials;
  tally.lookups = permutes ? 0 : updates * each.lookups;
  tally.syncs = record.backend->on_device || facts.threads > 1 ? sweeps : 0;
  tally.bytes = updates * work.bytes;
  tally.bytes_written =
      static_cast<double>(neurons * record.model->variables.size()) * value_bytes * sweeps +
      updates / CHAR_BIT;
  tally.bytes_transferred = facts.transfers ? updates * (value_bytes + 1.0 / CHAR_BIT) : 0;
  tally.footprint = MemoryBytes(record, neurons);
  return tally;
}

}  // namespace spikebench
