"""One peer at one task: it checks its spikes, then takes a sample for each line of input."""

import importlib
import json
import math
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from equations import THRESHOLDS, step_of
from task import CHECKED_NEURONS, STEPS, Task, library_and_variant

Sampler = Callable[[], float]


def quickest(work: Callable[[], object], total_s: float = 0.03) -> float:
    """Returns the quickest of many short runs, as the suite does, because noise only adds time."""
    times: list[float] = []
    while sum(times) < total_s:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def steps(task: Task, make: Callable[[int], Any]) -> Sampler:
    values = task.settled()
    population = make(len(values))
    population.load(values)
    spikes = set()
    for first in range(0, task.inputs["checked_steps"], STEPS):
        rows, neurons = population.advance(1)[:, :CHECKED_NEURONS].nonzero()
        spikes |= set(zip((rows + first).tolist(), neurons.tolist(), strict=True))
    task.check(spikes)
    # Enough in one call that Python's own cost does not show.
    rounds = math.ceil(0.002 / quickest(lambda: population.advance(1)))
    return lambda: quickest(lambda: population.advance(rounds)) / rounds


def network(task: Task, make: Callable[[int], Any]) -> Sampler:
    """Level 1 and the delivery are the peer's. Level 2's 48 neurons are NumPy's, in float64."""
    given = task.inputs["network"]
    repeats = math.isqrt(task.neurons) // 24
    pixels = np.arange(576).reshape(24, 24).repeat(repeats, 0).repeat(repeats, 1).ravel()
    start = [*map(task.real, given["start"]), np.array(given["currents"], task.real)[pixels]]
    level1 = make(len(start))
    level1.connect(
        (np.array(given["weights"]).T / repeats**2).astype(np.float32, order="C")[pixels]
    )
    level2_step = step_of(task.model, float, np.exp, np.where)

    def recognize() -> None:
        level1.load(start)
        state = [np.full(len(given["weights"]), value) for value in given["start"]]
        inputs = 0 * state[0]
        for count in range(1, given["steps"] + 1):
            old = state[0]
            fired, new, *state = level2_step(*state, inputs)
            inputs = np.maximum(level1.step_and_deliver(), 0)
            if fired.any():
                crossing = (THRESHOLDS[task.model] - old[fired]) / (new[fired] - old[fired])
                if (np.flatnonzero(fired)[crossing.argmin()], count) == (
                    given["label"],
                    given["steps"],
                ):
                    return
                break
        raise ValueError("wrong result: the answer or its step is not the reference's")

    recognize()
    return lambda: quickest(recognize)


def main() -> None:
    peer, task = sys.argv[1], Task(**json.loads(sys.argv[2]))
    module = importlib.import_module("with_" + peer.split("_")[0])
    _, variant = library_and_variant(peer)
    options = {} if variant == "best" else {"variant": variant}
    if peer == "brian2":
        sample: Sampler = module.Simulation(task).seconds
    else:
        workload = steps if task.workload == "step" else network
        sample = workload(task, lambda count: module.Population(task, count, **options))
    print("@" + module.version(), flush=True)
    for _ in sys.stdin:
        print(f"@{sample()}", flush=True)


if __name__ == "__main__":
    main()
