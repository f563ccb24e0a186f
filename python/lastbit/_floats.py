"""Python's floats, to and from bits and text.

After torch.set_flush_denormal(True), the processor takes a subnormal for zero
in every conversion, and so do str() and float(). Hence the integers here.
"""
import math
import struct
from fractions import Fraction

import numpy

MOST_EXACT_BITS = 24  # a float with so few was not typed as a rounded decimal
# The types that are the top bits of an f32, and how many bits they lack.
BITS_BELOW = {"float32": 0, "bfloat16": 16}
LEAST_NORMAL = 1 << 52  # of a double, as bits


def from_bits(bits: int, dtype: str) -> float | int:
    """The value that these bits have in bfloat16, or in a type of NumPy's."""
    if dtype in BITS_BELOW:
        bits, dtype = bits << BITS_BELOW[dtype], "float32"
        if not bits & 0x7f800000:
            size = math.ldexp(bits & 0x7fffff, -149)
            return -size if bits >> 31 else size
    value: float | int = numpy.array(
        bits, f"u{numpy.dtype(dtype).itemsize}").view(dtype).item()
    return value


def from_scalar(scalar: numpy.generic) -> object:
    """What its item() should be."""
    if scalar.dtype.name not in BITS_BELOW:
        return scalar.item()
    return from_bits(int(scalar.view(f"u{scalar.itemsize}")),
                     scalar.dtype.name)


def from_figure(text: str) -> float:
    """A figure of a report, which is never negative. NaN if it is empty."""
    figure = float(text or "nan")
    if figure != 0:
        return figure
    return from_bits(round(Fraction(text) * 2**1074), "float64")


def to_text(value: float) -> str:
    """As it was typed, so 0.1 is one tenth, and 2**-25 is that power."""
    [bits] = struct.unpack("Q", struct.pack("d", value))
    exponent, digits = divmod(bits & ~(1 << 63), LEAST_NORMAL)
    digits += LEAST_NORMAL if exponent else 0
    if not digits or not math.isfinite(value):
        return str(value)
    zeros = (digits & -digits).bit_length() - 1
    if exponent and (digits.bit_length() - zeros > MOST_EXACT_BITS
                     or Fraction(str(value)) == Fraction(value)):
        return str(value)
    return (f"{'-' * (bits >> 63)}{digits >> zeros:#x}"
            f"p{max(exponent, 1) - 1075 + zeros}")
