// Compiled with the vectoriser off.
#include "kernels/ladders.h"
#include "kernels/scalar/sweep.h"

namespace spikebench {
namespace {

using Text = SPIKEBENCH_MODEL;

template <class Real>
void AddLadder(const Model& model, std::vector<KernelRecord>& records) {
  const auto add = [&](const Rung& rung, const SweepDesign<Real>& design) {
    records.push_back(MakeRecord(model, "scalar", rung, kPrecisionOf<Real>));
    records.back().make = [&model, design](const KernelSetup& setup) {
      return MakeSweepKernel(model, setup, design);
    };
  };
  add({.name = "naive", .parent = "", .change = "array of structs, libm, vectoriser off"},
      {.sweep = &ScalarSweep<Text, Real, true, 1>, .array_of_structs = true});
  add({.name = "soa", .parent = "naive", .change = "struct of arrays"},
      {.sweep = &ScalarSweep<Text, Real, false, 1>});
  add({.name = "unroll2", .parent = "soa", .change = "two neurons per loop trip"},
      {.sweep = &ScalarSweep<Text, Real, false, 2>});
  add({.name = "unroll4", .parent = "soa", .change = "four neurons per loop trip"},
      {.sweep = &ScalarSweep<Text, Real, false, 4>});
  add({.name = "unroll8", .parent = "soa", .change = "eight neurons per loop trip"},
      {.sweep = &ScalarSweep<Text, Real, false, 8>});
  add({.name = "autovec", .parent = "soa", .change = "the compiler's own vectorisation"},
      {.sweep = AutovecSweep<Text, Real>()});
}

}  // namespace

template <>
std::vector<KernelRecord> ScalarLadder<Text>(const Model& model) {
  std::vector<KernelRecord> records;
  AddLadder<float>(model, records);
  AddLadder<double>(model, records);
  return records;
}

}  // namespace spikebench
