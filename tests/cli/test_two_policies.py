"""A change is judged by the stricter of its own policy and its base's."""

import json

from harness import RepositoryTest

GATE = ("gate", "--against=HEAD")
LOOSER = {
    "threshold": {"threshold": "500%"},
    "override": {"overrides": [{"match": "^a", "threshold": "500%"}]},
    "exclude": {"exclude": "^a"},
    "filter": {"filter": "^b"},
    "argument": {"environment": {"BENCHMARK_FILTER": "^b"}},
    "rename": {"renames": [{"from": "a", "to": "c"}], "exclude": "^c"},
}


class TwoPolicies(RepositoryTest):
    def change(self, **acts):
        self.write("repo/bench.script", "".join(f"{a}\t{b}\n" for a, b in acts.items()))

    def gate(self, *more, code=0):
        return self.rows(*GATE, *more, code=code, cwd=self.repo)

    def test_a_looser_policy_applies_once_it_is_merged(self):
        first = self.commit(a=10, b=10)
        for name, keys in LOOSER.items():
            with self.subTest(name):
                self.git("reset", "--quiet", "--hard", first)
                self.policy(**keys)
                self.gate("--strict")
                self.change(a=20, b=10)
                self.assertEqual(self.gate(code=1)["a"]["verdict"], "slower")
                self.commit(a=10, b=10)
                self.change(a=20, b=10)
                self.gate()

    def test_a_stricter_policy_applies_at_once(self):
        self.policy(threshold="50%", exclude="^b")
        self.commit(a=10, b=10)
        self.policy()
        self.change(a=11, b=11)
        self.assertEqual([row["verdict"] for row in self.gate(code=1).values()], ["slower"] * 2)

    def test_a_renamed_benchmark_keeps_its_threshold(self):
        self.policy(overrides=[{"match": "^a", "threshold": "1%"}])
        self.commit(a=10)
        self.policy(renames=[{"from": "a", "to": "z"}])
        self.change(z=10.2)
        self.assertEqual(self.gate(code=1)["z"]["threshold"], 0.01)

    def test_a_new_benchmark_may_be_excluded_by_the_change_that_adds_it(self):
        self.commit(a=10)
        self.policy(exclude="^b")
        self.change(a=10, b="crash")
        self.assertEqual(list(self.gate()), ["a"])

    def test_a_counter_and_a_program_stay_gated(self):
        build = 'cp "$SCRIPTED" bench && cp "$SCRIPTED" other'
        rule = {"name": "allocations", "better": "lower"}
        self.policy(build=build, program=["bench", "other"], counters=[rule])
        self.write("repo/other.script", "o\t10\n")
        self.commit(a="counts 10 1")
        self.policy(build=build)
        self.write("repo/other.script", "o\t20\n")
        self.change(a="counts 10 2")
        summary = self.json(*GATE, code=1, cwd=self.repo)["summary"]
        self.assertEqual(summary, "Regression: 1 slower, 1 with a worse counter.")
        self.policy()
        self.assertEqual(self.gate(code=1)["o"]["verdict"], "missing")

    def test_a_removal_needs_its_reason(self):
        self.commit(a=10, b=10)
        self.change(a=10)
        self.policy(removals=["b"])
        self.assertEqual(self.gate(code=1)["b"]["note"], "its removal needs a reason")
        self.policy(removals=[{"name": "b", "reason": "its feature is gone"}])
        self.assertTrue(self.gate()["b"]["accepted"])

    def test_what_the_call_itself_chooses_goes_for_both(self):
        self.commit(a=10, b=10)
        self.change(a=20, b=10)
        self.gate("--threshold=500%")
        self.gate("--filter=^b")
        policy = json.loads((self.repo / "ci/gate.json").read_text()) | LOOSER["threshold"]
        self.assertNotIn(
            "edits the policy",
            self.spikebench(
                *GATE, "--policy", self.write("own.json", json.dumps(policy)), cwd=self.repo
            ).stdout,
        )
        self.write("repo/moved.json", json.dumps(policy))
        self.git("add", "moved.json")
        self.gate("--policy=moved.json", code=1)

    def test_merged_shards_keep_the_stricter_policy(self):
        self.commit(a=10, b=10)
        self.policy(threshold="500%")
        self.change(a=20, b=20)
        for number in (1, 2):
            self.gate(f"--shard={number}/2", f"--out=../{number}", code=1)
        self.assertEqual(
            self.json("gate", "--merge", 1, 2, code=1)["summary"], "Regression: 2 slower."
        )

    def test_a_rename_that_is_not_applied_is_named(self):
        self.commit(a=10, b=10)
        self.policy(renames=[{"from": "a", "to": "b"}])
        (warning,) = [
            line for line in self.json(*GATE, cwd=self.repo)["warnings"] if "policy" in line
        ]
        self.assertIn("renames a/manual_time to b/manual_time, which was not applied", warning)
