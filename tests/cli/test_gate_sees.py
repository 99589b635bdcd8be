"""The gate sees what a plain run of each program would show, and says what it has not seen."""

import json
import shutil
from xml.etree import ElementTree

from harness import BIN, GateTest


class HiddenCosts(GateTest):
    def judge(self, base, new, code):
        return self.rows(*self.gate(base, new), code=code)["a"]

    def test_a_slow_first_call_hides_no_slowdown(self):
        row = self.judge({"a": "first_call 0.1 60"}, {"a": "first_call 0.3 60"}, 1)
        self.assertAlmostEqual(row["ratio"], 3)
        self.assertIn("measured in long runs", row["note"])

    def test_a_slower_first_call_alone_is_no_slowdown(self):
        row = self.judge({"a": "0.1"}, {"a": "first_call 0.1 60"}, 0)
        self.assertAlmostEqual(row["ratio"], 1)

    def test_a_cost_that_comes_once_in_thousands_of_iterations_counts(self):
        row = self.judge({"a": "0.1"}, {"a": "periodic 0.1 100 2000"}, 1)
        self.assertAlmostEqual(row["ratio"], 1.5, delta=0.15)

    def test_a_small_cost_that_the_quickest_slice_skips_counts(self):
        row = self.judge({"a": "0.01"}, {"a": "periodic 0.01 1 1000"}, 1)
        self.assertAlmostEqual(row["ratio"], 1.1, delta=0.03)

    def test_what_an_earlier_benchmark_leaves_behind_counts(self):
        row = self.judge({"first": 1, "a": 1}, {"first": 1, "a": "after_another 1 2"}, 1)
        self.assertAlmostEqual(row["ratio"], 2)
        self.assertIn("after the benchmarks before it", row["note"])

    def test_one_that_needs_an_earlier_benchmark_is_measured_after_it(self):
        row = self.judge({"first": 1, "a": "needs 1"}, {"first": 1, "a": "needs 2"}, 1)
        self.assertAlmostEqual(row["ratio"], 2)

    def test_a_crash_that_needs_an_earlier_benchmark_is_found_and_spares_the_next(self):
        call = self.gate({"first": 1, "a": 1, "b": 1}, {"first": 1, "a": "spoilt 1", "b": 1})
        rows = self.rows(*call, code=1)
        self.assertIn("only in a run of the whole program", rows["a"]["note"])
        self.assertEqual(rows["b"]["verdict"], "same")

    def test_a_crash_of_the_new_side_alone_fails_in_whichever_run_it_comes(self):
        for run in (1, 2, 3, 7):
            self.write("runs", "")
            row = self.judge({"a": 1}, {"a": f"crash_in_run 1 {run}"}, 1)
            self.assertEqual(row["verdict"], "failed")
            self.assertIn("on the new side: crashed", row["note"])

    def test_each_side_keeps_its_own_earlier_benchmarks(self):
        base = {"first": 1, "a": "needs 1"}
        self.assertAlmostEqual(self.judge(base, {"a": 2, "first": 1}, 1)["ratio"], 2)
        self.assertAlmostEqual(self.judge(base, {"a": 2, "other": 1}, 1)["ratio"], 2)

    def test_an_earlier_benchmark_runs_although_it_gives_no_time(self):
        for first in ("skip", "error"):
            row = self.judge({"first": first, "a": "needs 1"}, {"first": first, "a": "needs 2"}, 1)
            self.assertAlmostEqual(row["ratio"], 2)
        added = self.judge({"first": "skip", "b": 1}, {"first": "skip", "a": "needs 1", "b": 1}, 0)
        self.assertEqual(added["verdict"], "new")

    def test_a_crash_fails_the_namesake_that_cannot_run_without_it(self):
        call = self.gate({}, {})
        self.write("base.script", "a\t1\nb\t1\na\t1\n")
        self.write("new.script", "a\tcrash\nb\t1\na\t1\n")
        self.assertEqual(self.json(*call, code=1)["summary"], "Regression: 2 failed, 1 same.")

    def test_names_that_no_command_line_can_hold_take_several_processes(self):
        acts = {f"{number}{'x' * 300}": 1 for number in range(200)}
        call = self.gate(acts, acts | {"199" + "x" * 300: 2})
        self.assertEqual(self.json(*call, code=1)["summary"], "Regression: 1 slower, 199 same.")

    def test_a_rate_that_falls_in_the_same_time_is_a_slowdown(self):
        row = self.judge({"a": "items 10 100"}, {"a": "items 10 50"}, 1)
        self.assertEqual((row["verdict"], row["rate"]), ("slower", "items_per_second"))
        self.assertAlmostEqual(row["ratio"], 2)
        self.assertEqual(
            self.judge({"a": "items 10 50"}, {"a": "items 10 99"}, 0)["verdict"], "same"
        )

    def test_process_time_is_judged_by_cpu_time(self):
        self.write("ci/gate.json", json.dumps({"threshold": "1e9%"}))
        rows = self.rows(*self.gate({"a": "process"}, {"a": "process"}))
        self.assertEqual(rows["a/process_time"]["clock"], "cpu")

    def test_a_programs_own_counter_is_reported_when_it_changes(self):
        row = self.judge({"a": "counts 1 1"}, {"a": "counts 1 1000"}, 0)
        self.assertEqual(row["exact_changes"], {"allocations": {"base": 1, "new": 1000}})


class NoRegression(GateTest):
    def test_untimed_work_is_no_hang(self):
        rows = self.rows(*self.gate({"a": "paused 10"}, {"a": "paused 0.00001"}))
        self.assertEqual(rows["a"]["verdict"], "faster")

    def test_untimed_work_is_no_hang_when_the_listing_was_slower_than_the_first_run(self):
        rows = self.rows(*self.gate({"a": "paused 10"}, {"a": "paused 0.000001 30 300"}))
        self.assertEqual(rows["a"]["verdict"], "faster")

    def test_a_flood_of_output_is_cut_short(self):
        self.assertEqual(self.rows(*self.gate({"a": 1}, {"a": "floods 1"}))["a"]["verdict"], "same")

    def test_a_failure_that_both_sides_share_is_skipped(self):
        acts = {"a": "error", "b": "crash", "c": 1, "d": "family"}
        rows = self.rows(*self.gate(acts, acts))
        self.assertEqual(rows["a"]["note"], "it fails on both sides: it went wrong")
        self.assertEqual(rows["d/1"]["note"], "it fails on both sides: it is too small")
        verdicts = [rows[name]["verdict"] for name in ("a", "b", "c", "d/2")]
        self.assertEqual(verdicts, ["skipped", "skipped", "same", "same"])

    def test_one_that_fails_beside_its_twin_is_alternated(self):
        policy = {"threshold": "1e9%", "overrides": [{"match": "a", "pairing": "together"}]}
        self.write("ci/gate.json", json.dumps(policy))
        row = self.rows(*self.gate({"a": "locks 1"}, {"a": "locks 1"}))["a"]
        self.assertEqual(row["verdict"], "same")
        self.assertIn("alternated: it failed beside", row["note"])


class Sides(GateTest):
    def test_a_copy_runs_with_its_own_library_or_is_refused(self):
        new = BIN / "testing/cost30/with_library"
        old = self.write("old/with_library", "")
        shutil.copy(new, old)
        self.refused("gate", old, new, naming="would load the other side's")
        shutil.copy(BIN / "testing/cost10/libcost.so", old.parent)
        self.assertAlmostEqual(self.rows("gate", old, new, code=1)["Call"]["ratio"], 3)

    def test_a_program_that_refuses_the_librarys_flags_is_gated(self):
        own = {"all": "only_argument", "b": 1}
        rows = self.rows(*self.gate(own | {"a": 1}, own | {"a": 2}), "--argument=all", code=1)
        self.assertEqual((rows["a"]["verdict"], rows["b"]["verdict"]), ("slower", "same"))
        self.assertRegex(rows["a"]["new_command"], r"^BENCHMARK_FILTER=\S+ \S*new all$")

    def test_identical_programs_are_said_to_be_so(self):
        self.assertIn("identical", self.json(*self.gate({"a": 1}, {"a": 1}))["warnings"][0])


class Reports(GateTest):
    def test_a_new_skip_and_changed_results_are_counted_and_fail_under_strict(self):
        for base, new, counted in (
            (1, "skip", "1 skipped that ran before, 1 same"),
            ("checksum 1 5", "checksum 1 6", "2 same, 1 with changed results"),
        ):
            call = (*self.gate({"a": base, "b": 1}, {"a": new, "b": 1}), "--out=out")
            last = self.spikebench(*call).stdout.splitlines()[-1]
            self.assertEqual(last, f"No regression found: {counted}.")
            self.assertIn("::a/manual_time", (self.folder / "out/annotations.txt").read_text())
            self.spikebench(*call, "--strict", code=3)
            suite = ElementTree.parse(self.folder / "out/junit.xml").find("testsuite")
            self.assertEqual(suite.get("failures"), "1")

    def test_an_error_leaves_no_older_report(self):
        call = (*self.gate({"a": 1}, {"a": 1}), "--out=out")
        self.spikebench(*call)
        self.write("out/mine.txt", "")
        self.refused(*call, "--policy=absent.json", naming="absent.json")
        self.assertEqual([file.name for file in (self.folder / "out").iterdir()], ["mine.txt"])

    def test_published_files_are_utf8_and_name_no_host_or_home(self):
        self.env["HOME"] = str(self.folder)
        self.gate({}, {})
        for side in ("base", "new"):
            (self.folder / f"{side}.script").write_bytes(b"caf\xe9\t1\n")
        self.spikebench("gate", self.folder / "base", self.folder / "new", "--out=out")
        texts = {file.name: file.read_text("utf-8") for file in (self.folder / "out").iterdir()}
        self.assertEqual(len(texts), 9)
        for name, text in texts.items():
            self.assertNotIn(self.folder.name, text, name)
            self.assertNotIn("host_name", text, name)
        self.assertEqual(json.loads(texts["verdict.json"])["base"], "~/base")
