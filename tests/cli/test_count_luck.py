"""Counts of unchanged code that follow the machine, the shell or the moment."""

from pathlib import Path
from shutil import which

from harness import CompilingTest

STORE = ("--program", "bench", "--baselines", "store", "--method=counts")
PROGRAM = r"""
#include <benchmark/benchmark.h>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <string>
#include <vector>
__attribute__((noinline)) void Work(long steps) {
  for (long i = 0; i < steps; ++i) benchmark::DoNotOptimize(i);
}
%s
static void a(benchmark::State& state) { %s }
BENCHMARK(a)%s;
BENCHMARK_MAIN();
"""
MEMORY_MANAGER = """
struct Manager : benchmark::MemoryManager {
  void Start() {}
  void Stop(Result&) {}
  void Stop(Result*) {}
} manager;
const bool kHasIt = (benchmark::RegisterMemoryManager(&manager), true);
"""


class CountLuck(CompilingTest):
    def setUp(self):
        super().setUp()
        self.use_valgrind()
        self.env["CI"] = "true"

    def build(self, loop, set_up="", outside="", settings="", flags=(), compiler="c++"):
        body = f"{set_up}; for (auto _ : state) {{ {loop}; }}"
        self.write("bench.cc", PROGRAM % (outside, body, settings))
        self.compile("bench", "bench.cc", *flags, compiler=compiler)

    def save(self):
        self.spikebench("baseline", "save", *STORE)
        return next((self.folder / "store").rglob("*.tsv"))

    def row(self, code=0):
        return self.rows("check", *STORE, code=code).popitem()[1]

    def test_the_shell_does_not_change_a_count(self):
        self.build(
            "Work(uintptr_t(text) % 4096); benchmark::DoNotOptimize(strlen(text) + time(0)); "
            "Work(time(0) / 1000 % 1000)",
            "char text[600]{}; memset(text, 'x', 599); benchmark::DoNotOptimize(text)",
        )
        self.save()
        self.env |= {
            "PAD": "." * 48,
            "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2",
            "VALGRIND_OPTS": "--leak-check=full",
        }
        self.assertAlmostEqual(self.row()["ratio"], 1, places=4)

    def test_start_up_allocations_do_not_change_a_count(self):
        loop = "Work(uintptr_t(data.data()) % 4096)"
        holes = "std::vector<std::string> names(%d, std::string(90, 'n'));"
        self.build(loop, "std::vector<char> data(90)", holes % 2)
        self.save()
        self.build(loop, "std::vector<char> data(90)", holes % 201)
        self.assertAlmostEqual(self.row()["ratio"], 1, places=4)

    def test_a_count_that_follows_the_stack_or_the_date_gets_an_interval(self):
        for luck in ("uintptr_t(&state) % 64", "time(0) / 1000 % 50"):
            with self.subTest(luck):
                self.build(f"Work(1000 + ({luck}) * 8)")
                file = self.save()
                # As on a machine where the luck was another.
                rows = [line.split("\t") for line in file.read_text().splitlines()]
                for row in rows:
                    if row[0] == "a" or "Work" in row[-1]:
                        row[1] = str(float(row[1]) - 300)
                file.write_text("".join("\t".join(row) + "\n" for row in rows))
                row = self.row()
                self.assertEqual((row["verdict"], row["ratio_low"]), ("inconclusive", 1))
                self.build(f"Work(3000 + ({luck}) * 8)")
                self.assertEqual(self.row(1)["verdict"], "slower")

    def test_a_static_string_may_move(self):
        text = "alignas(4096) char page[8192]; char* volatile text = page + %d;"
        loop, set_up = "benchmark::DoNotOptimize(strlen(text))", "memset(text, 'x', 40)"
        self.build(loop, set_up, text % 0)
        self.save()
        self.build(loop, set_up, text % 4090)
        self.assertNotEqual(self.row()["verdict"], "slower")

    def test_a_stored_count_of_other_routines_is_not_compared(self):
        self.build("benchmark::DoNotOptimize(strlen(text.c_str()))", "std::string text(9999, 'x')")
        file = self.save()
        if "__strlen_avx2" not in file.read_text():
            self.skipTest("glibc has no AVX2 routines with names here")
        file.write_text(file.read_text().replace("__strlen_avx2", "__strlen_sse2"))
        self.assertIn("glibc chose other routines", self.row(3)["note"])

    def test_a_memory_manager_leaves_the_count_as_it_is(self):
        self.build("Work(1000)", settings="->Iterations(1000)")
        file = self.save()
        self.build("Work(1000)", outside=MEMORY_MANAGER, settings="->Iterations(1000)")
        row = self.row()
        self.assertAlmostEqual(row["ratio"], 1, places=2)
        too_small = f"a/iterations:1000\t{row['new_instructions'] * 16 / 1000}\t1000\n"
        file.write_text(file.read_text().split("a/iterations")[0] + too_small)
        self.assertIn("save it again", self.row(3)["note"])

    def test_clangs_debug_information_is_no_obstacle(self):
        if not which("clang++"):
            self.skipTest("it needs clang++")
        flags = ("-g", self.write("other.cc", "int Other() { return 7; }"))
        self.build("Work(1000)", flags=flags, compiler="clang++")
        self.save()
        self.build("Work(1500)", flags=flags, compiler="clang++")
        self.assertEqual(self.row(1)["causes"][0]["function"], "Work")

    def test_a_count_does_not_speak_for_avx512_code(self):
        if " avx512f" not in Path("/proc/cpuinfo").read_text():
            self.skipTest("it needs a processor with AVX-512")
        wide = '[[gnu::noinline]] void Wide() { asm("vpxord %zmm0, %zmm0, %zmm0"); }'
        self.build("Work(1000)", outside=wide)
        self.save()
        self.assertEqual(self.row()["verdict"], "same")
        self.build('if (__builtin_cpu_supports("avx512f")) Wide(); Work(1000)', outside=wide)
        row = self.row()
        self.assertEqual((row["verdict"], row["detectable"]), ("inconclusive", None))
        self.assertIn("AVX-512", row["note"])
