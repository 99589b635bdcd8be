// The number type of the simd back end: kCount of Highway's vectors, which move through the model
// text side by side. Their operations interleave, so one's latency hides behind the others' work.

namespace hn = hwy::HWY_NAMESPACE;

// Defines a result part by part, as `expression` of the part's index i.
#define SPIKEBENCH_EACH_PART(Result, expression)                                           \
  Result result;                                                                           \
  _Pragma("GCC unroll 8") for (size_t i = 0; i < kCount; ++i) result.part[i] = expression; \
  return result

template <class T, size_t kCount>
struct Masks {
  using Tag = hn::ScalableTag<T>;
  // An implicit constructor would lack the target's attributes, which NEON's masks need.
  SPIKEBENCH_INLINE Masks() {}
  hn::Mask<Tag> part[kCount];  // NOLINT(modernize-avoid-c-arrays)
};

template <class T, size_t kCount>
struct Vectors {
  using Lane = T;
  using Tag = hn::ScalableTag<T>;
  static constexpr size_t kPartLanes = hn::MaxLanes(Tag());
  static constexpr size_t kLanes = kCount * kPartLanes;

  Vectors() = default;

  template <PlainNumber Value>
  SPIKEBENCH_INLINE explicit Vectors(Value value) {
    for (size_t i = 0; i < kCount; ++i) part[i] = hn::Set(Tag(), static_cast<T>(value));
  }

  static SPIKEBENCH_INLINE Vectors Load(const T* aligned) {
    SPIKEBENCH_EACH_PART(Vectors, hn::Load(Tag(), aligned + i * kPartLanes));
  }

  SPIKEBENCH_INLINE void Store(T* aligned) const {
    for (size_t i = 0; i < kCount; ++i) hn::Store(part[i], Tag(), aligned + i * kPartLanes);
  }

  hn::Vec<Tag> part[kCount];  // NOLINT(modernize-avoid-c-arrays)
};

#define SPIKEBENCH_BINARY(Result, name, Operand, operation)               \
  template <class T, size_t kCount>                                       \
  SPIKEBENCH_INLINE Result<T, kCount> name(const Operand<T, kCount>& a,   \
                                           const Operand<T, kCount>& b) { \
    using Type = Result<T, kCount>;                                       \
    SPIKEBENCH_EACH_PART(Type, hn::operation(a.part[i], b.part[i]));      \
  }

SPIKEBENCH_BINARY(Vectors, operator+, Vectors, Add)
SPIKEBENCH_BINARY(Vectors, operator-, Vectors, Sub)
SPIKEBENCH_BINARY(Vectors, operator*, Vectors, Mul)
SPIKEBENCH_BINARY(Vectors, operator/, Vectors, Div)
SPIKEBENCH_BINARY(Masks, operator>, Vectors, Gt)
SPIKEBENCH_BINARY(Masks, operator<, Vectors, Lt)
SPIKEBENCH_BINARY(Masks, operator<=, Vectors, Le)
SPIKEBENCH_BINARY(Masks, Both, Masks, And)

template <class T, size_t kCount, class V = Vectors<T, kCount>>
SPIKEBENCH_INLINE V Select(const Masks<T, kCount>& mask, const Vectors<T, kCount>& yes,
                           const Vectors<T, kCount>& no) {
  SPIKEBENCH_EACH_PART(V, hn::IfThenElse(mask.part[i], yes.part[i], no.part[i]));
}

// AVX-512 has a masked addition. Elsewhere a bitwise "and" is cheaper than a selection.
template <class T, size_t kCount, class V = Vectors<T, kCount>>
SPIKEBENCH_INLINE V AddWhere(const Masks<T, kCount>& mask, const Vectors<T, kCount>& x,
                             const V& more) {
#if HWY_TARGET == HWY_AVX3
  return Select(mask, x + more, x);
#else
  SPIKEBENCH_EACH_PART(V, hn::Add(x.part[i], hn::IfThenElseZero(mask.part[i], more.part[i])));
#endif
}

template <class T, size_t kCount, class V = Vectors<T, kCount>>
SPIKEBENCH_INLINE V Abs(const Vectors<T, kCount>& x) {
  SPIKEBENCH_EACH_PART(V, hn::Abs(x.part[i]));
}

template <class T, size_t kCount, class V = Vectors<T, kCount>>
SPIKEBENCH_INLINE V Floor(const Vectors<T, kCount>& x) {
  SPIKEBENCH_EACH_PART(V, hn::Floor(x.part[i]));
}

// NaN gives `low`. x86's max returns its second operand for NaN; other targets need a comparison.
template <class T, size_t kCount, class V = Vectors<T, kCount>>
SPIKEBENCH_INLINE V Clamp(const Vectors<T, kCount>& x, const V& low, const V& high) {
#if HWY_ARCH_X86
  SPIKEBENCH_EACH_PART(V, hn::Min(hn::Max(x.part[i], low.part[i]), high.part[i]));
#else
  const V raised = Select(x > low, x, low);
  SPIKEBENCH_EACH_PART(V, hn::Min(raised.part[i], high.part[i]));
#endif
}

// Positive numbers have the order of their bits, and comparing those leaves the multipliers free.
// Before AVX-512 there is no such instruction for 64 bits.
template <class T, size_t kCount, class V = Vectors<T, kCount>>
SPIKEBENCH_INLINE V ClampPositive(const Vectors<T, kCount>& x, const V& low, const V& high) {
  if constexpr (kIsFloat32<T>) {
    const typename V::Tag reals;
    const hn::RebindToSigned<typename V::Tag> integers;
    SPIKEBENCH_EACH_PART(V, hn::BitCast(reals, hn::Min(hn::Max(hn::BitCast(integers, x.part[i]),
                                                               hn::BitCast(integers, low.part[i])),
                                                       hn::BitCast(integers, high.part[i]))));
  } else {
    return Clamp(x, low, high);
  }
}

// Highway's exp (1 ULP) returns rubbish above its range, so the argument stops there.
template <class T, size_t kCount, class V = Vectors<T, kCount>>
SPIKEBENCH_INLINE V Exp(const Vectors<T, kCount>& x) {
  const V highest(kIsFloat32<T> ? 88.0 : 706.0);
  SPIKEBENCH_EACH_PART(V, hn::Exp(typename V::Tag(), hn::Min(x.part[i], highest.part[i])));
}

// x times 2^n, where the low bits of `shifted` hold n.
template <class T, size_t kCount, class V = Vectors<T, kCount>>
SPIKEBENCH_INLINE V AddToExponent(const Vectors<T, kCount>& x, const V& shifted) {
  constexpr int kMantissaBits = std::numeric_limits<T>::digits - 1;
  const typename V::Tag reals;
  const hn::RebindToSigned<typename V::Tag> integers;
  SPIKEBENCH_EACH_PART(
      V, hn::BitCast(
             reals, hn::Add(hn::BitCast(integers, x.part[i]),
                            hn::ShiftLeft<kMantissaBits>(hn::BitCast(integers, shifted.part[i])))));
}

// `index` holds small whole numbers. Adding 2^mantissa bits moves them to the low bits, which is
// quicker than a conversion where the instruction set has none for float64.
template <class T, size_t kCount, class V = Vectors<T, kCount>>
SPIKEBENCH_INLINE V Lookup(const T* table, const Vectors<T, kCount>& index) {
  const typename V::Tag reals;
  const hn::RebindToSigned<typename V::Tag> integers;
  const auto shift = hn::Set(reals, 1 / std::numeric_limits<T>::epsilon());
  SPIKEBENCH_EACH_PART(
      V, hn::GatherIndex(reals, table,
                         hn::BitCast(integers, hn::Xor(hn::Add(index.part[i], shift), shift))));
}

// One of a row of kPieces values, by the low bits of `shifted`.
template <class T, size_t kCount, class V = Vectors<T, kCount>>
SPIKEBENCH_INLINE V LookupPiece(const T* table, size_t row, const Vectors<T, kCount>& shifted) {
  const typename V::Tag reals;
  const hn::RebindToSigned<typename V::Tag> integers;
  const auto mask = hn::Set(integers, kPieces - 1);
  SPIKEBENCH_EACH_PART(V, hn::GatherIndex(reals, table + row * kPieces,
                                          hn::And(hn::BitCast(integers, shifted.part[i]), mask)));
}

// A copy of the rows that no store can alias, so that they stay in registers as far as they fit.
template <class T, size_t kRows>
struct HeldPieces {
  using Tag = hn::ScalableTag<T>;

  SPIKEBENCH_INLINE explicit HeldPieces(const T* table) {
#pragma GCC unroll 64
    for (size_t i = 0; i < 2 * kRows; ++i) halves[i] = hn::Load(Tag(), table + i * kPieces / 2);
  }

  hn::Vec<Tag> halves[2 * kRows];  // NOLINT(modernize-avoid-c-arrays)
};

#if HWY_TARGET == HWY_AVX3
// AVX-512 needs no memory access for each lane: one permutation selects from two registers.
template <size_t kRows, size_t kCount, class V = Vectors<float, kCount>>
SPIKEBENCH_INLINE V LookupPiece(const HeldPieces<float, kRows>& table, size_t row,
                                const Vectors<float, kCount>& shifted) {
  const auto low = table.halves[2 * row].raw;
  const auto high = table.halves[2 * row + 1].raw;
  SPIKEBENCH_EACH_PART(V, hn::Vec<typename V::Tag>{_mm512_permutex2var_ps(
                              low, _mm512_castps_si512(shifted.part[i].raw), high)});
}

// The second comparison takes the first as its mask. g++ would spend an instruction on joining
// them.
template <size_t kCount, class M = Masks<float, kCount>>
SPIKEBENCH_INLINE M RisesThrough(Vectors<float, kCount> threshold, Vectors<float, kCount> old_v,
                                 Vectors<float, kCount> new_v) {
  const M was_below = old_v <= threshold;
  SPIKEBENCH_EACH_PART(
      M, hn::Mask<typename M::Tag>{_mm512_mask_cmp_ps_mask(was_below.part[i].raw, new_v.part[i].raw,
                                                           threshold.part[i].raw, _CMP_GT_OQ)});
}
#endif

// The number that the low bits of a packed slope hold.
template <class T, size_t kCount, class V = Vectors<T, kCount>>
SPIKEBENCH_INLINE V BendIn(const Vectors<T, kCount>& slope) {
  const typename V::Tag reals;
  const hn::RebindToSigned<typename V::Tag> integers;
  SPIKEBENCH_EACH_PART(
      V, hn::BitCast(reals, hn::ShiftLeft<kSlopeBits>(hn::BitCast(integers, slope.part[i]))));
}

// A bit for each lane.
template <class T, size_t kCount>
SPIKEBENCH_INLINE uint64_t BitsOf(const Masks<T, kCount>& masks) {
  using V = Vectors<T, kCount>;
  uint64_t bits = 0;
  for (size_t i = 0; i < kCount; ++i) {
    std::array<uint8_t, 8> bytes{};  // Highway may write all eight.
    hn::StoreMaskBits(typename V::Tag(), masks.part[i], bytes.data());
    // A load that is wider than the store before it would stall.
    for (size_t byte = 0; 8 * byte < V::kPartLanes; ++byte)
      bits |= uint64_t{bytes[byte]} << (i * V::kPartLanes + 8 * byte);
  }
  return bits;
}

// Writes a bit for each neuron. Fewer than eight neurons start at `first_bit` of their byte.
template <class T, size_t kCount>
SPIKEBENCH_INLINE void StoreSpikes(const Masks<T, kCount>& fired, uint8_t* out, size_t first_bit) {
  static_assert(std::endian::native == std::endian::little);
  using V = Vectors<T, kCount>;
  if constexpr (V::kPartLanes >= 8) {
    for (size_t i = 0; i < kCount; ++i) {
      std::array<uint8_t, 8> part_bits{};  // Highway may write all eight.
      hn::StoreMaskBits(typename V::Tag(), fired.part[i], part_bits.data());
      std::memcpy(out + i * V::kPartLanes / 8, part_bits.data(), V::kPartLanes / 8);
    }
  } else {
    const uint64_t bits = BitsOf(fired);
    if constexpr (V::kLanes >= 8) {
      std::memcpy(out, &bits, V::kLanes / 8);
    } else {
      *out = static_cast<uint8_t>(first_bit == 0 ? bits : *out | (bits << first_bit));
    }
  }
}

// The same with one store. Saturating packs narrow four masks to bytes, whose signs one instruction
// collects.
template <class T>
SPIKEBENCH_INLINE void StoreSpikesAtOnce(const Masks<T, 4>& fired, uint8_t* out) {
  uint64_t bits = 0;
#if HWY_TARGET == HWY_AVX2
  if constexpr (kIsFloat32<T>) {
    const auto& [a, b, c, d] = fired.part;
    const __m256i bytes = _mm256_packs_epi16(
        _mm256_packs_epi32(_mm256_castps_si256(a.raw), _mm256_castps_si256(b.raw)),
        _mm256_packs_epi32(_mm256_castps_si256(c.raw), _mm256_castps_si256(d.raw)));
    bits = static_cast<uint32_t>(_mm256_movemask_epi8(
        _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))));
  } else
#endif
  {
    bits = BitsOf(fired);
  }
  std::memcpy(out, &bits, Vectors<T, 4>::kLanes / 8);
}

#undef SPIKEBENCH_BINARY
#undef SPIKEBENCH_EACH_PART
