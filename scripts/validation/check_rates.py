"""Measures the time and the error rates of `check` on the quick preset.

Needs `scripts/test`'s build and SciPy. The baseline is the suite's, and each run checks a newly
linked copy. Each part adds its runs to FOLDER; `report` prints the table of docs/method.md.
"""

import argparse
import json
import os
import re
import statistics
import time
from pathlib import Path
from typing import Any

from error_rates import ANY_VERDICT, Plan, Record, call, rate, read_records, replay
from programs import BIN

IN_CACHE, OTHERS = 0.10, 0.20
HARDER = "/n:5760000|/openmp/"
SHARES = {"one thread in cache": IN_CACHE, "threaded or out of cache": OTHERS}


def planted_name(benchmark: str) -> str:
    """The name by which tests/programs/planted_suite.cc slows this benchmark down."""
    return "/".join(benchmark.split("/")[1:5]) + ("/large" if "/n:5760000" in benchmark else "")


def share_for(benchmark: str) -> float:
    return OTHERS if re.search(HARDER, benchmark) else IN_CACHE


def run_check(tool: Path, part: str, folder: Path, run: int, store: Path) -> Record:
    """A slowed run has a third of the kernels slowed. It leaves out the search for causes."""
    common: list[Any] = ["--baselines", store]
    if not store.exists():
        call([tool, "baseline", "save", *common, "--suite", BIN / "spikebench-suite"], {})
    plan: Plan = {}
    if part == "slowed":
        stored = json.loads(next(store.glob("*/cpu.json")).read_text())["benchmarks"]
        steps = sorted({row["name"] for row in stored if row["name"].startswith("step/")})
        plan = {planted_name(name): share_for(name) for name in steps[run % 3 :: 3]}
        common += ["--preset=quick", "--filter=^step/"]
    if part == "stored":
        common += ["--method=stored"]
    command = ["env", "SPIKEBENCH_VALGRIND=none", tool, "check", *common, "--format=json"]
    start = time.monotonic()
    command += ["--suite", BIN / "testing/planted_suite", "--out", folder]
    rows = json.loads(call(command, plan, ANY_VERDICT))["benchmarks"]
    kernels = [row for row in rows if row["name"].startswith(("step/", "network/"))]
    return {
        "seconds": time.monotonic() - start,
        "rows": [row | {"planted": plan.get(planted_name(row["name"]), 0)} for row in kernels],
    }


def live(folder: Path, unchanged: str) -> dict[str, str]:
    runs = list(read_records(folder / unchanged).values())
    if not runs:
        return {}
    verdicts = [[row["verdict"] for row in run["rows"]] for run in runs]
    cells = {
        "time": f"{statistics.median(run['seconds'] for run in runs):.0f} s",
        "rows decided": rate([one != "inconclusive" for run in verdicts for one in run]),
        "runs with a false alarm": rate(["slower" in run for run in verdicts]),
    }
    slowed = read_records(folder / "slowed").values() if unchanged == "unchanged" else []
    for kind, share in SHARES.items():
        rows = [row for run in slowed for row in run["rows"] if row["planted"] == share]
        caught = [row["verdict"] == "slower" for row in rows]
        cells[f"{kind}: {share:.0%} slowdowns caught"] = rate(caught) if rows else ""
    return cells


def replayed(folder: Path) -> dict[str, str]:
    runs = list(read_records(folder / "unchanged"))
    unchanged = replay(runs, 0)
    cells = {
        "rows decided": f"{unchanged['decided']:.1%}",
        "runs with a false alarm": f"{unchanged['runs that fail']:.1%}",
    }
    for (kind, share), pattern in zip(SHARES.items(), ("-" + HARDER, HARDER), strict=True):
        caught = replay(runs, share, pattern)["slower"]
        cells[f"{kind}: {share:.0%} slowdowns caught"] = f"{caught:.1%}"
    return cells


def report(folder: Path) -> None:
    columns = {
        "pairs, replayed": replayed(folder / "this"),
        "pairs, live": live(folder / "this", "unchanged"),
        "stored, live": live(folder / "this", "stored"),
        "the other tool, live": live(folder / "other", "unchanged"),
    }
    print("| | " + " | ".join(columns) + " |\n|---|" + "--:|" * len(columns))
    for line in columns["pairs, live"]:
        print(f"| {line} | " + " | ".join(one.get(line, "") for one in columns.values()) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("parts", nargs="+", choices=["unchanged", "slowed", "stored", "report"])
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--other", type=Path, help="measure this spikebench, such as an older one")
    options = parser.parse_args()
    home = options.folder.resolve() / ("other" if options.other else "this")
    os.environ["XDG_CACHE_HOME"] = str(home / "cache")
    for run in range(options.runs):
        for part in options.parts:
            folder = home / part / f"{run:03}"
            if part != "report" and not (folder / "record.json").exists():
                tool = options.other or BIN / "spikebench"
                record = run_check(tool, part, folder, run, home / "baselines")
                (folder / "record.json").write_text(json.dumps(record))
    if "report" in options.parts:
        report(options.folder)


if __name__ == "__main__":
    main()
