"""Measures the error rates of `gate` here, with those of compare.py beside them.

Needs `scripts/test`'s build, SciPy and Google Benchmark's tools (Debian: libbenchmark-tools).
Each part adds its runs to FOLDER; `report` prints the table of docs/method.md from all of them.
"""

import argparse
import contextlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from programs import BIN
from scipy.stats import binomtest

COMPARE_PY = os.environ.get("COMPARE_PY", "/usr/share/benchmark/compare.py")
MODELS = ["izhikevich", "wilson", "morris_lecar", "hodgkin_huxley"]
EVERYDAY = "hash_chain sum_16k sum_1m expf map unordered_map sort copy to_string find divide matrix"

AWKWARD = "lazy periodic leaves_state finds_state real_time rate"

ANY_VERDICT = (0, 1, 3)

Plan = dict[str, float]  # The slowdown to plant in each benchmark, as a fraction of its time.
Record = dict[str, Any]


@dataclass
class Subject:
    base: Path
    new: Path
    single: list[str]
    threaded: list[str]
    pattern: str

    def filter(self, names: list[str]) -> str:
        return self.pattern.format("|".join(names))


SUBJECTS = {
    "suite": Subject(
        BIN / "spikebench-suite",
        BIN / "testing/planted_suite",
        [f"{m}/{v}/f32" for m in MODELS for v in ("scalar/naive", "simd/vector", "simd/best")],
        [f"{m}/openmp/persistent/f32" for m in MODELS[1:]],
        "^step/({})/n:9216(/real_time)?$",
    ),
    "unrelated": Subject(
        BIN / "testing/unrelated_old",
        BIN / "testing/unrelated_new",
        [f"single/{name}" for name in EVERYDAY.split()],
        [f"threaded/{name}" for name in ("hash_chain", "sum_16k", "expf")],
        "^({})($|/)",
    ),
    "awkward": Subject(
        BIN / "testing/unrelated_old",
        BIN / "testing/unrelated_new",
        [f"awkward/{name}" for name in AWKWARD.split()],
        [],
        "^({})($|/)",
    ),
}


def call(command: list[Any], plan: Plan, exit_codes: tuple[int, ...] = (0,)) -> str:
    planted = " ".join(f"{name} {share}" for name, share in plan.items())
    done = subprocess.run(
        [str(word) for word in command],
        env=os.environ | {"NEW_SLOWDOWNS": planted},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode not in exit_codes:
        sys.exit(f"{command[0]} exited {done.returncode}: {done.stderr}")
    return done.stdout


def with_planted(rows: list[Record], plan: Plan) -> list[Record]:
    """Adds the slowdown that was planted in each benchmark to its verdict."""
    # A benchmark that gave no time would otherwise be counted as one without a false alarm.
    if not rows or any(row["verdict"] in ("failed", "missing", "new") for row in rows):
        sys.exit(f"Not every benchmark was compared: {rows}")
    return [
        row | {"planted": next((s for n, s in plan.items() if f"/{n}/" in f"/{row['name']}/"), 0)}
        for row in rows
    ]


def compare_py(subject: Subject, plan: Plan, folder: Path) -> list[Record]:
    """Each program runs once, with ten repetitions; the U test decides at its own 5%."""
    flags = [f"--benchmark_filter={subject.filter(list(plan))}", "--benchmark_min_time=0.004"]
    files = [folder / "plain-base.json", folder / "plain-new.json"]
    for program, file in zip((subject.base, subject.new), files, strict=True):
        call([program, *flags, "--benchmark_repetitions=10", f"--benchmark_out={file}"], plan)
    call([sys.executable, COMPARE_PY, "-d", folder / "diff.json", "benchmarks", *files], plan)
    rows = {row["name"]: row for row in json.loads((folder / "diff.json").read_text())}
    tested = []
    for name, row in rows.items():
        if row.get("utest") and name + "_median" in rows:
            change = rows[name + "_median"]["measurements"][0]["time"]
            slower = row["utest"]["time_pvalue"] < 0.05 and change > 0.03
            tested.append({"name": name, "verdict": "slower" if slower else "same"})
    return with_planted(tested, plan)


def run_gate(subject: Subject, plan: Plan, folder: Path) -> Record:
    start = time.monotonic()
    command = [BIN / "spikebench", "gate", subject.base, subject.new, "--format=json"]
    command += ["--filter", subject.filter(list(plan)), "--out", folder]
    answer = json.loads(call(command, plan, ANY_VERDICT))
    seconds = time.monotonic() - start
    return {
        "rows": with_planted(answer["benchmarks"], plan),
        "exit_code": answer["exit_code"],
        "seconds": seconds,
        "peer": compare_py(subject, plan, folder),
    }


@contextlib.contextmanager
def neighbour() -> Iterator[None]:
    """Computes and copies memory in bursts, on whichever core the system gives it."""
    burst = "for _ in range(50): bytes(block), sum(range(99999))"
    code = f"import time\nblock = bytearray(1 << 24)\nwhile True:\n {burst}\n time.sleep(0.02)"
    with subprocess.Popen([sys.executable, "-c", code]) as process:
        try:
            yield
        finally:
            process.kill()


def run_once(part: str, folder: Path, run: int) -> Record:
    program, condition = part.split("-")
    subject = SUBJECTS[program]
    plan: Plan = dict.fromkeys(subject.single, 0)
    if condition == "slowed":
        plan = {name: (0.05, 0.05, 0.10)[(i + run) % 3] for i, name in enumerate(plan)}
    elif condition == "threaded":
        plan = {name: 0.15 if (i + run) % 3 else 0 for i, name in enumerate(subject.threaded)}
    with neighbour() if condition == "busy" else contextlib.nullcontext():
        return run_gate(subject, plan, folder)


def rate(hits: list[bool]) -> str:
    low, high = binomtest(sum(hits), len(hits)).proportion_ci()
    return f"{sum(hits)} of {len(hits)} ({100 * low:.0f} to {100 * high:.0f}%)"


def read_records(folder: Path) -> dict[Path, Record]:
    """The record of each finished run of a part, by the run's folder."""
    files = sorted(folder.glob("*/record.json"))
    return {file.parent: json.loads(file.read_text()) for file in files}


def replay(runs: list[Path], slowdown: float, pattern: str = "") -> dict[str, float]:
    """Replays the logs of unchanged runs through the whole verdict."""
    logs = [run / "samples.jsonl" for run in runs]
    counts = call([BIN / "testing/replay", slowdown, pattern, *logs], {}).split()
    replays, failed_replays, verdicts, alarms, still_open = map(int, counts)
    return {
        "runs that fail": failed_replays / replays,
        "slower": alarms / verdicts,
        "decided": 1 - still_open / verdicts,
    }


def replayed(folder: Path, part: str, slowdown: float) -> str:
    runs = list(read_records(folder / part))
    if len(runs) < 5 or "threaded" in part:
        return ""
    return f"{replay(runs, slowdown)['slower' if slowdown else 'runs that fail']:.1%}"


def hits(records: list[Record], key: str, slowdown: float) -> list[bool]:
    """A hit for each planted slowdown that was caught, or for each run with a false alarm."""
    found = [
        [row["verdict"] == "slower" for row in record.get(key, []) if row["planted"] == slowdown]
        for record in records
    ]
    return [hit for run in found for hit in run] if slowdown else [any(r) for r in found if r]


def report(folder: Path) -> None:
    print("| part | counted | replayed | live | compare.py | s each |\n|---|---|--:|--:|--:|--:|")
    for part in sorted({file.parents[1].name for file in folder.glob("*/*/record.json")}):
        records = list(read_records(folder / part).values())
        rows = [row for record in records for row in record["rows"]]
        seconds = sum(record.get("seconds", 0) for record in records) / len(rows)
        for slowdown in sorted({row["planted"] for row in rows}):
            source = part.replace("slowed", "unchanged")
            peer = hits(records, "peer", slowdown)
            cells = [
                part,
                f"{slowdown:.0%} slowdowns caught" if slowdown else "runs with a false alarm",
                replayed(folder, source, slowdown),
                rate(hits(records, "rows", slowdown)),
                rate(peer) if peer else "",
                f"{seconds:.1f}" if seconds else "",
            ]
            print("| " + " | ".join(cells) + " |")


def main() -> None:
    parts = [f"{s}-{c}" for s in SUBJECTS for c in ("unchanged", "busy", "slowed", "threaded")]
    parts.remove("awkward-threaded")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("parts", nargs="+", choices=[*parts, "all", "report"])
    parser.add_argument("--runs", type=int, default=30)
    options = parser.parse_args()
    chosen = parts if "all" in options.parts else [p for p in options.parts if p != "report"]
    # The parts take turns, so that a noisy period affects them all alike.
    for run in range(options.runs):
        for part in chosen:
            folder = options.folder / part / f"{run:03}"
            if not (folder / "record.json").exists():
                folder.mkdir(parents=True, exist_ok=True)
                (folder / "record.json").write_text(json.dumps(run_once(part, folder, run)))
    if {"all", "report"} & set(options.parts):
        report(options.folder)


if __name__ == "__main__":
    main()
