"""Runs the built programs in a folder of their own."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ["SPIKEBENCH_BIN"])
SOURCE = Path(__file__).resolve().parents[2]


def strict_json(text):
    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def results(times, context=None):
    """Google Benchmark JSON with a row for each of each name's times."""
    rows = [
        {"name": name, "run_type": "iteration", "real_time": t, "cpu_time": t, "time_unit": "ns"}
        for name, samples in times.items()
        for t in samples
    ]
    return json.dumps({"context": context or {}, "benchmarks": rows})


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="spike bench ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.env = {k: v for k, v in os.environ.items() if k != "CI" and not k.startswith("GIT_")}
        self.env["XDG_DATA_HOME"] = str(self.folder / "data")

    def run_program(self, command, code=0, cwd=None):
        done = subprocess.run(
            [str(word) for word in command],
            cwd=cwd or self.folder,
            env=self.env,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        self.assertEqual(done.returncode, code, done.stdout[-3000:] + done.stderr[-3000:])
        return done

    def spikebench(self, *arguments, code=0, cwd=None):
        return self.run_program([BIN / "spikebench", *arguments], code, cwd)

    def json(self, *arguments, code=0, cwd=None):
        return strict_json(self.spikebench(*arguments, "--format=json", code=code, cwd=cwd).stdout)

    def verdicts(self, *arguments, code=0, cwd=None):
        rows = self.json(*arguments, code=code, cwd=cwd)["benchmarks"]
        return {row["name"]: row["verdict"] for row in rows}

    def refused(self, *arguments, naming, cwd=None):
        done = self.spikebench(*arguments, code=2, cwd=cwd)
        self.assertIn(naming, done.stderr)
        self.assertEqual(done.stdout, "")

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path
