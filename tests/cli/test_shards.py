"""A run that is split with --shard, and joined with `gate --merge`."""

import json
import shutil

from harness import BIN, MANUAL, CommandTest, RepositoryTest, script

ACTS = dict.fromkeys("abcde", 10)
FOLDERS = ("out1", "out2")


class Shards(CommandTest):
    def split(self, *call, codes=(0, 0)):
        for number, code in enumerate(codes, 1):
            self.spikebench(*call, f"--shard={number}/2", f"--out=out{number}", code=code)

    def summary(self, *folders, code):
        return self.json("gate", "--merge", *folders, code=code)["summary"]

    def test_merged_shards_say_what_one_run_says(self):
        self.program("old", **ACTS, gone=10)
        self.program("new", **ACTS | {"a": 12, "added": 10})
        whole = self.rows("gate", "old", "new", code=1)
        for number in (1, 2):
            call = f'"$0" gate old new --shard={number}/2 --out=out{number}; test $? -le 1'
            self.run_program(["sh", "-c", call, BIN / "spikebench"])
        for program in ("old", "new"):
            (self.folder / program).unlink()
        merged = self.rows("gate", "--merge", *FOLDERS, "--out=all", code=1)
        for key in ("verdict", "ratio", "new_command"):
            self.assertEqual(
                {name: row.get(key) for name, row in merged.items()},
                {name: row.get(key) for name, row in whole.items()},
            )
        self.assertIn("1 slower", (self.folder / "all/report.md").read_text())
        self.assertEqual(self.rows("gate", "--merge", "all", code=1), merged)

    def test_a_shard_that_is_lost_damaged_twice_there_or_foreign_never_passes(self):
        self.program("old", **ACTS)
        self.program("new", **ACTS)
        self.split("gate", "old", "new")
        self.assertEqual(self.summary(*FOLDERS, code=0), "Pass: 5 same.")
        self.assertIn("shard 2 of 2 is missing", self.summary("out1", code=3))
        self.assertIn("absent/samples.jsonl", self.summary(*FOLDERS, "absent", code=3))
        self.assertIn("shard 1 of 2 is given twice", self.summary(*FOLDERS, "out1", code=3))
        self.write("cut/samples.jsonl", (self.folder / "out2/samples.jsonl").read_text()[:2000])
        self.assertIn("cut/samples.jsonl", self.summary("out1", "cut", code=3))
        self.program("new", **ACTS | {"a": 10.1})
        self.spikebench("gate", "old", "new", "--shard=2/2", "--out=other")
        self.assertIn("in other is from other commits", self.summary("out1", "other", code=3))

    def test_check_is_split_too_and_a_shard_saves_no_baseline(self):
        program = ("--program", self.program("bench", **ACTS), "--baselines=store")
        self.split("check", *program, codes=(3, 3))
        self.assertRegex(self.summary(*FOLDERS, code=3), "^Not compared: there is no baseline")
        self.assertEqual(list(self.folder.glob("store/**/*.json")), [])
        self.spikebench("baseline", "save", *program)
        self.program("bench", **dict.fromkeys(ACTS, 11))
        self.split("check", *program, codes=(1, 1))
        self.assertEqual(self.summary(*FOLDERS, code=1), "Regression: 5 slower.")

    def test_wrong_calls_name_their_cause(self):
        self.program("old", **ACTS)
        for shard in ("0/2", "3/2", "2", "1/x", "1/99999999999999999999"):
            self.refused("gate", "old", "old", "--shard", shard, naming="--shard takes K/N")
        self.refused("gate", "--merge", "absent", naming="no shard to merge")
        self.split("gate", "old", "old")
        merge = ("gate", "--merge", *FOLDERS)
        self.refused(*merge, "--filter=a", naming="measures nothing")
        self.refused(*merge, "--threshold=9%", naming="another policy or threshold")
        self.write("policy.json", json.dumps({"removals": ["a"]}))
        self.refused(*merge, "--policy=policy.json", naming="another policy or threshold")
        self.refused(*merge, "--out=out1", naming="out1/samples.jsonl")
        self.spikebench(*merge, "--threshold=3%")


class ShardsOfCommits(RepositoryTest):
    def test_shards_from_different_clones_belong_together_only_for_the_same_commits(self):
        self.commit(**ACTS)
        self.commit(**ACTS)
        shutil.copytree(self.repo, self.folder / "clone")
        call = ("gate", "--against=HEAD^")
        self.spikebench(*call, "--shard=1/2", "--out=../out1", cwd=self.repo)
        self.spikebench(*call, "--shard=2/2", "--out=../out2", cwd=self.folder / "clone")
        self.assertEqual(self.verdicts("gate", "--merge", *FOLDERS)["a" + MANUAL], "same")
        self.write("repo/bench.script", script(ACTS | {"a": 10.1}))
        self.spikebench(*call, "--shard=1/2", "--out=../out1", cwd=self.repo)
        self.assertIn("other commits", self.spikebench("gate", "--merge", *FOLDERS, code=3).stdout)
