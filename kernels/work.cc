#include "kernels/work.h"

#include <climits>

#include "kernels/counted.h"
#include "kernels/model_text.h"

namespace spikebench {
namespace {

template <class Lane>
int FlopsOfPolynomialExp() {
  Operations counted;
  PolynomialMath::ExpOfProduct(Counted<Lane>(), Counted<Lane>(&counted));
  return counted.additions + counted.multiplications;
}

}  // namespace

int FlopsPerExp(Precision precision) {
  return precision == Precision::kFloat32 ? FlopsOfPolynomialExp<float>()
                                          : FlopsOfPolynomialExp<double>();
}

int Flops(const Operations& operations, Precision precision) {
  return operations.additions + operations.multiplications + operations.divisions +
         operations.exponentials * FlopsPerExp(precision);
}

double BytesPerUpdate(size_t variables, Precision precision, int steps_per_sweep) {
  const auto per_sweep = static_cast<double>((2 * variables + 1) * BytesOf(precision));
  return per_sweep / steps_per_sweep + 1.0 / CHAR_BIT;
}

}  // namespace spikebench
