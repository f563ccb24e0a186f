"""Judges a NumPy, PyTorch or JAX function on every input, to the last bit.

    def test_gelu():
        lastbit.check("gelu", my_gelu, torch.bfloat16, max_ulp=1)

The `lastbit` program does all the judging. This package starts it, and calls
the function for it in the caller's own thread.
"""
from ._api import check, measure, reference
from ._gradients import check_grad, measure_grad
from ._report import Report, report
from ._result import AccuracyError, Range, Region, Result

__all__ = ["AccuracyError", "Range", "Region", "Report", "Result", "check",
           "check_grad", "measure", "measure_grad", "reference", "report"]
