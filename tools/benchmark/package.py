"""What tools/benchmark/python times. Its argument is a scratch folder."""
import contextlib
import csv
import functools
import importlib
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy

import lastbit

CALL = 1 << 16  # elements, as in the package's calls
NARROW = ["exp", "tanh", "erf", "sigmoid", "silu", "gelu", "gelu_tanh",
          "softplus", "mish", "lgamma"]


def timed(work: Callable[[], Any]) -> tuple[float, float]:
    """Seconds by the clock, and of CPU time in all the processes."""
    start, used = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - start, sum(os.times()[:4]) - used


def numpy_alone() -> tuple[float, float]:
    """Only the calls count, on arrays that stay in the cache."""
    bits, out = numpy.arange(CALL, dtype="u4"), numpy.empty(CALL, "f4")
    x, seconds = bits.view("f4"), 0.0
    with numpy.errstate(all="ignore"):
        for _ in range((1 << 32) // CALL):
            start = time.perf_counter()
            numpy.exp(x, out=out)
            seconds += time.perf_counter() - start
            bits += CALL
    return seconds, seconds


def on_a_symbol(report: Path) -> None:
    subprocess.run(
        [os.environ["LASTBIT_PROGRAM"], "check", "exp", "--type=f32",
         "--lib=libm.so.6", "--symbol=expf", "--max-ulp=4", "--no-charts",
         f"--out={report}"], capture_output=True, check=True)


def kernel_share(report: Path) -> float:
    """Of the workers' time in a sweep of f32."""
    with open(report / "timing.csv", encoding="utf-8") as file:
        [row] = csv.DictReader(file)
    return float(row["kernel_seconds"]) / float(row["seconds"])


def line(name: str, times: tuple[float, float], more: str = "") -> None:
    print(f"{name:28} {times[0]:8.2f} {times[1]:13.2f}  {more}", flush=True)


def sweep_f32(report: Path) -> None:
    alone, symbol = numpy_alone(), timed(lambda: on_a_symbol(report))
    rest = 1 - kernel_share(report)
    line("numpy.exp alone", alone)
    line("lastbit on expf", symbol)
    line("the same, less expf's time", (symbol[0] * rest, symbol[1] * rest))
    for name, kernel in (("numpy.exp", numpy.exp),
                         ("lambda x: numpy.exp(x)", lambda x: numpy.exp(x))):
        took = timed(functools.partial(lastbit.check, "exp", kernel, "f32",
                                       max_ulp=4))
        line(name, took,
             f"{took[0] / (alone[0] + symbol[0]):.2f}x their sum (target 1.5x)"
             f", or {took[0] / (alone[0] + symbol[0] * rest):.2f}x less expf")


def sweep_16_bits() -> None:
    """The kernel returns its input, so the times are lastbit's."""
    for op in NARROW:
        for type_ in ("f16", "bf16"):
            took = min(timed(functools.partial(
                lastbit.measure, op, lambda x: x, type_, max_ulp=1))
                for _ in range(2))
            line(f"{op} in {type_}", took,
                 "over the target of a second" if took[0] > 1 else "")


def gradients_in_16_bits() -> None:
    """Each is a first call, for which JAX compiles all that it needs."""
    for name, types in (("torch.nn.functional", "torch"),
                        ("jax.nn", "jax.numpy")):
        try:
            library, dtypes = map(importlib.import_module, (name, types))
        except ImportError:
            continue
        for op in ("gelu", "silu", "tanh", "mish"):
            for type_ in ("float16", "bfloat16"):
                took = timed(functools.partial(
                    lastbit.measure_grad, op, getattr(library, op),
                    getattr(dtypes, type_), max_ulp=2))
                line(f"{name.split('.')[0]} {op}' in {type_}", took,
                     "over the target of 2 s" if took[0] > 2 else "")


def cost_of_repeats() -> None:
    """They cost the same however many inputs a case has."""
    libraries = {"numpy": numpy}
    for name in ("torch", "jax.numpy"):
        with contextlib.suppress(ImportError):
            libraries[name] = importlib.import_module(name)
    for name, library in libraries.items():
        def times(dtype: Any, **fields: Any) -> tuple[float, float]:
            return min(timed(functools.partial(
                lastbit.measure, "exp", library.exp, dtype, max_ulp=4,
                **fields)) for _ in range(5))

        took = times(library.float16)
        line(f"{name}.exp in f16", took, "target: a second" * (
            name != "jax.numpy"))
        both = [times(library.float32, range=(1, 1.01), repeats=it)
                for it in (True, False)]
        more = both[0][0] - both[1][0], both[0][1] - both[1][1]
        sweep = timed(functools.partial(lastbit.measure, "exp", library.exp,
                                        library.float32, max_ulp=4))
        line(f"{name}.exp in f32", sweep)
        line("of which repeats", more,
             f"{more[1] / (sweep[1] - more[1]):.2%} more (target 2%)")


if __name__ == "__main__":
    print(f"NumPy {numpy.__version__}")
    print(f"{'sweep':28} {'seconds':>8} {'core-seconds':>13}")
    sweep_f32(Path(sys.argv[1], "report"))
    sweep_16_bits()
    gradients_in_16_bits()
    cost_of_repeats()
