"""Answers the workers' calls, as engine/kernels/served.h describes them."""
import contextlib
import functools
import math
import mmap
import os
import socket
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

import numpy

from ._layouts import LAYOUTS, Layout
from ._libraries import NUMPY
from ._operands import Operand, Operands
from ._types import Bits

Place = tuple[int, tuple[int, ...]]  # an array's offset and shape
MOST_REQUEST = 1 << 12
# NumPy's words for the floating-point flags, and their bits in an answer.
FLAGS = {"invalid value": 1, "divide by zero": 2, "overflow": 4,
         "underflow": 8}
DECLINED, MISSHAPEN, UNMADE = 16, 32, 64  # answers to a repeat
MOST_REASON = 100  # characters


@functools.lru_cache(maxsize=64)
def _places(request: bytes) -> list[Place]:
    parts = [word.partition(b":") for word in request.split()]
    return [(int(offset), tuple(int(it) for it in shape.split(b"x") if it))
            for offset, _, shape in parts]


def _answer(kind: int, reason: str) -> bytes:
    short = textwrap.shorten(reason, MOST_REASON, placeholder=" ...")
    return bytes([kind]) + short.encode(errors="replace")


class Worker:
    """One worker's socket, and the memory that it shares."""

    def __init__(self, channel: int, file: int) -> None:
        self.socket = socket.socket(fileno=channel)
        self.socket.setblocking(True)
        try:
            self._memory = mmap.mmap(file, 0)
        finally:
            os.close(file)

    def array(self, place: Place, operand: Operand) -> Bits:
        """A view. No variable keeps one, as a traceback would keep that."""
        offset, shape = place
        return numpy.frombuffer(self._memory, operand.type.storage,
                                math.prod(shape), offset).reshape(shape)

    def close(self) -> None:
        """Lets go of both. If a view is left, the memory goes with it."""
        self.socket.close()
        with contextlib.suppress(BufferError):
            self._memory.close()


class Kernel:
    """A function of the user's, and the dtypes in which it works.

    Given the user's arrays, it calls the function once, on their likes, and
    answers every call from that result. If it `packs` a layout, its result
    may have any shape with the right number of elements.
    """

    def __init__(self, function: Callable[..., Any], label: str,
                 operands: Operands, arrays: Sequence[Any],
                 packs: bool) -> None:
        self._arrays = arrays
        self._packs = packs
        self._function = function
        self._what = f"the result of {label}"
        self._operands = operands
        self._is_direct = False
        self._raised = 0
        self._repeats: dict[int, list[tuple[Bits, Layout]]] = {}
        self.misshapen = 0  # the first repeat whose result had a wrong shape

    def arguments(self, repeat: int) -> tuple[Any, ...]:
        """New arrays, like those that the function got in this repeat."""
        operands, library = self._operands, self._operands.library
        return tuple(layout.view(library.wrap(layout.store(bits).copy(),
                                              operands.input(i).dtype,
                                              operands.device), library)
                     for i, (bits, layout) in enumerate(self._repeats[repeat]))

    def note_flag(self, words: str, _: int) -> None:
        """A handler for numpy.errstate."""
        self._raised |= FLAGS[words]

    def answer(self, worker: Worker) -> bool:
        """Makes the call that waits. False if the worker has gone."""
        request = b""
        with contextlib.suppress(ConnectionError):
            request = worker.socket.recv(MOST_REQUEST)
        if not request:
            return False
        head, _, places = request.partition(b":")
        position, *repeat = head.decode().split(",")
        *inputs, output = _places(places)
        self._raised = 0
        refusal = None
        if repeat:
            refusal = self._repeat(worker, inputs, output, *repeat)
        elif self._arrays:
            self._take_part(worker, int(position), output)
        elif self._is_direct:
            self._call_in_place(worker, inputs, output)
        else:
            self._call_on_copies(worker, inputs, output)
        with contextlib.suppress(ConnectionError):
            worker.socket.send(refusal or bytes([self._raised]),
                               socket.MSG_NOSIGNAL)
        return True

    def _bits(self, result: Any, shape: tuple[int, ...]) -> Bits:
        bits = self._operands.output.bits(result, self._what)
        if self._packs and bits.size == math.prod(shape):
            return bits.reshape(shape)
        if bits.shape != shape:
            raise ValueError(f"{self._what} has the shape {bits.shape}, "
                             f"not {shape}")
        return bits

    @functools.cached_property
    def _whole_result(self) -> Bits:
        result = self._function(*[self._operands.copy(it, i)
                                  for i, it in enumerate(self._arrays)])
        return self._bits(result, numpy.broadcast_shapes(
            *[tuple(it.shape) for it in self._arrays])).ravel()

    def _take_part(self, worker: Worker, position: int, output: Place) -> None:
        part = self._whole_result[position:position + math.prod(output[1])]
        worker.array(output, self._operands.output)[...] = part.reshape(
            output[1])

    def _copy(self, worker: Worker, place: Place, index: int) -> Any:
        """The function may change its arguments, or keep them."""
        operands, operand = self._operands, self._operands.input(index)
        return operands.library.wrap(worker.array(place, operand).copy(),
                                     operand.dtype, operands.device)

    def _repeat(self, worker: Worker, inputs: list[Place], output: Place,
                number: str, name: str, chosen: str,
                is_among_few: str) -> bytes | None:
        """Returns the answer, if the function gave no results."""
        library, layout = self._operands.library, LAYOUTS[name]
        if library not in layout.libraries or (library.compiles_each_shape
                                               and not int(is_among_few)):
            return bytes([UNMADE])
        self._repeats[int(number)] = [
            (worker.array(place, self._operands.input(i)).copy(),
             layout if int(chosen) >> i & 1 else LAYOUTS["dense"])
            for i, place in enumerate(inputs)]
        given = self.arguments(int(number))
        try:
            bits = self._operands.output.bits(self._function(*given),
                                              self._what)
        except Exception as error:
            lines = str(error).strip().splitlines()
            return _answer(DECLINED,
                           ": ".join([type(error).__name__, *lines[:1]]))
        shape = output[1]
        if bits.shape != shape and not bits.size == math.prod(shape) == 1:
            # A flat result shows that the function is for flat arrays.
            is_flat = len(shape) == 1 and all(it[1] == shape for it in inputs)
            kind = MISSHAPEN if is_flat or bits.ndim > 1 else DECLINED
            if kind == MISSHAPEN:
                self.misshapen = self.misshapen or int(number)
            return _answer(kind, f"returned the shape {bits.shape}")
        worker.array(output, self._operands.output)[...] = bits.reshape(shape)
        return None

    def _call_on_copies(self, worker: Worker, inputs: list[Place],
                        output: Place) -> None:
        operands = self._operands
        bits = self._bits(self._function(*[
            self._copy(worker, place, i)
            for i, place in enumerate(inputs)]), output[1])
        worker.array(output, operands.output)[...] = bits
        self._is_direct = (operands.library is NUMPY
                           and isinstance(self._function, numpy.ufunc))

    def _call_in_place(self, worker: Worker, inputs: list[Place],
                       output: Place) -> None:
        """A ufunc needs no copies, and has shown its result's dtype."""
        def view(place: Place, operand: Operand) -> Any:
            return NUMPY.wrap(worker.array(place, operand), operand.dtype,
                              None)

        self._function(*[view(place, self._operands.input(i))
                         for i, place in enumerate(inputs)],
                       out=view(output, self._operands.output))
