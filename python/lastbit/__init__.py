"""Judges a NumPy, PyTorch or JAX function on every input, to the last bit.

    def test_gelu():
        lastbit.check("gelu", my_gelu, torch.bfloat16, max_ulp=1)

The `lastbit` program does all the judging. This package starts it, and calls
the function for it in the caller's own thread.
"""
import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._api import check, measure, reference
    from ._gradients import check_grad, measure_grad
    from ._report import Report, report
    from ._result import AccuracyError, Range, Region, Result
else:
    def __getattr__(name: str) -> object:
        """Every run of pytest imports this package, and few need NumPy."""
        if name not in __all__:
            raise AttributeError(f"module 'lastbit' has no attribute {name!r}")
        for module in ("._result", "._report", "._api", "._gradients"):
            found = vars(importlib.import_module(module, __name__))
            globals().update({it: found[it] for it in __all__ if it in found})
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})

__all__ = ["AccuracyError", "Range", "Region", "Report", "Result", "check",
           "check_grad", "measure", "measure_grad", "reference", "report"]
