"""The kernel library's public functions, as calls that are ready to time."""
import ctypes
import functools
import math
import mmap
import os
from pathlib import Path
from typing import Any, Callable, Sequence

Call = Callable[[], object]

# In the order of the enumerations in include/lastbit.
SIZES = {"f16": 2, "bf16": 2, "f32": 4, "f64": 8, "c64": 8, "c128": 16,
         "i8": 1, "i16": 2, "i32": 4, "i64": 8,
         "u8": 1, "u16": 2, "u32": 4, "u64": 8, "bool": 1,
         "e4m3fn": 1, "e5m2": 1, "e4m3fnuz": 1, "e5m2fnuz": 1, "e8m0": 1,
         "e2m1": 1, "e1m2": 1, "e2m3": 1, "e3m2": 1, "hifloat8": 1}
TYPES = list(SIZES)
SMALL = TYPES[TYPES.index("e4m3fn"):]
NIBBLES = ["e2m1", "e1m2"]
FAMILIES = ["3510", "3510-cann9.2", "tuned"]
MODES = ["rint", "floor", "ceil", "round", "trunc", "odd", "even", "zero",
         "none"]
PATTERNS = ["nd", "dn", "nd_ext", "dn_ext", "nz", "zn", "zz", "nn",
            "scale_a_nd", "scale_a_dn", "scale_b_nd", "scale_b_dn", "nc1hwc0",
            "swizzle_128x4"]


class TensorStruct(ctypes.Structure):
    _fields_ = [("data", ctypes.POINTER(ctypes.c_char)),
                ("type", ctypes.c_int), ("rank", ctypes.c_int),
                ("shape", ctypes.POINTER(ctypes.c_int64))]


class LayoutStruct(ctypes.Structure):
    _fields_ = [("type", ctypes.c_int), ("pattern", ctypes.c_int),
                ("numbers", ctypes.c_int64 * 10)]


def allocate(size: int) -> mmap.mmap:
    return mmap.mmap(-1, size, mmap.MAP_PRIVATE)


class Tensor:
    """A view of the start of some memory, which `pointer` keeps alive."""

    def __init__(self, memory: mmap.mmap, type_: str, shape: Sequence[int],
                 packed: bool = False) -> None:
        self.memory, self.type, self.shape = memory, type_, tuple(shape)
        self.count = math.prod(shape)
        self.size = self.count * SIZES[type_] // (2 if packed else 1)
        self.data = (ctypes.c_char * self.size).from_buffer(memory)
        self.pointer = ctypes.pointer(TensorStruct(
            self.data, TYPES.index(type_), len(shape),
            (ctypes.c_int64 * len(shape))(*shape)))

    @classmethod
    def blank(cls, type_: str, shape: Sequence[int],
              packed: bool = False) -> "Tensor":
        return cls(allocate(math.prod(shape) * SIZES[type_]), type_, shape,
                   packed)

    def fill(self, elements: bytes) -> "Tensor":
        """Repeats the elements as often as they fit."""
        for at in range(0, self.size, len(elements)):
            length = min(len(elements), self.size - at)
            self.memory[at:at + length] = elements[:length]
        return self


class Library:
    def __init__(self, build: Path) -> None:
        self.cores = len(os.sched_getaffinity(0))
        # A busy system would otherwise put two threads on one core.
        os.environ.setdefault("OMP_PROC_BIND", "spread")
        self.c = ctypes.CDLL(str(build / "tools/benchmark/libtimed.so"))
        self.c.lb_isa_name.restype = ctypes.c_char_p
        self.c.lb_cast_supported.restype = ctypes.c_bool
        self.c.lb_set_threads(1)

    def isa(self) -> str:
        return str(self.c.lb_isa_name().decode())

    def bind(self, name: str, *arguments: Any) -> Call:
        """Makes the call once, since a refusal would look very fast."""
        call = functools.partial(self.c[name], *(
            a.pointer if isinstance(a, Tensor) else a for a in arguments))
        if call() != 0:
            raise ValueError(f"{name} refused its arguments")
        return call

    def kernel(self, op: str, family: str, *arguments: Any) -> Call:
        return self.bind("lb_" + op, FAMILIES.index(family), *arguments)

    def has_cast(self, source: str, to: str, mode: str) -> bool:
        return bool(self.c.lb_cast_supported(
            TYPES.index(source), TYPES.index(to), MODES.index(mode)))

    def layout(self, pattern: str, matrix: Tensor) -> Any:
        layout = ctypes.pointer(LayoutStruct())
        rows, *cols = matrix.shape[-3 if pattern == "nc1hwc0" else -2:]
        self.bind("lb_layout_make", layout, PATTERNS.index(pattern),
                  TYPES.index(matrix.type),
                  *map(ctypes.c_int64, (rows, math.prod(cols), 0)))
        return layout

    def on_two_threads(self, call: Call) -> Call:
        def threaded() -> None:
            self.c.lb_set_threads(2)
            call()
            self.c.lb_set_threads(1)
        return threaded
