// A block's threads are fibers that yield at barriers: thousands of times quicker than real threads
// on two cores, and the same in every run. ThreadSanitizer is told that only __syncthreads orders
// them, so it sees every race within a block. This file itself is compiled without sanitizers.
#include "tests/cuda/shim/executor.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <cstdio>
#include <cstdlib>

#include "tests/cuda/shim/device_functions.h"

extern "C" {
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
[[gnu::weak]] void __tsan_acquire(void* address);
[[gnu::weak]] void __tsan_release(void* address);
}

// Plain arrays throughout: the linker may pick an instrumented copy of any inline library function.
namespace shim {
namespace {

constexpr unsigned kWarp = 32;
constexpr unsigned kMostThreads = 1024;
constexpr size_t kStackBytes = size_t{256} << 10;
constexpr unsigned kSwitchWithoutOrdering = 1;

struct Barrier {
  unsigned arrived;
  unsigned round;
  // Two rounds can be in use at once: a quick thread enters the next while a slow one leaves.
  unsigned values[2][kWarp];
};

struct Fiber {
  void* jump[5];
  void* sanitizer;
  bool started;
  bool finished;
  const Barrier* waits_at;
  unsigned waits_in_round;
};

struct Block {
  unsigned indices[4];
  void (*body)(const void*);
  const void* argument;
  Fiber host;
  Fiber fibers[kMostThreads];
  Barrier whole;
  Barrier warps[kMostThreads / kWarp];
  // Addresses that stand for what orders the host and the threads.
  long launched, ended, met[2];
};

Block block;

bool UnderThreadSanitizer() { return __tsan_create_fiber != nullptr; }

void Release(void* address) {
  if (UnderThreadSanitizer()) __tsan_release(address);
}

void Acquire(void* address) {
  if (UnderThreadSanitizer()) __tsan_acquire(address);
}

[[noreturn]] void FiberMain();

[[noreturn, gnu::noinline]] void Enter(Fiber& fiber) {
  static ucontext_t first;
  const bool started = fiber.started;
  if (!started) {
    getcontext(&first);
    first.uc_stack.ss_size = kStackBytes;
    first.uc_stack.ss_sp =
        mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    makecontext(&first, FiberMain, 0);
    if (UnderThreadSanitizer()) fiber.sanitizer = __tsan_create_fiber(0);
    fiber.started = true;
  }
  if (UnderThreadSanitizer()) __tsan_switch_to_fiber(fiber.sanitizer, kSwitchWithoutOrdering);
  if (!started) setcontext(&first);
  __builtin_longjmp(fiber.jump, 1);
}

// Unlike swapcontext, this makes no system call.
[[gnu::noinline]] void Switch(Fiber& from, Fiber& to) {
  if (__builtin_setjmp(from.jump) == 0) Enter(to);
}

void FiberMain() {
  Fiber& self = block.fibers[block.indices[0]];
  while (true) {
    Acquire(&block.launched);
    block.body(block.argument);
    Release(&block.ended);
    self.finished = true;
    Switch(self, block.host);
  }
}

void Meet(Barrier& barrier, unsigned threads) {
  if (++barrier.arrived == threads) {
    barrier.arrived = 0;
    ++barrier.round;
    return;
  }
  Fiber& self = block.fibers[block.indices[0]];
  self.waits_at = &barrier;
  self.waits_in_round = barrier.round;
  Switch(self, block.host);
  self.waits_at = nullptr;
}

const unsigned* ShareInWarp(unsigned value) {
  Barrier& warp = block.warps[block.indices[0] / kWarp];
  unsigned* values = warp.values[warp.round % 2];
  values[block.indices[0] % kWarp] = value;
  Meet(warp, kWarp);
  return values;
}

void RunBlock(unsigned threads) {
  for (unsigned i = 0; i < threads; ++i) block.fibers[i].finished = false;
  Release(&block.launched);
  for (unsigned running = threads; running > 0;) {
    bool moved = false;
    for (unsigned i = 0; i < threads; ++i) {
      Fiber& fiber = block.fibers[i];
      const bool waits = fiber.waits_at != nullptr && fiber.waits_at->round == fiber.waits_in_round;
      if (fiber.finished || waits) continue;
      block.indices[0] = i;
      Switch(block.host, fiber);
      running -= fiber.finished ? 1 : 0;
      moved = true;
    }
    if (!moved) {
      std::fputs("deadlock: some threads skip a barrier or a ballot\n", stderr);
      std::abort();
    }
  }
  Acquire(&block.ended);
}

}  // namespace

Index::operator unsigned() const { return block.indices[which_]; }

void MeetBlock() {
  void* order = &block.met[block.whole.round % 2];
  Release(order);
  Meet(block.whole, block.indices[2]);
  Acquire(order);
}

unsigned BallotInWarp(bool vote) {
  const unsigned* votes = ShareInWarp(vote ? 1 : 0);
  unsigned word = 0;
  for (unsigned lane = 0; lane < kWarp; ++lane) word |= votes[lane] << lane;
  return word;
}

unsigned ShuffleInWarp(unsigned value, unsigned distance) {
  const unsigned* values = ShareInWarp(value);
  return values[(block.indices[0] % kWarp) ^ distance];
}

void RunGrid(unsigned blocks, unsigned threads, void (*body)(const void*), const void* argument) {
  block.host.started = true;
  if (UnderThreadSanitizer()) block.host.sanitizer = __tsan_get_current_fiber();
  block.body = body;
  block.argument = argument;
  block.indices[2] = threads;
  block.indices[3] = blocks;
  for (block.indices[1] = 0; block.indices[1] < blocks; ++block.indices[1]) RunBlock(threads);
}

}  // namespace shim
