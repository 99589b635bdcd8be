"""`check` and `baseline`, with scripted times wherever a verdict depends on them."""

import json
import signal
from pathlib import Path

from harness import CommandTest, results, strict_json

NAME = "step/izhikevich/simd/best/f32/n:576"
PICK = ("--filter", NAME + "$", "--baselines", "store")
SCRIPTED = (*PICK, "--suite", Path(__file__).with_name("scripted_suite.py"))
CHECK = ("check", *SCRIPTED)


class Check(CommandTest):
    this_machine = None  # The context of a real run, which is slow enough to take only once.

    def adopt(self, times, **context):
        """Saves these times as this machine's baseline."""
        if Check.this_machine is None:
            Check.this_machine = self.json("run", *PICK[:2], "--processes=1")["context"]
        self.write("adopted.json", results(times, Check.this_machine | context))
        self.spikebench("baseline", "save", "--from", "adopted.json", "--baselines", "store")

    def script(self, *times):
        self.write("times.json", json.dumps(times))

    def stored(self):
        (file,) = (self.folder / "store").glob("*/*")
        return file

    def test_the_first_check_saves_a_baseline_from_separate_processes(self):
        done = self.spikebench("check", *PICK)
        self.assertIn("saved as one", done.stdout)
        self.assertRegex(done.stdout, r"simd/best +\d+")
        self.assertRegex(done.stdout, r"Not run: \d+ benchmarks outside")
        self.assertEqual(len(strict_json(self.stored().read_text())["benchmarks"]), 5)
        written = strict_json((self.folder / "results/results.json").read_text())
        self.assertEqual(written["benchmarks"][0]["updates"], 576 * 16)
        (listed,) = self.json("baseline", "list", "--baselines", "store")["baselines"]
        self.assertTrue(listed["this_machine"])

    def test_ci_saves_nothing_and_says_how_to_adopt_the_run(self):
        self.env["CI"] = "true"
        self.script(100)
        done = self.spikebench(*CHECK, code=3)
        self.assertIn("baseline save --from results/results.json", done.stdout)
        self.assertIn("gate --against", done.stdout)
        self.assertFalse((self.folder / "store").exists())
        self.spikebench(
            "baseline", "save", "--from", "results/results.json", "--baselines", "store"
        )
        self.spikebench(*CHECK)

    def test_a_run_in_ci_names_no_host_and_no_program_path(self):
        self.env["CI"] = "true"
        context = self.json("run", *PICK[:2], "--processes=1")["context"]
        self.assertEqual(context.keys() & {"host_name", "executable", "num_cpus"}, {"num_cpus"})

    def test_a_slowdown_fails_and_leaves_the_baseline_alone(self):
        self.adopt({NAME: [100, 101, 99]})
        before = self.stored().read_bytes()
        self.script(125)
        (row,) = self.json(*CHECK, code=1)["benchmarks"]
        self.assertEqual((row["verdict"], row["ratio"], row["clock"]), ("slower", 1.25, "cpu"))
        self.assertEqual(self.stored().read_bytes(), before)

    def test_one_quick_process_keeps_stored_times_from_failing(self):
        self.adopt({NAME: [100, 101, 99]})
        self.script(150, 150, 100, 150)
        self.assertEqual(self.verdicts(*CHECK), {NAME: "inconclusive"})

    def test_the_suite_takes_turns_with_its_kept_program(self):
        """test_explain.py and pairs_test.cc test what is made of the turns."""
        self.spikebench("baseline", "save", *PICK, "--processes=1")
        self.spikebench("check", *PICK, "--threshold=1e9%")
        lines = (self.folder / "results/samples.jsonl").read_text().splitlines()
        in_turns = [one for one in map(json.loads, lines) if "turns" in one]
        self.assertEqual([one.get("side", 0) for one in in_turns[:10]], [0, 1] * 5)
        self.assertEqual(len(in_turns[0]["turns"]), len(in_turns[1]["turns"]))

    def test_the_policys_filter_selects_from_the_suite(self):
        self.write("policy.json", json.dumps({"filter": NAME + "$"}))
        self.script(100)
        for command in (("baseline", "save", *SCRIPTED[2:]), ("check", *SCRIPTED[2:])):
            done = self.spikebench(*command, "--policy=policy.json")
            self.assertIn("Measuring 1 benchmark.", done.stderr)
        run = self.json("run", "--policy=policy.json", *SCRIPTED[4:])
        self.assertEqual({row["run_name"] for row in run["benchmarks"]}, {NAME})

    def test_a_ceiling_is_measured_and_not_judged(self):
        ceiling = "ceiling/flops/cpu/f32/t:1/real_time"
        self.adopt({NAME: [100] * 3, ceiling: [1] * 3})
        self.script(100)
        both = ("--filter", f"^({NAME}|{ceiling})$", *SCRIPTED[2:])
        self.assertEqual(self.verdicts("check", *both), {NAME: "same"})
        self.assertIn(ceiling, (self.folder / "results/results.json").read_text())
        alone = ("--filter", f"^{ceiling}$", *SCRIPTED[2:])
        self.assertEqual(self.verdicts("check", *alone), {ceiling: "inconclusive"})

    def test_an_excluded_row_is_neither_missing_nor_dropped(self):
        gone = "step/izhikevich/simd/gone/f32/n:576"
        self.adopt({NAME: [100] * 3, gone: [100] * 3})
        self.script(100)
        pick = (
            "--filter",
            "step/izhikevich/simd/(best|gone)/f32/n:576$",
            "--exclude=gone",
            *SCRIPTED[2:],
        )
        self.assertEqual(self.verdicts("check", *pick), {NAME: "same"})
        self.spikebench("baseline", "save", *pick)
        self.assertIn(gone, self.stored().read_text())

    def test_another_core_counts_baseline_is_named(self):
        self.adopt({NAME: [1] * 3}, usable_cores="777")
        self.script(100)
        self.assertRegex(self.spikebench(*CHECK).stdout, "777c/cpu.json is for this processor with")

    def test_the_suites_options_are_refused_with_another_program(self):
        self.program("bench", a=1)
        self.refused("check", "--program=bench", "--preset=full", naming="--preset is for")

    def test_only_rows_inside_the_pick_can_be_missing(self):
        gone = "step/izhikevich/simd/gone/f32/n:576"
        self.adopt({NAME: [100] * 3, gone: [100] * 3})
        self.script(100)
        self.assertEqual(self.verdicts(*CHECK), {NAME: "same"})
        wider = ("--filter", "step/izhikevich/simd/(best|gone)/f32/n:576$", *SCRIPTED[2:])
        self.assertEqual(self.verdicts("check", *wider, code=1), {gone: "missing", NAME: "same"})
        self.assertIn(gone, self.spikebench("baseline", "save", *wider).stderr)
        self.assertNotIn(gone, self.stored().read_text())

    def test_another_machines_baseline_is_not_used(self):
        self.adopt({NAME: [1] * 3}, cpu_model="Another chip")
        self.script(100)
        self.assertEqual(self.verdicts(*CHECK), {NAME: "new"})

    def test_another_compiler_is_compared_and_named(self):
        self.adopt({NAME: [100] * 3}, compiler="Other 1.0")
        self.script(100)
        self.assertIn("compiler Other 1.0 ->", self.spikebench(*CHECK).stdout)

    def test_another_workload_is_not_compared(self):
        self.adopt({NAME: [100] * 3}, workload_version="0")
        self.script(100)
        self.assertEqual(self.json(*CHECK, code=3)["verdict"], "not_comparable")

    def test_a_wrong_kernel_fails_and_never_becomes_a_baseline(self):
        self.script(100, "wrong")
        self.assertEqual(self.verdicts(*CHECK, code=1), {NAME: "failed"})
        self.assertIn("wrong result", self.spikebench("baseline", "save", *SCRIPTED, code=1).stderr)
        self.assertEqual(list((self.folder / "store").glob("*/*")), [])

    def test_a_required_back_end_that_cannot_run_fails(self):
        self.env["CUDA_VISIBLE_DEVICES"] = ""
        self.script(100)
        self.assertIn("cuda is required", self.spikebench(*CHECK, "--require=cuda", code=1).stdout)
        self.spikebench(*CHECK, "--require", "simd")
        self.refused(*CHECK, "--require", "kuda", naming="did you mean 'cuda'")

    def test_a_damaged_baseline_is_refused_and_kept(self):
        self.adopt({NAME: [100] * 3})
        damaged = self.stored().read_text()[:-40]
        self.stored().write_text(damaged)
        self.refused("check", *PICK, naming="damaged baseline")
        self.refused("baseline", "save", *PICK, naming="cpu.json")
        self.assertEqual(self.stored().read_text(), damaged)

    def test_an_unwritable_folder_is_refused_before_the_run(self):
        self.write("file", "")
        self.refused("check", "--out", "file/results", naming="file/results")
        self.refused("baseline", "save", "--baselines", "file/store", naming="file/store")
        self.refused("run", "--out", "file/run.json", naming="cannot make the folder file")

    def test_an_interrupted_save_loses_nothing(self):
        self.adopt({NAME: [100] * 3})
        before = self.stored().read_bytes()
        self.script(50, 50, "hang")
        hanging = (self.folder / "hanging").exists
        status = self.interrupt(["baseline", "save", *SCRIPTED], self.folder, hanging)
        self.assertEqual(status, -signal.SIGINT)
        self.assertEqual(self.stored().read_bytes(), before)
