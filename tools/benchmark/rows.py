"""What tools/benchmark/rows times. Its argument is a scratch folder."""
import contextlib
import functools
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy

import lastbit
from package import timed

SIDE = 4096
Kernel = Callable[..., Any]


def softmax(x: Any) -> Any:
    weights = numpy.exp(x - x.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def rms_norm(x: Any, w: Any) -> Any:
    eps = numpy.finfo(x.dtype).eps
    return x / numpy.sqrt((x * x).mean(-1, keepdims=True) + eps) * w


def layer_norm(x: Any, w: Any, b: Any) -> Any:
    d = x - x.mean(-1, keepdims=True)
    return d / numpy.sqrt((d * d).mean(-1, keepdims=True) + 1e-5) * w + b


def attention(q: Any, k: Any, v: Any) -> Any:
    return softmax(q @ k.swapaxes(-1, -2) * q.shape[-1] ** -0.5) @ v


KERNELS: dict[str, Kernel] = {
    "sum": lambda x: x.sum(-1), "cumsum": lambda x: x.cumsum(-1),
    "softmax": softmax, "rms_norm": rms_norm, "layer_norm": layer_norm,
    "matmul": numpy.matmul, "attention": attention}


def memory_of(pid: int) -> int:
    """Bytes that a process and its descendants have to themselves."""
    total = 0
    with contextlib.suppress(OSError):
        for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines():
            if line.startswith(("Pss_Anon", "Pss_Shmem")):
                total += int(line.split()[1]) << 10
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text()
        total += sum(memory_of(int(it)) for it in children.split())
    return total


def judge(work: Path, op: str, type_: str, arrays: list[Any],
          peaks: list[int]) -> tuple[float, float]:
    """Times a whole run on files, of which the last is the result."""
    words = [os.environ["LASTBIT_PROGRAM"], "check", op, f"--type={type_}",
             "--no-charts", f"--out={work / 'report'}"]
    for i, array in enumerate(arrays):
        numpy.save(work / f"{i}.npy", array)
        flag = "--output" if i == len(arrays) - 1 else "--input"
        words.append(f"{flag}={work}/{i}.npy")

    def run() -> None:
        with subprocess.Popen(words, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as process:
            while process.poll() is None:
                peaks[:] = [max(it, memory_of(process.pid)) for it in peaks]
                time.sleep(0.2 if peaks else 0.005)
        if process.returncode:
            sys.exit(f"lastbit did not pass {op}")

    return min(timed(run) for _ in range(2))


def compare(name: str, ours: tuple[float, float],
            theirs: tuple[float, float]) -> None:
    print(f"{name:26} {ours[0]:7.2f} {ours[1]:7.2f} {theirs[0]:7.2f} "
          f"{theirs[1]:7.2f} {ours[0] / theirs[0]:6.1f}x "
          f"{ours[1] / theirs[1]:6.1f}x", flush=True)


def in_f64(kernel: Kernel, inputs: list[Any]) -> tuple[float, float]:
    return min(timed(lambda: kernel(*(it.astype("f8") for it in inputs)))
               for _ in range(3))


def to_bf16(x: Any) -> Any:
    bits = x.view("u4")
    return ((bits + 0x7fff + (bits >> 16 & 1)) >> 16).astype("u2")


def large_calls(work: Path) -> None:
    draw = functools.partial(numpy.random.default_rng(1).standard_normal,
                             dtype="f4")
    print(f"{'':26} {'lastbit':>15} {'NumPy in f64':>15} {'target: 4x':>15}")
    print(f"{'':26}" + "   clock    core" * 3)
    calls: dict[str, list[tuple[int, ...]]] = {
        "softmax": [(SIDE, SIDE)], "rms_norm": [(SIDE, SIDE), (SIDE,)],
        "layer_norm": [(SIDE, SIDE), (SIDE,), (SIDE,)],
        "attention": [(SIDE // 2, 128)] * 3}
    for op, shapes in calls.items():
        inputs = [draw(shape) for shape in shapes]
        compare(f"{op} in f32" + " (none)" * (op == "attention"),
                judge(work, op, "f32", [*inputs, KERNELS[op](*inputs)], []),
                in_f64(KERNELS[op], inputs))
    halves = [to_bf16(draw((SIDE, SIDE))) for _ in range(2)]
    a, b = ((it.astype("u4") << 16).view("f4").astype("f8") for it in halves)
    halves.append(to_bf16((a @ b).astype("f4")))
    peaks = [0]
    compare("matmul in bf16", judge(work, "matmul", "bf16", halves, peaks),
            min(timed(lambda: a @ b) for _ in range(2)))
    print(f"its memory beyond the operands and the result: "
          f"{(peaks[0] - 3 * halves[0].nbytes) / 1e6:.0f} MB (target: 256)")


def default_checks() -> None:
    print(f"\n{'default check (target: 2 s)':28}  clock    core")
    for op, kernel in KERNELS.items():
        for type_ in ("f32", "f64"):
            with numpy.errstate(all="ignore"):
                took = timed(functools.partial(lastbit.check, op, kernel,
                                               type_))
            print(f"{op + ' in ' + type_:28}{took[0]:7.2f} {took[1]:7.2f}",
                  flush=True)


if __name__ == "__main__":
    large_calls(Path(sys.argv[1]))
    default_checks()
