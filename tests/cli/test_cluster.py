"""`cluster` and the mpi benchmarks, on one to four real ranks of this machine."""

import json
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

from harness import BIN, POCL, SOURCE, CommandTest, built_with

KERNEL = "izhikevich/simd/best/f32"


class ClusterTest(CommandTest):
    def setUp(self):
        super().setUp()
        # Open MPI leaks from plug-ins that it has unloaded, which no suppression can name.
        self.env["ASAN_OPTIONS"] = "detect_leaks=0"

    def config(self, **keys):
        return self.write("job.json", json.dumps({"kernel": KERNEL, "size": 1000} | keys, indent=1))

    def cluster(self, **keys):
        return self.json("cluster", self.config(**keys))


class AnyNumberOfRanks(ClusterTest):
    def test_gives_the_same_spikes(self):
        runs = [self.cluster(ranks=ranks, size=1001, steps=70) for ranks in (1, 2, 3, 4)]
        runs.append(
            self.cluster(ranks=3, size=1001, steps=70, kernel="izhikevich/simd/best_fused/f32")
        )
        self.assertEqual(len({(run["spikes"], run["spike_checksum"]) for run in runs}), 1)
        self.assertGreater(runs[0]["spikes"], 100)
        self.assertEqual([rank["share"] for rank in runs[3]["ranks"]], [256, 256, 256, 233])

    def test_may_be_more_than_the_neurons(self):
        one, four = (self.cluster(ranks=ranks, size=3, steps=2000) for ranks in (1, 4))
        self.assertEqual(one["spike_checksum"], four["spike_checksum"])
        self.assertGreater(one["spikes"], 0)
        self.assertEqual(sorted(rank["share"] for rank in four["ranks"]), [0, 0, 0, 3])

    def test_gives_a_circuit_the_spikes_of_simulate(self):
        kernel = "brunel/simd/best/f32"
        alone = self.json("simulate", kernel, "--neurons=3001", "--steps=200", "--set=g=6")
        self.assertGreater(alone["spikes"], 100)
        job = {"workload": "circuit", "kernel": kernel, "size": 3001, "steps": 200, "set": ["g=6"]}
        for ranks in (1, 3):
            run = self.cluster(ranks=ranks, **job)
            self.assertEqual(run["spike_checksum"], alone["spike_checksum"])

    def test_gives_the_answers_of_recognize(self):
        self.spikebench("glyphs", "glyphs")
        alone = self.json(
            "recognize", "glyphs/K.png", "glyphs/7.png", "--side=48", "--kernel", KERNEL
        )
        expected = [(one["label"], one["step"]) for one in alone["results"]]
        self.assertEqual([label for label, _ in expected], ["K", "7"])
        for ranks in (1, 3):
            run = self.cluster(workload="network", size=48 * 48, glyphs=["K", "7"], ranks=ranks)
            self.assertEqual([(one["label"], one["step"]) for one in run["results"]], expected)

    def test_gives_the_same_estimate_for_a_seed(self):
        job = {
            "workload": "monte_carlo",
            "size": 301,
            "steps": 800,
            "currents": [3, 10],
            "noise": 3,
        }
        one, four = (self.cluster(ranks=ranks, **job)["estimates"] for ranks in (1, 4))
        self.assertEqual(one, four)
        self.assertNotEqual(one, self.cluster(seed=1, **job)["estimates"])
        self.assertTrue(
            one[0]["rate_low_hz"]
            < one[0]["rate_hz"]
            < one[0]["rate_high_hz"]
            < one[1]["rate_low_hz"]
        )

    def test_without_noise_fires_as_brian2_does(self):
        # tests/data/reference_spikes.tsv has 5 spikes in these 200 ms, which is 25 Hz.
        run = self.cluster(
            workload="monte_carlo", size=3, steps=800, currents=[10], noise=0, ranks=4
        )
        (estimate,) = run["estimates"]
        self.assertEqual([estimate[f"rate{end}_hz"] for end in ("_low", "", "_high")], [25] * 3)

    def test_may_differ_in_their_kernels(self):
        ranks = [
            "izhikevich/scalar/naive/f64",
            {"kernel": "izhikevich/openmp/best/f64", "threads": 2},
        ]
        if built_with("opencl") and POCL.exists():
            ranks.append("izhikevich/opencl/best/f64")
        mixed = self.cluster(ranks=ranks, size=20000, steps=20)
        alone = self.cluster(kernel=ranks[0], size=20000, steps=20)
        self.assertEqual(mixed["spike_checksum"], alone["spike_checksum"])
        self.assertGreater(alone["spikes"], 0)
        self.assertEqual(sum(rank["share"] for rank in mixed["ranks"]), 20000)


class Failures(ClusterTest):
    def test_a_rank_that_throws_is_named_and_nothing_is_stored(self):
        job = self.config(
            kernel="hodgkin_huxley/simd/vector/f32",
            workload="monte_carlo",
            currents=[1e9],
            steps=99,
            ranks=2,
        )
        done = self.spikebench("cluster", job, "--out=result.json", code=1)
        self.assertRegex(done.stderr, "rank [01] failed on .*not finite")
        self.assertFalse((self.folder / "result.json").exists())

    def test_a_rank_that_dies_ends_the_job(self):
        # Each rank starts through this script, in which rank 1 first writes down its process id.
        note = '[ "$OMPI_COMM_WORLD_RANK" = 1 ] && echo $$ >pid.new && mv pid.new pid'
        rank = self.write(
            "rank", f'#!/bin/sh\n{note}\nexec {shlex.quote(str(BIN / "spikebench-mpi"))} "$@"\n'
        )
        rank.chmod(0o755)
        job = self.config(ranks=3, steps=10**9, program=str(rank))
        command = [BIN / "spikebench", "cluster", job, "--out=result.json"]
        with subprocess.Popen(
            command, cwd=self.folder, env=self.env, stderr=subprocess.PIPE, text=True
        ) as process:
            while not (self.folder / "pid").exists() and process.poll() is None:
                time.sleep(0.05)
            os.kill(int((self.folder / "pid").read_text()), signal.SIGKILL)
            # Whether mpirun names the rank depends on how far the others have started.
            self.assertRegex(process.stderr.read(), "(rank 1 .*|a rank )exited on signal 9")
        self.assertEqual(process.returncode, 1)
        self.assertFalse((self.folder / "result.json").exists())

    def failures_under_mpirun(self, words, end):
        """Returns what `cluster` and a benchmark say of an mpirun that prints this and ends so."""
        self.write("bin/mpirun", f"#!/bin/sh\necho '{words}' >&2\n{end}\n").chmod(0o755)
        self.env["PATH"] = f"{self.folder / 'bin'}:{self.env['PATH']}"
        yield self.spikebench("cluster", self.config(), code=1).stderr
        row = "^step/izhikevich/mpi/best/f32/n:9216/ranks:1/manual_time"
        done = self.spikebench("run", "--filter", row, "--processes=1", code=1)
        yield " ".join((done.stdout + done.stderr).split())

    def test_an_mpirun_that_hangs_after_a_lost_rank_is_stopped(self):
        words = "mpirun noticed that process rank 1 exited on signal 9 (Killed)."
        self.assertIn("rank 1 exited", next(self.failures_under_mpirun(words, "exec sleep 3600")))

    def test_the_signal_is_named_when_mpirun_forgets_the_rank(self):
        words = "Primary job  terminated normally, but 1 process returned\na non-zero exit code."
        for message in self.failures_under_mpirun(words, "exit 139"):
            self.assertIn("a rank exited on signal 11 (Segmentation fault)", message)

    def test_an_exit_code_of_mpirun_itself_is_no_signal(self):
        for message in self.failures_under_mpirun("unable to find the executable", "exit 134"):
            self.assertIn("mpirun failed: unable to find the executable", message)

    def test_a_mistake_is_named_with_its_key_and_place(self):
        for keys, naming in (
            ({"sise": 1}, "sise"),
            ({"size": 0}, "size"),
            ({"ranks": [KERNEL, {"threads": "two"}]}, "ranks[1]: threads"),
            ({"ranks": [KERNEL, "wilson/simd/best/f32"]}, "one model"),
            ({"kernel": "izhikevich/simd/bset/f32"}, f"did you mean '{KERNEL}'"),
            ({"workload": "network"}, "multiple of 24"),
            ({"noise": 1}, "monte_carlo"),
            ({"hosts": ["a; touch b"]}, "hosts[0]"),
            ({"hosts": ["-oProxyCommand=x"]}, "no host name"),
        ):
            self.refused("cluster", self.config(**keys), "--dry-run", naming=naming)
        self.refused("cluster", self.config(), "--out=job.json", naming="would be lost")

    def test_without_mpirun_its_rows_are_skipped(self):
        self.env["PATH"] = str(self.folder)
        self.assertNotIn("/mpi/", self.spikebench("list").stdout)
        self.refused("cluster", self.config(), naming="no mpirun")


class Commands(ClusterTest):
    def test_a_dry_run_survives_a_shell(self):
        job = self.config(hosts=["a", "b"], ranks=3, program="/opt/it's here'")
        words = self.json("cluster", job, "--dry-run")["command"]
        self.assertEqual(shlex.split(self.spikebench("cluster", job, "--dry-run").stdout), words)
        self.assertRegex(" ".join(words), "-np 2 --host a:2 /opt/it's here' .* : -np 1 --host b:1 ")

    def test_the_examples_are_valid(self):
        examples = list(Path(SOURCE, "examples/cluster").glob("*.json"))
        self.assertEqual(len(examples), 4)
        for example in examples:
            if built_with("cuda") or "/cuda/" not in example.read_text():
                self.assertIn("mpirun", self.spikebench("cluster", example, "--dry-run").stdout)

    def test_a_users_function_is_lifted(self):
        words = self.json("cluster", self.config(ranks=3), "--dry-run")["command"]
        mpirun = words[: words.index("-np") + 2]
        for limit, primes in ((100000, 9592), (2, 0)):
            done = self.run_program([*mpirun, BIN / "testing/count_primes", limit])
            self.assertEqual(done.stdout, f"{primes} primes below {limit}\n")

    def test_the_ladder_and_the_ceilings_are_benchmarks(self):
        pick = "izhikevich/mpi/.*/f32/n:576/ranks:2/|ceiling/[a-z]+/mpi/bytes:(8|4096)/ranks:2/"
        suite = [BIN / "spikebench-suite", "--benchmark_min_time=0", "--benchmark_format=json"]
        done = self.run_program([*suite, "--benchmark_filter=" + pick])
        rows = json.loads(done.stdout)["benchmarks"]
        rows = {row["name"].removesuffix("/manual_time"): row for row in rows}
        self.assertEqual(len(rows), 16)
        strong = "step/izhikevich/mpi/best/f32/n:576/ranks:2"
        self.assertEqual(
            [rows[name]["updates"] for name in (strong, strong + "/scaling:weak")], [9216, 18432]
        )
        (timed,) = self.json("run", "--processes=1", "--filter", strong + "/manual")["benchmarks"]
        self.assertGreater(min(timed["work_ns"], timed["communication_ns"]), 0)
        by_hand, generic = (
            rows[f"network/izhikevich/mpi/{v}/f32/n:576/ranks:2"] for v in ("by_hand", "best")
        )
        self.assertEqual(by_hand["events"], generic["events"])
        self.assertGreater(generic["events"], 0)
