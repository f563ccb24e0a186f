"""Calls of ops over rows and matrices, which are made whole."""
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy

from ._calls import Kernel, Place, Worker
from ._libraries import NUMPY, library_of_array
from ._operands import PAIRS, Operand, Operands, Shape, dtype_name
from ._types import Bits

__tracebackhide__ = True


class Promoted(Exception):
    """An output is wider or packed, so the check must start again."""

    def __init__(self, to: list[str]) -> None:
        super().__init__(to)
        self.to = to


class Reader:
    """Takes results in the forms that libraries give them."""

    def __init__(self, operands: Operands, axis: Any) -> None:
        self._operands, self._axis = operands, axis

    def bits(self, result: Any, operand: Operand, what: str, shape: Shape,
             given: Sequence[Shape]) -> Bits:
        """One output's, which must have that shape for the given ones."""
        if isinstance(result, tuple) and hasattr(result, "indices"):
            result = getattr(result, "indices" if "position"
                             in self._operands.traits else "values")
        is_number = type(result) in (bool, int, float)
        found = "" if is_number else dtype_name(result, what)
        if "blocks" in self._operands.traits and not is_number:
            return self._of_blocks(result, operand, what, shape, given)
        self._check_shape(tuple(numpy.shape(result)), shape, given, what)
        if is_number:
            return self._number(result, operand, what).reshape(shape)
        if self._takes_any_integer(operand) and found.startswith(
                ("int", "uint", "bool")) and NUMPY.dtype_named(found):
            library = library_of_array(result) or NUMPY
            return self._integers(library.unwrap(result).view(found), operand,
                                  what).reshape(shape)
        return operand.bits(result, what).reshape(shape)

    def held(self, result: Any, operand: Operand, what: str) -> Bits:
        """The bits of an array of any shape. Bytes may hold a small float."""
        dtype = dtype_name(result, what)
        if dtype.endswith(PAIRS) and not self._operands.is_packed(
                operand) and dtype in operand.type.names:
            raise Promoted([dtype])
        if operand.type.values and operand.type.is_held_in(dtype):
            operand = replace(operand, dtype=dtype)
        return operand.bits(result, what)

    def _of_blocks(self, result: Any, operand: Operand, what: str,
                   shape: Shape, given: Sequence[Shape]) -> Bits:
        """Scales may keep axes of 1."""
        bits = self.held(result, operand, what)
        if bits.squeeze().shape != tuple(it for it in shape if it != 1):
            raise ValueError(
                f"{what} has the shape {bits.shape}, but {shape} was due for "
                + " and ".join(map(str, given))
                + ". `block`, `axis` and `packed` set it")
        return bits.reshape(shape)

    def _takes_any_integer(self, operand: Operand) -> bool:
        return operand.type.is_integer and not self._operands.has_to

    def _check_shape(self, found: Shape, shape: Shape, given: Sequence[Shape],
                     what: str) -> None:
        """A reduction may keep its axes, with a length of 1."""
        axes = numpy.ravel(-1 if self._axis is None else numpy.array(
            self._axis.split(",") if isinstance(self._axis, str) else
            self._axis).astype(int))
        rank = len(shape) + len(axes)
        kept = list(shape)
        for axis in sorted(axes % rank):
            kept.insert(axis, 1)
        if found == shape or (found == tuple(kept)
                              and rank <= max(map(len, given))):
            return
        is_given = bool(self._operands.shapes)
        raise ValueError(
            f"{what} has the shape {found}, not {shape}, for "
            + " and ".join(map(str, given))
            + ". An op over rows works along the last axis, or along `axis`"
            + ("" if is_given or numpy.prod(found) > 1 else
               "; for a function of one row, give sizes=dict(lead=())"))

    def _number(self, number: float, operand: Operand, what: str) -> Bits:
        if self._takes_any_integer(operand) and isinstance(number, int):
            if -2**63 <= number < 2**63 and operand.dtype != "uint64":
                return self._integers(numpy.array(number), operand, what)
        bits = operand.type.encode(number)
        if bits is None:
            raise ValueError(
                f"{what} is {number!r}, which {operand.type.name} does not "
                "hold. lastbit converts nothing; `to` gives a result another "
                'type, as in to="f64"')
        return bits

    def _integers(self, array: Bits, operand: Operand, what: str) -> Bits:
        """No value changes: the narrower side is widened."""
        if numpy.can_cast(array.dtype, operand.type.storage):
            return array.astype(operand.type.storage, copy=False)
        if numpy.can_cast(operand.type.storage, array.dtype):
            raise Promoted([
                array.dtype.name if it is operand else it.type.name
                for it in self._operands.outputs.values()])
        return operand.bits(array, what)


class TensorKernel(Kernel):
    """A function that gets each call's arrays in their own shapes."""

    def __init__(self, function: Callable[..., Any], label: str,
                 operands: Operands, arrays: Sequence[Any],
                 reader: Reader) -> None:
        super().__init__(function, label, operands, arrays)
        self._reader = reader
        self._results: list[Bits] = []

    def _serve(self, worker: Worker, position: int, inputs: list[Place],
               outputs: list[Place]) -> None:
        """Every worker asks for the whole of a call on given arrays."""
        if not self._arrays or not self._results:
            self._results = self._read(
                self._operands.copies(self._arrays)
                or [self._copy(worker, place, i)
                    for i, place in enumerate(inputs)], inputs, outputs)
        self._give(worker, outputs, self._results)

    def _read(self, arguments: Sequence[Any], inputs: list[Place],
              outputs: list[Place]) -> list[Bits]:
        given = [shape for _, shape in inputs]
        try:
            result = self._apply(arguments)
        except Exception as error:
            if self._call_words:  # add_note needs Python 3.11
                vars(error).setdefault("__notes__", []).append(
                    f"lastbit's call was of {self._call_words}, on the shapes "
                    + " and ".join(map(str, given)) + ". `sizes` chooses "
                    "others: dict(lead=()) has no leading axes.")
            raise
        return [self._bits(i, *it, shape, given) for i, (it, (_, shape))
                in enumerate(zip(self._each(result), outputs))]

    def _apply(self, arguments: Sequence[Any]) -> Any:
        return self._function(*arguments)

    def _bits(self, output: int, result: Any, operand: Operand, what: str,
              shape: Shape, given: list[Shape]) -> Bits:
        return self._reader.bits(result, operand, what, shape, given)
