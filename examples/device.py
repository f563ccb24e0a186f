"""Stands in for a device: runs the calls of an export with NumPy."""
import csv
import sys
from pathlib import Path
from typing import Any

import numpy  # type: ignore

TYPES = {"f16": "<f2", "f32": "<f4"}


def softmax(x: Any, axis: tuple[int, ...]) -> Any:
    weights = numpy.exp(x - x.max(axis, keepdims=True))
    return weights / weights.sum(axis, keepdims=True)


def run(op: str, x: list[Any], params: dict[str, str]) -> Any:
    if op == "asin":
        return numpy.arcsin(*x)
    axis = tuple(int(it) for it in params.get("axis", "-1").split(","))
    x = [it.astype("f4") for it in x]
    if op == "matmul":
        return x[0] @ x[1]
    return softmax(x[0], axis) if op == "softmax" else getattr(x[0], op)(axis)


def read(folder: Path, call: dict[str, str], name: str) -> Any:
    shape = call[f"{name}_shape"].replace("scalar", "").split("x")
    values = numpy.fromfile(folder / call[name], TYPES[call["type"]])
    return values.reshape([int(it) for it in shape if it])


def main(folder: Path) -> None:
    with open(folder / "manifest.csv", newline="") as manifest:
        for call in csv.DictReader(manifest):
            x = [read(folder, call, it) for it in ("in0", "in1") if call[it]]
            params = dict(it.split("=") for it in call["params"].split())
            with numpy.errstate(all="ignore"):
                result = run(call["op"], x, params)
                result.astype(TYPES[call["out_type"]]).tofile(
                    folder / call["out"])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
