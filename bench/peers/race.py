"""Measures the peers by turns with this suite, and writes Google Benchmark JSON."""

import argparse
import importlib
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NamedTuple

from entrant import Entrant, PeerFailure
from equations import THRESHOLDS
from task import Task, library_and_variant

BIN = Path(os.environ["SPIKEBENCH_BIN"])
Row = dict[str, Any]
CPU_PEERS = ["gcc", "numba", "jax", "brian2"]


class Contest(NamedTuple):
    workload: str
    precision: str
    neurons: int
    kernels: list[str]
    peers: list[str]


CONTESTS = {
    "cache": Contest("step", "f32", 9216, ["simd/best"], [*CPU_PEERS, "gcc_reduced"]),
    "memory": Contest(
        "step", "f32", 5760000, ["openmp/best", "openmp/best_fused"], [*CPU_PEERS, "gcc_fused"]
    ),
    "float64": Contest("step", "f64", 9216, ["simd/best"], CPU_PEERS),
    "network": Contest("network", "f32", 1440000, ["openmp/best"], ["gcc", "numba", "jax"]),
    "gpu": Contest("step", "f32", 23040000, ["cuda/best", "cuda/best_fused"], ["jax_gpu", "cupy"]),
}


def spikebench(*arguments: str) -> Any:
    done = subprocess.run(
        [BIN / "spikebench", *arguments, "--format=json"],
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        sys.exit(done.stderr.strip())
    return json.loads(done.stdout)


def circuit_race() -> Any:
    """It needs Brian2, which the other contests can do without."""
    return importlib.import_module("circuit_race")


def own_sample(pattern: str) -> list[Row]:
    rows = spikebench("run", "--processes=1", "--filter", pattern)["benchmarks"]
    return [row for row in rows if row["run_type"] == "iteration"]


def peer_row(peer: str, task: Task, own: Row, seconds: float) -> Row:
    """A peer moves as many bytes of state as the suite, but writes a byte for each spike."""
    library, variant = library_and_variant(peer)
    name = f"{task.workload}/{task.model}/{library}/{variant}/{task.precision}/n:{task.neurons}"
    row = {"name": name, "run_name": name, "run_type": "iteration", "iterations": 1}
    row |= {"real_time": 1e9 * seconds, "cpu_time": 1e9 * seconds, "time_unit": "ns"}
    row |= {"updates": own["updates"], "items_per_second": own["updates"] / seconds}
    if "/cuda/" in own["name"]:
        return row
    state_bytes = (own["bytes"] - own["updates"] / 8) / (16 if variant == "best_fused" else 1)
    row |= {"flops": own["flops"], "bytes": state_bytes + own["updates"]}
    return row | {"footprint": own["footprint"], "threads_used": task.threads}


class Race:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.context = spikebench("run", "--processes=1", "--filter=^ceiling/flops/cpu/f32/t:1/")[
            "context"
        ]
        self.rows: list[Row] = []
        self.failed = False

    def run(self, contest: Contest, model: str) -> dict[str, list[float]]:
        """Gives each side's updates per second in each round."""
        kernels = "|".join(contest.kernels)
        size = f"{contest.precision}/n:{contest.neurons}"
        pattern = f"^{contest.workload}/{model}/({kernels})/{size}(/[a-z]+_time)?$"
        threads = 1 if kernels.startswith("simd") else int(self.context["usable_cores"])
        rates: dict[str, list[float]] = {}
        with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
            subprocess.run([BIN / "export_inputs", model, str(contest.neurons), folder], check=True)
            isa = self.context["vector_target"]
            task = Task(
                contest.workload, model, contest.precision, contest.neurons, threads, isa, folder
            )
            peers = [peer for peer in contest.peers if re.search(self.options.peers, peer)]
            entrants = {peer: stack.enter_context(closing(Entrant(peer, task))) for peer in peers}
            for peer in peers:
                try:
                    self.context["peer_" + peer] = entrants[peer].answer()
                except PeerFailure as failure:
                    print(f"{peer} failed on {model}: {failure}", file=sys.stderr)
                    self.failed = True
                    del entrants[peer]
            for _ in range(self.options.rounds):
                rows = own_sample(pattern)
                rows += [
                    peer_row(peer, task, rows[0], one.seconds()) for peer, one in entrants.items()
                ]
                for row in rows:
                    side = "/".join(row["name"].split("/")[2:4])
                    rates.setdefault(side, []).append(1e9 * row["updates"] / row["real_time"])
                self.rows += rows
        return rates

    def write(self) -> None:
        """One file with all, and one for each side, under names that all sides share."""
        self.rows.sort(key=lambda row: row["name"])
        files: dict[str, list[Row]] = {"results": self.rows}
        for row in self.rows:
            parts = row["name"].split("/")
            if parts[0] != "ceiling":
                side = "spikebench" if parts[2] in ("simd", "openmp", "cuda") else parts[2]
                name = "/".join(parts[:2] + parts[3:6])
                files.setdefault(side, []).append(row | {"name": name, "run_name": name})
        context = {k: v for k, v in self.context.items() if k not in ("host_name", "executable")}
        for name, rows in files.items():
            draft = self.options.out / f".{name}.tmp"
            draft.write_text(json.dumps({"context": context, "benchmarks": rows}, indent=1))
            draft.replace(self.options.out / f"{name}.json")


def describe(contest: Contest, rates: dict[str, list[float]]) -> str:
    lines = ["    " + ", ".join(f"{side} {max(rate) / 1e6:.0f}" for side, rate in rates.items())]
    peers = [side for side in rates if side not in contest.kernels]
    for own in contest.kernels:
        for variant in ("best", "best_fused" if own.endswith("_fused") else "reduced"):
            if rivals := [side for side in peers if side.endswith("/" + variant)]:
                rival = max(rivals, key=lambda side: max(rates[side]))
                paired = statistics.median(
                    a / b for a, b in zip(rates[own], rates[rival], strict=True)
                )
                best = max(rates[own]) / max(rates[rival])
                lines.append(
                    f"    {own} over {rival}: {best:.2f}x at best, {paired:.2f}x by rounds"
                )
    return "\n".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/peers", description=__doc__)
    parser.add_argument(
        "--contests", nargs="+", choices=[*CONTESTS, "circuits"], help="default: all that can run"
    )
    circuits = ["coba", "cobahh", "brunel"]
    parser.add_argument("--circuits", nargs="+", choices=circuits, default=circuits)
    parser.add_argument(
        "--check-circuits", action="store_true", help="hold them to Brian2, and race nothing"
    )
    parser.add_argument("--models", nargs="+", choices=THRESHOLDS, default=list(THRESHOLDS))
    parser.add_argument("--peers", metavar="RE", default="", help="only the peers that match")
    parser.add_argument("--rounds", type=int, choices=range(1, 1001), metavar="N", default=7)
    parser.add_argument("--out", type=Path, metavar="DIR", default=Path("results/peers"))
    options = parser.parse_args()
    if options.check_circuits:
        results = [circuit_race().check(spikebench, name) for name in options.circuits]
        return int(not all(results))
    options.out.mkdir(parents=True, exist_ok=True)
    race = Race(options)
    usable = [name for name in CONTESTS if name != "gpu" or "device_cuda" in race.context]
    for name in options.contests or [*usable, "circuits"]:
        for circuit in options.circuits if name == "circuits" else ():
            race.rows += circuit_race().race(spikebench, circuit, options.rounds, options.peers)
        for model in options.models if name in CONTESTS else ():
            rates = race.run(CONTESTS[name], model)
            print(f"{name}, {model}, M updates/s\n{describe(CONTESTS[name], rates)}", flush=True)
            race.write()
        race.rows += own_sample(
            "^ceiling/(flops/cpu/f../t:|bandwidth/cpu/.*/kb:(15|60|120|15360|61440|122880)/)"
        )
        race.write()
    if options.contests != ["circuits"]:
        print(f"To hold each side to its roof: spikebench roofline {options.out / 'results.json'}")
    return int(race.failed)


if __name__ == "__main__":
    sys.exit(main())
