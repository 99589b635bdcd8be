"""Checks that no rung and no thread count beats `best`, and how near it streams to its limit."""

import argparse
import json
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from programs import BIN, spikebench

SIZES = [576, 9216, 57600, 230400, 1440000, 5760000]
FUSED = {"blocked", "fused", "best_fused"}
MARGIN = 1.03
REPEATS = 9
Row = dict[str, Any]


def in_turns(pattern: str, rival: str, isa: str) -> list[Row]:
    """Each row's `gain` is its speed over the rival's, by turns in one fresh process."""
    command = [str(BIN / "spikebench-suite"), f"--benchmark_filter={pattern}", f"--rival={rival}"]
    command += ["--benchmark_format=json", "--benchmark_min_time=0.001"]
    output = subprocess.check_output(command, env=os.environ | {"SPIKEBENCH_MAX_ISA": isa})
    return list(json.loads(output)["benchmarks"])


def confirmed_gain(row: Row, rival: str, isa: str) -> float:
    """A process keeps its own placement in memory, so an apparent win is measured in new ones."""
    if row["gain"] <= MARGIN:
        return float(row["gain"])
    gains: list[float] = []
    while len(gains) < REPEATS and sum(gain <= MARGIN for gain in gains) <= REPEATS // 2:
        gains.append(in_turns(f"^{row['name']}$", rival, isa)[0]["gain"])
    return statistics.median(gains)


def gains_over_best(
    model: str, precision: str, isa: str, sizes: list[int]
) -> Iterator[tuple[str, str, float]]:
    listed = spikebench("list", "--kernels", "--filter", f"^step/{model}/simd/.*/{precision}")
    rungs = {kernel["name"].split("/")[2] for kernel in listed["kernels"]}
    for best, kind in (("best", rungs - FUSED), ("best_fused", rungs & FUSED)):
        rivals = kind - {best}
        top_speeds: dict[str, float] = {}
        for size in sizes:
            rival = f"step/{model}/simd/{best}/{precision}/n:{size}"
            # A rung that is slower in cache than `best` is at this size cannot win here.
            speed = in_turns(f"^{rival}$", rival, isa)[0]["items_per_second"]
            live = [rung for rung in rivals if top_speeds.get(rung, speed) > 0.8 * speed]
            pattern = f"^step/{model}/simd/({'|'.join(live)})/{precision}/n:{size}$"
            for row in in_turns(pattern, rival, isa) if live else ():
                rung = row["name"].split("/")[3]
                top_speeds[rung] = max(top_speeds.get(rung, 0), row["gain"] * speed)
                yield row["name"], rival, confirmed_gain(row, rival, isa)


def gains_over_threads(
    model: str, precision: str, isa: str, sizes: list[int]
) -> Iterator[tuple[str, str, float]]:
    for size in sizes:
        rival = f"step/{model}/openmp/best/{precision}/n:{size}/real_time"
        pattern = f"^step/{model}/openmp/first_touch/{precision}/n:{size}/t:"
        for row in in_turns(pattern, rival, isa):
            yield row["name"], rival, confirmed_gain(row, rival, isa)


def streaming_shares(model: str, isa: str) -> tuple[float, float]:
    """Returns the shares of the memory roof, and of the kernel's own speed in cache."""
    name = f"step/{model}/openmp/best/f32/n:{{}}/real_time"
    rows = [in_turns(f"^{name.format(SIZES[-1])}$", name.format(57600), isa)[0] for _ in range(5)]
    memory, cache = (
        statistics.median(row[key] for row in rows) for key in ("memory_share", "gain")
    )
    return memory, cache


def main() -> int:
    plain = spikebench("list", "--filter", "^step/.*/simd/vector/f32/n:576/isa:")["benchmarks"]
    models = list(dict.fromkeys(row["name"].split("/")[1] for row in plain))
    isas = list(dict.fromkeys(row["name"].split("isa:")[1] for row in plain))
    parts = {"rungs": gains_over_best, "threads": gains_over_threads}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=models, default=models)
    parser.add_argument("--isas", nargs="+", choices=isas, default=isas)
    parser.add_argument("--precisions", nargs="+", choices=["f32", "f64"], default=["f32", "f64"])
    parser.add_argument("--sizes", nargs="+", type=int, choices=SIZES, default=SIZES)
    parser.add_argument(
        "--parts", nargs="+", choices=[*parts, "streaming"], default=[*parts, "streaming"]
    )
    options = parser.parse_args()
    compared = losses = 0
    for isa in options.isas:
        for model in options.models:
            for precision in options.precisions:
                for part in (parts[name] for name in options.parts if name in parts):
                    for name, best, gain in part(model, precision, isa, sorted(options.sizes)):
                        compared += 1
                        if gain > MARGIN:
                            losses += 1
                            print(f"{isa}: {name} is {gain:.2f} times {best}", flush=True)
    if compared:
        print(f"`best` lost {losses} of {compared} comparisons by more than 3%.")
    for model in options.models if "streaming" in options.parts else ():
        memory, cache = streaming_shares(model, options.isas[0])
        print(
            f"{model} streams at {memory:.0%} of the memory roof, and at {cache:.0%} of its speed "
            "in cache.",
            flush=True,
        )
    return int(losses > 0)


if __name__ == "__main__":
    sys.exit(main())
