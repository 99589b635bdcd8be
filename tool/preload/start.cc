// Is loaded into each benchmark process. Just before main(), it brings the stack and the heap into
// the state that SPIKEBENCH_LAYOUT stands for, whatever the environment and the static constructors
// have done to them. It must not need the C++ library.
#include <alloca.h>
#include <dlfcn.h>
#include <malloc.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

#include "tool/preload/layout_number.h"

// The program may have another C library.
#pragma weak mallinfo
#pragma weak malloc_trim

namespace {

using Main = int (*)(int, char**, char**);

constexpr uintptr_t kPage = 4096;
constexpr size_t kSmallestChunk = 24;
constexpr size_t kLargestCachedChunk = 1032;
constexpr int kMostChunks = 48;

Main programs_main = nullptr;
uint64_t random_state = 0;

uintptr_t RandomBelow(uintptr_t limit) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return (random_state >> 33) % limit;
}

// Any four layouts in a row have each of the four places in a cache line.
uintptr_t PlaceInPage(uintptr_t layout) { return 16 * (layout % 4) + 64 * RandomBelow(kPage / 64); }

#ifdef __GLIBC__
// NOLINTBEGIN(clang-analyzer-unix.Malloc,concurrency-mt-unsafe)
uintptr_t TakeForGood(size_t bytes) { return reinterpret_cast<uintptr_t>(malloc(bytes)); }

void ArrangeHeap(uintptr_t layout) {
  if (&mallinfo == nullptr || &malloc_trim == nullptr) return;
  void* volatile first = malloc(1);
  free(first);
  // Its successor is only in glibc 2.33 and later.
  const struct mallinfo heap = mallinfo();  // NOLINT(clang-diagnostic-deprecated-declarations)
  const uintptr_t top =
      reinterpret_cast<uintptr_t>(sbrk(0)) - static_cast<uintptr_t>(heap.keepcost);
  // Another allocator is in use, which may be a sanitizer's.
  if (top + 16 - reinterpret_cast<uintptr_t>(first) > static_cast<uintptr_t>(heap.arena) ||
      heap.arena <= 0)
    return;
  // The holes that start-up has left decide whether a later realloc() can grow in place.
  for (size_t bytes = 16 * kPage; bytes >= kSmallestChunk;) {
    if (TakeForGood(bytes) - 1 < top) continue;
    bytes = bytes > kPage ? kPage : (bytes == kPage ? kLargestCachedChunk : bytes - 16);
  }
  TakeForGood(kPage + (PlaceInPage(layout) - TakeForGood(kSmallestChunk)) % kPage + 8);
  if (layout > 0) {
    void* volatile chunks[kMostChunks];  // NOLINT(modernize-avoid-c-arrays)
    for (void* volatile& chunk : chunks)
      chunk = malloc(56 + 64 * RandomBelow(1U << RandomBelow(7)));
    for (const uintptr_t share = RandomBelow(4); void* chunk : chunks) {
      if (RandomBelow(4) < share) free(chunk);
    }
  }
  malloc_trim(0);
}
// NOLINTEND(clang-analyzer-unix.Malloc,concurrency-mt-unsafe)
#endif

int ArrangeAndRun(int count, char** arguments, char** variables) {
  const uintptr_t layout = LayoutOfThisProcess();
  random_state = layout;
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  void* volatile gap = alloca(16 + (here - PlaceInPage(layout)) % kPage);
#ifdef __GLIBC__
  ArrangeHeap(layout);
#endif
  const int status = programs_main(count, arguments, variables);
  static_cast<void>(gap);
  return status;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __libc_start_main(Main main, int count, char** arguments, void* start, void* end,
                                 void* loaders_end, void* stack) {
  programs_main = main;
  const auto next =
      reinterpret_cast<decltype(&__libc_start_main)>(dlsym(RTLD_NEXT, "__libc_start_main"));
  return next(ArrangeAndRun, count, arguments, start, end, loaders_end, stack);
}
