// The cuda ladder. Each design inherits from its parent and states its one change.
#pragma once

#include <tuple>

#include "kernels/record.h"

namespace spikebench::cuda {

// The way that rate tables, or in a model without rates the inputs, reach a thread.
enum class Route : uint8_t { kGlobal, kShared, kTexture, kReadOnly };

// Whether each step's currents come from the host and its spikes go back.
enum class Transfers : uint8_t { kNone, kPageable, kPinned, kDoubleBuffered };

struct Naive {
  static constexpr Rung kRung{"naive", "scalar/naive", "a thread a neuron, a launch a step"};
  static constexpr bool kArrayOfStructs = true;
  static constexpr bool kAtomicSpikes = true;
  static constexpr RateMethod kRates = RateMethod::kExact;
  static constexpr Route kRoute = Route::kGlobal;
  static constexpr unsigned kNeuronsPerThread = 1;
  static constexpr bool kWideAccess = false;
  static constexpr bool kFused = false;
  static constexpr bool kGraph = false;
  static constexpr Transfers kTransfers = Transfers::kNone;
  // To the 64 that a block of 1024 threads leaves to each.
  static constexpr bool kCapsRegisters = false;
};

struct Coalesced : Naive {
  static constexpr Rung kRung{"coalesced", "naive", "struct of arrays"};
  static constexpr bool kArrayOfStructs = false;
};

struct Ballot : Coalesced {
  static constexpr Rung kRung{"ballot", "coalesced", "spikes packed by warp ballot, not atomics"};
  static constexpr bool kAtomicSpikes = false;
};

struct Table : Ballot {
  static constexpr Rung kRung{"table", "ballot", "rates from tables in global memory"};
  static constexpr RateMethod kRates = RateMethod::kTable;
};

template <class Text>
using TableIfAny = std::conditional_t<(Text::kRates > 0), Table, Ballot>;

template <class Parent>
struct Shared : Parent {
  static constexpr Rung kRung{"shared", Parent::kRung.name,
                              Parent::kRates == RateMethod::kTable
                                  ? "the tables staged in shared memory"
                                  : "the block's inputs and state staged in shared memory"};
  static constexpr Route kRoute = Route::kShared;
};

template <class Parent>
struct Textured : Parent {
  static constexpr Rung kRung{"texture", Parent::kRung.name,
                              Parent::kRates == RateMethod::kTable
                                  ? "the tables through a texture, which interpolates them"
                                  : "the inputs through a texture"};
  static constexpr Route kRoute = Route::kTexture;
};

template <class Parent>
struct ReadOnly : Parent {
  static constexpr Rung kRung{"readonly", Parent::kRung.name, "read-only cache loads"};
  static constexpr Route kRoute = Route::kReadOnly;
};

struct Unroll2 : Ballot {
  static constexpr Rung kRung{"unroll2", "ballot", "two neurons per thread"};
  static constexpr unsigned kNeuronsPerThread = 2;
};

struct Unroll4 : Ballot {
  static constexpr Rung kRung{"unroll4", "ballot", "four neurons per thread"};
  static constexpr unsigned kNeuronsPerThread = 4;
};

struct Vector4 : Unroll4 {
  static constexpr Rung kRung{"vector4", "unroll4", "16-byte loads and stores"};
  static constexpr bool kWideAccess = true;
};

struct SharedExp : Ballot {
  static constexpr Rung kRung{"shared_exp", "ballot", "one exponential serves several rates"};
  static constexpr RateMethod kRates = RateMethod::kSharedExp;
};

struct FastMath : SharedExp {
  static constexpr Rung kRung{"fast_math", "shared_exp", "hardware exp and division"};
  static constexpr RateMethod kRates = RateMethod::kFastMath;
};

struct Transfer : Ballot {
  static constexpr Rung kRung{"transfer", "ballot", "inputs copied in and spikes out on each step"};
  static constexpr Transfers kTransfers = Transfers::kPageable;
};

struct Pinned : Transfer {
  static constexpr Rung kRung{"pinned", "transfer", "the copies use pinned memory"};
  static constexpr Transfers kTransfers = Transfers::kPinned;
};

struct DoubleBuffer : Pinned {
  static constexpr Rung kRung{"double_buffer", "pinned", "two streams overlap copies with work"};
  static constexpr Transfers kTransfers = Transfers::kDoubleBuffered;
};

struct Fused : Ballot {
  static constexpr Rung kRung{"fused", "ballot", "several steps in registers"};
  static constexpr bool kFused = true;
};

struct Graphed : Ballot {
  static constexpr Rung kRung{"graph", "ballot", "launches replayed from a CUDA graph"};
  static constexpr bool kGraph = true;
};

template <class Text, class Real>
struct Best : Ballot {
  static constexpr bool kSingle = std::is_same_v<Real, float>;
  static constexpr Rung kRung{"best", kSingle ? "vector4" : "graph",
                              "the cheapest rates and a graph, with wide accesses in float32"};
  static constexpr RateMethod kRates =
      Text::kRates == 0 ? RateMethod::kExact
                        : (kSingle ? RateMethod::kFastMath : RateMethod::kSharedExp);
  // Several float64 neurons would not fit 64 registers.
  static constexpr unsigned kNeuronsPerThread = kSingle ? 4 : 1;
  static constexpr bool kWideAccess = kSingle;
  static constexpr bool kGraph = true;
  static constexpr bool kCapsRegisters = true;
};

template <class Text, class Real>
struct BestFused : Best<Text, Real> {
  static constexpr Rung kRung{"best_fused", "best", "several steps per sweep"};
  static constexpr bool kFused = true;
};

template <class Text, class Real>
using Designs = std::tuple<Naive, Coalesced, Ballot, Table, Shared<TableIfAny<Text>>,
                           Textured<TableIfAny<Text>>, ReadOnly<TableIfAny<Text>>, Unroll2, Unroll4,
                           Vector4, SharedExp, FastMath, Transfer, Pinned, DoubleBuffer, Fused,
                           Graphed, Best<Text, Real>, BestFused<Text, Real>>;

// The hardware has no float64 intrinsics, and interpolates no float64 texture.
template <class Design, class Text, class Real>
inline constexpr bool kApplies =
    (Text::kRates > 0 || Design::kRates == RateMethod::kExact) &&
    (std::is_same_v<Real, float> ||
     (Design::kRates != RateMethod::kFastMath &&
      (Design::kRates != RateMethod::kTable || Design::kRoute != Route::kTexture)));

// Designs that differ only in how the host launches them share one device function.
template <class Design>
using DeviceCodeOf =
    std::conditional_t<Design::kTransfers != Transfers::kNone || std::is_same_v<Design, Graphed>,
                       Ballot, Design>;

}  // namespace spikebench::cuda
