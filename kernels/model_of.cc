#include "kernels/describe_model.h"
#include "kernels/ladders.h"

namespace spikebench {
namespace {

// NOLINTNEXTLINE(modernize-avoid-c-arrays): deducing a std::array this long is too slow.
constexpr Neuron kSettledPool[] = {
#include SPIKEBENCH_POOL_FILE
};

}  // namespace

template <>
const Model& ModelOf<SPIKEBENCH_MODEL>() {
  static const Model model = DescribeModel<SPIKEBENCH_MODEL>(kSettledPool);
  return model;
}

}  // namespace spikebench
