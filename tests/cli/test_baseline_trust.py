"""What a baseline publishes, what it may have run, and what its kept program loads."""

import json
import os
import shutil
import time

from harness import CompilingTest, RepositoryTest

STORE = ("--baselines", "store")
PROGRAM = ("--program", "build/bench", *STORE)
SECRET = "made-up-secret-123"

# Each benchmark reports the milliseconds that it gets from somewhere.
READER = r"""
#include <benchmark/benchmark.h>
#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
using std::filesystem::path;
int Call(const std::string& name) {
  return reinterpret_cast<int (*)()>(dlsym(dlopen(name.c_str(), RTLD_NOW), "cost"))();
}
int Read(const path& file) { int n = 0; std::ifstream(file) >> n; return n; }
int Unseen() {
  char text[16] = {};
  const int file = syscall(SYS_openat, -100, "unseen.txt", 0);
  return read(file, text, 15) > 0 && close(file) == 0 ? atoi(text) : 0;
}
void Add(const char* name, int (*cost)()) {
  benchmark::RegisterBenchmark(name, [cost](benchmark::State& state) {
    const int ms = cost();
    for (auto _ : state) state.SetIterationTime(1e-3 * ms);
  })->UseManualTime();
}
int main(int argc, char** argv) {
  Add("by_path", [] { return Call("./build/plugin.so"); });
  Add("by_name", [] { return Call("libnamed.so"); });
  Add("data", [] { return Read("data.txt"); });
  Add("whole_path", [] { return Read(std::filesystem::absolute("data.txt")); });
  Add("beside", [] { return Read(canonical(path("/proc/self/exe")).parent_path() / "near.txt"); });
  Add("own_output", [] { std::ofstream("scratch.txt") << 10; return Read("scratch.txt"); });
  Add("unseen", Unseen);
  benchmark::RegisterBenchmark("counted", [](benchmark::State& state) {
    const int steps = 100 * Unseen();
    for (auto _ : state) for (int i = 0; i < steps; ++i) benchmark::DoNotOptimize(i);
  });
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
"""

FIXED = """
#include <benchmark/benchmark.h>
#include "cost.h"
void a(benchmark::State& state) { for (auto _ : state) state.SetIterationTime(1e-3 * kCost); }
BENCHMARK(a)->UseManualTime();
BENCHMARK_MAIN();
"""


class LoadedFiles(CompilingTest):
    def set_costs(self, cost):
        self.write("plugin.c", f"int cost(void) {{ return {cost}; }}")
        for name in ("build/plugin.so", "build/libnamed.so"):
            self.run_program(["cc", "-shared", "-fPIC", "plugin.c", "-o", name])
        for name in ("data.txt", "build/near.txt", "unseen.txt"):
            self.write(name, str(cost))

    def setUp(self):
        super().setUp()
        (self.folder / "build").mkdir()
        self.set_costs(10)
        source = self.write("bench.cc", READER)
        self.compile("build/bench", "-std=c++17", source, f"-Wl,-rpath,{self.folder}/build")

    def test_the_kept_program_loads_its_own_plugins_and_data(self):
        program = (*PROGRAM, "--exclude=counted")
        self.spikebench("baseline", "save", *program)
        self.assertEqual(self.json("check", *program, "--strict")["verdict"], "pass")
        self.set_costs(30)
        rows = self.rows("check", *program, code=1)
        unseen = rows.pop("unseen")
        self.assertEqual(rows.pop("own_output")["verdict"], "same")
        self.assertEqual(
            {name: (row["method"], round(row["ratio"], 3)) for name, row in rows.items()},
            dict.fromkeys(("by_path", "by_name", "data", "whole_path", "beside"), ("pairs", 3)),
        )
        self.assertEqual(unseen["verdict"], "inconclusive")
        self.assertIn("3.0 times as long as when it was saved", unseen["note"])

    def test_a_kept_program_that_departs_from_its_count_is_not_trusted(self):
        self.use_valgrind()
        program = (*PROGRAM, "--filter=counted")
        self.spikebench("baseline", "save", *program)
        self.write("unseen.txt", "100")
        row = self.rows("check", *program, code=1)["counted"]
        self.assertEqual((row["verdict"], row["method"]), ("slower", "counts"))


class CMakeProject(RepositoryTest, CompilingTest):
    def setUp(self):
        super().setUp()
        self.write("repo/.gitignore", "build\nresults\n")
        self.write("repo/bench.cc", FIXED)
        self.write("repo/cost.h", "constexpr int kCost = 10;\n")
        self.write("repo/unused.cc", "")
        self.write(
            "repo/CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.16)\nproject(b CXX)\nadd_executable(bench bench.cc)\n"
            "target_link_libraries(bench benchmark pthread)\n",
        )
        self.first = self.commit()
        self.run_program(["cmake", "-B", "build", f"-DTOKEN={SECRET}"], cwd=self.repo)
        self.run_program(["cmake", "--build", "build"], cwd=self.repo)
        self.spikebench("baseline", "save", *PROGRAM, cwd=self.repo)
        (self.file,) = (self.repo / "store").rglob("*.json")

    def check(self, *more, code=0):
        return self.json("check", *PROGRAM, *more, code=code, cwd=self.repo)

    def edit_baseline(self, **members):
        baseline = json.loads(self.file.read_text())
        baseline["context"]["kept_programs"][0] |= members
        self.file.write_text(json.dumps(baseline))

    def edit(self, name, text):
        later = time.time() + 5
        os.utime(self.write(f"repo/{name}", text), (later, later))

    def test_only_this_users_cache_has_the_options(self):
        self.assertNotIn(SECRET, self.file.read_text())
        cache = self.folder / "cache/spikebench"
        self.assertEqual(cache.stat().st_mode & 0o077, 0)
        shutil.rmtree(cache / "programs")
        self.assertIn("was rebuilt from commit", " ".join(self.check()["notes"]))
        self.edit_baseline(build=f"touch '{self.folder}/ran'")
        answer = self.check()
        self.assertEqual(answer["benchmarks"][0]["method"], "stored")
        self.assertIn("give --build 'touch ", " ".join(answer["notes"]))
        self.assertFalse((self.folder / "ran").exists())

    def test_a_strangers_baseline_chooses_neither_a_program_nor_a_commit(self):
        shutil.rmtree(self.folder / "cache")
        build = f"--build=touch '{self.folder}/ran'"
        self.edit_baseline(path="/bin/sh")
        self.assertIn("outside the repository", " ".join(self.check(build)["notes"]))
        aside = self.git("commit-tree", "-m", "Aside", "-p", "HEAD", "HEAD^{tree}")
        self.edit_baseline(path="build/bench", commit=aside)
        self.assertIn("not in the history of HEAD", " ".join(self.check(build)["notes"]))
        self.assertFalse((self.folder / "ran").exists())

    def test_a_program_that_is_older_than_an_edit_to_it_does_not_pass(self):
        self.edit("unused.cc", "int unused;")
        self.edit("bench.cc", FIXED)
        self.assertEqual(self.check()["verdict"], "pass")
        self.edit("cost.h", "constexpr int kCost = 20;\n")
        self.assertIn(
            "cost.h was edited after build/bench was built", self.check(code=3)["summary"]
        )
        self.run_program(["strip", "build/bench"], cwd=self.repo)
        self.assertRegex(self.check()["summary"], "^No regression found.*was edited after")


class SharedObjects(RepositoryTest, CompilingTest):
    def test_two_trees_that_link_one_object_do_not_pass(self):
        build = 'o="$BUILDS.o"; { [ -f "$o" ] || c++ -c bench.cc -o "$o"; } && c++ "$o" -o bench'
        self.policy(build=build + " -lbenchmark -lpthread")
        self.write("repo/bench.cc", FIXED)
        self.write("repo/cost.h", "constexpr int kCost = 10;\n")
        self.commit()
        self.write("repo/README", "Only a text has changed.")
        self.assertEqual(self.json("gate", "--against=HEAD", cwd=self.repo)["verdict"], "pass")
        self.write("repo/cost.h", "constexpr int kCost = 20;\n")
        answer = self.json("gate", "--against=HEAD", code=3, cwd=self.repo)
        self.assertIn("builds.o, although cost.h differs", answer["summary"])


class EmptyLoops(CompilingTest):
    SOURCE = """
    #include <benchmark/benchmark.h>
    void Sum(benchmark::State& state) {
      for (auto _ : state) {
        unsigned x = 1;
        for (int i = 0; i < 200000; ++i) x = x * 1664525u + (x >> 7);
        USE;
      }
    }
    void Nothing(benchmark::State& state) { for (auto _ : state) {} }
    BENCHMARK(Sum);
    BENCHMARK(Nothing);
    BENCHMARK_MAIN();
    """

    def test_counts_fail_an_emptied_loop_and_store_an_empty_one(self):
        self.use_valgrind()
        source = self.write("bench.cc", self.SOURCE)
        counts = ("--program=bench", *STORE, "--method=counts")
        self.compile("bench", source, "-DUSE=benchmark::DoNotOptimize(x)")
        self.spikebench("baseline", "save", *counts)
        for use in ("", "benchmark::ClobberMemory()"):
            self.compile("bench", source, f"-DUSE={use}")
            verdicts = self.verdicts("check", *counts, code=1)
            self.assertEqual(verdicts, {"Sum": "failed", "Nothing": "same"})
