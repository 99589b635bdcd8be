// Compiles every design for every instruction set, and picks among them at run time.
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
SweepDesign<Real> SweepFor(const simd::CompiledDesign<Real>& compiled, const KernelSetup& setup) {
  const simd::Design& design = compiled.design;
  const auto bytes_of = [](size_t neurons) {
    return static_cast<double>(neurons * (Text::kVariables + 1) * sizeof(Real));
  };
  const bool fits_l2 = bytes_of(setup.neurons) <= CachesHere().bytes[1];
  // The hardware's prefetcher keeps up with one stream of steps, unless threads contend for memory.
  const bool waits_for_memory = design.order == simd::Order::kRegisters
                                    ? !fits_l2
                                    : bytes_of(setup.neurons_of_whole) > CachesHere().bytes[2];
  // Turning costs a few percent, so it pays only beyond the last cache that keeps up with the
  // arithmetic. That is L2, but for AVX-512 and a model without exponentials.
  const bool outruns_l2 = simd::IsAvx512(design) && !design.model.has_fast_math;
  const bool turning_pays = bytes_of(setup.neurons) > CachesHere().bytes[outruns_l2 ? 0 : 1];
  auto vectors = static_cast<size_t>(setup.tuning.unroll);
  // A trip that fills only a part of a byte of spikes has to wait for the rest to be loaded.
  if (vectors == 0 && !fits_l2 && !design.splits && design.vectors_per_trip * design.lanes < 8)
    vectors = 4;
  const SweepFunction<Real> unrolled = compiled.by_unroll.at(vectors);
  if (unrolled == nullptr) vectors = design.vectors_per_trip;
  return {.sweep = unrolled != nullptr ? unrolled : compiled.sweep,
          .rates = design.rates,
          .prefetch_bytes = design.tunable && !waits_for_memory ? 0 : design.prefetch_bytes,
          .turns = design.order == simd::Order::kBackAndForth && (turning_pays || !design.tunable),
          .updates_per_trip = design.splits ? 0 : vectors * design.lanes};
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
