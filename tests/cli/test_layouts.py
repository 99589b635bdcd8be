"""gate --against links both sides in several layouts.

The time that the program here reports follows the address of its code, so nothing is timed.
"""

import shutil

from harness import CompilingTest, RepositoryTest

MAIN = r"""
#include <benchmark/benchmark.h>
double Cost();
static void a(benchmark::State& state) { for (auto _ : state) state.SetIterationTime(Cost()); }
BENCHMARK(a)->UseManualTime();
BENCHMARK_MAIN();
"""
ALIGNED = "__attribute__((aligned(64), used)) int Aligned() { return 1; }\n"
COST = r"""
#include <cstdint>
%s
__attribute__((noinline)) static int Marker(int n) { return n + 1; }
double Cost() {
  int (*volatile marker)(int) = Marker;
  const double by_alignment[] = {1, 1.1, 1.2, 1.3};
  return %s * by_alignment[reinterpret_cast<uintptr_t>(marker) / 16 %% 4];
}
"""
UNUSED = "__attribute__((used)) int Unused(int n) { return n + 2; }"

CMAKE = """cmake_minimum_required(VERSION 3.16)
project(p CXX)
add_library(cost SHARED aligned.cc cost.cc)
set_target_properties(cost PROPERTIES SOVERSION 2 LIBRARY_OUTPUT_DIRECTORY lib)
add_executable(bench main.cc)
target_link_libraries(bench cost benchmark pthread)
target_link_options(bench PRIVATE -Wl,--disable-new-dtags)
"""
MAKEFILE = """bench: main.o libcost.a
\tc++ -o made $^ -Wl,--gc-sections -lbenchmark -lpthread && mv made $@ && rm main.o
libcost.a: cost.o
\tar rc $@ $^
"""
SOURCES = "-O2 main.cc aligned.cc cost.cc -o bench -lbenchmark -lpthread"


class Layouts(RepositoryTest, CompilingTest):
    def setUp(self):
        super().setUp()
        for name, text in (
            ("main.cc", MAIN),
            ("aligned.cc", ALIGNED),
            ("cost.cc", COST % ("", 0.01)),
            ("CMakeLists.txt", CMAKE),
            ("Makefile", MAKEFILE),
        ):
            self.write(f"repo/{name}", text)
        self.write("repo/ci/gate.json", "{}")
        self.commit()

    def gate(self, build, seconds, code, program="bench"):
        self.write("repo/cost.cc", COST % (UNUSED, seconds))
        options = ["--program", program, *(["--build", build] if build else [])]
        return self.json("gate", "--against=HEAD", *options, code=code, cwd=self.repo)

    def assert_sees_only_the_change(self, build, program="bench"):
        answer = self.gate(build, 0.0105, 1, program)
        self.assertRegex(" ".join(answer["notes"]), "linked in [48] layouts")
        self.assertAlmostEqual(answer["benchmarks"][0]["ratio"], 1.05, places=3)

    def test_an_unused_function_is_the_same(self):
        row = self.gate(f"c++ {SOURCES}", 0.01, 0)["benchmarks"][0]
        self.assertEqual(row["verdict"], "same")
        self.assert_sees_only_the_change(f"c++ {SOURCES}")
        self.assertEqual(len(list(self.repo.glob(".git/spikebench/working-*.links/*-*"))), 1)

    def test_cmake_with_a_shared_library(self):
        self.assert_sees_only_the_change("", "build/bench")

    def test_make_that_renames_the_program_and_deletes_an_object(self):
        self.assert_sees_only_the_change("make CXXFLAGS=-O2")

    def test_other_compilers_and_linkers(self):
        for needed, command in (
            ("ld.gold", "g++ -fuse-ld=gold"),
            ("ld.mold", "g++ -fuse-ld=mold"),
            ("g++", "echo -flto >flags && g++ @flags"),
            ("clang++", "clang++"),
            ("clang++ ld.lld", "clang++ -fuse-ld=lld -flto=thin"),
        ):
            with self.subTest(command):
                if not all(map(shutil.which, needed.split())):
                    self.skipTest(f"it needs {needed}")
                # LTO leaves no place for a pad between the aligned function and the next.
                sources = SOURCES.replace("aligned.cc", "") if "-flto" in command else SOURCES
                self.assert_sees_only_the_change(f"{command} {sources}")

    def test_an_archive_that_is_built_again_is_not_linked_again(self):
        archive = "c++ -O2 -c cost.cc && ar rc libcost.a cost.o"
        link = "c++ -DTOKEN=secret main.cc -L. -lcost -o bench -lbenchmark -lpthread"
        answer = self.gate(f"{archive} && {link} && {archive}", 0.02, 1)
        self.assertIn("changes libcost.a after linking", " ".join(answer["notes"]))
        (variables, _) = self.repo.glob(".git/spikebench/*.links/*/variables")
        self.assertNotIn("secret", variables.read_text())

    def test_a_program_that_cannot_be_linked_again_is_still_gated(self):
        answer = self.gate(f"c++ {SOURCES} && strip bench", 0.02, 1)
        self.assertIn("bench was measured in its one layout", " ".join(answer["notes"]))
