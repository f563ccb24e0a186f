"""Stands in for a device: runs the Asin calls of an export with NumPy."""
import csv
import sys
from pathlib import Path

import numpy  # type: ignore

TYPES = {"f16": "<f2", "f32": "<f4"}


def main(folder: Path) -> None:
    with open(folder / "manifest.csv", newline="") as manifest:
        for call in csv.DictReader(manifest):
            x = numpy.fromfile(folder / call["in0"], TYPES[call["type"]])
            with numpy.errstate(all="ignore"):
                numpy.arcsin(x).tofile(folder / call["out"])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
