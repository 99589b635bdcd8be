// The model text for float, double and Counted. Back ends are compiled once per model, with
// SPIKEBENCH_MODEL naming its struct and SPIKEBENCH_MODEL_FILE its file.
#pragma once

#include "kernels/model.h"
#include "kernels/number.h"
#include "kernels/rate_table.h"

namespace spikebench {

#include "kernels/model_text.inc"

}  // namespace spikebench
