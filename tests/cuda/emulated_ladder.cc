#include "cuda/ladder.cu"
