"""Prints vectors/derivatives.csv, from mpmath's numerical derivative alone.

    python3 make_derivatives.py > vectors/derivatives.csv

The inputs are f32s, and `want` is the nearest f64 to the derivative. `by` has
the input of each order.
"""
import csv
import math
import struct
import sys
from typing import Any, Callable, Iterator

from mpmath import mp  # type: ignore

Real = Any  # an mpf
Function = Callable[..., Real]


def sigmoid(x: Real) -> Real:
    return 1 / (1 + mp.exp(-x))


def softplus(x: Real) -> Real:
    return mp.log1p(mp.exp(x))


def elu(x: Real, alpha: Real = 1) -> Real:
    return x if x > 0 else alpha * mp.expm1(x)


def hardsigmoid(x: Real) -> Real:
    return min(max(x + 3, 0), mp.mpf(6)) / mp.mpf(6)


def trunc(x: Real) -> Real:
    return mp.sign(x) * mp.floor(abs(x))


ONE: dict[str, Function] = {
    **{name: getattr(mp, name) for name in """exp expm1 log log10 log1p sqrt
       sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc
       erfinv sinpi cospi digamma sign floor ceil""".split()},
    "exp2": lambda x: 2**x, "exp10": lambda x: 10**x,
    "log2": lambda x: mp.log(x, 2), "rsqrt": lambda x: 1 / mp.sqrt(x),
    "cbrt": lambda x: mp.sign(x) * mp.cbrt(abs(x)),
    "ndtri": lambda x: mp.sqrt(2) * mp.erfinv(2 * x - 1), "ndtr": mp.ncdf,
    "erfcx": lambda x: mp.exp(x * x) * mp.erfc(x),
    "lgamma": lambda x: mp.re(mp.loggamma(x)), "tgamma": mp.gamma,
    "i0": lambda x: mp.besseli(0, x), "logit": lambda x: mp.log(x / (1 - x)),
    "reciprocal": lambda x: 1 / x, "abs": abs, "neg": lambda x: -x,
    "square": lambda x: x * x, "trunc": trunc, "round": mp.nint,
    "rint": mp.nint, "sigmoid": sigmoid, "silu": lambda x: x * sigmoid(x),
    "gelu": lambda x: x * mp.ncdf(x),
    "gelu_tanh": lambda x: x / 2 * (1 + mp.tanh(
        mp.sqrt(2 / mp.pi) * (x + mp.mpf("0.044715") * x**3))),
    "softplus": softplus, "mish": lambda x: x * mp.tanh(softplus(x)),
    "elu": elu, "celu": elu,
    "selu": lambda x: mp.mpf("1.0507009873554804934193349852946") * elu(
        x, mp.mpf("1.6732632423543772848170429916717")),
    "log_sigmoid": lambda x: mp.log(sigmoid(x)),
    "softsign": lambda x: x / (1 + abs(x)), "hardsigmoid": hardsigmoid,
    "hardswish": lambda x: x * hardsigmoid(x),
    "relu": lambda x: max(x, mp.zero),
    "leaky_relu": lambda x: x if x > 0 else x / 100}
SEVERAL: dict[str, Function] = {
    "pow(x, y)": mp.power, "atan2(x, y)": mp.atan2, "hypot(x, y)": mp.hypot,
    "logaddexp(x, y)": lambda x, y: mp.log(mp.exp(x) + mp.exp(y)),
    "xlogy(x, y)": lambda x, y: x * mp.log(y),
    "swiglu(x, y)": lambda x, y: x * sigmoid(x) * y,
    "add(x, y)": lambda x, y: x + y, "sub(x, y)": lambda x, y: x - y,
    "mul(x, y)": lambda x, y: x * y, "div(x, y)": lambda x, y: x / y,
    "min(x, y)": min, "max(x, y)": max,
    "fmod(x, y)": lambda x, y: x - y * trunc(x / y),
    "floor_mod(x, y)": lambda x, y: x - y * mp.floor(x / y),
    "floor_div(x, y)": lambda x, y: mp.floor(x / y),
    "trunc_div(x, y)": lambda x, y: trunc(x / y),
    "elu(x, y)": elu, "softplus(x, y)": lambda x, y: softplus(x * y) / y,
    "celu(x, y)": lambda x, y: x if x > 0 else y * mp.expm1(x / y),
    "leaky_relu(x, y)": lambda x, y: x if x > 0 else x * y,
    "fma(x, y, z)": lambda x, y, z: x * y + z,
    "lerp(x, y, z)": lambda x, y, z: x + z * (y - x),
    "clamp(x, y, z)": lambda x, y, z: min(max(x, y), z)}
FORMULAS: dict[str, Function] = {
    "0.5*x*(1 + erf(x/sqrt(2)))": ONE["gelu"],
    "log1p(exp(x))": softplus, "sin(x)/x": lambda x: mp.sin(x) / x,
    "x*sigmoid(1.702*x)": lambda x: x * sigmoid(mp.mpf("1.702") * x),
    "x^x": lambda x: x**x, "x^-3 + x^2.5": lambda x: x**-3 + x**2.5,
    "sqrt(relu(x))": lambda x: mp.sqrt(max(x, 0)),
    "tan(pi*x/8)": lambda x: mp.tan(mp.pi * x / 8),
    "tanh(abs(x)^1.5)*floor(x)": lambda x: mp.tanh(abs(x)**1.5) * mp.floor(x)}

POINTS = [-90.25, -9.75, -2.75, -0.625, -1e-20, 1e-6, 0.3, 0.999, 1.46, 5.25,
          23.125, 700.25]
PLACES = [(0.3, 1.7, 0.9), (-2.75, 5.25, -0.4), (40.5, -0.625, 90.25),
          (1e-10, 3.25, 1e10), (-7.5, -4, 2)]
HIGH_ORDERS = ["tanh", "gelu", "silu", "mish", "gelu_tanh", "softplus", "asin",
               "digamma", "tgamma", "erfcx", "i0", "erfinv"]


def cases() -> Iterator[tuple[str, Function, str, tuple[float, ...]]]:
    for text, f in [*((f"{it}(x)", f) for it, f in ONE.items()),
                    *FORMULAS.items()]:
        for x in POINTS:
            yield text, f, "x", (x,)
            yield text, f, "xx", (x,)
        for x in POINTS[1::3]:
            yield text, f, "xxx", (x,)
    for name in HIGH_ORDERS:
        for x in (-0.625, 0.3, 9.75):
            yield f"{name}(x)", ONE[name], "x" * 6, (x,)
    for text, f in SEVERAL.items():
        names = "xyz"[:text.count(",") + 1]
        for place in PLACES:
            for by in [*names, "xx", "xy", "yy"]:
                yield text, f, by, place[:len(names)]


def derivative(f: Function, by: str, at: list[float]) -> float | None:
    """None outside the domain. The step resolves the least f64 beside f."""
    orders = tuple(by.count(name) for name in "xyz"[:len(at)])
    with mp.workprec(1300 if len(by) < 3 else 300):
        try:
            if not isinstance(f(*map(mp.mpf, at)), mp.mpf):
                return None
            found = mp.diff(f, at, orders)
        except ValueError:
            return None
        if not isinstance(found, mp.mpf) or (
                len(by) >= 3 and 0 < abs(found) < 1e-60):
            return None
        if abs(found) < 2.0**-1022:  # float() would round it twice
            return math.ldexp(int(mp.nint(mp.ldexp(found, 1074))), -1074)
        return float(found)


def main() -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["f", "by", "inputs", "want"])
    for text, f, by, place in cases():
        at = [struct.unpack("f", struct.pack("f", it))[0] for it in place]
        if (want := derivative(f, by, at)) is not None:
            writer.writerow([text, by, " ".join(f"{it:.9g}" for it in at),
                             repr(want)])


if __name__ == "__main__":
    main()
