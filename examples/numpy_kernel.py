"""NumPy and SciPy as a kernel: numpy_kernel.py OP OUT.npy IN.npy..."""
import sys

import numpy  # type: ignore
import scipy.special  # type: ignore

FUNCTIONS = {"asin": numpy.arcsin, "ndtri": scipy.special.ndtri,
             "div": numpy.divide}


def main(op: str, out: str, *inputs: str) -> None:
    with numpy.errstate(all="ignore"):
        numpy.save(out, FUNCTIONS[op](*(numpy.load(name) for name in inputs)))


if __name__ == "__main__":
    main(*sys.argv[1:])
