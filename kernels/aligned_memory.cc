#include "kernels/aligned_memory.h"

#include <sys/mman.h>

#include "support/error.h"
#include "support/text.h"

namespace spikebench {

AlignedMemory::AlignedMemory(size_t bytes, bool round_up) {
  constexpr size_t kPage = 4096;
  constexpr size_t kL1 = 32 * size_t{1024};
  constexpr size_t kHugePage = 2 * size_t{1024} * 1024;
  if (round_up && bytes > kL1 && bytes < kHugePage) bytes = kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, bytes >= kHugePage ? kHugePage : kPage, bytes) != 0) {
    throw UserError("out of memory: cannot allocate " + FormatBytes(static_cast<double>(bytes)));
  }
  bytes_.reset(static_cast<std::byte*>(memory));
#ifdef MADV_HUGEPAGE
  if (bytes >= kHugePage) madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

}  // namespace spikebench
