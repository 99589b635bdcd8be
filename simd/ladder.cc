// Compiles every design for every instruction set, and selects among them at run time.
#include <algorithm>
#include <cstring>
#include <limits>

#include "kernels/ladders.h"
#include "kernels/model_text.h"
#include "kernels/scalar/sweep_kernel.h"
#include "simd/designs.h"
#include "simd/targets.h"
#include "support/host.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/ladder.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace spikebench::HWY_NAMESPACE {
#include "simd/vector.inc"
#include "kernels/model_text.inc"
#include "simd/sweep.inc"
}  // namespace spikebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
// clang-format on

#if HWY_ONCE
namespace spikebench {
namespace {

using Text = SPIKEBENCH_MODEL;

template <class Real>
std::span<const simd::CompiledDesign<Real>> DesignsFor(int64_t target) {
  return SPIKEBENCH_FOR_TARGET(target, kCompiledDesigns<Real>);
}

template <class Real>
bool Overflows(size_t cache_level, size_t neurons) {
  return static_cast<double>(neurons * (Text::kVariables + 1) * sizeof(Real)) >
         CachesHere().bytes[cache_level - 1];
}

// Fits a tunable design to the population and the caches, unless the tuning has chosen.
template <class Real>
void FitToCaches(const simd::CompiledDesign<Real>& compiled, const KernelSetup& setup,
                 SweepDesign<Real>& fitted) {
  const simd::Design& design = compiled.design;
  const bool overflows_l2 = Overflows<Real>(2, setup.neurons);
  // Turning costs a few percent, so it pays only beyond the last cache that keeps up with the
  // arithmetic. That is L2, but for AVX-512 and a model without exponentials.
  const bool outruns_l2 = simd::IsAvx512(design) && !design.model.has_fast_math;
  if (!Overflows<Real>(outruns_l2 ? 1 : 2, setup.neurons)) fitted.reverses_sweep = false;

  // Other cores share L3, so only half of it counts.
  const size_t whole = std::max(setup.neurons, setup.neurons_of_whole);
  const bool waits_for_memory =
      design.order == simd::Order::kRegisters ? overflows_l2 : Overflows<Real>(3, 2 * whole);
  if (setup.tuning.prefetch_bytes >= 0) {
    fitted.prefetch_bytes = static_cast<size_t>(setup.tuning.prefetch_bytes);
  } else if (waits_for_memory) {
    fitted.prefetch_bytes = design.prefetch_bytes;
  }

  auto vectors = static_cast<size_t>(setup.tuning.unroll);
  // A trip that fills only a part of a byte of spikes has to wait for the rest to be loaded.
  if (vectors == 0 && overflows_l2 && !design.splits && design.vectors_per_trip * design.lanes < 8)
    vectors = 4;
  if (compiled.tuned.at(vectors) == nullptr) vectors = design.vectors_per_trip;
  if (vectors != design.vectors_per_trip || fitted.prefetch_bytes > 0)
    fitted.sweep = compiled.tuned[vectors];
  if (!design.splits) fitted.updates_per_trip = vectors * design.lanes;
}

template <class Real>
SweepDesign<Real> SweepFor(const simd::CompiledDesign<Real>& compiled, const KernelSetup& setup) {
  const simd::Design& design = compiled.design;
  SweepDesign<Real> sweep{
      .sweep = compiled.sweep,
      .rates = design.rates,
      .reverses_sweep = design.order == simd::Order::kBackAndForth,
      .updates_per_trip = design.splits ? 0 : design.vectors_per_trip * design.lanes};
  if (design.tunable) FitToCaches(compiled, setup, sweep);
  return sweep;
}

// A record describes its design as the machine's best instruction set has it.
template <class Real>
void AddLadder(const Model& model, std::vector<KernelRecord>& records) {
  const auto designs = DesignsFor<Real>(ChooseTarget(""));
  for (size_t i = 0; i < designs.size(); ++i) {
    if (designs[i].sweep == nullptr) continue;
    KernelRecord record = MakeRecord(model, kSimd, designs[i].rung, kPrecisionOf<Real>);
    record.rates = designs[i].design.rates;
    record.fuses_steps = designs[i].design.order == simd::Order::kTiles ||
                         designs[i].design.order == simd::Order::kRegisters;
    record.isas = UsableIsas();
    record.make = [&model, i](const KernelSetup& setup) {
      return MakeSweepKernel<Real>(
          model, setup, SweepFor(DesignsFor<Real>(ChooseTarget(setup.tuning.isa))[i], setup));
    };
    records.push_back(std::move(record));
  }
}

}  // namespace

template <>
std::vector<KernelRecord> SimdLadder<Text>(const Model& model) {
  std::vector<KernelRecord> records;
  AddLadder<float>(model, records);
  AddLadder<double>(model, records);
  return records;
}

}  // namespace spikebench
#endif
