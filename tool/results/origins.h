// How a baseline's file records which program measured each of its rows, and its earlier saves.
#pragma once

#include "tool/results/results.h"

namespace spikebench {

// Moves the record from the context to the rows. Throws UserError if it is damaged.
void ReadOrigins(Results& results);

// Replaces the record in the context by that of the rows.
void WriteOrigins(Results& results);

}  // namespace spikebench
