"""Stored files under kills and full disks, and runs in awkward places."""

import json
import os
import random
import resource
import signal
import subprocess
from functools import partial

from harness import BIN, SOURCE, CommandTest
from made_up import CEILINGS, document, step

ONE = ("--filter=step/wilson/scalar/naive/f32", "--sizes=64", "--processes=1")
TUNE = ("tune", "--suite", SOURCE / "tests/cli/tunable_suite.sh", "--filter=wilson/simd/best/f32")


class StoredFiles(CommandTest):
    def store(self):
        """Runs each command that stores a file once, so that kept/ has a file of each kind."""
        self.write(
            "run.json", document([step("simd/best", n, n) for n in range(1, 400)] + CEILINGS)
        )
        for label in "AB":
            self.write(
                f"images/{label}.pgm", "P2 2 2 1\n" + {"A": "1 0 0 0", "B": "0 0 0 1"}[label]
            )
        self.calls = [
            ("baseline", "save", "--from=run.json", "--baselines=kept"),
            (
                "history",
                "add",
                "run.json",
                "--commit=abcdef1",
                "--time=1",
                "--history=kept/history",
            ),
            ("train", "images", "--model=wilson", "--out=kept/weights.json"),
            (*TUNE, "--sizes=64", "--budget=0.1", "--out=kept/tuning.json"),
        ]
        for call in self.calls:
            self.spikebench(*call)
        self.assertEqual(len(self.contents()), 4)

    def contents(self, pattern="*"):
        files = (self.folder / "kept").rglob(pattern)
        return {file: file.read_bytes() for file in files if file.is_file()}

    def start(self, call, **more):
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(
            [BIN / "spikebench", *call], cwd=self.folder, env=self.env, **streams, **more
        )


class FullDisk(StoredFiles):
    def setUp(self):
        """Makes kept/ a 1 MB disk. It is mounted in a user namespace, which needs no root."""
        super().setUp()
        mount = ["sh", "-c", 'mount -t tmpfs -o size=1m none "$0" && echo mounted && cat']
        point = self.write("disk/x", "").parent
        holder = subprocess.Popen(
            ["unshare", "--map-root-user", "--mount", *mount, point],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.addCleanup(holder.communicate)
        if not holder.stdout.readline():
            self.skipTest("this user may not mount a disk")
        (self.folder / "kept").symlink_to(f"/proc/{holder.pid}/root{point}")

    def fill(self):
        with self.assertRaises(OSError):
            (self.folder / "kept/ballast").write_bytes(bytes(2**21))

    def test_each_writer_names_it_and_loses_nothing(self):
        self.store()
        self.fill()
        files = self.contents()
        for call in self.calls:
            self.refused(*call, naming="No space left on device")
            self.assertEqual(self.contents(), files)

    def test_it_stops_a_run_before_the_measuring(self):
        self.fill()
        stderr = self.spikebench("check", *ONE, "--out=kept", code=2).stderr
        self.assertIn("No space left on device", stderr)
        self.assertNotIn("Measuring", stderr)

    def test_a_full_temporary_folder_is_no_regression(self):
        self.fill()
        self.env["TMPDIR"] = str(self.folder / "kept")
        suite = BIN / "spikebench-suite"
        for call in (("check", *ONE), ("gate", suite, suite, ONE[0])):
            self.refused(*call, naming="or set TMPDIR")


class Writers(StoredFiles):
    WRITTEN = ("cpu.json", "*-abcdef1-*.json", "weights.json", "tuning.json")
    PROBE_BYTES = 4096  # A command first writes this much, to test that the folder has room.

    def setUp(self):
        super().setUp()
        # This hides the OpenCL runtime, as PoCL's compiler would catch SIGXFSZ.
        self.env["OCL_ICD_VENDORS"] = str(self.folder)
        self.store()
        file = self.folder / "kept/tuning.json"
        tuning = json.loads(file.read_text())
        tuning["kernels"] += [tuning["kernels"][0] | {"neurons": n} for n in range(100, 200)]
        file.write_text(json.dumps(tuning))
        self.spikebench(*self.calls[-1])

    def test_a_kill_at_any_byte_of_a_write_leaves_every_file_whole(self):
        """The system kills a process as it writes past the limit on a file's size."""
        places = random.Random(1)
        for call, written in zip(self.calls, self.WRITTEN, strict=True):
            files = self.contents("*.json")
            (size,) = map(len, self.contents(written).values())
            for limit in places.sample(range(self.PROBE_BYTES, size - 20), 8):
                limits = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (limit, limit))
                with self.start(call, preexec_fn=limits) as process:
                    process.stderr.read()
                self.assertEqual(process.returncode, -signal.SIGXFSZ, (call, limit))
                self.assertEqual(self.contents("*.json"), files)
            self.spikebench(*call)

    def test_a_write_that_is_cut_short_is_named_and_loses_nothing(self):
        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (self.PROBE_BYTES, self.PROBE_BYTES))

        files = self.contents()
        for call in self.calls:
            with self.start(call, preexec_fn=limit_files, restore_signals=False) as process:
                self.assertIn("cannot write kept/", process.stderr.read())
            self.assertEqual((process.returncode, self.contents()), (2, files))

    def test_weights_never_replace_a_training_image(self):
        self.refused(
            "train", "images", "--model=wilson", "--out=images/A.pgm", naming="would be lost"
        )
        self.write("images/C.ppm", "P3 1 1 1 0 0 0")
        self.refused("train", "images", "--model=wilson", "--out=images/C.ppm", naming="be lost")

    def test_two_saves_at_once_keep_both_sets_of_rows(self):
        for i in range(6):
            self.write(f"{i}.json", document([step(f"simd/v{i}", 1, 1)]))
        for process in [
            self.start(("baseline", "save", f"--from={i}.json", "--baselines=kept"))
            for i in range(6)
        ]:
            process.communicate()
        (file,) = (self.folder / "kept").glob("*/cpu.json")
        self.assertEqual(len(json.loads(file.read_text())["benchmarks"]), 402 + 6)


class Places(CommandTest):
    def test_a_run_is_warned_of_another(self):
        self.env["TMPDIR"] = str(self.folder)
        self.assertNotIn("another spikebench", self.spikebench("run", *ONE).stderr)
        self.write("times.json", '[1, "hang"]')
        other = ("run", *ONE[:2], "--suite", SOURCE / "tests/cli/scripted_suite.py")
        heard = []

        def meanwhile():
            if (self.folder / "hanging").exists():
                heard.append(self.spikebench("run", *ONE).stderr)
            return heard

        self.interrupt(other, self.folder, meanwhile)
        self.assertIn("another spikebench", heard[0])

    def use_a_decimal_comma(self):
        characters = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
        self.write("ascii", f"CHARMAP\n{characters}END CHARMAP\n")
        numbers = 'decimal_point ","\nthousands_sep "."\ngrouping 3\n'
        self.write("numbers", f"LC_NUMERIC\n{numbers}END LC_NUMERIC\n")
        # localedef exits 1 as a warning, because the other categories are left out.
        self.run_program(["localedef", "-c", "-f", "./ascii", "-i", "./numbers", "./comma"], code=1)
        self.env |= {"LOCPATH": str(self.folder), "LC_ALL": "comma"}
        self.assertEqual(self.run_program(["printf", "%.1f", "1"]).stdout, "1,0")

    def test_accents_a_decimal_comma_no_git_and_one_core(self):
        place = self.write("mes données/x", "").parent
        taskset = self.run_program(["which", "taskset"]).stdout.strip()
        self.use_a_decimal_comma()
        self.env |= {"PATH": str(place), "TMPDIR": str(place)}
        one_core = [taskset, "-c", min(os.sched_getaffinity(0)), BIN / "spikebench"]
        for _ in range(2):
            self.run_program(
                [*one_core, "check", *ONE, "--threshold=1000.5%", "--out", place], cwd=place
            )
        self.assertEqual(
            json.loads((place / "results.json").read_text())["context"]["usable_cores"], "1"
        )

    def test_a_closed_pipe_ends_it_quietly(self):
        done = self.run_program(["sh", "-c", '"$0" list | head -n 1', BIN / "spikebench"])
        self.assertEqual((done.stdout.count("\n"), done.stderr), (1, ""))
