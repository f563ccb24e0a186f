"""Random elements of each type and class, the same in every run."""
import functools
import math
import random
import struct
from typing import Callable, Dict

from bindings import SIZES, SMALL

Draw = Callable[[random.Random], float]

COUNT = 1 << 15  # too many for a branch predictor to learn

# The struct code, the least normal exponent and the fraction bits of a part.
FLOATS = {"f16": ("e", -14, 10), "bf16": ("f", -126, 7),
          "f32": ("f", -126, 23), "c64": ("f", -126, 23),
          "f64": ("d", -1022, 52), "c128": ("d", -1022, 52)}


def binades(low: int, high: int) -> Draw:
    return lambda r: math.ldexp(1 + r.random(), r.randrange(low, high))


def float_classes(type_: str) -> Dict[str, Draw]:
    _, least, fraction = FLOATS[type_]
    return {
        "usual": lambda r: r.uniform(-1000, 1000),
        "normal": lambda r: r.gauss(0, 2),
        "unit": lambda r: r.uniform(-1, 1),
        "probability": lambda r: r.random(),
        "near-one": lambda r: 1 - binades(-24, -12)(r),
        "tail": binades(-36, -5),
        "tiny": binades(least, least // 2),
        "subnormal": binades(least - fraction, least),
        "huge": binades(-least // 2, -least),
        "zero": lambda r: 0.0,
        "infinite": lambda r: math.inf,
        "nan": lambda r: math.nan,
    }


def floats(r: random.Random, type_: str, kind: str, count: int) -> bytes:
    draw = float_classes(type_)[kind]
    data = struct.pack(f"{count}{FLOATS[type_][0]}",
                       *(draw(r) for _ in range(count)))
    if type_ == "bf16":
        return memoryview(data).cast("H")[1::2].tobytes()
    return data


def integers(r: random.Random, type_: str, kind: str) -> bytes:
    """Any value but the least; a divisor has any length, and is not 0."""
    size, signed = SIZES[type_], type_[0] == "i"
    bits = 8 * size - signed

    def draw() -> int:
        length = r.randint(1, bits) if kind == "divisor" else bits
        magnitude = r.getrandbits(length) or 1
        return -magnitude if signed and r.getrandbits(1) else magnitude

    return b"".join(draw().to_bytes(size, "little", signed=signed)
                    for _ in range(COUNT))


@functools.lru_cache(maxsize=None)
def sample(type_: str, kind: str = "usual", count: int = COUNT) -> bytes:
    """`count` is for f16 and wider floats."""
    r = random.Random(f"{type_} {kind}")
    if kind == "bits":
        return r.randbytes(COUNT * SIZES[type_])
    if type_ in SMALL:  # every bit that it has
        width = 8 if len(type_) > 4 else 1 + int(type_[1]) + int(type_[3])
        return bytes(r.getrandbits(min(width, 8)) for _ in range(COUNT))
    if type_ in FLOATS:
        return floats(r, type_, "usual" if kind == "divisor" else kind, count)
    return integers(r, type_, kind)
