// The simd ladder.
#pragma once

#include "kernels/rate_table.h"
#include "kernels/record.h"
#include "kernels/scalar/sweep_kernel.h"

namespace spikebench::simd {

enum class Order : uint8_t {
  kStepByStep,    // Each step sweeps the whole population.
  kPipelined,     // The same, with each trip's loads issued one trip early.
  kBackAndForth,  // The same, with every other step taken from the far end.
  kTiles,         // All steps for one cache tile, then the next tile.
  kRegisters,     // All steps for one trip's neurons, which never leave their registers.
};

struct Design {
  // What the ladder is compiled for.
  ModelTraits model{};
  bool float32 = true;
  size_t lanes = 0;

  size_t vectors_per_trip = 1;
  RateMethod rates = RateMethod::kExact;
  bool splits = false;  // The rates of a batch of neurons are computed before their steps.
  bool packs_spikes = false;
  Order order = Order::kStepByStep;
  size_t prefetch_bytes = 0;
  // Its unrolling and prefetch can be set at run time. It prefetches only if memory holds it up.
  bool tunable = false;
};

constexpr bool CanSplit(const ModelTraits& model) {
  return (model.has_reduced_form ? model.reduced_rate_count : model.rate_count) > 0;
}

constexpr std::string_view CheapestFormulas(const ModelTraits& model) {
  if (model.has_reduced_form) return "reduced";
  return model.has_fast_math ? "fast_math" : "vector";
}

constexpr bool IsAvx512(const Design& d) { return d.lanes == (d.float32 ? 16 : 8); }

// Whether a row of pieces fits two vectors.
constexpr bool PermutesPieces(const Design& d) { return 2 * d.lanes == kPieces; }

// With more than three rates, the pieces overflow the registers unless they are packed. With
// AVX-512, the stores and loads of a second pass cost more than its overlap gains.
constexpr std::string_view QuickestRates(const Design& d) {
  if (d.model.rate_count > 0 && PermutesPieces(d))
    return d.model.rate_count <= 3 ? "piecewise" : "packed";
  return CanSplit(d.model) && !IsAvx512(d) ? "split" : CheapestFormulas(d.model);
}

// Each vector of a trip needs registers for its state and its rates.
constexpr void MakeBest(Design& d) {
  const bool is_light = d.model.variable_count <= 2 && d.model.rate_count == 0;
  d.vectors_per_trip = is_light && (d.splits || !d.model.has_fast_math) ? 4 : 2;
  if (d.rates == RateMethod::kPacked) d.vectors_per_trip = 1;
  d.order = Order::kBackAndForth;
  d.prefetch_bytes = 512;
  d.tunable = true;
}

// In registers each step waits for the one before, and only other vectors can fill the pipelines.
// For exponentials that takes more vectors than there are registers.
constexpr void FuseBest(Design& d) {
  d.order = d.model.has_fast_math ? Order::kTiles : Order::kRegisters;
  d.prefetch_bytes = d.model.has_fast_math ? 0 : 512;
  if (!d.model.has_fast_math) d.vectors_per_trip = 4;
}

constexpr auto Ladder(const Design& root) {
  const ModelTraits& model = root.model;
  const bool has_rates = model.rate_count > 0;
  // clang-format off
  return std::to_array<Rung<Design>>({
    {.name = "vector",         .parent = "scalar/soa", .change = "explicit vectors"},
    {.name = "unroll2",        .parent = "vector",     .change = "two vectors per loop trip",
     .apply = [](Design& d) { d.vectors_per_trip = 2; }},
    {.name = "unroll4",        .parent = "vector",     .change = "four vectors per loop trip",
     .apply = [](Design& d) { d.vectors_per_trip = 4; }},
    {.name = "word_spikes",    .parent = "unroll4",    .change = "four vectors' spikes in one store",
     .apply = [](Design& d) { d.packs_spikes = true; }},
    {.name = "shared_exp",     .parent = "vector",
     .change = "one exponential serves several rates",
     .apply = [](Design& d) { d.rates = RateMethod::kSharedExp; }, .offered = has_rates},
    {.name = "fast_math",      .parent = has_rates ? "shared_exp" : "vector",
     .change = "a short polynomial for exp",
     .apply = [](Design& d) { d.rates = RateMethod::kFastMath; }, .offered = model.has_fast_math},
    {.name = "reduced",        .parent = model.has_fast_math ? "fast_math" : "vector",
     .change = "constants folded into the units of the state",
     .apply = [](Design& d) { d.rates = RateMethod::kReduced; }, .offered = model.has_reduced_form},
    {.name = "split",          .parent = CheapestFormulas(model),
     .change = "the exponentials in a pass of their own",
     .apply = [](Design& d) { d.splits = true; }, .offered = CanSplit(model)},
    {.name = "table",          .parent = "vector",     .change = "rates interpolated from a table",
     .apply = [](Design& d) { d.rates = RateMethod::kTable; }, .offered = has_rates},
    {.name = "piecewise",      .parent = "table",
     .change = "32 quadratics, which fit AVX-512 registers",
     .apply = [](Design& d) { d.rates = RateMethod::kPiecewise; }, .offered = has_rates},
    {.name = "packed",         .parent = "piecewise",
     .change = "two of a piece's three numbers in one word",
     .apply = [](Design& d) { d.rates = RateMethod::kPacked; },
     .offered = has_rates && root.float32},
    {.name = "prefetch",       .parent = "vector",
     .change = "software prefetch 512 bytes ahead",
     .apply = [](Design& d) { d.prefetch_bytes = 512; }},
    {.name = "pipelined",      .parent = "vector",     .change = "loads one trip ahead",
     .apply = [](Design& d) { d.order = Order::kPipelined; }},
    {.name = "back_and_forth", .parent = "vector",
     .change = "each step starts where the last ended",
     .apply = [](Design& d) { d.order = Order::kBackAndForth; }},
    {.name = "blocked",        .parent = "vector",     .change = "several steps per cache tile",
     .apply = [](Design& d) { d.order = Order::kTiles; }},
    {.name = "fused",          .parent = "vector",     .change = "several steps in registers",
     .apply = [](Design& d) { d.order = Order::kRegisters; }},
    {.name = "best",           .parent = QuickestRates(root),
     .change = "what wins while each step sweeps the whole state",
     .apply = MakeBest},
    {.name = "best_fused",     .parent = "best",       .change = "several steps per sweep",
     .apply = FuseBest},
  });
  // clang-format on
}

template <class Lane>
struct CompiledDesign {
  RungLabel rung;
  Design design;
  SweepFunction<Lane> sweep = nullptr;  // Null if it does not apply to the model.
  // A tunable design's loops of 1, 2 and 4 vectors. They can prefetch, and its `sweep` cannot,
  // because even the test for that costs a few percent in cache.
  std::array<SweepFunction<Lane>, 5> tuned{};
};

#ifdef SPIKEBENCH_FOCUS
inline constexpr std::string_view kFocus = SPIKEBENCH_FOCUS;
#else
inline constexpr std::string_view kFocus;
#endif

// A build for one kernel's profile leaves the other designs out, but for those that openmp wraps.
constexpr bool InFocus(std::string_view name) {
  return kFocus.empty() || name == kFocus || name.starts_with("best");
}

}  // namespace spikebench::simd
