"""Brian2 in C++ standalone mode. Each sample runs its program, which times its own loop."""

from pathlib import Path

import brian2 as b2
from task import CHECKED_NEURONS, STEPS, Task

# dt, the state variables, the threshold, and the equations.
MODELS = {
    "izhikevich": (0.25, "v u", 30, "v : 1\nu : 1"),
    "wilson": (
        0.01,
        "v r c h",
        -0.25,
        """dv/dt = (I - ((33.8*v + 47.6)*v + 17.8)*(v - 0.5) - (26*r + 5*h)*(v + 0.95)
                    - 0.1*c*(v - 1.2))/ms : 1
        dr/dt = ((3.2*v + 3.7)*v + 1.24 - r)/(4.2*ms) : 1
        dc/dt = (8*(v + 0.725)**2 - c)/(14*ms) : 1
        dh/dt = (3*c - h)/(45*ms) : 1""",
    ),
    "morris_lecar": (
        0.05,
        "v w",
        0,
        """dv/dt = (I - 4.4*(v - 120)/(1 + exp(-(v + 1.2)/9)) - 8*w*(v + 84)
                    - 2*(v + 60))/(20*ms) : 1
        dw/dt = 0.02*(1/(1 + exp(-(v - 2)/15)) - w)*(y + 1/y)/ms : 1
        y = exp((v - 2)/60) : 1""",
    ),
    "hodgkin_huxley": (
        0.01,
        "v m h n",
        0,
        """dv/dt = (I - 120*m**3*h*(v - 50) - 36*n**4*(v + 77) - 0.3*(v + 54.387))/ms : 1
        dm/dt = ((1 - m)/exprel(-(v + 40)/10) - 4*exp(-(v + 65)/18)*m)/ms : 1
        dh/dt = (0.07*exp(-(v + 65)/20)*(1 - h) - h/(1 + exp(-(v + 35)/10)))/ms : 1
        dn/dt = (0.1*(1 - n)/exprel(-(v + 55)/10) - 0.125*exp(-(v + 65)/80)*n)/ms : 1""",
    ),
    "adex": (
        0.1,
        "v w",
        -40.4,
        """dv/dt = (I - w - 30*(v + 70.6) + 60*exp((v + 50.4)/2))/(281*ms) : 1
        dw/dt = (4*(v + 70.6) - w)/(144*ms) : 1""",
    ),
}


def version() -> str:
    return str(b2.__version__)


def group_of(task: Task) -> b2.NeuronGroup:
    _, names, threshold, equations = MODELS[task.model]
    above = f"v > {threshold}"
    values = task.settled()
    if task.model == "izhikevich":
        # u is advanced from the new v, which no integration method does.
        group = b2.NeuronGroup(
            task.neurons, equations + "\nI : 1", threshold=above, reset="v = -65; u += 8"
        )
        group.run_regularly("v += 0.25*((0.04*v + 5)*v + 140 - u + I)\nu += 0.005*(0.2*v - u)")
    elif task.model == "adex":
        reset = "v = -70.6; w += 80.5"
        group = b2.NeuronGroup(
            task.neurons, equations + "\nI : 1", threshold=above, reset=reset, method="euler"
        )
    else:
        group = b2.NeuronGroup(
            task.neurons, equations + "\nI : 1", threshold=above, refractory=above, method="euler"
        )
        group.not_refractory = values[0] <= threshold
    for name, value in zip([*names.split(), "I"], values, strict=True):
        setattr(group, name, value)
    return group


class Simulation:
    def __init__(self, task: Task) -> None:
        b2.set_device("cpp_standalone", build_on_run=False)
        b2.prefs.core.default_float_dtype = task.real
        b2.prefs.devices.cpp_standalone.openmp_threads = task.threads if task.threads > 1 else 0
        b2.prefs.codegen.cpp.extra_compile_args_gcc += ["-mno-avx512f"] * (task.isa == "avx2")
        b2.defaultclock.dt = dt = MODELS[task.model][0] * b2.ms
        group = group_of(task)
        monitor = b2.SpikeMonitor(group[: min(CHECKED_NEURONS, task.neurons)])
        network = b2.Network(group, monitor)
        network.run(task.inputs["checked_steps"] * dt)
        monitor.active = False
        self.rounds = max(1, 500_000 // task.neurons)
        network.run(self.rounds * STEPS * dt)
        self.folder = str(Path(task.folder, "brian2"))
        b2.device.build(self.folder, with_output=False)
        steps = (monitor.t / dt).round().astype(int)
        task.check(set(zip(steps.tolist(), monitor.i[:].tolist(), strict=True)))

    def seconds(self) -> float:
        b2.device.run(self.folder, with_output=False)
        return float(b2.device._last_run_time) / self.rounds
