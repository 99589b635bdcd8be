// A number type that computes nothing, and counts the operations done on it.
#pragma once

#include "kernels/work.h"

namespace spikebench {

template <class LaneType>
class Counted {
 public:
  using Lane = LaneType;

  // A constant. Arithmetic among constants is free, as it is done once before the loop.
  Counted() = default;
  explicit Counted(double /*value*/) {}
  // A value that differs from neuron to neuron.
  explicit Counted(Operations* tally) : tally_(tally) {}

  friend Counted operator+(Counted a, Counted b) { return Count(&Operations::additions, a, b); }
  friend Counted operator-(Counted a, Counted b) { return a + b; }
  friend Counted operator*(Counted a, Counted b) {
    return Count(&Operations::multiplications, a, b);
  }
  friend Counted operator/(Counted a, Counted b) { return Count(&Operations::divisions, a, b); }
  friend Counted Exp(Counted x) { return Count(&Operations::exponentials, x, x); }

  // These move or compare values, which is no floating-point operation.
  friend Counted operator>(Counted a, Counted b) { return Either(a, b); }
  friend Counted operator<(Counted a, Counted b) { return Either(a, b); }
  friend Counted operator<=(Counted a, Counted b) { return Either(a, b); }
  friend Counted Both(Counted a, Counted b) { return Either(a, b); }
  friend Counted Select(Counted mask, Counted a, Counted b) { return Either(mask, Either(a, b)); }
  friend Counted Abs(Counted x) { return x; }
  friend Counted Floor(Counted x) { return x; }
  friend Counted Clamp(Counted x, Counted /*low*/, Counted /*high*/) { return x; }
  friend Counted Lookup(const Lane* /*table*/, Counted index) { return index; }
  friend Counted LookupPiece(const Lane* /*row*/, Counted shifted) { return shifted; }
  friend Counted AddToExponent(Counted x, Counted exponent) { return Either(x, exponent); }

 private:
  static Counted Either(Counted a, Counted b) { return a.tally_ != nullptr ? a : b; }

  static Counted Count(int Operations::* kind, Counted a, Counted b) {
    const Counted result = Either(a, b);
    if (result.tally_ != nullptr) ++(result.tally_->*kind);
    return result;
  }

  Operations* tally_ = nullptr;
};

}  // namespace spikebench
