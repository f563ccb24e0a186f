"""Answers the workers' calls, as engine/kernels/served.h describes them."""
import contextlib
import functools
import math
import mmap
import os
import socket
from collections.abc import Callable, Sequence
from typing import Any

import numpy

from ._libraries import NUMPY
from ._operands import Operand, Operands
from ._types import Bits

Place = tuple[int, tuple[int, ...]]  # an array's offset and shape
MOST_REQUEST = 1 << 12
# NumPy's words for the floating-point flags, and their bits in an answer.
FLAGS = {"invalid value": 1, "divide by zero": 2, "overflow": 4,
         "underflow": 8}


@functools.lru_cache(maxsize=64)
def _places(request: bytes) -> list[Place]:
    parts = [word.partition(b":") for word in request.split()]
    return [(int(offset), tuple(int(it) for it in shape.split(b"x") if it))
            for offset, _, shape in parts]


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
        position, _, places = request.partition(b":")
        *inputs, output = _places(places)
        self._raised = 0
        if self._arrays:
            self._take_part(worker, int(position), output)
        elif self._is_direct:
            self._call_in_place(worker, inputs, output)
        else:
            self._call_on_copies(worker, inputs, output)
        with contextlib.suppress(ConnectionError):
            worker.socket.send(bytes([self._raised]), socket.MSG_NOSIGNAL)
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

    def _call_on_copies(self, worker: Worker, inputs: list[Place],
                        output: Place) -> None:
        """The function may change its arguments, or keep them."""
        operands = self._operands
        bits = self._bits(self._function(*[
            operands.library.wrap(
                worker.array(place, operands.input(i)).copy(),
                operands.input(i).dtype, operands.device)
            for i, place in enumerate(inputs)]), output[1])
        worker.array(output, operands.output)[...] = bits
        self._is_direct = (operands.library is NUMPY
                           and isinstance(self._function, numpy.ufunc))

    def _call_in_place(self, worker: Worker, inputs: list[Place],
                       output: Place) -> None:
        """A ufunc does neither, and its first result has shown its dtype."""
        def view(place: Place, operand: Operand) -> Any:
            return NUMPY.wrap(worker.array(place, operand), operand.dtype,
                              None)

        self._function(*[view(place, self._operands.input(i))
                         for i, place in enumerate(inputs)],
                       out=view(output, self._operands.output))
