"""A slower benchmark whose code and data have only moved, and all that looks like one.

The work of the program here follows the address of its code, so its count changes with no timing.
"""

import platform
import unittest

from harness import CompilingTest

PROGRAM = r"""
#include <benchmark/benchmark.h>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <vector>
#include <xmmintrin.h>
#define KEPT __attribute__((noinline, used))
#define CHOOSE(kind, now, base) (CHANGE == kind ? now : base)
enum { kStruct = 1, kConstant, kTable, kText, kSetUp, kGlobal, kFixture, kLambda, kSeed, kRounding,
       kSwitch, kThreadLocal, kPointee, kNeighbour, kUnusedTable, kBlob, kChoice };
asm(".text\n.p2align 6\n.skip " PAD "\nMarker: ret\n.type Marker, @function\n.size Marker, 1");
extern "C" __attribute__((visibility("hidden"))) void Marker();

#ifndef BLOB
#define BLOB "3"
#endif
asm(".section .rodata\nblob: .long 1, 2, " BLOB "\n.text");
extern "C" __attribute__((visibility("hidden"))) const int blob[];
KEPT static int First() { return 1; }
KEPT static int Second() { return 2; }
extern "C" auto Resolve() { return CHOOSE(kChoice, Second, First); }
int Chosen() __attribute__((ifunc("Resolve")));

struct Order { long price; char note[CHOOSE(kStruct, 56, 8)]; };
static const int table[] = {1, 2, 3, CHOOSE(kTable, 5, 4)};
static const int pointee[] = {1, CHOOSE(kPointee, 3, 2)};
const int* pointers[] = {table, pointee};
extern const int unused_table[];
const int unused_table[40] = {0, CHOOSE(kUnusedTable, 2, 1)};
thread_local int own = CHOOSE(kThreadLocal, 2, 1);
KEPT static int Same(int n) { benchmark::DoNotOptimize(n); return n; }
static int global = GLOBAL;
static std::vector<int> neighbour(CHOOSE(kNeighbour, 200, 2));
static const bool kStarted = (START_UP, true);

KEPT static double Work(const Order* orders, int i) {
  switch (i % 7) {
    case 0: return orders[i % 4].price;
    case CHOOSE(kSwitch, 2, 1): return i * CHOOSE(kConstant, 1.75, 1.25);
    case CHOOSE(kSwitch, 1, 2): return table[i % 4];
    case 3: return strspn(reinterpret_cast<const char*>(orders), CHOOSE(kText, "abd", "abc"));
    case 4: return pointers[i % 2][1];
    case 5: return own++;
    default: return global + blob[1] + blob[i % 3] + Chosen();
  }
}
KEPT static std::vector<Order> Orders() { return std::vector<Order>(Same(CHOOSE(kSetUp, 9, 8))); }
KEPT static void Loop(benchmark::State& state) {
  std::ifstream("input").get();
  const std::vector<Order> orders = Orders();
  void (*volatile marker)() = Marker;
  const int steps = 100 + 10 * (reinterpret_cast<uintptr_t>(marker) % 64);
  for (auto _ : state)
    for (int i = 0; i < steps; ++i) benchmark::DoNotOptimize(Work(orders.data(), i));
}
#if defined(FIXTURE)
struct a : benchmark::Fixture { int size = CHOOSE(kFixture, 2, 1); };
BENCHMARK_F(a, b)(benchmark::State& state) { Same(size); Loop(state); }
#elif defined(LAMBDA)
auto* b = benchmark::RegisterBenchmark(
    "a", [n = Same(CHOOSE(kLambda, 2, 1))](benchmark::State& state) { Same(n); Loop(state); });
#else
BENCHMARK(Loop)->Name("a");
#endif
#ifdef ANOTHER
static void Other(benchmark::State& state) { for (auto _ : state) Same(1); }
BENCHMARK(Other);
#endif
BENCHMARK_MAIN();
"""


@unittest.skipUnless(platform.machine() == "x86_64", "code is traced only on x86-64")
class Moved(CompilingTest):
    def setUp(self):
        super().setUp()
        self.use_valgrind()
        self.write("bench.cc", "#ifndef GLOBAL\n#define GLOBAL 1\n#endif\n" + PROGRAM)

    def build(self, name, pad, change="0", flags=(), start_up="0"):
        defines = [f'-DPAD="{pad}"', f"-DCHANGE={change}", f"-DSTART_UP={start_up}"]
        self.compile(name, "bench.cc", *defines, *flags)

    def row(self, code, sides=("base", "new")):
        return self.rows("gate", *sides, "--method=counts", "--filter=^a", code=code).popitem()[1]

    def assert_moved(self, sides=("base", "new")):
        row = self.row(0, sides)
        self.assertEqual((row["verdict"], row.get("moved")), ("inconclusive", True))

    def assert_slower(self):
        row = self.row(1)
        self.assertEqual((row["verdict"], row.get("moved")), ("slower", None))

    def test_dead_code_makes_nothing_slower_or_faster(self):
        for flags in ([], ["-no-pie", "-fno-pie"]):
            with self.subTest(flags):
                self.build("base", 64, flags=flags)
                self.build("new", 80, flags=flags)
                self.assert_moved()
        self.assert_moved(("new", "base"))
        done = self.spikebench("gate", "base", "new", "--method=counts", "--strict", code=3)
        self.assertIn("No regression found: 1 moved.", done.stdout)

    def test_what_the_benchmark_does_not_use_may_change(self):
        self.build("base", 64)
        for change, flags in (("kNeighbour", []), ("kUnusedTable", ["-DANOTHER"])):
            with self.subTest(change):
                self.build("new", 80, change, flags)
                self.assert_moved()

    def test_any_change_to_what_it_uses_leaves_it_slower(self):
        self.build("base", 64)
        kinds = "kStruct kConstant kTable kText kSetUp kSwitch kThreadLocal kPointee kBlob kChoice"
        for change in kinds.split():
            with self.subTest(change):
                self.build("new", 80, change, ['-DBLOB="4"'] if change == "kBlob" else [])
                self.assert_slower()

    def test_so_does_a_start_up_that_reaches_it(self):
        for change, flags, start_up in (
            ("kGlobal", ["-DGLOBAL=Same(CHOOSE(kGlobal,2,1))"], "0"),
            ("kFixture", ["-DFIXTURE"], "0"),
            ("kLambda", ["-DLAMBDA"], "0"),
            ("kSeed", [], "srand(CHOOSE(kSeed,2,1))"),
            ("kRounding", [], "_mm_setcsr(CHOOSE(kRounding,0x9fc0,0x1f80))"),
        ):
            with self.subTest(change):
                self.build("base", 64, "0", flags, start_up)
                self.build("new", 80, change, flags, start_up)
                self.assert_slower()

    def test_so_does_a_changed_input_file(self):
        for side, pad in (("base", 64), ("new", 80)):
            self.write(f"{side}/input", "the same")
            self.build(f"{side}/bench", pad)
        folders = ("base", "new", "--program=bench")
        self.assert_moved(folders)
        self.write("new/input", "another")
        self.assertEqual(self.row(1, folders)["verdict"], "slower")
