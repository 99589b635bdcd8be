"""One contest's work, as every peer is given it."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

Array = Any
STEPS = 16
CHECKED_NEURONS = 8192


def library_and_variant(peer: str) -> tuple[str, str]:
    """A peer has the equations as its users write them, unless its name says otherwise."""
    for suffix, variant in (("_fused", "best_fused"), ("_reduced", "reduced")):
        if peer.endswith(suffix):
            return peer.removesuffix(suffix), variant
    return peer, "best"


@dataclass(frozen=True)
class Task:
    workload: str
    model: str
    precision: str
    neurons: int
    threads: int
    isa: str
    folder: str

    @property
    def real(self) -> Any:
        return np.float32 if self.precision == "f32" else np.float64

    @cached_property
    def inputs(self) -> Any:
        return json.loads(Path(self.folder, "inputs.json").read_text())

    @cached_property
    def draws(self) -> Array:
        """Which neuron of the settled pool each neuron is."""
        return np.fromfile(Path(self.folder, "draws.u16"), np.uint16)

    def settled(self) -> list[Array]:
        """An array for each state variable, and then the currents."""
        pool = np.array([neuron["values"] for neuron in self.inputs["pool"]], self.real)
        return [field[self.draws] for field in pool.T]

    def check(self, spikes: set[tuple[int, int]]) -> None:
        """Holds the first neurons' (step, neuron) pairs to the reference, within a step."""
        pool = self.inputs["pool"]
        expected = {
            (step, neuron)
            for neuron, draw in enumerate(self.draws[:CHECKED_NEURONS])
            for step in pool[draw]["spikes"]
        }
        last = self.inputs["checked_steps"] - 1
        for kind, these, those in (("missing", expected, spikes), ("false", spikes, expected)):
            for step, neuron in these:
                near = {(step + shift, neuron) for shift in (-1, 0, 1)}
                if step < last and not near & those:
                    raise ValueError(
                        f"wrong result: neuron {neuron} has a {kind} spike in step {step}"
                    )
        if not expected:
            raise ValueError("too few neurons: none of them fires during the check")


def fields_like(task: Task, count: int) -> list[Array]:
    """Aligned, staggered and on huge pages, as the suite's own arrays are."""
    size = np.dtype(task.real).itemsize
    stride = -(-task.neurons * size // 4096) * 4096 + 11 * 64
    huge_page = 2 << 20
    memory = np.zeros(count * stride + 2 * huge_page, np.uint8)
    start = -memory.ctypes.data % huge_page
    return [
        memory[start + i * stride :][: task.neurons * size].view(task.real) for i in range(count)
    ]
