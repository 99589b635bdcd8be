"""Baselines of any program: its kept copy, its commit, and the fall to the next method."""

import json
import shutil

from harness import BIN, CommandTest, RepositoryTest, strict_json

STORE = ("--baselines", "store")
SAVE = ("baseline", "save", "--program", "bench", *STORE)
CHECK = ("check", "--program", "bench", *STORE)


def methods(rows):
    return {name: (row["verdict"], row["method"]) for name, row in rows.items()}


class KeptProgram(CommandTest):
    def stored(self):
        return {file: file.read_bytes() for file in (self.folder / "store").rglob("*.json")}

    def copies(self):
        return sorted((self.folder / "cache/spikebench/programs").glob("*/bin/*"))

    def test_pairs_see_a_slowdown_that_stored_times_would_pass(self):
        self.program("bench", a=10, b=10)
        self.spikebench(*SAVE)
        before = self.stored()
        self.program("bench", a=10.7, b=10)
        rows = self.rows(*CHECK, code=1)
        self.assertEqual(methods(rows), {"a": ("slower", "pairs"), "b": ("same", "pairs")})
        self.assertAlmostEqual(rows["a"]["ratio"], 1.07)
        self.assertNotEqual(self.rows(*CHECK, "--method=stored")["a"]["verdict"], "slower")
        self.assertEqual(self.stored(), before)

    def test_the_first_check_saves_and_the_second_pairs(self):
        self.program("bench", a=10)
        self.assertIn("Baseline saved", self.spikebench(*CHECK).stdout)
        self.assertEqual(methods(self.rows(*CHECK)), {"a": ("same", "pairs")})

    def test_each_row_is_paired_with_the_program_that_saved_it(self):
        self.program("bench", a=10, b=10)
        self.spikebench(*SAVE)
        self.program("bench", a=20, b=20)
        self.spikebench(*SAVE, "--filter=^a")
        rows = self.rows(*CHECK, code=1)
        self.assertEqual(methods(rows), {"a": ("same", "pairs"), "b": ("slower", "pairs")})
        lines = (self.folder / "results/samples.jsonl").read_text().splitlines()
        self.assertAlmostEqual(sum(json.loads(line).get("error_share", 0) for line in lines), 0.01)

    def test_the_copy_runs_its_own_shared_library(self):
        for cost in (10, 30):
            shutil.copytree(BIN / f"testing/cost{cost}", self.folder / f"cost{cost}")
        library = self.folder / "cost30/libcost.so"
        costly = library.read_bytes()
        library.write_bytes((self.folder / "cost10/libcost.so").read_bytes())
        self.env["LD_LIBRARY_PATH"] = str(library.parent)
        program = ("--program", "cost30/with_library", *STORE)
        self.spikebench("baseline", "save", *program)
        library.write_bytes(costly)
        row = self.rows("check", *program, code=1)["Call"]
        self.assertEqual(row["method"], "pairs")
        self.assertAlmostEqual(row["ratio"], 3)

    def test_a_damaged_copy_falls_back_to_stored_times_with_the_cause(self):
        self.program("bench", a=10)
        self.spikebench(*SAVE)
        before = self.stored()
        (copy,) = self.copies()
        copy.write_bytes(copy.read_bytes().replace(b"a\t10", b"a\t99"))
        self.program("bench", a=20)
        answer = self.json(*CHECK, code=1)
        self.assertEqual(answer["benchmarks"][0]["method"], "stored")
        self.assertIn("is damaged", " ".join(answer["notes"]))
        forced = self.json(*CHECK, "--method=pairs", code=3)
        self.assertIn("no program that can run here", forced["cause"])
        self.assertEqual(self.stored(), before)

    def test_an_unwritable_cache_still_saves_the_times(self):
        self.env["XDG_CACHE_HOME"] = str(self.write("a file", ""))
        self.program("bench", a=10)
        self.assertIn("No copy of bench was kept", self.spikebench(*SAVE).stderr)
        self.assertEqual(methods(self.rows(*CHECK)), {"a": ("same", "stored")})

    def test_the_cache_keeps_only_the_last_copies_of_a_program(self):
        for time in range(1, 11):
            self.program("bench", a=time)
            self.spikebench(*SAVE, "--processes=1")
        self.assertEqual(len(self.copies()), 8)
        self.assertEqual(methods(self.rows(*CHECK)), {"a": ("same", "pairs")})

    def test_a_copy_stays_while_any_baseline_needs_it(self):
        self.program("bench", a=100)
        self.spikebench(*SAVE)
        for time in range(1, 10):
            self.program("bench", a=time)
            self.spikebench("baseline", "save", "--program=bench", "--baselines=b", "--processes=1")
        self.assertEqual(methods(self.rows(*CHECK)), {"a": ("faster", "pairs")})

    def test_a_copy_that_has_lost_its_mode_still_runs(self):
        self.program("bench", a=10)
        self.spikebench(*SAVE)
        self.copies()[0].chmod(0o600)
        self.assertEqual(methods(self.rows(*CHECK)), {"a": ("same", "pairs")})

    def test_a_save_shows_its_change_and_check_the_drift_of_all_saves(self):
        for step in range(6):
            self.program("bench", a=10 * 1.02**step, b=10)
            printed = self.spikebench(*SAVE, "--processes=1").stdout
        self.assertRegex(printed, r"\+2\.0%.* a/manual_time .*drift of \+10\.4%")
        answer = self.json(*CHECK)
        rows = {row["name"][0]: row for row in answer["benchmarks"]}
        self.assertAlmostEqual(rows["a"]["drift"], 1.02**5, places=3)
        self.assertNotIn("drift", rows["b"])
        self.assertIn("10.4% slower than when it was first saved", " ".join(answer["notes"]))
        self.run_program([self.program("bench", a=3 * 10 * 1.02**5), "--benchmark_out=own.json"])
        (row,) = self.json("baseline", "save", "--from=own.json", *STORE)["changes"]
        self.assertAlmostEqual(row["drift"], 3 * 1.02**5, places=2)

    def test_without_valgrind_saving_says_what_is_missing(self):
        self.program("bench", a=10)
        self.assertIn("Valgrind is not installed", self.spikebench(*SAVE).stderr)
        self.refused(*SAVE, "--method=counts", naming="Valgrind is not installed")

    def test_another_program_of_the_same_name_does_not_empty_the_baseline(self):
        self.program("bench", a=10)
        self.spikebench(*SAVE)
        before = self.stored()
        self.program("other/bench", z=10)
        self.refused("baseline", "save", "--program=other/bench", *STORE, naming="has none of")
        self.assertEqual(self.stored(), before)

    def test_a_renamed_program_finds_its_baseline(self):
        self.program("bench", a=10)
        self.spikebench(*SAVE)
        self.program("renamed", a=20)
        done = self.spikebench("check", "--program=renamed", *STORE, code=1)
        self.assertIn("that of bench is used", done.stdout)

    def test_anyones_json_is_adopted_and_replaces_an_earlier_baseline(self):
        self.program("bench", a=20)
        self.spikebench(*SAVE)
        own = [self.program("bench", a=10), "--benchmark_repetitions=3", "--benchmark_out=own.json"]
        self.run_program(own)
        self.spikebench("baseline", "save", "--from=own.json", *STORE)
        self.program("bench", a=20)
        self.assertEqual(methods(self.rows(*CHECK, code=1)), {"a": ("slower", "stored")})
        self.assertEqual(len(self.json("baseline", "list", *STORE)["baselines"]), 2)

    def test_a_selection_keeps_the_other_rows_of_an_adopted_baseline(self):
        self.run_program([self.program("bench", a=10, b=10), "--benchmark_out=own.json"])
        self.spikebench("baseline", "save", "--from=own.json", *STORE)
        self.spikebench(*SAVE, "--filter=^a")
        self.program("bench", a=10, b=30)
        rows = self.rows(*CHECK, code=1)
        self.assertEqual(methods(rows), {"a": ("same", "pairs"), "b": ("slower", "stored")})

    def test_the_programs_own_filter_drops_no_row(self):
        self.program("bench", a=10, b=10)
        self.spikebench(*SAVE)
        self.env["BENCHMARK_FILTER"] = "^a"
        self.spikebench(*SAVE)
        del self.env["BENCHMARK_FILTER"]
        self.assertEqual(self.rows(*CHECK)["b"]["verdict"], "same")

    def test_saving_follows_the_policys_renames(self):
        self.program("bench", a=10)
        self.spikebench(*SAVE)
        self.program("bench", z=10)
        self.spikebench(
            *SAVE, "--policy", self.write("p", '{"renames": [{"from": "a", "to": "z"}]}')
        )
        self.assertEqual(methods(self.rows(*CHECK)), {"z": ("same", "pairs")})

    def test_an_adopted_file_brings_no_command_to_run(self):
        run = self.json("run", "--program", self.program("bench", a=10))
        run["context"]["kept_programs"] = [{"commit": "HEAD", "build": "touch ran", "path": "x"}]
        self.write("run.json", json.dumps(run))
        self.spikebench("baseline", "save", "--from=run.json", *STORE)
        (text,) = self.stored().values()
        self.assertNotIn(b"touch ran", text)

    def test_a_file_without_a_machine_is_refused(self):
        self.write("bare.json", '{"benchmarks": [{"name": "a", "real_time": 1}]}')
        self.refused("baseline", "save", "--from=bare.json", *STORE, naming="name their machine")

    def test_run_writes_a_sample_from_each_process(self):
        self.program("bench", a=10, b="error")
        done = self.spikebench("run", "--program=bench", "--processes=3", code=1)
        rows = strict_json(done.stdout)["benchmarks"]
        samples = [row["real_time"] for row in rows if row["name"] == "a/manual_time"]
        self.assertEqual([round(time) for time in samples], [10_000_000] * 3)
        self.assertIn("it went wrong", done.stderr)
        self.refused("run", "--program=nothing*", naming="names no executable file")


class RebuiltProgram(RepositoryTest):
    BUILD = 'test ! -e "$BUILDS.broken" && cat "$SCRIPTED" bench.script >bench && chmod +x bench'

    def build(self, **acts):
        self.write("repo/.gitignore", "bench\nresults\nstore\n")
        commit = self.commit(**acts)
        self.run_program(["sh", "-c", self.BUILD], cwd=self.repo)
        return commit

    def save_and_lose_the_copy(self):
        done = self.spikebench(*SAVE, "--build", self.BUILD, cwd=self.repo)
        shutil.rmtree(self.folder / "cache/spikebench/programs")
        self.build(a=20)
        return done.stderr

    def test_a_program_that_is_gone_is_rebuilt_from_its_commit(self):
        commit = self.build(a=10)
        self.save_and_lose_the_copy()
        answer = self.json(*CHECK, code=1, cwd=self.repo)
        self.assertEqual(answer["benchmarks"][0]["method"], "pairs")
        self.assertIn(f"rebuilt from commit {commit[:12]}", " ".join(answer["notes"]))

    def test_a_commit_that_no_longer_builds_falls_back_with_the_cause(self):
        self.build(a=10)
        self.save_and_lose_the_copy()
        self.write("builds.broken", "")
        answer = self.json(*CHECK, code=1, cwd=self.repo)
        self.assertEqual(answer["benchmarks"][0]["method"], "stored")
        self.assertIn("Nor can it be rebuilt: the build of", " ".join(answer["notes"]))

    def test_the_command_stays_out_of_the_baseline_and_runs_as_it_was_given(self):
        self.build(a=10)
        self.env["HOME"] = str(self.folder)
        self.BUILD = f"test -e '{self.folder}/builds' && {self.BUILD}"
        self.save_and_lose_the_copy()
        (file,) = (self.repo / "store").rglob("*.json")
        self.assertNotIn("test -e", file.read_text())
        self.assertEqual(self.rows(*CHECK, code=1, cwd=self.repo)["a"]["method"], "pairs")

    def test_another_user_rebuilds_only_with_a_command_of_their_own(self):
        self.build(a=10)
        self.save_and_lose_the_copy()
        shutil.rmtree(self.folder / "cache")
        self.assertEqual(self.rows(*CHECK, code=1, cwd=self.repo)["a"]["method"], "stored")
        rows = self.rows(*CHECK, "--build", self.BUILD, code=1, cwd=self.repo)
        self.assertEqual(rows["a"]["method"], "pairs")

    def test_an_edited_tree_records_no_commit(self):
        self.build(a=10)
        self.write("repo/bench.script", "a\t11\n")
        self.assertIn("bench.script has uncommitted changes", self.save_and_lose_the_copy())
        self.assertEqual(self.rows(*CHECK, code=1, cwd=self.repo)["a"]["method"], "stored")
