"""Writes the vectors of the block-scaled kernels, in exact fractions.

Run it in this folder. Lists in a cell are bits in hex, with spaces between.
"""
import bisect
import csv
import functools
import itertools
import random
from fractions import Fraction
from typing import Iterable, Iterator, NamedTuple, Sequence

TWO = Fraction(2)
Row = Sequence[object]
rng = random.Random(3510)


class Float(NamedTuple):
    width: int
    fraction: int  # bits
    emin: int
    largest: int  # its code
    negative_zero: bool = True

    @property
    def sign(self) -> int:
        return 1 << self.width - 1

    def size(self, code: int) -> Fraction:
        field, rest = divmod(code & ~self.sign, 1 << self.fraction)
        return ((rest + (bool(field) << self.fraction))
                * TWO ** (self.emin + max(field - 1, 0) - self.fraction))

    def value(self, code: int) -> Fraction:
        return -self.size(code) if code & self.sign else self.size(code)

    def encode(self, x: Fraction, mode: str = "rint", negative: bool = False,
               saturate: bool = False) -> int:
        """An overflow that is not saturated gives the next code, infinity."""
        negative |= x < 0
        top = self.largest + (not saturate)
        low = bisect.bisect(range(top + 1), abs(x), key=self.size) - 1
        if low < top and self.size(low) < abs(x):
            past = 2 * abs(x) - self.size(low) - self.size(low + 1)
            low += {"rint": past > 0 or (past == 0 and low % 2 == 1),
                    "round": past >= 0, "trunc": False, "floor": negative,
                    "ceil": not negative}[mode]
        return low | self.sign * (negative and (self.negative_zero or low > 0))


WIDE = {"f16": Float(16, 10, -14, 0x7bff), "bf16": Float(16, 7, -126, 0x7f7f),
        "f32": Float(32, 23, -126, 0x7f7fffff)}
SMALL = {"e4m3fn": Float(8, 3, -6, 0x7e), "e5m2": Float(8, 2, -14, 0x7b),
         "e2m1": Float(4, 1, 0, 7), "e1m2": Float(4, 2, 0, 7),
         "e2m3": Float(6, 3, 0, 31), "e3m2": Float(6, 2, -2, 31),
         "e4m3fnuz": Float(8, 3, -7, 0x7f, False),
         "e5m2fnuz": Float(8, 2, -15, 0x7f, False)}
F32, BF16 = WIDE["f32"], WIDE["bf16"]


def rounded(x: Fraction, to: Float = F32, mode: str = "rint") -> Fraction:
    return to.value(to.encode(x, mode))


def exponent(x: Fraction) -> int:
    guess = x.numerator.bit_length() - x.denominator.bit_length()
    return guess - (TWO ** guess > x)


def scale_byte(a: Fraction, to: Float, rule: str) -> int:
    if a == 0:
        return 0
    q = to.size(to.largest)
    m = a / TWO ** exponent(a)
    up = {"floor": False, "ceil": m > 1,
          "even": m >= 2 - TWO ** (-1 - to.fraction),
          "rceil": m > q / TWO ** exponent(q)}[rule]
    return min(max(exponent(a) - exponent(q) + up + 127, 0), 254)


def quantize(family: str, source: Float, to: Float, rule: str, mode: str,
             x: Sequence[int]) -> tuple[int, list[int]]:
    if any(bits & ~source.sign > source.largest for bits in x):
        return 255, [0] * len(x)
    a, device = max(map(source.size, x)), family == "3510"
    divides = device and rule == "rceil" and to.width == 8
    if divides:
        s = rounded(a * rounded(1 / to.size(to.largest)))
        byte = next(b for b in range(255) if TWO ** (b - 127) >= s)
    elif device and rule == "rceil":
        byte = scale_byte(
            rounded(a, BF16, "trunc" if source == F32 else "rint"), to, rule)
    else:
        byte = scale_byte(a, to, rule)
    factor = TWO ** (127 - byte) * (byte > 0 or divides or not device)
    y = [source.value(bits) * factor for bits in x]
    if device:
        y = [rounded(it, BF16 if source == BF16 else F32) for it in y]
    return byte, [to.encode(it, mode, bits >= source.sign, True)
                  for it, bits in zip(y, x)]


def hexes(codes: Iterable[int]) -> str:
    return " ".join(f"{code:x}" for code in codes)


def block_under(most: int, source: Float, to: Float, rule: str) -> list[int]:
    """Its largest size, the least one, and sizes on and beside ties."""
    scale = TWO ** (scale_byte(source.size(most), to, rule) - 127)
    sizes = [most, min(1, most)]
    for code in (0, rng.randrange(2 << to.fraction),
                 *rng.sample(range(to.largest), 2)):
        tie = source.encode((to.size(code) + to.size(code + 1)) / 2 * scale)
        sizes.append(min(max(tie + rng.choice((-1, 0, 0, 1)), 0), most))
    rng.shuffle(sizes)
    return [size | source.sign * rng.getrandbits(1) for size in sizes]


def maxima(source: Float, to: Float, rule: str) -> Iterator[int]:
    """Beside the rule's threshold: at 1, and where the least scale ends."""
    q = to.size(to.largest)
    m = {"even": 2 - TWO ** (-1 - to.fraction),
         "rceil": q / TWO ** exponent(q)}.get(rule, Fraction(1))
    for power in 0, max(exponent(q) - 127, source.emin - 1):
        at = source.encode(m * TWO ** power)
        yield from (at, at - 1 if rule in ("floor", "even") else at + 1)


def quantizers() -> Iterator[Row]:
    def rows(family: str, source: str, to: str, rule: str, mode: str,
             blocks: Iterable[list[int]]) -> Iterator[Row]:
        for x in blocks:
            byte, y = quantize(family, WIDE[source], SMALL[to], rule, mode, x)
            yield (family, source, to, rule, mode, hexes(x), hexes([byte]),
                   hexes(y))

    rules = ["floor", "ceil", "even", "rceil"]
    for (source, wide), (to, small) in itertools.product(WIDE.items(),
                                                         SMALL.items()):
        def under(rule: str, sizes: Iterable[int]) -> list[list[int]]:
            return [block_under(most, wide, small, rule) for most in sizes]

        of = functools.partial(rows, "tuned", source, to)
        special = [[1, wide.largest + rng.choice((1, 2)) | wide.sign], [0]]
        for rule in rules:
            yield from of(rule, "rint", under(rule, maxima(wide, small, rule)))
        for mode, rule in zip(("floor", "ceil", "round", "trunc"), rules):
            yield from of(rule, mode, under(
                rule, [wide.largest, rng.randrange(wide.largest)]))
        yield from of("floor", "rint", special)
        if to not in ("e4m3fn", "e5m2", "e2m1", "e1m2"):
            continue
        of = functools.partial(rows, "3510", source, to)
        yield from of("floor", "rint", special + under(
            "floor", maxima(wide, small, "floor")))
        if to != "e1m2":
            edges = list(maxima(wide, small, "rceil"))
            steps = [2, 4, 5] if source == "f16" else [2, 0xffff, 0x10000]
            yield from of("rceil", "rint", under("rceil", edges + [
                at + step for at in edges[::2] for step in steps
                if at + step < wide.largest]))
        for mode in ("floor", "round") * (small.width == 4):
            tiny = [wide.encode(-TWO ** power) for power in range(-54, -28)
                    if power < -46 or power > -37]
            yield from of("floor", mode, under("floor", [wide.largest]) + [
                [wide.encode(TWO ** 100, saturate=True), *tiny]])


def dequantizers() -> Iterator[Row]:
    """Half of the f32 scales put the product on or beside a tie."""
    for (to, wide), data, scale_type, tied in itertools.product(
            WIDE.items(), [*SMALL, "i8"], ("e8m0", "e4m3fn", "f32"), (0, 1)):
        small = SMALL.get(data)
        x = [rng.randint(1, small.largest) | small.sign * rng.getrandbits(1)
             if small else rng.randrange(1, 256) for _ in range(4)]
        values = [small.value(code) if small else
                  Fraction(code - 256 * (code > 127)) for code in x]
        code = rng.choice((0, wide.largest, rng.randrange(wide.largest)))
        target = (wide.size(code) + wide.size(code + 1)) / 2 / abs(values[0])
        whole = F32.encode(Fraction(1))
        if scale_type == "e8m0":
            scale = rng.choice((0, 254, rng.randrange(110, 130)))
            factor = TWO ** (scale - 127)
        elif scale_type == "e4m3fn":
            scale = rng.randrange(1, 0x7f)
            factor = SMALL["e4m3fn"].value(scale)
        else:
            scale = F32.encode(target if tied else Fraction(rng.random()),
                               saturate=True) or 1
            factor = F32.value(scale)
        if tied and (small or scale_type != "f32"):
            whole = F32.encode(target / factor, saturate=True) or 1
        y = [wide.encode(it * factor * F32.value(whole)) for it in values]
        yield (data, scale_type, to, hexes(x), hexes([scale]), hexes([whole]),
               hexes(y))


def products() -> Iterator[Row]:
    """A row times a column. Large scales of one cancel small ones of the
    other, and a result may be subnormal."""
    for pair in ("e4m3fn", "e5m2"), ("e2m1", "e1m2"):
        for types, (k, a_near, b_near) in itertools.product(
                itertools.product(pair, repeat=2),
                [(70, 125, 125), (33, 0, 252), (32, 252, 0), (5, 50, 55)]):
            a, b = ([rng.randint(0, t.largest) | t.sign * rng.getrandbits(1)
                     for _ in range(k)] for t in map(SMALL.__getitem__, types))
            a_scale, b_scale = ([near + i for i in range(-(-k // 32))]
                                for near in (a_near, b_near))
            total = Fraction(0)
            for i, powers in enumerate(zip(a_scale, b_scale)):
                block = Fraction(0)
                for x, y in zip(a[32 * i:32 * i + 32], b[32 * i:]):
                    block = rounded(block + SMALL[types[0]].value(x)
                                    * SMALL[types[1]].value(y))
                total = rounded(total + rounded(
                    block * TWO ** (sum(powers) - 254)))
            yield (*types, *map(hexes, (a, a_scale, b, b_scale,
                                        [F32.encode(total)])))


def write(name: str, header: str, rows: Iterable[Row]) -> None:
    with open(f"vectors/{name}.csv", "w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [header.split(), *rows])


write("kernel_quantize", "family from to rule mode x scale data", quantizers())
write("kernel_dequantize", "from scale_type to data scale whole want",
      dequantizers())
write("kernel_matmul", "a_type b_type a a_scale b b_scale want", products())
