"""Block-scaled kernels in NumPy, sound and with faults, and the same formats
in exact fractions. Nothing here comes from lastbit."""
from fractions import Fraction

import numpy

# Exponent bits, fraction bits and the largest code, from the OCP formats.
FORMATS = {"e4m3fn": (4, 3, 0x7e), "e5m2": (5, 2, 0x7b), "e2m1": (2, 1, 7),
           "e2m3": (2, 3, 31), "e3m2": (3, 2, 31)}
# A scale is doubled from this significand on, or only above it.
EVEN = {"e4m3fn": 1.9375, "e5m2": 1.875, "e3m2": 1.875, "e2m3": 1.9375,
        "e2m1": 1.75}
RCEIL = {"e4m3fn": 1.75, "e5m2": 1.75, "e3m2": 1.75, "e2m3": 1.875,
         "e2m1": 1.5}


def sizes_of(name):
    exponent, fraction, largest = FORMATS[name]
    field, rest = divmod(numpy.arange(largest + 1), 1 << fraction)
    return numpy.ldexp(rest + (field > 0) * 2.0**fraction,
                       numpy.maximum(field, 1) - 2**(exponent - 1) + 1
                       - fraction)


def sign_of(name):
    return 1 << sum(FORMATS[name][:2])


def decode(name, codes):
    table = numpy.full(sign_of(name), numpy.nan)
    table[:len(sizes_of(name))] = sizes_of(name)
    if name == "e5m2":
        table[0x7c] = numpy.inf
    return numpy.concatenate([table, -table])[codes.view("u1")]


def encode(name, z, ties="even", saturates=True):
    sizes = sizes_of(name)
    middles = (sizes[1:] + sizes[:-1]) / 2
    low, high = (numpy.searchsorted(middles, abs(z), side)
                 for side in ("left", "right"))
    codes = numpy.where((low % 2 == 0) | (ties == "zero"), low, high)
    if sign_of(name) == 0x80:
        codes[numpy.isnan(z) | (abs(z) > 464) & (not saturates)] = 0x7f
    return (codes | numpy.signbit(z) * sign_of(name)).astype("u1")


def doubles(x):
    """Of f16, f32, or the bits of bf16."""
    if x.dtype.itemsize == 2 and x.dtype != "f2":
        x = (x.view("u2").astype("u4") << 16).view("f4")
    return x.astype("f8")


def maxima(x, block, fault=None):
    padding = numpy.zeros((*x.shape[:-1], -x.shape[-1] % block))
    if fault == "stale padding":
        padding += numpy.roll(x, 1, 0)[..., :1]
    blocks = numpy.concatenate([x, padding], -1).reshape(
        *x.shape[:-1], -1, block)
    if fault == "a maximum without the last element":
        blocks = blocks[..., :-1]
    return abs(blocks.max(-1) if fault == "a signed maximum" else
               abs(blocks).max(-1))


def spread(scales, block, like):
    return numpy.repeat(scales, block, -1)[..., :like.shape[-1]]


def pack(codes):
    return codes[..., ::2] | codes[..., 1::2] << 4


def mx_quantize(x, to="e4m3fn", rule="floor", fault=None):
    x = doubles(x)
    most = maxima(x, 32, fault)
    half, power = numpy.frexp(most)
    if fault == "a floating log2":
        power = numpy.floor(numpy.log2(most).astype("f4")) + 1
    up = {"floor": 0, "ceil": half > 0.5, "even": 2 * half >= EVEN[to],
          "rceil": 2 * half > RCEIL[to]}[rule]
    byte = power - numpy.frexp(sizes_of(to)[-1])[1] + up + 127
    byte = numpy.where(most > 0, byte.clip(0, 254), 0)
    byte = numpy.where(numpy.isfinite(most), byte, 255).astype("u1")
    used = byte.clip(1) if fault == "halved at byte 0" else byte
    if fault == "the neighbour's scale":
        used = numpy.roll(byte, 1, -1)
    z = x / spread(2.0**(used - 127.0), 32, x)
    if fault == "flushed at byte 0":
        z *= spread(byte > 0, 32, x)
    return encode(to, z, "zero" if fault == "ties toward zero" else "even",
                  fault != "no saturation"), byte


def nvfp4_quantize(x, whole=1, order="divides", least=0):
    x, whole = doubles(x).astype("f4"), numpy.float32(whole)
    most, six = maxima(x, 16).astype("f4"), numpy.float32(6)
    z = (most / six / whole if order == "divides" else
         most * (numpy.float32(1) / whole / six))
    scale = encode("e4m3fn", numpy.where(numpy.isinf(most), numpy.nan,
                                         z.clip(least)))
    by = spread(decode("e4m3fn", scale).astype("f4"), 16, x)
    z = (x / (by * whole) if order == "divides" else
         x * (numpy.float32(1) / whole / by))
    return encode("e2m1", numpy.where(by > 0, z, 0)), scale


def quantize(x, block, largest=448, guards_zero=True):
    x = doubles(x).astype("f4")
    scale = maxima(x, block).astype("f4") / numpy.float32(largest)
    if guards_zero:
        scale = scale.clip(numpy.float32(2.0**-149))
    return encode("e4m3fn", x / spread(scale, block, x)), scale


def scale_values(byte, fault=None):
    byte = byte.view("u1")
    shifted = (byte.astype("u4") << 23).view("f4").astype("f8")
    if fault != "byte 0 as 0":
        shifted[byte == 0] = 2.0**-127
    if fault != "byte 255 as infinity":
        shifted[byte == 255] = numpy.nan
    return shifted


def dequantize(data, byte, name="e4m3fn", fault=None):
    return (decode(name, data) * spread(scale_values(byte, fault), 32, data)
            ).astype("f4")


def scaled_matmul(a, a_scale, b, b_scale, fault=None):
    """Of e4m3fn. It sums each block, and then scales that sum in f32."""
    a, b = decode("e4m3fn", a).astype("f4"), decode("e4m3fn", b).astype("f4")
    left, right = (it if it.dtype == "f4" else
                   scale_values(it, fault).astype("f4")
                   for it in (a_scale, b_scale))
    block = 128 if a_scale.dtype == "f4" else 32
    if fault == "the neighbour's scale":
        left = numpy.roll(left, 1, -1)
    right = spread(right, 128 if right.shape[-1] < b.shape[-1] else 1, b)
    total = numpy.zeros((len(a), b.shape[1]), "f4")
    for j, k in enumerate(range(0, len(b), block)):
        total += a[:, k:k + block] @ b[k:k + block] * left[:, j, None] \
            * right[j]
        if fault == "a short accumulator":
            total = (total.view("u4") & 0xfffffc00).view("f4")
    return total


def exact_block(values, to, rule):
    """The byte and the elements' values of one finite block."""
    sizes = [Fraction(it) for it in sizes_of(to)]
    most = max(abs(Fraction(it)) for it in values)

    def binade(x):
        return next(e for e in range(128, -151, -1) if Fraction(2)**e <= x)

    byte = 0
    if most:
        m = most / Fraction(2)**binade(most)
        up = {"floor": False, "ceil": m > 1, "even": m >= EVEN[to],
              "rceil": m > RCEIL[to]}[rule]
        byte = max(0, binade(most) - binade(sizes[-1]) + up + 127)
    elements = []
    for x in values:
        z = abs(Fraction(x)) / Fraction(2)**(byte - 127)
        code = min(range(len(sizes)), key=lambda i: (abs(sizes[i] - z), i % 2))
        elements.append(float(sizes[code]) * (-1 if x < 0 else 1))
    return byte, elements
