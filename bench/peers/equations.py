"""The models for Numba, JAX, CuPy and NumPy. Constants are fixed, which can only help a peer."""

from collections.abc import Callable
from typing import Any

# Takes the state and the current. Gives whether it fired, v before any reset, and the new state.
Step = Callable[..., tuple[Any, ...]]
THRESHOLDS = {
    "izhikevich": 30,
    "wilson": -0.25,
    "morris_lecar": 0,
    "hodgkin_huxley": 0,
    "adex": -40.4,
}


def step_of(model: str, f: Any, exp: Any, where: Any) -> Step:
    """`f` makes a constant of the wanted precision."""

    def izhikevich(v: Any, u: Any, i: Any) -> tuple[Any, ...]:
        v = v + f(0.25) * ((f(0.04) * v + f(5)) * v + f(140) - u + i)
        u = u + f(0.25 * 0.02) * (f(0.2) * v - u)
        fired = v > f(30)
        return fired, v, where(fired, f(-65), v), where(fired, u + f(8), u)

    def wilson(v: Any, r: Any, t: Any, h: Any, i: Any) -> tuple[Any, ...]:
        sodium = ((f(33.8) * v + f(47.6)) * v + f(17.8)) * (v - f(0.5))
        potassium = (f(26) * r + f(5) * h) * (v + f(0.95))
        new = v + f(0.01) * (i - sodium - potassium - f(0.1) * t * (v - f(1.2)))
        return (
            (v <= f(-0.25)) & (new > f(-0.25)),
            new,
            new,
            r + f(0.01 / 4.2) * ((f(3.2) * v + f(3.7)) * v + f(1.24) - r),
            t + f(0.01 / 14) * (f(8) * (v + f(0.725)) * (v + f(0.725)) - t),
            h + f(0.01 / 45) * (f(3) * t - h),
        )

    def morris_lecar(v: Any, w: Any, i: Any) -> tuple[Any, ...]:
        m = f(1) / (f(1) + exp(f(-2 / 18) * (v + f(1.2))))
        steady = f(1) / (f(1) + exp(f(-2 / 30) * (v - f(2))))
        y = exp(f(1 / 60) * (v - f(2)))
        ions = f(4.4) * m * (v - f(120)) + f(8) * w * (v + f(84)) + f(2) * (v + f(60))
        new = v + f(0.05 / 20) * (i - ions)
        return (
            (v <= f(0)) & (new > f(0)),
            new,
            new,
            w + f(0.05 * 0.02) * (steady - w) * (y + f(1) / y),
        )

    def hodgkin_huxley(v: Any, m: Any, h: Any, n: Any, i: Any) -> tuple[Any, ...]:
        x, y = f(-0.1) * (v + f(40)), f(-0.1) * (v + f(55))
        alpha_m = where(abs(x) < f(1e-3), f(1) - f(0.5) * x, x / (exp(x) - f(1)))
        alpha_n = f(0.1) * where(abs(y) < f(1e-3), f(1) - f(0.5) * y, y / (exp(y) - f(1)))
        alpha_h = f(0.07) * exp(f(-1 / 20) * (v + f(65)))
        beta_m = f(4) * exp(f(-1 / 18) * (v + f(65)))
        beta_h = f(1) / (f(1) + exp(f(-0.1) * (v + f(35))))
        beta_n = f(0.125) * exp(f(-1 / 80) * (v + f(65)))
        ions = f(120) * m * m * m * h * (v - f(50)) + f(36) * (n * n) * (n * n) * (v + f(77))
        new = v + f(0.01) * (i - ions - f(0.3) * (v + f(54.387)))
        return (
            (v <= f(0)) & (new > f(0)),
            new,
            new,
            m + f(0.01) * (alpha_m - (alpha_m + beta_m) * m),
            h + f(0.01) * (alpha_h - (alpha_h + beta_h) * h),
            n + f(0.01) * (alpha_n - (alpha_n + beta_n) * n),
        )

    def adex(v: Any, w: Any, i: Any) -> tuple[Any, ...]:
        upswing = f(30 * 2) * exp(f(1 / 2) * (v + f(50.4)))
        new = v + f(0.1 / 281) * (i - w - f(30) * (v + f(70.6)) + upswing)
        w = w + f(0.1 / 144) * (f(4) * (v + f(70.6)) - w)
        fired = new > f(-40.4)
        return fired, new, where(fired, f(-70.6), new), where(fired, w + f(80.5), w)

    steps: list[Step] = [izhikevich, wilson, morris_lecar, hodgkin_huxley, adex]
    return {step.__name__: step for step in steps}[model]
