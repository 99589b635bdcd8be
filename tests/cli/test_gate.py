"""The gate, end to end, on a Google Benchmark program with scripted times."""

import json
import signal
import time
from pathlib import Path

from harness import MANUAL, GateTest


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(") ", 1)[1][0] != "Z"
    except OSError:
        return False


class Gate(GateTest):
    def test_gives_each_kind_of_verdict_worst_first(self):
        base = {"same": 10, "near": 10, "slow": 10, "quick": 10, "gone": 10}
        new = {"same": 10, "near": 10.2, "slow": 10.5, "quick": 5, "added": 10}
        rows = self.rows(*self.gate(base, new), code=1)
        self.assertEqual(list(rows), ["gone", "slow", "quick", "added", "same", "near"])
        verdicts = [row["verdict"] for row in rows.values()]
        self.assertEqual(verdicts, ["missing", "slower", "faster", "new", "same", "same"])
        for key in ("ratio", "ratio_low", "ratio_high"):
            self.assertAlmostEqual(rows["slow"][key], 1.05)
        self.assertEqual((rows["slow"]["clock"], rows["slow"]["detectable"]), ("real", 0.03))
        self.assertEqual(rows["slow"]["exact_changes"], {"flops": {"base": 10, "new": 10.5}})

    def test_awkward_names_and_banners_are_no_trouble(self):
        names = ["f<a, b>/(x|y)*", "[1]+{2}?^$\\.", "-dash", "a b"]
        acts = {"Welcome": "banner"} | dict.fromkeys(names, 10)
        answer = self.json(*self.gate(acts, acts))
        self.assertEqual([row["name"] for row in answer["benchmarks"]], [n + MANUAL for n in names])
        self.assertEqual({row["verdict"] for row in answer["benchmarks"]}, {"same"})
        self.assertIn("new prints a banner, which was ignored.", answer["notes"])

    def test_names_what_crashes_or_fails_and_measures_the_rest(self):
        base = {"a": 10, "b": 10, "c": 10, "mended": "crash"}
        new = {"a": "crash", "b": "error", "c": 10, "mended": 10}
        rows = self.rows(*self.gate(base, new), code=1)
        self.assertEqual(
            [row["verdict"] for row in rows.values()], ["failed", "failed", "new", "same"]
        )
        self.assertIn("crashed (Abort", rows["a"]["note"])
        self.assertEqual(rows["b"]["note"], "on the new side: it went wrong")

    def test_a_silent_crash_is_not_explained_by_the_librarys_own_text(self):
        rows = self.rows(*self.gate({"a": 10}, {"a": "crash"}), code=1)
        self.assertRegex(rows["a"]["note"], r"^on the new side: crashed \(Abort[^)]*\)$")

    def test_the_librarys_variables_hide_no_benchmark_unsaid(self):
        call = self.gate({"a": 10, "b": 10}, {"a": 10, "b": 20})
        self.env["BENCHMARK_LIST_TESTS"] = "true"
        self.assertEqual(list(self.verdicts(*call, code=1).values()), ["slower", "same"])
        self.env["BENCHMARK_FILTER"] = "^a/"
        self.assertIn("BENCHMARK_FILTER is set", self.spikebench(*call).stdout)

    def test_a_program_that_crashes_at_its_start_fails_every_benchmark(self):
        rows = self.rows(*self.gate({"a": 10}, {"a": "crash at the start"}), code=1)
        self.assertIn("at its start the program crashed", rows["a"]["note"])

    def assert_nothing_survives(self):
        pids = [file.suffix[1:] for file in self.folder.glob("hanging.*")]
        self.assertEqual(len(pids), 2)
        deadline = time.monotonic() + 60
        while any(map(is_running, pids)) and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertFalse(any(map(is_running, pids)))

    def test_a_hang_is_stopped_with_its_children_and_named(self):
        rows = self.rows(*self.gate({"a": 10}, {"a": "hang"}), "--timeout", "5", code=1)
        self.assertIn("hung", rows["a"]["note"])
        self.assert_nothing_survives()

    def test_ctrl_c_leaves_no_process_and_no_file(self):
        self.env["TMPDIR"] = str(self.write("temporary/keep", "").parent)
        status = self.interrupt(
            self.gate({"a": 10}, {"a": "hang"}),
            self.folder,
            lambda: len(list(self.folder.glob("hanging.*"))) == 2,
        )
        self.assertEqual(status, -signal.SIGINT)
        self.assert_nothing_survives()
        self.assertEqual([file.name for file in (self.folder / "temporary").iterdir()], ["keep"])

    def test_alternates_what_cannot_share_a_core(self):
        self.write("lax.json", json.dumps({"threshold": "1e9%"}))
        base = {"sleep": "spin", "threads": "threads", "helper": "spin", "large": "large"}
        new = base | {"sleep": "sleep", "helper": "helper"}
        rows = self.rows(*self.gate(base, new), "--policy", "lax.json")
        self.assertEqual(rows["sleep"]["clock"], "real")
        self.assertEqual(rows["helper"]["clock"], "real")
        self.assertIn("it waits", rows["sleep"]["note"])
        self.assertIn("it has threads", rows["threads/threads:2"]["note"])
        self.assertIn("it has threads", rows["helper"]["note"])
        self.assertRegex(rows["large"]["note"], "alternated: it(s data would crowd| waits)")

    def test_sides_that_share_a_core_are_compared_by_cpu_time(self):
        policy = {"threshold": "1e9%", "overrides": [{"match": "a", "pairing": "together"}]}
        self.write("ci/gate.json", json.dumps(policy))
        rows = self.rows(*self.gate({"a": "spin"}, {"a": "spin"}), "--out", "out")
        self.assertEqual(rows["a"]["clock"], "cpu")
        recorded = json.loads((self.folder / "out/new.json").read_text())["benchmarks"]
        self.assertGreaterEqual(len(recorded), 8)

    def test_what_the_budget_does_not_reach_is_inconclusive(self):
        call = (*self.gate({"a": 10}, {"a": 10}), "--budget", "0.001")
        self.assertEqual(self.verdicts(*call, code=3), {"a" + MANUAL: "inconclusive"})
        last = self.spikebench(*call, code=3).stdout.splitlines()[-1]
        self.assertEqual(last, "Undecided: 1 inconclusive; the time budget ended.")

    def test_the_budget_bounds_every_method(self):
        self.use_valgrind()
        call = (*self.gate({"a": "hang"}, {"a": "hang"}), "--timeout=1e6", "--budget=0.5")
        for method in ("pairs", "counts", "stored"):
            answer = self.json(*call, "--method", method, code=3)
            self.assertEqual(answer["summary"], "Undecided: 1 inconclusive; the time budget ended.")

    def test_a_budget_that_ends_never_makes_a_pass_of_nothing(self):
        self.spikebench(*self.gate({"a": "error"}, {"a": "sleep 0.5 200"}), "--budget=1", code=3)

    def test_a_budget_that_is_too_small_is_said_to_be_so(self):
        acts = {f"b{number}": 1 for number in range(200)}
        done = self.spikebench(*self.gate(acts, acts), "--budget=0.001", code=3)
        self.assertRegex(done.stderr, "this run needs at least .* so its budget of 1 ms")

    def test_the_printed_entries_make_it_pass_until_the_base_has_them(self):
        base = {"a": 10, "b": 10, "old": 10, "gone": 10}
        call = self.gate(base, {"a": 12, "b": 13, "renamed": 10})
        renames = '"renames": [{"from": "old", "to": "renamed"}]'
        self.write("ci/gate.json", "{" + renames + "}")
        printed = self.spikebench(*call, code=1).stdout.split("your reason:")[1].split("\n\n")[0]
        self.write("ci/gate.json", f"{{{renames},{printed}}}".replace('""', '"more exact"'))
        self.assertIn("2 slower and accepted, 1 same", self.spikebench(*call).stdout)
        self.assertIn("lapsed", self.spikebench(*call, "--base-policy=ci/gate.json", code=1).stdout)

    def test_wrong_calls_name_their_cause(self):
        call = self.gate({"a": 10}, {"a": 10})
        self.refused("gate", "base", naming="two programs or --against")
        self.refused("gate", "base", "./absent", naming="cannot run ./absent")
        self.refused("gate", "base", "true", naming="Is it a Google Benchmark program?")
        self.refused(*call, "--filter", "zzz", naming="matches no benchmark")
        self.refused(*call, "--threshold", "5", naming="5% or 0.05")
        self.refused(*call, "--preset", "quick", naming="only spikebench-suite has presets")

    def test_does_not_pass_when_nothing_could_be_compared(self):
        self.spikebench(*self.gate({"a": 10}, {"b": 10}), code=3)
        self.assertEqual(
            self.json(*self.gate({"a": "crash"}, {"a": 10}), code=3)["verdict"], "not_comparable"
        )
