"""Races the circuits against Brian2 and NEST, and checks them against Brian2."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from circuits_in_brian2 import CIRCUITS, DT_MS, Simulation

BIN = Path(os.environ["SPIKEBENCH_BIN"])
Spikebench = Callable[..., Any]
Row = dict[str, Any]

RACED_STEPS = 5000
RACED_STEPS_OF_NEST = 2000
SETTLING_STEPS = 2000
OTHER_SETTINGS: dict[str, list[dict[str, float]]] = {
    "coba": [{"wi": 70}, {"drive": 30}],
    "cobahh": [{"wi": 55}],
    "brunel": [{"g": 6}, {"eta": 4}],
}


def run_nest(name: str) -> tuple[float, float]:
    script = Path(__file__).with_name("circuits_in_nest.py")
    call = [sys.executable, str(script), name, str(RACED_STEPS_OF_NEST * DT_MS)]
    factor, rate_hz = subprocess.check_output(call, text=True).split()[-2:]
    return float(factor), float(rate_hz)


def row_of(name: str, side: str, factor: float) -> Row:
    """An iteration is one simulated second."""
    neurons = CIRCUITS[name].neurons
    full_name = f"circuit/{name}/{side}/{'f64' if side.startswith('nest') else 'f32'}/n:{neurons}"
    row = {"name": full_name, "run_name": full_name, "run_type": "iteration", "iterations": 1}
    row |= {"real_time": 1e9 * factor, "cpu_time": 1e9 * factor, "time_unit": "ns"}
    return row | {"updates": neurons * 1e3 / DT_MS, "real_time_factor": factor}


def race(spikebench: Spikebench, name: str, rounds: int, peers: str) -> list[Row]:
    """Every side has one thread, and records its spikes."""
    rows = []

    def own(variant: str) -> float:
        done = spikebench("simulate", f"{name}/simd/{variant}/f32", f"--steps={RACED_STEPS}")
        rows.append(row_of(name, "simd/" + variant, done["real_time_factor"]))
        return float(done["real_time_factor"])

    def report(variant: str, peer: str, pairs: list[tuple[float, float]], rate_hz: float) -> None:
        rows.extend(row_of(name, f"{peer}/{variant}", theirs) for _, theirs in pairs)
        ours, theirs = (statistics.median(side) for side in zip(*pairs, strict=True))
        ratio = statistics.median(b / a for a, b in pairs)
        print(
            f"    simd/{variant} {ours:.3g}, {peer} {theirs:.3g} at {rate_hz:.0f} Hz: "
            f"{ratio:.1f}x by rounds",
            flush=True,
        )

    print(f"circuits, {name}, real-time factor", flush=True)
    for variant in ("best", "weights") if re.search(peers, "brian2") else ():
        with tempfile.TemporaryDirectory() as folder:
            brian2 = Simulation(name, RACED_STEPS, Path(folder), weights=variant == "weights")
            pairs = [(own(variant), brian2.run()) for _ in range(rounds)]
            seconds = RACED_STEPS * DT_MS / 1e3
            report(
                variant, "brian2", pairs, len(brian2.spikes()) / CIRCUITS[name].neurons / seconds
            )
    if re.search(peers, "nest"):
        factor, rate_hz = run_nest(name)
        report("best", "nest", [(own("best"), factor)], rate_hz)
    return rows


def steps_in_common(name: str, steps: int) -> tuple[int, Any]:
    """Gives Brian2 the suite's graph, start and noise. Returns its spikes too."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([BIN / "export_inputs", name, str(steps), folder], check=True)
        brian2 = Simulation(name, steps, Path(folder, "brian2"), float64=True, given=Path(folder))
        brian2.run()
        theirs = brian2.spikes()
    call = ["simulate", f"{name}/scalar/naive/f64", f"--steps={steps}", "--format=csv"]
    table = subprocess.check_output([BIN / "spikebench", *call], text=True).splitlines()
    ours = np.loadtxt(table, np.int64, delimiter=",", skiprows=1, usecols=(0, 2))
    differing = set(map(tuple, ours.tolist())) ^ set(map(tuple, theirs.tolist()))
    return min((step for step, _ in differing), default=steps), theirs


def rate_and_cv(spikes: Any, neurons: int, steps: int) -> tuple[float, float]:
    late = spikes[spikes[:, 0] >= SETTLING_STEPS]
    late = late[np.argsort(late[:, 1], kind="stable")]
    trains = np.split(late[:, 0], np.flatnonzero(np.diff(late[:, 1])) + 1)
    intervals = [np.diff(train) for train in trains if len(train) > 3]
    cv = statistics.fmean(gaps.std() / gaps.mean() for gaps in intervals)
    return 1e3 * len(late) / neurons / ((steps - SETTLING_STEPS) * DT_MS), cv


def statistics_agree(spikebench: Spikebench, name: str, settings: dict[str, float]) -> bool:
    """Two of Brian2's graphs must lie within four deviations of twelve of the suite's."""
    steps = 12000
    with tempfile.TemporaryDirectory() as folder:
        brian2 = Simulation(name, steps, Path(folder), settings=settings)
        theirs = []
        for _ in range(2):
            brian2.run()
            theirs.append(rate_and_cv(brian2.spikes(), CIRCUITS[name].neurons, steps))
    words = [f"{key}={value}" for key, value in settings.items()]
    call = ["simulate", f"{name}/simd/best/f32", f"--steps={steps}", *(f"--set={w}" for w in words)]
    ours = [spikebench(*call, f"--set=seed={seed}") for seed in range(12)]
    agrees = True
    for index, key in enumerate(("rate_hz", "cv")):
        values = [run[key] for run in ours if run["cv"]]
        mean, deviation = statistics.fmean(values), statistics.stdev(values)
        is_near = all(abs(run[index] - mean) <= 4 * deviation for run in theirs)
        agrees &= is_near
        print(
            f"    {' '.join(words) or 'as published'}, {key}:",
            f"{mean:.3g} +- {deviation:.2g}; Brian2",
            *(f"{run[index]:.3g}" for run in theirs),
            "" if is_near else "DIFFERS",
            flush=True,
        )
    return agrees


def check(spikebench: Spikebench, name: str) -> bool:
    """Also prints the line of tests/cli/test_circuits.py."""
    steps, kept_steps = (2000 if name == "brunel" else 12000), 500
    common, spikes = steps_in_common(name, steps)
    kept = spikes[spikes[:, 0] < kept_steps]
    print(f"{name}: the same spikes as Brian2 for {common} of {steps} steps")
    print(f"    in {kept_steps} steps: {len(kept)} spikes, whose products add up to", end=" ")
    print(int((kept[:, 0] * kept[:, 1]).sum()), flush=True)
    agreeing = [statistics_agree(spikebench, name, one) for one in [{}, *OTHER_SETTINGS[name]]]
    return common >= kept_steps and all(agreeing)
