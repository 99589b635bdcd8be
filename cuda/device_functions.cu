// These are compiled as one, because nvcc spends most of a file's time on its headers.
#include "cuda/ceilings.cu"
#include "cuda/circuit_shard.cu"
#include "cuda/delivery.cu"
#include "cuda/device_population.cu"
#include "cuda/offload.cu"
#include "cuda/timer.cu"
