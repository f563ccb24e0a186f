"""What is timed beside what, and the ratio that it must reach."""
import ctypes
import itertools
from dataclasses import dataclass
from functools import partial
from typing import Callable, Iterator, Optional, Sequence, Tuple

import peers
from bindings import (FAMILIES, MODES, NIBBLES, SIZES, SMALL, TYPES, Call,
                      Library, Tensor, allocate)
from samples import COUNT, sample

Shape = Sequence[int]

IN_CACHE = 128 << 10  # bytes in an operand: three fit in an L2 of 512 KiB
SLOWEST_CLASS = 0.25
MX_BLOCK, MX_COLS = 32, 4096
NARROW_FLOATS = ["f16", "bf16", "f32"]
INTEGER_DIV = ["i8", "i16", "i32", "u8", "u16", "i64"]
DIV_TARGETS = {**dict.fromkeys(INTEGER_DIV, 5.0), "i64": 2, "f16": 10,
               "c64": 2, "c128": 1, "f32": 0.95, "f64": 0.95}
WIDER = [type_ for type_ in TYPES if type_ not in SMALL]
CLASSES = ["tiny", "subnormal", "huge", "zero", "infinite", "nan"]


@dataclass
class Work:
    """A call of one of our kernels."""
    call: Call
    output: Tensor
    inputs: Sequence[Tensor]


@dataclass
class Contest:
    """Nothing is allocated until `ours` and `theirs` are called."""
    group: str
    case: str
    target: Optional[float]
    ours: Callable[[], Work]
    peer: str
    theirs: Callable[[Work], Call]
    judged_as: str = ""  # the op, if both sides' errors are to be measured
    patience: int = 1  # a figure that stands alone is timed for longer
    threaded: bool = False


def beside(peer: Callable[..., Call]) -> Callable[[Work], Call]:
    """The peer gets the very buffers that our kernel has."""
    return lambda work: peer(work.output, *work.inputs)


def instead(other: Callable[[], Work]) -> Callable[[Work], Call]:
    return lambda _: other().call


def broadcast(a: Shape, b: Shape) -> Shape:
    pairs = itertools.zip_longest(reversed(a), reversed(b), fillvalue=1)
    return [max(pair) for pair in pairs][::-1]


class Contests:
    def __init__(self, library: Library, others: peers.Peers,
                 large: int) -> None:
        """A call out of cache reads and writes `large` bytes in all."""
        self.library, self.peers, self.large = library, others, large
        self.source, self.result = allocate(large), allocate(large)
        self.source_holds = ("", "")

    def function(self, op: str, family: str, type_: str, kind: str,
                 length: int = COUNT) -> Work:
        x = Tensor.blank(type_, [length]).fill(sample(type_, kind, length))
        y = Tensor.blank(type_, [length])
        count = [ctypes.c_int64(length)] if op == "ndtri" else []
        return Work(self.library.kernel(op, family, y, x, *count), y, [x])

    def convert(self, y: Tensor, x: Tensor, mode: str) -> Work:
        op, sat = ("round", []) if x.type == y.type else ("cast", [False])
        op += "_x2" * (x.size < x.count or y.size < y.count)
        return Work(self.library.kernel(op, "tuned", y, x, MODES.index(mode),
                                        *sat), y, [x])

    def small_conversion(self, source: str, to: str, mode: str,
                         kind: str) -> Work:
        x = Tensor.blank(source, [COUNT]).fill(sample(source, kind))
        return self.convert(Tensor.blank(to, [COUNT]), x, mode)

    def large_pair(self, source: str, to: str, kind: str, packed: bool,
                   shape: Shape) -> Sequence[Tensor]:
        if self.source_holds != (source, kind):
            Tensor(self.source, "u8", [self.large]).fill(sample(source, kind))
            self.source_holds = source, kind
        return [Tensor(memory, type_, shape, packed and type_ in NIBBLES)
                for memory, type_ in [(self.result, to),
                                      (self.source, source)]]

    def large_conversion(self, source: str, to: str, mode: str,
                         kind: str = "usual", packed: bool = False) -> Work:
        shape = [self.large // (SIZES[source] + SIZES[to])]
        y, x = self.large_pair(source, to, kind, packed, shape)
        return self.convert(y, x, mode)

    def quantizing(self, source: str, to: str, axis: int, mode: str,
                   rows: int = 0) -> Work:
        """By the rule floor. Without `rows`, it is out of cache."""
        most = self.large // (SIZES[source] + 1) // MX_COLS
        shape = [(rows or most) // MX_BLOCK * MX_BLOCK, MX_COLS]
        y, x = self.large_pair(source, to, "normal", True, shape)
        shape[axis] //= MX_BLOCK
        return Work(self.library.kernel(
            "mx_quantize" + "_x2" * (to in NIBBLES), "tuned", y,
            Tensor.blank("e8m0", shape), x, axis, ctypes.c_int64(MX_BLOCK), 0,
            MODES.index(mode)), y, [x])

    def division(self, type_: str, shapes: Optional[Tuple[Shape, Shape]],
                 kinds: Tuple[str, str] = ("usual", "divisor")) -> Work:
        whole = [IN_CACHE // SIZES[type_]]
        a, b = (Tensor.blank(type_, shape).fill(sample(type_, kind))
                for shape, kind in zip(shapes or (whole, whole), kinds))
        y = Tensor.blank(type_, broadcast(a.shape, b.shape))
        return Work(self.library.kernel("div", "tuned", y, a, b), y, [a, b])

    def division_by(self, type_: str, divisor: int) -> Work:
        work = self.division(type_, ([IN_CACHE // SIZES[type_]], []))
        work.inputs[1].fill(divisor.to_bytes(8, "little", signed=True))
        return work

    def threaded_division(self, type_: str) -> Work:
        shape = [16 * IN_CACHE // SIZES[type_]]
        work = self.division(type_, (shape, shape))
        return Work(self.library.on_two_threads(work.call), work.output,
                    work.inputs)

    def one_thread(self, work: Work) -> Call:
        if self.library.cores < 2:
            raise peers.Absent("needs two cores")
        return self.library.kernel("div", "tuned", work.output, *work.inputs)

    def move(self, op: str, pattern: str, type_: str, shape: Shape) -> Work:
        nibbles = type_ in NIBBLES
        matrix = Tensor.blank(type_, shape, nibbles)
        packed = Tensor.blank(type_, [matrix.count], nibbles)
        y, x = (packed, matrix) if op == "pack" else (matrix, packed)
        layout = self.library.layout(pattern, matrix)
        x.fill(sample("u16"))
        return Work(self.library.kernel(op + "_x2" * nibbles, "tuned", y, x,
                                        layout), y, [x])

    def functions(self) -> Iterator[Contest]:
        wide = self.library.isa() == "avx512"
        for family, lead in zip(FAMILIES,
                                (1.1, 1, 1.6) if wide else (1, 1, 1.5)):
            bound = "u10" if family == "tuned" else "u35"
            ours = partial(self.function, "asin", family, "f32", "unit")
            yield Contest(f"Asin {family}", f"asin/{family}/sleef", lead,
                          ours, f"SLEEF {bound}",
                          beside(partial(self.peers.sleef_asin, bound)),
                          "asin", patience=160)
            yield Contest(f"Asin {family}", f"asin/{family}/libmvec", None,
                          ours, "libmvec", beside(self.peers.libmvec_asin),
                          "asin", patience=160)
        yield Contest("Asin tuned, long", "asin/tuned/sleef-long", lead,
                      partial(ours, 16 * COUNT), "SLEEF u10",
                      beside(partial(self.peers.sleef_asin, "u10")),
                      patience=80)
        for family, target in zip(("3510", "tuned"),
                                  (14, 14) if wide else (6, 4)):
            ours = partial(self.function, "ndtri", family, "f32",
                           "probability")
            yield Contest(f"Ndtri {family}", f"ndtri/{family}", target, ours,
                          "R qnorm", beside(self.peers.qnorm), "ndtri",
                          patience=160)

    def conversions(self) -> Iterator[Contest]:
        for source, to, mode in itertools.product(WIDER, WIDER, MODES):
            if self.library.has_cast(source, to, mode):
                group, case = "Casts", f"cast/{source}-{to}/{mode}"
            elif source == to in NARROW_FLOATS and mode in MODES[:5]:
                group, case = "Rounding", f"round/{source}/{mode}"
            else:
                continue
            yield Contest(group + ", out of cache", case,
                          0.8 if group == "Casts" else 0.7,
                          partial(self.large_conversion, source, to, mode),
                          "memcpy", beside(peers.memcpy), patience=8)
        for source, to, mode in self.float_conversions():
            yield Contest(
                "Casts and rounding of any bits, out of cache",
                f"bits/{source}-{to}/{mode}", None,
                partial(self.large_conversion, source, to, mode, "bits"),
                "memcpy", beside(peers.memcpy))

    def small_casts(self) -> Iterator[Contest]:
        for wide, small in itertools.product(NARROW_FLOATS, SMALL):
            for source, to, mode in [(small, wide, "rint"),
                                     *((wide, small, m) for m in MODES[:5])]:
                group = ("Casts " + ("to" if to == small else "from")
                         + (" HiFloat8" if small == "hifloat8"
                            else " other small floats"))
                case = f"{source}-{to}/{mode}"
                for packed in {False, small in NIBBLES}:
                    yield Contest(
                        group + ", directed" * (MODES.index(mode) in (1, 2, 4))
                        + ", out of cache",
                        f"small/{case}" + "/packed" * packed,
                        0.5 if to == "hifloat8" else 0.7,
                        partial(self.large_conversion, source, to, mode,
                                "normal", packed),
                        "memcpy", beside(peers.memcpy), patience=4)
                if mode == "rint" and small in peers.ML_NAMES:
                    yield Contest(group, f"ml_dtypes/{case}", 10,
                                  partial(self.small_conversion, source, to,
                                          mode, "normal"),
                                  "ml_dtypes", beside(peers.ml_dtypes_cast))

    def quantizers(self) -> Iterator[Contest]:
        for to in "e4m3fn", "e2m1":
            for group, source, axis, mode, target in [
                    ("bf16", "bf16", 1, "rint", 0.5),
                    ("bf16 down the columns", "bf16", 0, "rint", None),
                    ("bf16 in another mode", "bf16", 1, "round", None),
                    ("f16", "f16", 1, "rint", None),
                    ("f32", "f32", 1, "rint", None)]:
                yield Contest(f"MX from {group}, out of cache",
                              f"mx/{source}-{to}/axis-{axis}/{mode}", target,
                              partial(self.quantizing, source, to, axis, mode),
                              "memcpy", beside(peers.memcpy), patience=8)
            yield Contest("MX from bf16", f"mx/bf16-{to}/torch", 10,
                          partial(self.quantizing, "bf16", to, 1, "rint", 32),
                          "PyTorch", beside(peers.torch_quantize), patience=20)

    def float_conversions(self) -> Iterator[Tuple[str, str, str]]:
        """In the modes with the shortest and the longest usual path."""
        for each in itertools.product(NARROW_FLOATS, WIDER, ("rint", "round")):
            if each[0] == each[1] or self.library.has_cast(*each):
                yield each

    def divisions(self) -> Iterator[Contest]:
        numpy = beside(peers.numpy_divide)
        for type_, target in DIV_TARGETS.items():
            group = ", ".join(
                t for t in DIV_TARGETS if DIV_TARGETS[t] == target
                and (t in INTEGER_DIV) == (type_ in INTEGER_DIV))
            yield Contest("Div " + group, f"div/{type_}", target,
                          partial(self.division, type_, None), "NumPy", numpy,
                          "div", patience=10)
        for type_, divisor in itertools.product(INTEGER_DIV, (7, -100)):
            if divisor > 0 or type_[0] == "i":
                yield Contest("Integer Div by a scalar",
                              f"scalar/{type_}/{divisor}", 1,
                              partial(self.division_by, type_, divisor),
                              "NumPy", numpy, "div", patience=10)

    def broadcasts(self) -> Iterator[Contest]:
        for type_, inner in itertools.product(DIV_TARGETS, (64, 65, 1000)):
            rows = IN_CACHE // SIZES[type_] // inner // 2 * 2
            full = [rows, inner]
            same = instead(partial(self.division, type_, (full, full)))
            for name, shapes in {
                "row": (full, [inner]), "column": (full, [rows, 1]),
                "outer": ([rows, 1], [inner]),
                "middle": ([rows // 2, 2, inner], [rows // 2, 1, inner]),
            }.items():
                yield Contest("Broadcast Div",
                              f"broadcast/{type_}/{name}/{inner}", 0.8,
                              partial(self.division, type_, shapes),
                              "same shape", same)

    def threads(self) -> Iterator[Contest]:
        for type_ in DIV_TARGETS:
            yield Contest("Div on two threads", f"threads/{type_}", 1.7,
                          partial(self.threaded_division, type_),
                          "one thread", self.one_thread, patience=60,
                          threaded=True)

    def layouts(self) -> Iterator[Contest]:
        """Each tensor has 8 MiB."""
        for patterns, target in ((["nz", "zz"], 0.5), (["zn"], 0.25),
                                 (["dn"], 0.5), (["nc1hwc0"], 0.25)):
            for pattern, op, (type_, images) in itertools.product(
                    patterns, ("pack", "unpack"),
                    [("f16", 1), ("e4m3fn", 2), ("e2m1", 4)]):
                shape = ([16 * images, 256, 32, 32] if pattern == "nc1hwc0"
                         else [images, 2048, 2048])
                yield Contest("Pack and unpack " + ", ".join(patterns)
                              + ", 4 bits" * (type_ in NIBBLES),
                              f"{op}/{pattern}/{type_}", target,
                              partial(self.move, op, pattern, type_, shape),
                              "memcpy", beside(peers.memcpy), patience=10)
        for pattern, op in itertools.product(
                ["nn", "scale_a_dn", "scale_b_nd"], ("pack", "unpack")):
            yield Contest("Pack and unpack pairs of scales",
                          f"{op}/{pattern}/e8m0", 0.25,
                          partial(self.move, op, pattern, "e8m0",
                                  [2, 2048, 2048]),
                          "memcpy", beside(peers.memcpy), patience=10)

    def classes(self) -> Iterator[Contest]:
        def each(group: str, case: str, make: Callable[[str], Work],
                 usual: str, more: Sequence[str] = ()) -> Iterator[Contest]:
            for kind in [*CLASSES, *more]:
                yield Contest(f"Input classes of {group}",
                              f"class/{case}/{kind}", SLOWEST_CLASS,
                              partial(make, kind), "usual inputs",
                              instead(partial(make, usual)))

        def with_dividend(type_: str, kind: str) -> Work:
            return self.division(type_, None, (kind, "divisor"))

        def with_divisor(type_: str, kind: str) -> Work:
            return self.division(type_, None, ("unit", kind))

        for family, type_ in itertools.product(FAMILIES, NARROW_FLOATS):
            yield from each("Asin", f"asin/{family}/{type_}",
                            partial(self.function, "asin", family, type_),
                            "unit", ["near-one"])
        for family in "3510", "tuned":
            ndtri = partial(self.function, "ndtri", family, "f32")
            yield from each("Ndtri", f"ndtri/{family}", ndtri, "probability",
                            ["near-one"])
            yield Contest("Ndtri in the tails", f"class/ndtri/{family}/tail",
                          0.4, partial(ndtri, "tail"), "usual inputs",
                          instead(partial(ndtri, "probability")), patience=10)
        for source, to, mode in self.float_conversions():
            yield from each(
                "casts and rounding", f"convert/{source}-{to}/{mode}",
                partial(self.small_conversion, source, to, mode), "usual")
        for type_ in "f16", "f32", "f64", "c64", "c128":
            group = "complex Div" if type_[0] == "c" else "real Div"
            yield from each(group, f"div/{type_}/dividend",
                            partial(with_dividend, type_), "usual")
            yield from each(group, f"div/{type_}/divisor",
                            partial(with_divisor, type_), "usual")

    def __iter__(self) -> Iterator[Contest]:
        return itertools.chain(self.functions(), self.conversions(),
                               self.small_casts(), self.quantizers(),
                               self.divisions(), self.broadcasts(),
                               self.threads(), self.layouts(), self.classes())
