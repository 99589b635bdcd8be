// The cuda ladder.
#pragma once

#include "kernels/record.h"

namespace spikebench::cuda {

// The way that rate tables, or in a model without rates the inputs, reach a thread.
enum class Route : uint8_t { kGlobal, kShared, kTexture, kReadOnly };

// Whether each step's currents come from the host and its spikes go back.
enum class Transfers : uint8_t { kNone, kPageable, kPinned, kDoubleBuffered };

// What the device function is made of. Rungs that agree in this share one function.
struct DeviceCode {
  bool array_of_structs = true;
  bool atomic_spikes = true;
  RateMethod rates = RateMethod::kExact;
  Route route = Route::kGlobal;
  unsigned neurons_per_thread = 1;
  bool wide_access = false;
  bool fused = false;
  bool persistent = false;  // One launch takes all the steps, with a barrier for the whole grid.
  bool caps_registers = false;  // A thread gets 64, so that a block of 1024 fits.

  constexpr bool operator==(const DeviceCode&) const = default;
};

struct Design : DeviceCode {
  // What the ladder is compiled for.
  ModelTraits model{};
  bool float32 = true;

  // How the host launches it.
  bool graph = false;
  Transfers transfers = Transfers::kNone;
};

// The hardware has no float64 intrinsics.
constexpr bool HasFastMath(const Design& d) { return d.model.has_fast_math && d.float32; }

constexpr bool CanReduce(const Design& d) {
  return d.model.has_reduced_form && (d.float32 || !d.model.has_fast_math);
}

template <RateMethod kMethod>
constexpr void UseRates(Design& d) {
  d.rates = kMethod;
}

template <Route kRoute>
constexpr void UseRoute(Design& d) {
  d.route = kRoute;
}

constexpr void MakeBest(Design& d) {
  if (d.model.rate_count > 0) d.rates = RateMethod::kSharedExp;
  if (HasFastMath(d)) d.rates = RateMethod::kFastMath;
  if (CanReduce(d)) d.rates = RateMethod::kReduced;
  d.graph = true;
  d.caps_registers = true;
}

// Once the loads are few, it matters more that a ballot packs the spikes of narrow ones for free.
constexpr void FuseBest(Design& d) {
  d.fused = true;
  d.wide_access = false;
}

// The hardware interpolates no float64 texture. Several float64 neurons would not fit the registers
// of one of `best`'s threads. A streaming kernel waits for memory, so each change to the arithmetic
// is also made on top of `fused`, where it can show.
constexpr auto Ladder(const Design& root) {
  using enum RateMethod;
  const bool has_rates = root.model.rate_count > 0;
  const bool single = root.float32;
  const std::string_view routed = has_rates ? "table" : "ballot";
  const std::string_view fused_routed = has_rates ? "fused_table" : "fused";
  // Without a table, these carry values that are read once and so cannot gain.
  const std::string_view shared =
      has_rates ? "the tables staged in shared memory"
                : "control: the block's inputs and state staged in shared memory";
  const std::string_view texture = has_rates
                                       ? "the tables through a texture, which interpolates them"
                                       : "control: the inputs through a texture";
  const std::string_view readonly =
      has_rates ? "read-only cache loads" : "control: the inputs through the read-only cache";
  // clang-format off
  return std::to_array<Rung<Design>>({
    {.name = "naive",         .parent = "scalar/naive",
     .change = "a thread a neuron, a launch a step"},
    {.name = "coalesced",     .parent = "naive",        .change = "struct of arrays",
     .apply = [](Design& d) { d.array_of_structs = false; }},
    {.name = "ballot",        .parent = "coalesced",
     .change = "spikes packed by warp ballot, not atomics",
     .apply = [](Design& d) { d.atomic_spikes = false; }},
    {.name = "table",         .parent = "ballot",
     .change = "rates from tables in global memory",
     .apply = UseRates<kTable>, .offered = has_rates},
    {.name = "shared",        .parent = routed,         .change = shared,
     .apply = UseRoute<Route::kShared>},
    {.name = "texture",       .parent = routed,         .change = texture,
     .apply = UseRoute<Route::kTexture>, .offered = single || !has_rates},
    {.name = "readonly",      .parent = routed,         .change = readonly,
     .apply = UseRoute<Route::kReadOnly>},
    {.name = "unroll2",       .parent = "ballot",       .change = "two neurons per thread",
     .apply = [](Design& d) { d.neurons_per_thread = 2; }},
    {.name = "unroll4",       .parent = "ballot",       .change = "four neurons per thread",
     .apply = [](Design& d) { d.neurons_per_thread = 4; }},
    {.name = "vector4",       .parent = "unroll4",      .change = "16-byte loads and stores",
     .apply = [](Design& d) { d.wide_access = true; }},
    {.name = "shared_exp",    .parent = "ballot",
     .change = "one exponential serves several rates",
     .apply = UseRates<kSharedExp>, .offered = has_rates},
    {.name = "fast_math",     .parent = has_rates ? "shared_exp" : "ballot",
     .change = "hardware exp and division",
     .apply = UseRates<kFastMath>, .offered = HasFastMath(root)},
    {.name = "reduced",       .parent = HasFastMath(root) ? "fast_math" : "ballot",
     .change = "constants folded into the units of the state",
     .apply = UseRates<kReduced>, .offered = CanReduce(root)},
    {.name = "transfer",      .parent = "ballot",
     .change = "inputs copied in and spikes out on each step",
     .apply = [](Design& d) { d.transfers = Transfers::kPageable; }},
    {.name = "pinned",        .parent = "transfer",     .change = "the copies use pinned memory",
     .apply = [](Design& d) { d.transfers = Transfers::kPinned; }},
    {.name = "double_buffer", .parent = "pinned",
     .change = "two streams overlap copies with work",
     .apply = [](Design& d) { d.transfers = Transfers::kDoubleBuffered; }},
    {.name = "fused",         .parent = "ballot",       .change = "several steps in registers",
     .apply = [](Design& d) { d.fused = true; }},
    {.name = "fused_table",   .parent = "fused",
     .change = "rates from tables in global memory",
     .apply = UseRates<kTable>, .offered = single && has_rates},
    {.name = "fused_shared",  .parent = fused_routed,   .change = shared,
     .apply = UseRoute<Route::kShared>, .offered = single},
    {.name = "fused_texture", .parent = fused_routed,   .change = texture,
     .apply = UseRoute<Route::kTexture>, .offered = single},
    {.name = "fused_readonly", .parent = fused_routed,  .change = readonly,
     .apply = UseRoute<Route::kReadOnly>, .offered = single},
    {.name = "fused_shared_exp", .parent = "fused",
     .change = "one exponential serves several rates",
     .apply = UseRates<kSharedExp>, .offered = single && has_rates},
    {.name = "fused_fast_math", .parent = has_rates ? "fused_shared_exp" : "fused",
     .change = "hardware exp and division",
     .apply = UseRates<kFastMath>, .offered = HasFastMath(root)},
    {.name = "fused_reduced", .parent = HasFastMath(root) ? "fused_fast_math" : "fused",
     .change = "constants folded into the units of the state",
     .apply = UseRates<kReduced>, .offered = single && CanReduce(root)},
    {.name = "persistent",    .parent = "unroll4",
     .change = "one launch, with the state in registers and a grid barrier on each step",
     .apply = [](Design& d) { d.persistent = true; }, .offered = single},
    {.name = "graph",         .parent = "ballot",
     .change = "launches replayed from a CUDA graph",
     .apply = [](Design& d) { d.graph = true; }},
    {.name = "best",          .parent = single ? "vector4" : "graph",
     .change = "the cheapest formulas and a graph, with wide accesses in float32",
     .apply = MakeBest},
    {.name = "best_fused",    .parent = "best",         .change = "several steps per sweep",
     .apply = FuseBest},
  });
  // clang-format on
}

}  // namespace spikebench::cuda
