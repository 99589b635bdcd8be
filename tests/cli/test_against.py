"""gate --against and bisect, in scratch repositories."""

import os
import select
import shutil
import signal
import subprocess
from time import sleep

from harness import BIN, RepositoryTest, script

A = "a/manual_time"


class Against(RepositoryTest):
    def against(self, ref, *more, code=0, cwd=None):
        return self.verdicts("gate", "--against", ref, *more, code=code, cwd=cwd or self.repo)

    def state(self):
        files = {f: f.stat().st_mtime_ns for f in self.repo.rglob("*") if ".git" not in f.parts}
        return files, self.git("status", "--porcelain"), self.git("worktree", "list")

    def test_measures_uncommitted_edits_and_touches_nothing(self):
        self.commit(a=10)
        self.write("repo/bench.script", script({"a": 12}))
        before = self.state()
        self.assertEqual(self.against("HEAD", code=1, cwd=self.repo / "ci"), {A: "slower"})
        self.assertEqual(self.state(), before)

    def test_keeps_the_bases_build_and_follows_added_and_deleted_files(self):
        self.commit(a=10)
        untracked = self.write("repo/broken", "")
        self.refused("gate", "--against=HEAD", naming="build of the working tree", cwd=self.repo)
        untracked.unlink()
        self.assertEqual(self.against("HEAD"), {A: "same"})
        self.write("builds", "")
        self.against("HEAD")
        self.assertEqual((self.folder / "builds").read_text(), "\n")

    def test_in_ci_the_commit_under_test_is_no_base(self):
        self.commit(a=10)
        self.commit(a=12)
        self.env["CI"] = "true"
        self.refused("gate", "--against=main", naming="is the commit under test", cwd=self.repo)
        self.assertEqual(self.against("HEAD^", code=1), {A: "slower"})

    def test_a_change_may_rename_the_program(self):
        self.commit(a=10)
        self.policy(build='test -e timer.script && cp "$SCRIPTED" timer', program="timer")
        self.write("repo/timer.script", script({"a": 12}))
        self.assertEqual(self.against("HEAD", code=1), {A: "slower"})

    def test_a_change_may_mend_a_wrong_program(self):
        self.policy(program="bnech")
        self.commit(a=10)
        self.policy()
        self.assertEqual(self.against("HEAD"), {A: "same"})

    def test_a_failed_build_shows_its_first_error(self):
        self.commit(a=10)
        for cause in ("a.cc:1: error: no semicolon", "a.o: undefined reference to f"):
            build = f"--build=seq 100; echo {cause}; seq 100; echo collect2: error: ld; false"
            self.refused("gate", "--against=HEAD", build, naming=f"\n  {cause}", cwd=self.repo)

    def test_an_entry_that_covers_nothing_is_pointed_out(self):
        self.commit(a=10)
        self.policy(accepted=[{"name": "a.*", "max_ratio": 2, "reason": "r"}])
        self.write("repo/bench.script", script({"a": 12}))
        done = self.spikebench("gate", "--against=HEAD", code=1, cwd=self.repo)
        self.assertIn("'a.*' names no benchmark", done.stdout)

    def test_a_build_folder_that_git_does_not_ignore_stays_behind(self):
        self.commit(a=10)
        self.write("repo/broken/CMakeCache.txt", "")
        self.assertEqual(self.against("HEAD"), {A: "same"})

    def test_a_stale_program_that_git_does_not_ignore_is_not_measured(self):
        self.commit(a=10)
        shutil.copy(shutil.which("true"), self.repo / "bench")
        build = 'test -e bench || cp "$SCRIPTED" bench'
        self.assertEqual(self.against("HEAD", "--build", build), {A: "same"})

    def test_an_edit_to_the_builds_description_starts_it_afresh(self):
        self.write("repo/Makefile", script({"a": 10}))
        self.commit()
        build = 'cp "$SCRIPTED" bench; test -e cache || cp Makefile cache; cp cache bench.script'
        self.assertEqual(self.against("HEAD", "--build", build), {A: "same"})
        self.write("repo/Makefile", script({"a": 20}))
        self.assertEqual(self.against("HEAD", "--build", build, code=1), {A: "slower"})

    def test_a_name_is_never_taken_for_an_option_of_git(self):
        self.commit(a=10)
        clone = self.shallow_clone("main")
        self.refused("gate", "--against=origin/--prune", naming="does not name a commit", cwd=clone)

    def test_a_name_for_a_commit_that_is_here_does_not_cut_a_shallow_history(self):
        commits = [self.commit(a=10) for _ in range(5)]
        self.git("clone", "--quiet", "--depth=4", self.repo.as_uri(), "../clone")
        self.git("branch", "older", commits[3])
        self.against("older", cwd=self.folder / "clone")
        self.assertEqual(self.git("rev-list", "--count", "HEAD", cwd=self.folder / "clone"), "4")

    def test_an_acceptance_is_listed_and_lapses_once_it_is_merged(self):
        self.commit(a=10)
        self.policy(accepted=[{"name": "a", "max_ratio": 1.5, "reason": "more exact"}])
        self.commit(a=12)
        answer = self.json("gate", "--against", "HEAD~", cwd=self.repo)
        self.assertEqual(answer["policy_edits"], ["+ accepted a up to 1.5: more exact"])
        self.commit(a=14)
        self.assertEqual(self.against("HEAD~", code=1), {A: "slower"})

    def test_fetches_what_a_shallow_clone_lacks(self):
        first = self.commit(a=10)
        self.git("branch", "topic")
        self.commit(a=5)
        self.git("switch", "--quiet", "topic")
        self.commit(a=10.1)
        clone = self.shallow_clone("topic")
        self.assertEqual(self.against("origin/main", code=1, cwd=clone), {A: "slower"})
        self.assertEqual(self.against("main", "--merge-base", cwd=clone), {A: "same"})
        self.assertEqual(self.against(first, cwd=clone), {A: "same"})

    def test_deepens_a_shallow_clone_for_an_ancestor(self):
        for time in (10, 11, 12):
            self.commit(a=time)
        self.assertEqual(
            self.against("HEAD~2", code=1, cwd=self.shallow_clone("main")), {A: "slower"}
        )

    def test_ctrl_c_during_a_build_leaves_no_worktree(self):
        self.commit(a=10)
        before = self.state()
        call = ["gate", "--against=HEAD", "--build", 'echo >"$BUILDS"; sleep 600']
        status = self.interrupt(call, self.repo, (self.folder / "builds").read_text)
        self.assertEqual(status, -signal.SIGINT)
        self.assertEqual(self.state(), before)

    def test_a_killed_gate_leaves_no_build_and_no_temporary_folder(self):
        self.commit(a=10)
        scratch = self.folder / "scratch"
        scratch.mkdir()
        self.env["TMPDIR"] = str(scratch)
        os.mkfifo(self.folder / "held")
        build = f"(trap '' TERM; exec sleep 600) >'{self.folder}/held'; true"
        call = [BIN / "spikebench", "gate", "--against=HEAD", "--build", build]
        with (
            subprocess.Popen(call, cwd=self.repo, env=self.env) as gate,
            (self.folder / "held").open() as held,
        ):
            while not list(scratch.glob("*/group")):
                sleep(0.01)
            gate.kill()
            self.assertTrue(select.select([held], [], [], 120)[0], "the build goes on")
        for _ in range(12000):
            sleep(0.01 if list(scratch.iterdir()) else 0)
        self.assertEqual(list(scratch.iterdir()), [])

    def test_wrong_calls_name_their_cause(self):
        self.commit(a=10)
        call = ("gate", "--against")
        self.refused(*call, "nowhere", naming="'nowhere' is not a commit", cwd=self.repo)
        self.refused(
            *call, "HEAD", "--program=/bin/true", naming="from the repository's root", cwd=self.repo
        )
        self.refused(*call, "HEAD", "--program=other", naming="left no other", cwd=self.repo)
        self.env["GIT_CEILING_DIRECTORIES"] = str(self.folder.parent)
        self.refused(*call, "HEAD", naming="not a git repository")


class Bisect(RepositoryTest):
    def history(self, *times):
        """A time of None is a commit that does not build."""
        commits = []
        for time in times:
            (self.repo / "broken").unlink(missing_ok=True)
            if time is None:
                self.write("repo/broken", "")
            commits.append(self.commit(a=time, steady=10))
        return commits

    def test_names_the_commit_and_skips_those_that_do_not_build(self):
        commits = self.history(10, 10, 10.1, 13, None, 13, 13, 13)
        answer = self.json("bisect", commits[0], cwd=self.repo)
        self.assertEqual((answer["benchmark"], answer["commit"]), (A, commits[3]))
        self.assertEqual(answer["skipped"], [commits[4]])
        self.assertEqual(self.git("status", "--porcelain"), "")

    def test_names_all_that_a_broken_commit_leaves_possible(self):
        commits = self.history(10, None, 13)
        answer = self.json("bisect", commits[0], cwd=self.repo)
        self.assertEqual((answer["commit"], answer["candidates"]), (None, commits[1:]))

    def test_a_hang_counts_as_slower(self):
        commits = self.history(10, 10, "hang", "hang")
        answer = self.json("bisect", commits[0], "--timeout=3", cwd=self.repo)
        self.assertEqual((answer["commit"], answer["skipped"]), (commits[2], []))

    def test_says_so_when_nothing_is_slower(self):
        commits = self.history(10, 10)
        self.assertIn(
            "Pass: 2 same", self.spikebench("bisect", commits[0], code=3, cwd=self.repo).stdout
        )
        self.refused("bisect", *reversed(commits), naming="does not come before", cwd=self.repo)
