"""The circuits in Brian2's C++ standalone mode, written as their papers give them."""

import warnings
from pathlib import Path
from typing import Any, NamedTuple

import brian2 as b2
import numpy as np

DT_MS = 0.1

# Brian2 compares its float32 results with 1e50, about which NumPy would warn.
warnings.filterwarnings("ignore", "overflow encountered in cast")


class Circuit(NamedTuple):
    neurons: int
    in_degree: int
    delay_ms: float
    start: dict[str, tuple[float, float]]
    parameters: dict[str, float]
    jumps: tuple[tuple[str, str], tuple[str, str]]  # Of an excitatory and an inhibitory spike.
    group: dict[str, Any]


CONDUCTANCES = "dge/dt = -ge/(5*ms) : 1\ndgi/dt = -gi/(10*ms) : 1\n"
CIRCUITS = {
    "coba": Circuit(
        4000,
        80,
        0.8,
        {"v": (-60, -50), "ge": (0, 0), "gi": (0, 0)},
        {"wi": 51, "drive": 20},
        (("ge", "4"), ("gi", "wi")),
        {
            "model": CONDUCTANCES
            + "dv/dt = (10*(-60 - v + drive) - ge*v + gi*(-80 - v))/(200*ms)"
            + " : 1 (unless refractory)",
            "threshold": "v > -50",
            "reset": "v = -60",
            "refractory": 5 * b2.ms,
            "method": "euler",
        },
    ),
    "cobahh": Circuit(
        4000,
        80,
        0.8,
        {"v": (-70, -60), "ge": (0, 80), "gi": (0, 400), "m": (0, 0), "h": (0, 0), "n": (0, 0)},
        {"wi": 67},
        (("ge", "6"), ("gi", "wi")),
        {
            "model": CONDUCTANCES
            + """dv/dt = (10*(-60 - v) - ge*v + gi*(-80 - v) - 20000*m**3*h*(v - 50)
                          - 6000*n**4*(v + 90))/(200*ms) : 1
            dm/dt = (1.28/exprel((-50 - v)/4)*(1 - m) - 1.4/exprel((v + 23)/5)*m)/ms : 1
            dh/dt = (0.128*exp((-46 - v)/18)*(1 - h) - 4/(1 + exp((-23 - v)/5))*h)/ms : 1
            dn/dt = (0.16/exprel((-48 - v)/5)*(1 - n) - 0.5*exp((-53 - v)/40)*n)/ms : 1""",
            "threshold": "v > -20",
            "refractory": 3 * b2.ms,
            "method": "exponential_euler",
        },
    ),
    "brunel": Circuit(
        12500,
        1250,
        1.5,
        {"v": (0, 20)},
        {"g": 5, "eta": 2},
        (("v", "0.1"), ("v", "-0.1*g")),
        {
            "model": "dv/dt = -v/(20*ms) : 1 (unless refractory)",
            "threshold": "v > 20",
            "reset": "v = 10",
            "refractory": 2 * b2.ms,
            "method": "exact",
        },
    ),
}


class Simulation:
    """With `given`, a folder from export_inputs, it has the suite's graph, start and noise."""

    def __init__(
        self,
        name: str,
        steps: int,
        folder: Path,
        *,
        settings: dict[str, float] | None = None,
        float64: bool = False,
        weights: bool = False,
        given: Path | None = None,
    ) -> None:
        self.circuit = circuit = CIRCUITS[name]
        self.folder, self.steps = str(folder), steps
        self.values = circuit.parameters | (settings or {})
        b2.device.reinit()
        b2.set_device("cpp_standalone", build_on_run=False)
        b2.prefs.core.default_float_dtype = np.float64 if float64 else np.float32
        b2.defaultclock.dt = DT_MS * b2.ms
        self.group = b2.NeuronGroup(circuit.neurons, **circuit.group, name="neurons")
        self.monitor = b2.SpikeMonitor(self.group, name="monitor")
        network = b2.Network(self.group, self.monitor, self.synapses(weights, given))
        if given:
            start = np.fromfile(given / "start.f64").reshape(circuit.neurons, -1)
            for variable, values in zip(circuit.start, start.T, strict=True):
                setattr(self.group, variable, values)
        else:
            for variable, (low, high) in circuit.start.items():
                setattr(self.group, variable, f"{low} + {high - low}*rand()")
        namespace: dict[str, Any] = dict(self.values)
        if "eta" in self.values and given:
            counts = np.fromfile(given / "noise.u8", np.uint8).reshape(steps, -1)
            namespace["noise"] = b2.TimedArray(counts, dt=b2.defaultclock.dt)
            network.add(self.group.run_regularly("v += 0.1*noise(t, i)", when="synapses"))
        elif "eta" in self.values:
            rate = self.values["eta"] / (1000 * b2.defaultclock.dt)
            network.add(b2.PoissonInput(self.group, "v", 1000, rate, 0.1))
        network.run(steps * b2.defaultclock.dt, namespace=namespace)
        b2.device.build(self.folder, run=False, with_output=False)

    def synapses(self, weights: bool, given: Path | None) -> list[b2.Synapses]:
        circuit = self.circuit
        split = circuit.neurons * 4 // 5
        made = []
        for (first, end), (variable, jump) in zip(
            ((0, split), (split, circuit.neurons)), circuit.jumps, strict=True
        ):
            synapses = b2.Synapses(
                self.group[first:end],
                self.group,
                "w : 1" if weights else "",
                on_pre=f"{variable}_post += {'w' if weights else jump}",
                delay=circuit.delay_ms * b2.ms,
                namespace=self.values,
                name=f"from_{first}",
            )
            if given:
                pairs = np.fromfile(given / "pairs.u32", np.int32).reshape(-1, 2)
                own = pairs[(first <= pairs[:, 0]) & (pairs[:, 0] < end)]
                synapses.connect(i=own[:, 0] - first, j=own[:, 1])
            else:
                synapses.connect(p=circuit.in_degree / circuit.neurons)
            if weights:
                synapses.w = jump
            made.append(synapses)
        return made

    def run(self) -> float:
        """Gives the real-time factor, without set-up. Each run makes its graph anew."""
        b2.device.run(self.folder, with_output=False)
        return 1e3 * float(b2.device._last_run_time) / (self.steps * DT_MS)

    def spikes(self) -> Any:
        """Rows of step and neuron, in order."""
        steps = np.rint(np.asarray(self.monitor.t_) * 1e3 / DT_MS).astype(np.int64)
        return np.column_stack([steps, self.monitor.i[:]])
