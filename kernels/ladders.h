// What each back end gives the catalogue. These are defined once for each model's text, by
// compiling the back end's source once for each model (cmake/Models.cmake).
#pragma once

#include <vector>

#include "kernels/record.h"

namespace spikebench {

template <class Text>
const Model& ModelOf();

template <class Text>
std::vector<KernelRecord> ScalarLadder(const Model& model);

template <class Text>
std::vector<KernelRecord> SimdLadder(const Model& model);

}  // namespace spikebench
