// Spreads any kernel over threads, by giving each part of the population a kernel of its own.
#include "parallel/openmp/backend.h"

#include <algorithm>
#include <cmath>
#include <exception>

#include "kernels/workloads/step/step_trial.h"
#include "support/cores.h"

namespace spikebench {
namespace {

enum class Schedule : uint8_t {
  kRegionPerStep,   // A parallel region for each step.
  kBarrierPerStep,  // One region for all steps, with a barrier between them.
  kNoBarrier,       // Each thread takes all its steps at once.
};

struct OpenMpDesign {
  Schedule schedule = Schedule::kRegionPerStep;
  bool dynamic = false;  // Several parts a thread, handed out as threads come free.
  bool first_touch = false;
  // Uses fewer threads where a thread's share would not pay for its synchronisation.
  bool spare_threads = false;
};

// clang-format off
constexpr auto kThreadLadder = std::to_array<Rung<OpenMpDesign>>({
  {.name = "per_step",    .parent = "simd/best",   .change = "a parallel region each step"},
  {.name = "persistent",  .parent = "per_step",
   .change = "one region for all steps, with barriers",
   .apply = [](OpenMpDesign& d) { d.schedule = Schedule::kBarrierPerStep; }},
  {.name = "first_touch", .parent = "persistent",
   .change = "each thread allocates and touches its own part",
   .apply = [](OpenMpDesign& d) { d.first_touch = true; }},
  {.name = "dynamic",     .parent = "persistent",
   .change = "parts handed out as threads come free",
   .apply = [](OpenMpDesign& d) { d.dynamic = true; }},
  {.name = "best",        .parent = "first_touch",
   .change = "only as many threads as the work pays for",
   .apply = [](OpenMpDesign& d) { d.spare_threads = true; }},
  {.name = "best_fused",  .parent = "best",
   .change = "several steps per sweep, with no barrier between them",
   .apply = [](OpenMpDesign& d) { d.schedule = Schedule::kNoBarrier; }},
});
// clang-format on

constexpr size_t kDynamicPartsPerThread = 4;

class OpenMpKernel final : public NetworkKernel {
 public:
  OpenMpKernel(const KernelRecord& inner, const OpenMpDesign& design, const KernelSetup& setup,
               int threads)
      : schedule_(design.schedule), dynamic_(design.dynamic), threads_(threads) {
    const size_t words = SpikeWords(setup.neurons);
    const size_t per_thread = dynamic_ ? kDynamicPartsPerThread : 1;
    parts_.resize(std::min(words, static_cast<size_t>(threads) * per_thread));
    std::vector<std::exception_ptr> errors(parts_.size());
#pragma omp parallel for schedule(static, 1) num_threads(threads) if (design.first_touch)
    for (size_t i = 0; i < parts_.size(); ++i) {
      Part& part = parts_[i];
      part.first = i * words / parts_.size() * kNeuronsPerWord;
      part.end = std::min((i + 1) * words / parts_.size() * kNeuronsPerWord, setup.neurons);
      try {
        part.kernel = inner.make({.parameters = setup.parameters,
                                  .neurons = part.end - part.first,
                                  .tuning = setup.tuning,
                                  .neurons_of_whole = setup.neurons});
      } catch (...) {
        errors[i] = std::current_exception();  // An exception must not leave a parallel region.
      }
    }
    for (const std::exception_ptr& error : errors) {
      if (error) std::rethrow_exception(error);
    }
  }

  void Write(size_t first, std::span<const Neuron> neurons) override {
    ForOverlaps(first, neurons, &Kernel::Write);
  }

  void Read(size_t first, std::span<Neuron> neurons) override {
    ForOverlaps(first, neurons, &Kernel::Read);
  }

  void SetCurrents(size_t first, std::span<const double> currents) override {
    ForOverlaps(first, currents, &Kernel::SetCurrents);
  }

  bool IsSurelyFinite() override {
    return std::ranges::all_of(parts_,
                               [](const Part& part) { return part.kernel->IsSurelyFinite(); });
  }

  bool TryRestart(const Stimulus& stimulus) override {
#pragma omp parallel for schedule(static, 1) num_threads(threads_)
    for (const Part& part : parts_) {
      Restart(*part.kernel, {stimulus.off, stimulus.on_current, part.end - part.first,
                             stimulus.on.subspan(part.first / kNeuronsPerWord)});
    }
    return true;
  }

  bool TryAdvanceVisiting(const SpikeVisitor& visit) override {
#pragma omp parallel for schedule(static, 1) num_threads(threads_)
    for (const Part& part : parts_) {
      AdvanceVisiting(
          *part.kernel, part.end - part.first,
          [&](size_t first, std::span<const uint64_t> words) { visit(part.first + first, words); });
    }
    return true;
  }

  void AdvanceInto(int first_row, int steps) override {
    if (schedule_ == Schedule::kRegionPerStep) {
      for (int step = 0; step < steps; ++step) {
#pragma omp parallel num_threads(threads_)
        AdvanceParts(first_row + step, 1);
      }
      return;
    }
#pragma omp parallel num_threads(threads_)
    if (schedule_ == Schedule::kNoBarrier) {
      AdvanceParts(first_row, steps);
    } else {
      for (int step = 0; step < steps; ++step) {
        AdvanceParts(first_row + step, 1);
        if (step + 1 < steps) {
#pragma omp barrier
        }
      }
    }
  }

  void ReadSpikes(int row, std::span<uint64_t> words) override {
    for (const Part& part : parts_) {
      part.kernel->ReadSpikes(row, words.subspan(part.first / kNeuronsPerWord));
    }
  }

  KernelFacts Facts() override {
    KernelFacts facts = parts_.front().kernel->Facts();
    facts.threads = threads_;
    return facts;
  }

 private:
  struct Part {
    size_t first = 0;
    size_t end = 0;
    std::unique_ptr<Kernel> kernel;
  };

  void AdvanceParts(int first_row, int steps) {
    if (dynamic_) {
#pragma omp for schedule(dynamic) nowait
      for (const Part& part : parts_) part.kernel->AdvanceInto(first_row, steps);
      return;
    }
#pragma omp for schedule(static, 1) nowait
    for (const Part& part : parts_) part.kernel->AdvanceInto(first_row, steps);
  }

  template <class Item>
  void ForOverlaps(size_t first, std::span<Item> items,
                   void (Kernel::*call)(size_t, std::span<Item>)) {
    for (const Part& part : parts_) {
      const size_t begin = std::max(first, part.first);
      const size_t end = std::min(first + items.size(), part.end);
      if (begin < end) {
        ((*part.kernel).*call)(begin - part.first, items.subspan(begin - first, end - begin));
      }
    }
  }

  Schedule schedule_;
  bool dynamic_;
  int threads_;
  std::vector<Part> parts_;
};

// Roughly the vector instructions of one step, of which a core does ten in a nanosecond.
double InstructionsOfAStep(const KernelRecord& inner, size_t neurons, const std::string& isa) {
  const Tally step = CountSteps(inner, neurons, 1, {}, isa);
  const double accesses = step.bytes / static_cast<double>(BytesOf(inner.id.precision));
  // Without three operands, an instruction often needs a copy first.
  const double copies = FusesMultiplyAdd(isa.empty() ? inner.isas.front() : isa) ? 1 : 1.4;
  // A core has half as many pipelines for 512 bits, or takes them in two halves.
  const double halves = step.lanes * static_cast<double>(BytesOf(inner.id.precision)) >= 64 ? 2 : 1;
  return copies * halves *
         (step.operations + 2 * step.divisions + 20 * step.exponentials + accesses) / step.lanes;
}

// A thread pays if its share lasts longer than a synchronisation, whose cost grows with the
// logarithm of the number of threads.
int ThreadsUsed(const KernelRecord& inner, const OpenMpDesign& design, size_t neurons, int given,
                const std::string& isa = "") {
  if (!design.spare_threads) return given;
  constexpr double kInstructionsPerBarrier = 6e3;
  constexpr double kInstructionsPerRegion = 18e3;
  const double synchronisations =
      InstructionsOfAStep(inner, neurons, isa) / (design.schedule == Schedule::kNoBarrier
                                                      ? kInstructionsPerRegion / kMaxStepsPerAdvance
                                                      : kInstructionsPerBarrier);
  int threads = given;
  while (threads > 1 && threads * std::log2(threads) > synchronisations) --threads;
  return threads;
}

std::unique_ptr<Kernel> MakeOpenMpKernel(const KernelRecord& inner, const OpenMpDesign& design,
                                         const KernelSetup& setup) {
  OpenMpDesign tuned = design;
  if (!setup.tuning.schedule.empty()) {
    tuned.dynamic = setup.tuning.schedule == "dynamic";
    tuned.spare_threads = false;
  }
  const int threads = ThreadsUsed(inner, tuned, setup.neurons,
                                  setup.tuning.threads > 0 ? setup.tuning.threads : UsableCores(),
                                  setup.tuning.isa);
  if (design.spare_threads && threads == 1) return inner.make(setup);
  return std::make_unique<OpenMpKernel>(inner, tuned, setup, threads);
}

}  // namespace

std::vector<KernelRecord> OpenMpLadder(const std::vector<KernelRecord>& simd_ladder) {
  std::vector<KernelRecord> records;
  for (const Precision precision : kPrecisions) {
    for (const auto& rung : kThreadLadder) {
      const OpenMpDesign design = DesignOf(kThreadLadder, rung.name, OpenMpDesign());
      KernelId wrapped = simd_ladder.front().id;
      wrapped.variant = design.schedule == Schedule::kNoBarrier ? "best_fused" : "best";
      wrapped.precision = precision;
      const KernelRecord& inner = *KernelWith(simd_ladder, wrapped);
      KernelRecord record = MakeRecord(*inner.model, kOpenMp, rung.Label(), precision);
      record.rates = inner.rates;
      record.fuses_steps = inner.fuses_steps;
      record.isas = inner.isas;
      record.make = [inner, design](const KernelSetup& setup) {
        return MakeOpenMpKernel(inner, design, setup);
      };
      record.threads_for = [inner, design](size_t neurons, int cores) {
        return ThreadsUsed(inner, design, neurons, cores);
      };
      records.push_back(std::move(record));
    }
  }
  return records;
}

}  // namespace spikebench
