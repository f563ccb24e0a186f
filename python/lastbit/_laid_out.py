"""Calls whose operands have layouts."""
import contextlib
import functools
import inspect
import math
from collections.abc import Sequence
from typing import Any

from ._calls import Place, Worker
from ._operands import Operand, Shape
from ._tensors import TensorKernel
from ._types import Bits

__tracebackhide__ = True


class LaidOutKernel(TensorKernel):
    """A function that gets and returns arrays as their layouts have them."""

    @functools.cached_property
    def _takes_shapes(self) -> bool:
        with contextlib.suppress(TypeError, ValueError):  # it does not say
            return "shapes" in inspect.signature(self._function).parameters
        return False

    def _input_shapes(self) -> list[Shape]:
        return [shape for _, shape in self._matrices[:-len(self._outputs)]]

    def _copy(self, worker: Worker, place: Place, index: int) -> Any:
        """A layout alone says which packed values share a byte."""
        if not self._matrices[index][0]:
            return super()._copy(worker, place, index)
        operands, operand = self._operands, self._operands.input(index)
        return operands.library.wrap(worker.array(place, operand).copy(),
                                     operand.dtype, operands.device)

    def _apply(self, arguments: Sequence[Any]) -> Any:
        if self._takes_shapes:
            return self._function(*arguments,
                                  shapes=tuple(self._input_shapes()))
        return self._function(*arguments)

    def _bits(self, output: int, result: Any, operand: Operand, what: str,
              shape: Shape, given: list[Shape]) -> Bits:
        is_laid_out, matrix = self._matrices[output - len(self._outputs)]
        if not is_laid_out:
            return (self._shaped(operand.bits(result, what), shape)
                    if "elementwise" in self._operands.traits else
                    self._reader.bits(result, operand, what, shape,
                                      self._input_shapes()))
        bits = self._reader.held(result, operand, what)
        if bits.size != math.prod(shape):
            raise ValueError(
                f"{what} has the shape {bits.shape}, but {shape} was due, or "
                f"another with {math.prod(shape)} elements: that is {matrix} "
                "in its layout")
        return bits
