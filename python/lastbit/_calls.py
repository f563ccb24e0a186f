"""Answers the workers' calls, as engine/kernels/served.h describes them."""
import contextlib
import functools
import math
import mmap
import os
import socket
import textwrap
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy

from ._layouts import LAYOUTS, Layout
from ._libraries import NUMPY
from ._operands import Operand, Operands
from ._types import Bits

__tracebackhide__ = True
Place = tuple[int, tuple[int, ...]]  # an array's offset and shape
Repeat = tuple[int, int]  # its row's output, and its number
MOST_REQUEST = 1 << 15
# NumPy's words for the floating-point flags, and their bits in an answer.
FLAGS = {"invalid value": 1, "divide by zero": 2, "overflow": 4,
         "underflow": 8}
DECLINED, MISSHAPEN, UNMADE = 16, 32, 64  # answers to a repeat
ERRED = 128  # an answer to any call
MOST_REASON = 100  # characters


class NoResults(Exception):
    """A function raises it to end its row as a skip, or else as an error."""

    def __init__(self, reason: str, is_skip: bool) -> None:
        super().__init__(reason)
        self.answer = _answer(DECLINED if is_skip else ERRED, reason)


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
    answers every call from that result. Where the op's result is a row, the
    function's may have any shape with the right number of elements.
    """

    def __init__(self, function: Callable[..., Any], label: str,
                 operands: Operands, arrays: Sequence[Any]) -> None:
        self._arrays = arrays
        self._function = function
        self._what = f"the result of {label}"
        self._operands = operands
        self._outputs = list(operands.outputs.values())
        self._is_direct = False
        self._raised = 0
        self._took = 0  # nanoseconds, in the function
        self._whole_took = 0
        self._call_words = ""  # of a call among many
        # In a call with layouts, whether each operand has one, and its shape.
        self._matrices: list[Place] = []
        self._repeats: dict[Repeat, list[tuple[Bits, Layout]]] = {}
        # For each output, the first repeat whose result had a wrong shape.
        self.misshapen: dict[int, int] = {}

    def arguments(self, repeat: Repeat) -> tuple[Any, ...]:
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
        request, words, matrices, *_ = [*request.split(b"\n"), b"", b""]
        self._call_words = words.decode()
        self._matrices = _places(matrices)
        head, _, places = request.partition(b":")
        position, *repeat = head.decode().split(",")
        each = _places(places)
        inputs, outputs = (each[:-len(self._outputs)],
                           each[-len(self._outputs):])
        self._raised = 0
        refusal = None
        if repeat:
            output, number, *how = repeat
            refusal = self._repeat(worker, inputs, outputs,
                                   (int(output), int(number)), *how)
        else:
            try:
                self._serve(worker, int(position), inputs, outputs)
            except NoResults as none:
                refusal = none.answer
        with contextlib.suppress(ConnectionError):
            worker.socket.send(refusal or b"%c%d" % (self._raised, self._took),
                               socket.MSG_NOSIGNAL)
        return True

    def _serve(self, worker: Worker, position: int, inputs: list[Place],
               outputs: list[Place]) -> None:
        """Makes one of the case's own calls."""
        if self._arrays:
            self._take_part(worker, position, outputs)
        elif self._is_direct:
            self._call_in_place(worker, inputs, outputs)
        else:
            self._call_on_copies(worker, inputs, outputs)

    def _each(self, result: Any) -> list[tuple[Any, Operand, str]]:
        """Each output's part of a result, its operand, and words for it."""
        outputs = self._operands.outputs
        if len(outputs) == 1:
            return [(result, self._outputs[0], self._what)]
        is_listed = isinstance(result, (tuple, list))
        if not is_listed or len(result) != len(outputs):
            raise ValueError(
                f"{self._what} must be a tuple of {len(outputs)} arrays, not "
                + (f"of {len(result)}" if is_listed else
                   type(result).__name__))
        return [(it, operand, f"output {name} of {self._what}")
                for (name, operand), it in zip(outputs.items(), result)]

    def _call(self, arguments: Sequence[Any]) -> list[Bits]:
        """The bits of each output."""
        start = time.perf_counter_ns()
        results = [operand.bits(it, what) for it, operand, what
                   in self._each(self._function(*arguments))]
        self._took = time.perf_counter_ns() - start  # a device has now ended
        return [self._operands.widened(it, arguments) for it in results]

    def _shaped(self, bits: Bits, shape: tuple[int, ...]) -> Bits:
        if "row" in self._operands.traits and bits.size == math.prod(shape):
            return bits.reshape(shape)
        if bits.shape != shape:
            raise ValueError(f"{self._what} has the shape {bits.shape}, "
                             f"not {shape}")
        return bits

    def _give(self, worker: Worker, outputs: list[Place],
              results: list[Bits]) -> None:
        for place, operand, bits in zip(outputs, self._outputs, results):
            worker.array(place, operand)[...] = bits.reshape(place[1])

    @functools.cached_property
    def _whole_results(self) -> list[Bits]:
        shape = numpy.broadcast_shapes(*[tuple(it.shape)
                                         for it in self._arrays])
        results = self._call(self._operands.copies(self._arrays))
        self._whole_took = self._took
        return [self._shaped(bits, shape).ravel() for bits in results]

    def _take_part(self, worker: Worker, position: int,
                   outputs: list[Place]) -> None:
        end = position + math.prod(outputs[0][1])
        self._give(worker, outputs,
                   [it[position:end] for it in self._whole_results])
        self._took = self._whole_took * (end - position) // max(
            self._whole_results[0].size, 1)

    def _copy(self, worker: Worker, place: Place, index: int) -> Any:
        """The function may change its arguments, or keep them."""
        return self._operands.wrap_input(
            worker.array(place, self._operands.input(index)), index)

    def _repeat(self, worker: Worker, inputs: list[Place],
                outputs: list[Place], repeat: Repeat, name: str, chosen: str,
                is_among_few: str) -> bytes | None:
        """Returns the answer, if the function gave no results."""
        library, layout = self._operands.library, LAYOUTS[name]
        if library not in layout.libraries or (library.compiles_each_shape
                                               and not int(is_among_few)):
            return bytes([UNMADE])
        self._repeats[repeat] = [
            (worker.array(place, self._operands.input(i)).copy(),
             layout if int(chosen) >> i & 1 else LAYOUTS["dense"])
            for i, place in enumerate(inputs)]
        given = self.arguments(repeat)
        try:
            results = self._call(given)
        except Exception as error:
            lines = str(error).strip().splitlines()
            return _answer(DECLINED,
                           ": ".join([type(error).__name__, *lines[:1]]))
        for (_, shape), bits in zip(outputs, results):
            if bits.shape == shape or bits.size == math.prod(shape) == 1:
                continue
            # A flat result shows that the function is for flat arrays.
            is_flat = len(shape) == 1 and all(it[1] == shape for it in inputs)
            kind = MISSHAPEN if is_flat or bits.ndim > 1 else DECLINED
            if kind == MISSHAPEN:
                self.misshapen.setdefault(*repeat)
            return _answer(kind, f"returned the shape {bits.shape}")
        self._give(worker, outputs, results)
        return None

    def _call_on_copies(self, worker: Worker, inputs: list[Place],
                        outputs: list[Place]) -> None:
        operands = self._operands
        results = self._call([self._copy(worker, place, i)
                              for i, place in enumerate(inputs)])
        self._give(worker, outputs, [self._shaped(bits, shape) for (
            _, shape), bits in zip(outputs, results)])
        self._is_direct = (operands.library is NUMPY
                           and isinstance(self._function, numpy.ufunc))

    def _call_in_place(self, worker: Worker, inputs: list[Place],
                       outputs: list[Place]) -> None:
        """A ufunc needs no copies, and has shown its result's dtype."""
        def view(place: Place, operand: Operand) -> Any:
            return NUMPY.wrap(worker.array(place, operand), operand.dtype,
                              None)

        start = time.perf_counter_ns()
        self._function(*[view(place, self._operands.input(i))
                         for i, place in enumerate(inputs)],
                       out=tuple(map(view, outputs, self._outputs)))
        self._took = time.perf_counter_ns() - start
