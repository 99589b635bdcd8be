"""The steps that the GitHub Action, the GitLab template and the workflows run."""

import os
import re
import shutil
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

from harness import BIN, SOURCE, RepositoryTest, results


class CiScripts(RepositoryTest):
    def setUp(self):
        super().setUp()
        self.env["SPIKEBENCH"] = str(BIN / "spikebench")

    def arguments(self, **variables):
        """What run-gate passes to spikebench."""
        recorder = self.write("recorder", '#!/bin/sh\nprintf "%s\\n" "$@"\n')
        recorder.chmod(0o755)
        command = [f"{name}={value}" for name, value in variables.items()]
        command = ["env", f"SPIKEBENCH={recorder}", *command, SOURCE / "ci/run-gate"]
        return self.run_program(command, 0, self.repo).stdout.splitlines()

    def pull_request(self, **acts):
        self.env["SPIKEBENCH_BASE"] = self.commit(**dict.fromkeys(acts, 10))
        self.commit(**acts)
        self.env |= {"GITHUB_ACTIONS": "true", "SPIKEBENCH_OUT": str(self.folder / "out")}
        self.env["GITHUB_STEP_SUMMARY"] = str(self.write("summary", ""))
        self.env["GITHUB_OUTPUT"] = str(self.write("output", ""))
        return self.shallow_clone("main")

    def test_a_planted_slowdown_fails_with_a_summary_an_annotation_and_reports(self):
        done = self.run_program([SOURCE / "ci/run-gate"], 1, self.pull_request(a=11, b=10))
        self.assertIn("\n::error title=spikebench::a/manual_time: slower, +10.0%", done.stdout)
        self.assertIn("**slower**", (self.folder / "summary").read_text())
        self.assertEqual((self.folder / "output").read_text(), "verdict=regression\n")
        suite = ElementTree.parse(self.folder / "out/junit.xml").getroot()[0]
        self.assertEqual(suite.get("failures"), "1")
        self.assertIn("slower, +10.0%", suite.find("testcase/failure").text)

    def test_shards_leave_the_one_report_to_the_job_that_merges_them(self):
        clone = self.pull_request(a=11, b=10, c=10)
        codes = []
        for number in (1, 2, 3, 4):  # One has no benchmark.
            shard = {"SPIKEBENCH_SHARD": f"{number}/4", "SPIKEBENCH_OUT": f"../shards/{number}"}
            done = subprocess.run(
                SOURCE / "ci/run-gate", cwd=clone, env=self.env | shard, check=False
            )
            codes.append(done.returncode)
        self.assertEqual(sorted(codes), [0, 0, 0, 1])
        self.assertEqual((self.folder / "summary").read_text(), "")
        self.env["SPIKEBENCH_MERGE"] = "shards"
        self.run_program([SOURCE / "ci/run-gate"], 1)
        self.assertIn("Regression: 1 slower, 2 same.", (self.folder / "summary").read_text())
        shutil.rmtree(self.folder / f"shards/{codes.index(1) + 1}")
        self.assertIn("of 4 is missing", self.run_program([SOURCE / "ci/run-gate"], 3).stdout)
        shutil.rmtree(self.folder / "shards")
        self.assertIn("no shard to merge", self.run_program([SOURCE / "ci/run-gate"], 2).stdout)

    def test_a_test_merge_is_not_blamed_for_what_main_gained_meanwhile(self):
        self.env["EVENT_BASE"] = self.commit(a=10)
        self.pull_request(a=20)
        self.env |= {"SPIKEBENCH_BASE": "", "GITHUB_EVENT_NAME": "pull_request"}
        self.env["GITHUB_SHA"] = self.commit(a=20)
        self.run_program([SOURCE / "ci/run-gate"], 0, self.repo)

    def test_a_gitlab_merge_is_measured_against_the_target_that_it_holds(self):
        self.env["CI_MERGE_REQUEST_DIFF_BASE_SHA"] = self.commit(a=10)
        target = self.commit(a=20)
        self.commit(a=20)
        self.run_program([SOURCE / "ci/run-gate"], 1, self.repo)
        self.env["CI_MERGE_REQUEST_TARGET_BRANCH_SHA"] = target
        self.run_program([SOURCE / "ci/run-gate"], 0, self.repo)

    def test_an_input_is_never_run_as_a_command(self):
        clone = self.pull_request(a=10, b=20)  # It passes only if the filter leaves b out.
        self.env["SPIKEBENCH_FILTER"] = "^a/|$(touch run)`touch run`\"; touch run; '"
        self.run_program([SOURCE / "ci/run-gate"], 0, clone)
        self.assertEqual(list(self.folder.rglob("run")), [])

    def test_a_gate_that_cannot_run_says_so_in_the_summary(self):
        clone = self.pull_request(a=10)
        self.env["SPIKEBENCH_BUILD"] = "false"
        self.run_program([SOURCE / "ci/run-gate"], 2, clone)
        self.assertIn("could not run", (self.folder / "summary").read_text())

    def test_an_event_without_a_base_is_an_error_and_no_regression(self):
        clone = self.pull_request(a=10)
        del self.env["SPIKEBENCH_BASE"]
        self.assertIn("input 'base'", self.run_program([SOURCE / "ci/run-gate"], 2, clone).stdout)
        self.assertEqual((self.folder / "output").read_text(), "verdict=error\n")

    def test_passes_each_line_of_program_and_the_exclusion(self):
        passed = self.arguments(
            SPIKEBENCH_BASE="main",
            SPIKEBENCH_PROGRAM="*\n\n  build/my bench \r\n-x\n",
            SPIKEBENCH_EXCLUDE="slow|$(big)",
        )
        programs = ["--program=*", "--program=build/my bench", "--program=-x"]
        self.assertEqual(passed[4:], ["--exclude=slow|$(big)", *programs])

    def test_a_push_has_the_same_base_on_github_and_gitlab(self):
        before, nothing = "0a" * 20, "0" * 40
        for branch, protected, earlier, base in (
            ("main", "false", before, before),
            ("main", "true", nothing, "HEAD^"),
            ("stable", "true", before, before),
            ("stable", "true", nothing, "origin/main"),
            ("topic", "false", before, "origin/main"),
        ):
            github = self.arguments(
                GITHUB_EVENT_NAME="push",
                GITHUB_REF_NAME=branch,
                GITHUB_REF_PROTECTED=protected,
                EVENT_BEFORE=earlier,
                EVENT_DEFAULT_BRANCH="main",
            )
            gitlab = self.arguments(
                CI_COMMIT_BRANCH=branch,
                CI_COMMIT_REF_PROTECTED=protected,
                CI_COMMIT_BEFORE_SHA=earlier,
                CI_DEFAULT_BRANCH="main",
            )
            self.assertEqual(gitlab[1], f"--against={base}")
            # On GitHub, a ruleset makes a topic branch protected too.
            self.assertEqual(github[1], f"--against={base if branch == 'main' else 'origin/main'}")

    def test_a_reused_clone_asks_the_remote_where_the_base_is(self):
        self.commit(a=10)
        self.git("clone", "--quiet", self.repo, "../clone")
        self.commit(a=20)
        self.git("switch", "--quiet", "--create", "topic")
        self.commit("Innocent", a=20)
        clone = self.folder / "clone"
        self.git("fetch", "--quiet", "origin", "topic", cwd=clone)
        self.git("switch", "--quiet", "--detach", "FETCH_HEAD", cwd=clone)
        for base in ("origin/main", "main"):
            self.env["SPIKEBENCH_BASE"] = base
            self.run_program([SOURCE / "ci/run-gate"], 0, clone)
        self.git("remote", "set-url", "origin", self.folder / "nowhere", cwd=clone)
        done = self.run_program([SOURCE / "ci/run-gate"], 1, clone)
        self.assertIn("main may be out of date", done.stdout)

    def test_a_merge_group_is_measured_against_its_parent(self):
        self.commit(a=20)
        clone = self.pull_request(a=12)
        self.env |= {"EVENT_BASE": self.env.pop("SPIKEBENCH_BASE")}
        self.env["GITHUB_EVENT_NAME"] = "merge_group"
        self.assertIn("+20.0%", self.run_program([SOURCE / "ci/run-gate"], 1, clone).stdout)

    def test_a_later_push_does_not_hide_a_branchs_slowdown(self):
        self.commit(a=10)
        self.git("switch", "--quiet", "--create", "topic")
        self.env["CI_COMMIT_BEFORE_SHA"] = self.commit(a=12)
        self.commit(a=12)
        self.env |= {"CI": "true", "CI_COMMIT_BRANCH": "topic", "CI_DEFAULT_BRANCH": "main"}
        self.run_program([SOURCE / "ci/run-gate"], 1, self.shallow_clone("topic"))

    def test_a_branch_without_commits_of_its_own_does_not_fail(self):
        self.commit(a=10)
        self.git("branch", "topic")
        self.commit(a=5)
        self.env |= {"CI": "true", "CI_COMMIT_BRANCH": "topic", "CI_DEFAULT_BRANCH": "main"}
        clone = self.shallow_clone("topic")
        done = self.run_program([SOURCE / "ci/run-gate"], 0, clone)
        self.assertIn("no commits of its own", done.stdout)
        shard = ("SPIKEBENCH_SHARD=1/2", "SPIKEBENCH_OUT=shards/1")
        self.run_program(["env", *shard, SOURCE / "ci/run-gate"], 0, clone)
        self.run_program(["env", "SPIKEBENCH_MERGE=shards", SOURCE / "ci/run-gate"], 0, clone)
        self.env["SPIKEBENCH_BASE"] = "HEAD"
        self.run_program([SOURCE / "ci/run-gate"], 2, clone)

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a folder away")
    def test_works_in_a_checkout_of_another_user_and_changes_no_settings(self):
        self.commit(a=10)
        self.git("clone", "--quiet", ".", "../library")
        self.git("-c", "protocol.file.allow=always", "submodule", "add", "../library", "library")
        self.env["SPIKEBENCH_BASE"] = self.commit(a=10)
        self.commit(a=12)
        settings = self.write("settings", "[my]\nsetting = kept\n")
        self.env["GIT_CONFIG_GLOBAL"] = str(settings)
        self.env["SPIKEBENCH_BUILD"] = 'git config my.setting && cp "$SCRIPTED" bench'
        self.run_program(["chown", "-R", "12345", self.repo])
        self.refused("gate", "--against=HEAD^", naming="safe.directory", cwd=self.repo)
        self.run_program([SOURCE / "ci/run-gate"], 1, self.repo)
        self.assertEqual(settings.read_text(), "[my]\nsetting = kept\n")

    def test_the_next_job_builds_only_its_own_side(self):
        self.pull_request(a=12)
        cache = self.folder / "cache"
        self.env["SPIKEBENCH_CACHE"] = str(cache)

        def builds_of_a_job(code=1):
            shutil.rmtree(self.folder / "clone")
            self.write("builds", "")
            self.run_program([SOURCE / "ci/run-gate"], code, self.shallow_clone("main"))
            return (self.folder / "builds").read_text().count("\n")

        self.assertEqual([builds_of_a_job(), builds_of_a_job()], [2, 1])
        (kept,) = cache.iterdir()
        kept.rename(cache / "base-of-another-machine")
        self.assertEqual(builds_of_a_job(), 2)
        self.env["SPIKEBENCH_BASE"] = self.git("rev-parse", "HEAD")
        self.commit(a=12)
        self.assertEqual(builds_of_a_job(code=0), 2)
        (tree,) = cache.glob("*/*.built")
        self.assertTrue(tree.name.startswith(self.env["SPIKEBENCH_BASE"][:12]))
        self.assertIn(f"base-build={tree.stem}\n", (self.folder / "output").read_text())

    def test_the_gitlab_template_makes_no_merge_request_pipeline(self):
        """GitLab makes no pipeline that would hold only jobs of the stage .post."""
        template = (SOURCE / "ci/gitlab.yml").read_text()
        self.assertIn("\n  stage: .post\n", template)
        self.assertNotIn("\nworkflow:", template)
        rules = re.search(r"  rules:\n((?:    .*\n)+)", template)[1].splitlines()
        for rule in rules:
            self.assertRegex(rule, r'if: \$CI_COMMIT_BRANCH$|&& \$CI_JOB_STAGE == "\.post"$')

    def test_the_gitlab_template_fetches_a_branch_or_a_commit(self):
        for name in ("get-gate", "run-gate"):
            self.write(f"repo/ci/{name}", "#!/bin/sh\necho first\n").chmod(0o755)
        first = self.commit()
        self.write("repo/ci/run-gate", "#!/bin/sh\necho second\n")
        self.commit()
        job = (SOURCE / "ci/gitlab.yml").read_text().split("script:")[1].split("artifacts:")[0]
        self.env |= {"SPIKEBENCH_URL": self.repo.as_uri(), "TMPDIR": str(self.folder)}
        for ref, expected in {first: "first", "main": "second"}.items():
            self.env["SPIKEBENCH_REF"] = ref
            done = self.run_program(["sh", "-ec", job.replace("\n    - ", "\n")])
            self.assertEqual(done.stdout.split()[-1], expected)

    def test_two_jobs_record_history_on_a_new_data_branch_at_once(self):
        self.commit()
        self.git("clone", "--quiet", "--bare", ".", "../remote")

        def job(time):
            self.git(
                "clone", "--quiet", "--depth=1", (self.folder / "remote").as_uri(), f"../job{time}"
            )
            file = self.write(f"{time}.json", results({"a": [time]}))
            self.run_program([SOURCE / "ci/record-history", file], cwd=self.folder / f"job{time}")

        with ThreadPoolExecutor(2) as pool:
            list(pool.map(job, (10, 30)))
        self.git("clone", "--quiet", "--branch=benchmark-history", "../remote", "../data")
        self.assertEqual(self.json("history", "--history=data")["series"][0]["times_ns"], [20])
        self.assertFalse((self.folder / "data/ci").exists())
