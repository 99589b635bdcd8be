// What a trace of the code that a benchmark runs adds to its times or its counts.
#pragma once

#include "tool/verdict/row_state.h"

namespace spikebench {

Sameness SamenessOfSides(const Observations& seen);

// Marks a changed row as moved, or asks for the trace that can tell. Any doubt leaves it as it is.
void RecogniseMovedCode(RowState& state, const Row& row, const Observations& seen,
                        double threshold);

// Whether this machine runs code of the new side that Valgrind cannot. Nothing until it is traced.
std::optional<bool> RunsAvx512(const Row& row, const Observations& seen);

// For a row whose count does not speak for what runs here.
std::string DescribeAvx512(const Observations& seen);

NextRound TracedRound(const RowState& state, const Observations& seen, Seats seats);

}  // namespace spikebench
