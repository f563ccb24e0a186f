#!/usr/bin/env python3
"""Computes the kernels' coefficients. Needs mpmath.

    tools/coefficients/fit.py > impl/coefficients.h

Fits are weighted least squares on Chebyshev nodes, which comes within a
small factor of the best approximation. Each error in the output is measured
on a denser grid, with the coefficients as the C code has them.
"""
import textwrap
from fractions import Fraction
from typing import Any, Callable, List, Sequence, Tuple

import mpmath as mp  # type: ignore

Real = Any
Function = Callable[[Real], Real]

mp.mp.prec = 300


def nodes(low: Real, high: Real, count: int) -> List[Real]:
    angles = (mp.pi * (i + 0.5) / count for i in range(count))
    return [low + (high - low) * (1 - mp.cos(a)) / 2 for a in angles]


def horner(coefficients: Sequence[Real], x: Real) -> Real:
    return mp.polyval(list(reversed(coefficients)), x)


def to_bits(x: Real, bits: int) -> Real:
    with mp.workprec(bits):
        return +x


def fit(f: Function, low: Real, high: Real, top: int,
        bottom: int) -> Tuple[List[Real], List[Real]]:
    """P / Q with these degrees and Q(0) = 1, for the least relative error.

    Solves P - f Q = 0, each round weighted by the Q of the round before.
    """
    xs = nodes(low, high, 8 * (top + bottom))
    ys = [f(x) for x in xs]
    q = [mp.mpf(1)]
    for _ in range(6 if bottom else 1):
        weights = [1 / horner(q, x) for x in xs]
        rows = mp.matrix([[w * x**k / y for k in range(top + 1)] +
                          [-w * x**k for k in range(1, bottom + 1)]
                          for x, y, w in zip(xs, ys, weights)])
        found = list(mp.lu_solve(rows.T * rows, rows.T * mp.matrix(weights)))
        p, q = found[:top + 1], [mp.mpf(1)] + found[top + 1:]
    return p, q


def literal(value: Real, c_type: str) -> str:
    digits, exponent = float(value).hex().split("p")
    return f"{digits.rstrip('0')}p{exponent}" + "f" * (c_type == "float")


def emit(name: str, values: Sequence[Real], c_type: str) -> None:
    print(f"static const {c_type} {name}[] = {{")
    for value in values:
        print(f"    {literal(value, c_type)},")
    print("};")


def emit_fit(name: str, what: str, f: Function, span: Tuple[Real, Real],
             degrees: Tuple[int, int], c_type: str = "double") -> None:
    bits = 24 if c_type == "float" else 53
    p, q = ([to_bits(c, bits) for c in side]
            for side in fit(f, *span, *degrees))
    error = max(abs(horner(p, x) / horner(q, x) / f(x) - 1)
                for x in nodes(*span, 401))
    print(f"\n/* {what}\n * Relative error 2^{mp.nstr(mp.log(error, 2), 3)}"
          f" on [{mp.nstr(span[0], 4)}, {mp.nstr(span[1], 4)}]. */")
    if degrees[1]:
        emit(name + "_top", p, c_type)
        emit(name + "_bottom", q, c_type)
    else:
        emit(name, p, c_type)


def erfinv_series(count: int) -> List[Real]:
    c = [Fraction(1)]
    for k in range(1, count):
        c.append(sum((c[m] * c[k - 1 - m] / ((m + 1) * (2 * m + 1))
                      for m in range(k)), Fraction(0)))
    return [to_bits(mp.mpf(c[k].numerator) / c[k].denominator / (2 * k + 1) *
                    (mp.sqrt(mp.pi) / 2)**(2 * k + 1), 24)
            for k in range(count)]


def asin_ratio(v: Real) -> Real:
    return mp.acos(v) / mp.sqrt(1 - v * v)


def asin_tail(z: Real) -> Real:
    return 8 * (mp.asin(mp.sqrt(z)) / mp.sqrt(z) - 1) / z - 1


def log_tail(m: Real) -> Real:
    return (mp.log1p(m) - m + m * m / 2) / m**3


def log_ratio(w: Real) -> Real:
    return 2 * mp.atanh(mp.sqrt(w)) / mp.sqrt(w)


def ndtri_tail(r: Real) -> Real:
    """-ndtri(p), where r = sqrt(-ln p)."""
    u = mp.findroot(lambda u: mp.log(mp.erfc(u) / 2) + r * r, r)
    return mp.sqrt(2) * u


def ndtri_ratio(t: Real) -> Real:
    """ndtri(p) / (p - 1/2), where t = p (1 - p)."""
    q = mp.sqrt(0.25 - t)
    return mp.sqrt(2) * mp.erfinv(2 * q) / q


def ndtri_piece(low: Real, high: Real) -> List[Real]:
    """The last piece is centred on the zero, to keep its relative error."""
    def f(t: Real) -> Real:
        return mp.sqrt(2) * mp.erfinv(1 - 2 * t)

    centre = high if high == 0.5 else (low + high) / 2
    value = f(centre)
    (slope, *rest), _ = fit(lambda d: (f(centre + d) - value) / d,
                            low - centre, high - centre, 5, 0)
    heads = [to_bits(value, 24), to_bits(slope, 24)]
    return [to_bits(c, 24) for c in (centre, *heads, value - heads[0],
                                     slope - heads[1], *rest)]


def emit_ndtri_pieces() -> None:
    ends = [mp.ldexp(4 + i % 4, i // 4 - 9) for i in range(25)]
    pieces = list(map(ndtri_piece, ends, ends[1:]))
    print("""
/* -ndtri(t) in d = t - centre, for each quarter of a binade from 2^-7 to 1/2.
 * The rows are the centre, the heads of the first two coefficients, and then
 * all that is left of each. The last column is for 1/2 itself. */
static const float lb_ndtri_pieces[][32] = {""")
    for row in zip(*pieces, pieces[-1]):
        print(textwrap.fill(", ".join(literal(c, "float") for c in row) + "},",
                            100, initial_indent="    {",
                            subsequent_indent=" " * 5, break_on_hyphens=False))
    print("};")


def main() -> None:
    print("/* Written by tools/coefficients/fit.py. Lowest power first. */")
    print("#ifndef LB_IMPL_COEFFICIENTS_H\n#define LB_IMPL_COEFFICIENTS_H")
    print("\n/* clang-format off */")
    print("\n/* erfinv(x) / x in x^2: the Maclaurin series, rounded. */")
    emit("lb_erfinv_series", erfinv_series(24), "float")
    half_root = mp.sqrt(0.5)
    emit_fit("lb_log1p_tail", "(ln(1 + m) - m + m^2 / 2) / m^3.", log_tail,
             (half_root - 1, 2 * half_root - 1), (8, 0), "float")
    emit_fit("lb_asin_tail", "8 (asin(x) - x) / x^3 - 1 in x^2.", asin_tail,
             (0, mp.mpf(0.25)), (5, 0), "float")
    emit_fit("lb_asin_ratio", "asin(x) / x in sqrt(1 - x^2).", asin_ratio,
             (0, mp.mpf(1)), (4, 5))
    emit_fit("lb_log_ratio", "ln((1 + s) / (1 - s)) / s in s^2.", log_ratio,
             (0, (3 - 4 * half_root)**2), (5, 0))
    emit_fit("lb_ndtri_centre", "ndtri(p) / (p - 1/2) in p (1 - p).",
             ndtri_ratio, (mp.mpf(0.0079), mp.mpf(0.25)), (9, 9))
    emit_fit("lb_ndtri_tail", "-ndtri(p) in sqrt(-ln p) - 2.125.",
             lambda v: ndtri_tail(v + 2.125), (0, mp.mpf(8.04)), (6, 6))
    emit_ndtri_pieces()
    print("\n/* clang-format on */\n\n#endif")


if __name__ == "__main__":
    main()
