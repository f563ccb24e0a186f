"""Prints vectors/catalogue.csv, from mpmath alone.

    python3 make_catalogue.py [COUNT] > vectors/catalogue.csv

Each function and type gets its special values, the inputs on both sides of
each change in the kind of its result, and 3 * COUNT random inputs. `other` is
a neighbour of `want`, and `ulps` the error that it has.
"""
import random
import sys
from typing import Any, Callable, Iterator, NamedTuple

from mpmath import mp  # type: ignore

Real = Any  # an mpf
mp.prec = 2400  # enough to tell sin(x) from x at the least f64
INF, NAN = mp.inf, mp.nan


class Format(NamedTuple):
    name: str
    exponent_bits: int
    fraction_bits: int

    @property
    def sign(self) -> int:
        return 1 << self.exponent_bits + self.fraction_bits

    @property
    def infinity(self) -> int:
        return self.sign - (1 << self.fraction_bits)

    @property
    def emin(self) -> int:
        return 2 - (1 << self.exponent_bits - 1)

    def value(self, bits: int) -> Real:
        size = bits & ~self.sign
        above = max((size >> self.fraction_bits) - 1, 0)
        x = mp.ldexp(size - (above << self.fraction_bits),
                     self.emin + above - self.fraction_bits)
        if size >= self.infinity:
            x = INF if size == self.infinity else NAN
        return -x if bits & self.sign else x

    def binade(self, z: Real) -> int:
        return max(int(mp.frexp(z)[1]) - 1, self.emin) if z else self.emin

    def nearest(self, z: Real) -> int:
        size = self.infinity
        if mp.isfinite(z) and self.binade(z) <= 1 - self.emin:
            units = mp.ldexp(abs(z), self.fraction_bits - self.binade(z))
            size = (self.binade(z) - self.emin << self.fraction_bits) + int(
                mp.nint(units))
        return size | (self.sign if z < 0 else 0)

    def text(self, bits: int) -> str:
        return f"0x{bits:0{self.sign.bit_length() // 4}x}"


class Function(NamedTuple):
    inside: Callable[[Real], Real]
    at_low: Real  # the limits at the ends of the domain
    at_high: Real
    low: Real = -INF
    high: Real = INF


def whole_if_exact(base: int) -> Callable[[Real], Real]:
    def logarithm(x: Real) -> Real:
        z = mp.log(x, base)
        exact = x == mp.mpf(base)**int(mp.nint(z)) and (base == 2 or x >= 1)
        return mp.nint(z) if exact else z
    return logarithm


def cube_root(x: Real) -> Real:
    z = mp.sign(x) * mp.cbrt(abs(x))
    short = mp.fadd(z, 0, prec=64)
    return short if short**3 == x else z


def erfinv(x: Real) -> Real:
    with mp.workprec(300):
        return mp.erfinv(x)


FORMATS = [Format("f16", 5, 10), Format("bf16", 8, 7), Format("f32", 8, 23),
           Format("f64", 11, 52)]
FUNCTIONS = {
    "exp": Function(mp.exp, 0, INF),
    "exp2": Function(lambda x: mp.ldexp(2**mp.frac(x), int(mp.floor(x))),
                     0, INF),
    "expm1": Function(mp.expm1, -1, INF),
    "log": Function(mp.log, -INF, INF, 0),
    "log2": Function(whole_if_exact(2), -INF, INF, 0),
    "log10": Function(whole_if_exact(10), -INF, INF, 0),
    "log1p": Function(mp.log1p, -INF, INF, -1),
    "sqrt": Function(mp.sqrt, 0, INF, 0),
    "rsqrt": Function(lambda x: 1 / mp.sqrt(x), INF, 0, 0),
    "cbrt": Function(cube_root, -INF, INF),
    "sin": Function(mp.sin, NAN, NAN),
    "cos": Function(mp.cos, NAN, NAN),
    "tan": Function(mp.tan, NAN, NAN),
    "acos": Function(mp.acos, +mp.pi, 0, -1, 1),
    "atan": Function(mp.atan, -mp.pi / 2, mp.pi / 2),
    "asinh": Function(mp.asinh, -INF, INF),
    "sinh": Function(mp.sinh, -INF, INF),
    "cosh": Function(mp.cosh, INF, INF),
    "tanh": Function(mp.tanh, -1, 1),
    "erf": Function(mp.erf, -1, 1),
    # mpmath's erfc fails on a huge x, for which no cell differs from 10^6's.
    "erfc": Function(lambda x: mp.erfc(max(min(x, 10**6), -10**6)), 2, 0),
    "erfinv": Function(erfinv, -INF, INF, -1, 1),
}
# mpmath has one zero. By IEEE 754 and C, these give -0 or -inf for -0.
KEEP_THE_SIGN = ("expm1 log1p sqrt rsqrt cbrt sin tan atan asinh sinh tanh "
                 "erf erfinv")


def exact(op: str, x: Real) -> Real:
    f = FUNCTIONS[op]
    if not f.low < x < f.high:
        return mp.mpf(f.at_low if x == f.low else
                      f.at_high if x == f.high else NAN)
    z = f.inside(x)
    # A limit is never reached, though 2400 bits may not show that.
    if z and z in (f.at_low, f.at_high):
        z *= 1 - mp.ldexp(1, -2300)
    return z


def changes(op: str, t: Format, low: int, high: int) -> Iterator[int]:
    """Bisects for inputs at which the result changes its kind."""
    def kind(bits: int) -> object:
        with mp.workprec(120):
            z = exact(op, t.value(bits))
        size = t.nearest(z) & ~t.sign
        if t.value(size) in (0, 1, 2, INF):
            return size, mp.isnan(z)
        return size >> t.fraction_bits == 0

    todo = [(low, kind(low), high, kind(high))]
    while todo:
        a, first, b, last = todo.pop()
        if first != last and b == a + 1:
            yield from (a, b)
        elif first != last:
            middle = kind((a + b) // 2)
            todo += [(a, first, (a + b) // 2, middle),
                     ((a + b) // 2, middle, b, last)]


def inputs(op: str, t: Format, count: int) -> list[int]:
    draw = random.Random(op + t.name)
    one = t.nearest(mp.mpf(1))
    sizes = [0, 1, one, t.infinity - 1, t.infinity]
    if op in ("sin", "cos", "tan"):
        sizes += [t.nearest(x) for x in (
            mp.pi / 2, mp.pi, mp.ldexp(16367173, 72),
            mp.ldexp(6381956970095103, 797))]
    found = [size | sign for size in sizes for sign in (0, t.sign)]
    found += [t.nearest(mp.mpf(x)) for x in (25, 64, 1000)] + [t.infinity + 1]
    for sign in (0, t.sign):
        found += changes(op, t, sign | 1, sign | one - 1)
        if op not in ("sin", "cos", "tan"):
            found += changes(op, t, sign | one + 1, sign | t.infinity - 1)
    for _ in range(count):
        found += [draw.randrange(2 * t.sign),
                  t.nearest(mp.mpf(draw.uniform(-1, 1))),
                  t.nearest(mp.mpf(draw.uniform(-12, 24)))]
    return sorted(set(found))


def row(op: str, t: Format, bits: int) -> list[str]:
    z = exact(op, t.value(bits))
    want = t.nearest(z)
    if bits == t.sign and op in KEEP_THE_SIGN.split():
        want |= t.sign
    cells = [op, t.name, t.text(bits), "nan" if mp.isnan(z) else t.text(want)]
    if not mp.isfinite(z) or t.binade(z) > 1 - t.emin:
        return cells + ["", ""]
    other = want - 1 if want & ~t.sign else want + 1
    ulps = mp.ldexp(abs(t.value(other) - z), t.fraction_bits - t.binade(z))
    millionths = int(mp.nint(ulps * 10**6))
    return cells + [t.text(other), f"{millionths / 10**6:.6f}"]


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 4
    print("op,type,input,want,other,ulps")
    for op in FUNCTIONS:
        for t in FORMATS:
            for bits in inputs(op, t, count):
                print(",".join(row(op, t, bits)))


if __name__ == "__main__":
    main()
