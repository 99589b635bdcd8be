#pragma once

namespace shim {

// Runs `body(argument)` once for each thread of each block, block after block.
void RunGrid(unsigned blocks, unsigned threads, void (*body)(const void*), const void* argument);

}  // namespace shim
