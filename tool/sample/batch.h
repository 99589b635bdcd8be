// Puts the rows that want the same kind of round into one.
#pragma once

#include <random>

#include "tool/sample/round.h"
#include "tool/verdict/row_state.h"

namespace spikebench {

// Whether one process for each side can give both rows the round that they want.
bool CanShareARound(const Row& a, const NextRound& of_a, const Row& b, const NextRound& of_b);

inline size_t BytesInAFilter(const ListedBenchmark& benchmark) {
  return benchmark.registered_name.size() + 3;
}

// A round for the wanted rows, which must be able to share it. It also has the rows that have to
// run beside those.
Round MakeRound(const Plan& plan, const std::vector<RowState>& states,
                const std::vector<size_t>& wanted, int core, size_t layout, std::mt19937& random);

}  // namespace spikebench
