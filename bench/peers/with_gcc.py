"""Builds and drives loops.cc."""

import ctypes
import os
import subprocess
from pathlib import Path

import numpy as np
from task import STEPS, Array, Task, fields_like

COMPILER = os.environ.get("CXX", "g++")


def version() -> str:
    return subprocess.check_output([COMPILER, "-dumpfullversion"], text=True).strip()


def address(array: Array) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


class Population:
    def __init__(self, task: Task, count: int, variant: str = "best") -> None:
        library = Path(task.folder, f"loops-{task.precision}-{variant}.so")
        fused = variant == "best_fused"
        flags = ["-O3", "-march=native", "-ffast-math", "-fopenmp", "-shared", "-fPIC"]
        flags += {"avx512": ["-mprefer-vector-width=512"], "avx2": ["-mno-avx512f"]}.get(
            task.isa, []
        )
        flags += [
            f"-DMODEL={task.model}",
            "-DREAL=" + ("float" if task.precision == "f32" else "double"),
        ]
        source = Path(__file__).with_name("loops.cc")
        if variant == "reduced":
            # Reordered additions would undo the rounding in the polynomial exp.
            flags += ["-std=c++20", "-fno-associative-math", f"-I{source.parents[2]}"]
            flags += [
                "-DSPIKEBENCH_MODEL=" + task.model.title().replace("_", ""),
                f'-DSPIKEBENCH_MODEL_FILE="kernels/models/{task.model}.inc"',
            ]
        subprocess.run([COMPILER, *flags, source, "-o", library], check=True)
        self.library = ctypes.CDLL(str(library))
        self.units = np.array([[0.0, 1.0]] * count)
        if variant == "reduced":
            self.library.FieldUnits.restype = ctypes.POINTER(ctypes.c_double)
            self.units = np.ctypeslib.as_array(self.library.FieldUnits(), (count, 2))
        self.fields = fields_like(task, count)
        padded = self.fields[:-1] + self.fields[-1:] * (6 - count)
        self.pointers = (ctypes.c_void_p * 5)(*map(address, padded))
        self.spikes = np.zeros((STEPS, task.neurons), np.uint8)
        self.fused = fused
        self.tile = 1024 if fused else -(-task.neurons // (64 * task.threads)) * 64

    def load(self, values: list[Array]) -> None:
        for field, value, (zero, scale) in zip(self.fields, values, self.units, strict=True):
            field[:] = value if scale == 1 else (value.astype(float) - zero) * scale

    def advance(self, rounds: int, steps: int = STEPS) -> Array:
        counts = map(ctypes.c_long, (self.spikes.shape[1], steps, rounds, self.tile))
        self.library.Advance(self.pointers, address(self.spikes), *counts, int(self.fused))
        return self.spikes

    def connect(self, weights: Array) -> None:
        self.weights = weights

    def step_and_deliver(self) -> Array:
        sums = np.zeros(self.weights.shape[1])
        neurons = ctypes.c_long(len(self.weights))
        self.library.Deliver(
            address(self.advance(1, 1)), address(self.weights), neurons, address(sums)
        )
        return sums
