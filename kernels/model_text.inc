// Everything that is generic over the number type. Highway needs its own copy for each instruction
// set, so this text has no include guard and no namespace.

// clang-format off
#include "kernels/math.inc"
#include "kernels/step.inc"
// clang-format on
#ifdef SPIKEBENCH_MODEL_FILE
#include SPIKEBENCH_MODEL_FILE
#endif
