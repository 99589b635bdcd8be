"""compare's exit codes, and its formats as other parsers read them."""

import csv
import io
import json
import re
from xml.etree import ElementTree

from harness import BIN, CommandTest, is_sanitized, results

AWKWARD = ["a|b", "f<int, &x>", "=SUM(A1)", "bell\a\x1b[31m\n::error::x", 'q"`*_[x](y)', "@all"]


class Compare(CommandTest):
    def files(self, base, new):
        return self.write("base.json", results(base)), self.write("new.json", results(new))

    def awkward(self, output_format):
        files = self.files({n: [1] for n in AWKWARD}, {n: [3] for n in AWKWARD})
        return self.spikebench("compare", *files, "--format", output_format, code=1).stdout

    def test_exit_codes(self):
        base = {"a": [100, 101], "b": [100, 101]}
        self.spikebench("compare", *self.files(base, base))
        self.spikebench("compare", *self.files(base, base | {"b": [300, 301]}), code=1)
        self.spikebench("compare", *self.files(base, {"a": [100, 101]}), code=1)
        self.spikebench("compare", *self.files(base, {"c": [1]}), code=3)
        self.spikebench("compare", *self.files({"a": [100]}, {"a": [110]}))
        self.spikebench("compare", *self.files({"a": [100]}, {"a": [110]}), "--strict", code=3)
        self.spikebench("compare", *self.files({"a": [1]}, {"a": [2]}), "--threshold", "200%")

    def test_json_lists_every_benchmark_with_the_documented_keys(self):
        answer = self.json("compare", *self.files({"a": [10], "b": [1]}, {"a": [30]}), code=1)
        self.assertEqual((answer["schema"], answer["verdict"]), (1, "regression"))
        missing, slower = answer["benchmarks"]
        self.assertEqual((missing["new_ns"], missing["ratio_low"]), (None, None))
        self.assertEqual((slower["base_ns"], slower["new_ns"], slower["ratio"]), (10, 30, 3))
        self.assertTrue(1 < slower["ratio_low"] < 3 < slower["ratio_high"])

    def test_an_error_that_only_says_cannot_run_here_is_a_skip(self):
        base, new = self.files({"a": [1], "b": [1]}, {})
        for message, verdict, code in (("cannot run here: x", "skipped", 0), ("x", "failed", 1)):
            fields = f'"b", "error_occurred": true, "error_message": "{message}"'
            new.write_text(base.read_text().replace('"b"', fields))
            self.assertEqual(self.verdicts("compare", base, new, code=code)["b"], verdict)

    def test_one_programs_runs_in_a_folder_are_pooled_with_a_warning(self):
        for name, times in {"old/1": [10], "old/2": [30], "new/deep/1": [20, 21]}.items():
            self.write(name + ".json", results({"a": times}))
        self.assertEqual(self.json("compare", "old", "new")["benchmarks"][0]["base_ns"], 20)
        self.assertIn("pooled", self.spikebench("compare", "old", "new", "--format=csv").stderr)

    def test_two_programs_rows_of_one_name_stay_apart(self):
        for name, time in {"old/list": 10, "new/list": 30, "new/heap": 500}.items():
            self.write(name + ".json", results({"a": [time]}))
        verdicts = self.verdicts("compare", "old", "new", code=1)
        self.assertEqual(verdicts, {"a #list": "slower", "a #heap": "new"})
        self.write("old/heap.json", results({"a": [500]}))
        verdicts = self.verdicts("compare", "old", "new", code=1)
        self.assertEqual(verdicts, {"a #list": "slower", "a #heap": "same"})

    def test_an_override_that_matches_nothing_is_named(self):
        self.write("p.json", '{"overrides": [{"match": "typo", "threshold": "9%"}]}')
        files = self.files({"a": [1]}, {"a": [1]})
        done = self.spikebench("compare", *files, "--policy=p.json", "--format=csv")
        self.assertIn("'typo' matches no benchmark", done.stderr)

    def test_unreadable_files_are_named(self):
        good, _ = self.files({"a": [1]}, {})
        self.refused("compare", good, "absent.json", naming="absent.json")
        self.refused("compare", self.write("empty.json", ""), good, naming="empty.json")
        self.refused(
            "compare", good, self.write("cut.json", good.read_text()[:50]), naming="cut.json:1"
        )
        with open(self.folder / "huge.json", "wb") as huge:
            huge.truncate(257 << 20)
        self.refused("compare", good, "huge.json", naming="256 MB")

    def test_names_stay_text_in_json(self):
        files = self.files({n: [1] for n in AWKWARD}, {n: [1] for n in AWKWARD})
        self.assertEqual(list(self.verdicts("compare", *files)), AWKWARD)

    def test_names_stay_text_on_a_terminal(self):
        text = self.awkward("text")
        self.assertIn("bell", text)
        self.assertIsNone(re.search(r"[\a\x1b]|^::", text, re.MULTILINE))

    def test_no_mention_or_address_is_live_in_markdown(self):
        text = "<b>@team|https://example.invalid/x www.example.invalid #1 :tada:"
        run = json.loads(results({"BM " + text: [100]}))
        run["benchmarks"][0]["label"] = text
        self.write("run.json", json.dumps(run))
        page = self.spikebench("compare", "run.json", "run.json", "--format=markdown").stdout
        self.assertEqual(page.count("`@team`"), 2)
        self.assertNotRegex(re.sub("`[^`]*`", "", page), "@|example|#1|tada")

    def test_another_clock_speed_is_not_another_machine(self):
        for name, mhz in (("a", 3100), ("b", 800)):
            self.write(name, results({"BM": [100]}, {"num_cpus": 8, "mhz_per_cpu": mhz}))
        self.assertEqual(self.json("compare", "a", "b")["warnings"], [])

    def test_too_little_memory_is_not_blamed_on_the_file(self):
        if is_sanitized():
            return
        self.write("rows", results({f"BM/{i}": [100] for i in range(60_000)}))
        answers = set()
        for megabytes in range(70, 150, 8):
            limited = f'ulimit -v {megabytes * 1024}; "$0" compare rows rows 2>&1 >/dev/null; true'
            answers.add(self.run_program(["sh", "-c", limited, BIN / "spikebench"]).stdout)
        self.assertIn("spikebench: out of memory\n", answers)
        self.assertEqual([answer for answer in answers if "rows" in answer], [])

    def test_names_stay_text_in_markdown(self):
        rows = [line for line in self.awkward("markdown").splitlines() if line.startswith("|")]
        self.assertEqual([len(re.findall(r"(?<!\\)\|", row)) for row in rows], [9] * 8)
        self.assertIn("f&lt;int, &amp;x&gt;", rows[3])
        self.assertIn("`@all`", rows[7])

    def test_names_stay_text_in_junit(self):
        suite = ElementTree.fromstring(self.awkward("junit")).find("testsuite")
        self.assertEqual(suite.get("failures"), "6")
        self.assertEqual([case.get("name") for case in suite][:3], AWKWARD[:3])

    def test_names_stay_text_in_csv(self):
        names = [row["name"] for row in csv.DictReader(io.StringIO(self.awkward("csv")))]
        self.assertEqual(names[:3], ["a|b", "f<int, &x>", "'=SUM(A1)"])
        self.assertEqual(names[4:], [AWKWARD[4], "'@all"])

    def test_a_name_cannot_start_an_annotation_of_its_own(self):
        files = self.files({n: [1] for n in AWKWARD}, {n: [3] for n in AWKWARD})
        self.spikebench("compare", *files, "--out", "out", code=1)
        lines = (self.folder / "out/annotations.txt").read_text().splitlines()
        self.assertEqual([line[:26] for line in lines], ["::error title=spikebench::"] * 6)
