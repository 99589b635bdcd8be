// A number type that computes nothing, and counts the operations done on it.
#pragma once

#include "kernels/number.h"
#include "kernels/work.h"

namespace spikebench {

template <class LaneType>
class Counted {
 public:
  using Lane = LaneType;

  // A constant. Arithmetic among constants is free, as it is done once before the loop.
  Counted() = default;
  explicit Counted(PlainNumber auto /*value*/) {}
  // A value that differs from neuron to neuron.
  explicit Counted(Operations* tally) : tally_(tally) {}

  friend Counted operator+(Counted a, Counted b) {
    if (a.is_product_ || b.is_product_) Count(&Operations::fusions, a, b);
    return Count(&Operations::additions, a, b);
  }
  friend Counted operator-(Counted a, Counted b) { return a + b; }
  friend Counted operator*(Counted a, Counted b) {
    Counted product = Count(&Operations::multiplications, a, b);
    product.is_product_ = product.tally_ != nullptr;
    return product;
  }
  friend Counted operator/(Counted a, Counted b) { return Count(&Operations::divisions, a, b); }
  friend Counted Exp(Counted x) { return Count(&Operations::exponentials, x, x); }

  // These move or compare values, which is no floating-point operation.
  friend Counted operator>(Counted a, Counted b) { return Choose(a, b); }
  friend Counted operator<(Counted a, Counted b) { return Choose(a, b); }
  friend Counted operator<=(Counted a, Counted b) { return Choose(a, b); }
  friend Counted Both(Counted a, Counted b) { return Either(a, b); }  // A masked comparison.
  friend Counted Select(Counted mask, Counted a, Counted b) { return Choose(mask, Either(a, b)); }
  friend Counted Abs(Counted x) { return Choose(x, x); }
  friend Counted Floor(Counted x) { return Choose(x, x); }
  friend Counted Clamp(Counted x, Counted low, Counted high) {
    return Choose(Choose(x, low), high);
  }
  friend Counted ClampPositive(Counted x, Counted low, Counted high) { return Clamp(x, low, high); }
  friend Counted AddWhere(Counted mask, Counted x, Counted more) { return Either(mask, x) + more; }
  friend Counted Lookup(const Lane* /*table*/, Counted index) {
    return Count(&Operations::lookups, index, index);
  }
  friend Counted LookupPiece(const Lane* table, size_t /*row*/, Counted shifted) {
    return Lookup(table, shifted);
  }
  friend Counted BendIn(Counted slope) { return Choose(slope, slope); }
  friend Counted AddToExponent(Counted x, Counted exponent) {
    return Choose(x, Choose(exponent, exponent));
  }

 private:
  static Counted Either(Counted a, Counted b) {
    return Counted(a.tally_ != nullptr ? a.tally_ : b.tally_);
  }

  static Counted Count(int Operations::* kind, Counted a, Counted b) {
    const Counted result = Either(a, b);
    if (result.tally_ != nullptr) ++(result.tally_->*kind);
    return result;
  }

  static Counted Choose(Counted a, Counted b) { return Count(&Operations::selections, a, b); }

  Operations* tally_ = nullptr;
  bool is_product_ = false;
};

}  // namespace spikebench
