"""Other people's kernels. Each is optional, and found at run time."""
import ctypes
import functools
import importlib
from typing import Any, Dict

from bindings import Call, Library, Tensor

FILES = {"sleef": "libsleef.so.3", "libmvec": "libmvec.so.1",
         "rmath": "libRmath.so.1"}
PACKAGES = {"sleef": "libsleef-dev", "libmvec": "glibc 2.35 on x86-64",
            "rmath": "r-mathlib"}

# For each of our instruction sets: its lanes, and how SLEEF and the vector
# function ABI name it.
WIDTHS = {"generic": (4, "", "b"), "avx2": (8, "avx2", "d"),
          "avx512": (16, "avx512f", "e"), "neon": (4, "advsimd", "n")}

ML_NAMES = {"bf16": "bfloat16", "e4m3fn": "float8_e4m3fn",
            "e5m2": "float8_e5m2", "e4m3fnuz": "float8_e4m3fnuz",
            "e5m2fnuz": "float8_e5m2fnuz", "e8m0": "float8_e8m0fnu",
            "e2m1": "float4_e2m1fn", "e2m3": "float6_e2m3fn",
            "e3m2": "float6_e3m2fn"}


class Absent(Exception):
    """The peer cannot run here, for this reason."""


class Peers:
    def __init__(self, library: Library, files: Dict[str, str]) -> None:
        self.library, self.files = library, {**FILES, **files}
        self.lanes, self.sleef_isa, self.abi_isa = WIDTHS[library.isa()]

    def loop(self, loop: object, peer: str, symbol: str, y: Tensor,
             x: Tensor) -> Call:
        try:
            function = ctypes.CDLL(self.files[peer])[symbol]
        except (OSError, AttributeError) as error:
            raise Absent(f"needs {PACKAGES[peer]}: {error}") from error
        return functools.partial(self.library.c[f"loop_of_{loop}"], function,
                                 y.data, x.data, ctypes.c_size_t(x.count))

    def sleef_asin(self, bound: str, y: Tensor, x: Tensor) -> Call:
        symbol = f"Sleef_asinf{self.lanes}_{bound}{self.sleef_isa}"
        return self.loop(self.lanes, "sleef", symbol, y, x)

    def libmvec_asin(self, y: Tensor, x: Tensor) -> Call:
        symbol = f"_ZGV{self.abi_isa}N{self.lanes}v_asinf"
        return self.loop(self.lanes, "libmvec", symbol, y, x)

    def qnorm(self, y: Tensor, x: Tensor) -> Call:
        return self.loop("qnorm", "rmath", "qnorm5", y, x)


def numpy_divide(y: Tensor, a: Tensor, b: Tensor) -> Call:
    try:
        numpy = importlib.import_module("numpy")
    except ImportError as error:
        raise Absent(f"needs python3-numpy: {error}") from error

    def array(x: Tensor) -> Any:
        dtype = f"{x.type[0]}{x.size // x.count}"
        return numpy.frombuffer(x.data, dtype).reshape(x.shape)

    numpy.seterr(all="ignore")
    divide = numpy.floor_divide if y.type[0] in "iu" else numpy.divide
    return functools.partial(divide, array(a), array(b), array(y))


def ml_dtypes_cast(y: Tensor, x: Tensor) -> Call:
    try:
        numpy, ml = map(importlib.import_module, ("numpy", "ml_dtypes"))
    except ImportError as error:
        raise Absent(f"needs a Python that has it: {error}") from error
    to, source = (
        numpy.frombuffer(t.data, getattr(ml, ML_NAMES[t.type])
                         if t.type in ML_NAMES else f"f{t.size // t.count}")
        for t in (y, x))
    numpy.seterr(all="ignore")
    return functools.partial(numpy.copyto, to, source, "unsafe")


def torch_quantize(y: Tensor, x: Tensor) -> Call:
    """MX from bf16, by the rule floor. It must give what y already holds."""
    try:
        torch = importlib.import_module("torch")
    except ImportError as error:
        raise Absent(f"needs a Python that has it: {error}") from error
    torch.set_num_threads(1)
    emax, largest = {"e4m3fn": (8, 448), "e2m1": (2, 6)}[y.type]
    blocks = torch.frombuffer(x.data, dtype=torch.bfloat16).view(-1, 32)

    def quantize() -> Any:
        most = blocks.abs().amax(1, keepdim=True).float()
        scale = ((most.view(torch.int32) >> 23) - emax).clamp_(min=0)
        factor = (254 - scale << 23).view(torch.float32)
        scaled = blocks.float().mul_(factor).clamp_(-largest, largest)
        if y.type == "e4m3fn":
            return scaled.to(torch.float8_e4m3fn), scale.byte()
        size = scaled.abs()  # PyTorch has no cast to fp4
        codes = (2 * size).minimum(size + 2).minimum(size / 2 + 4).round_()
        codes = codes.byte() | scaled.signbit().view(torch.uint8) << 3
        return codes[:, ::2] | codes[:, 1::2] << 4, scale.byte()

    if not quantize()[0].view(torch.uint8).flatten().equal(
            torch.frombuffer(y.data, dtype=torch.uint8)):
        raise ValueError(f"PyTorch's recipe gives other {y.type} elements")
    return quantize


def memcpy(y: Tensor, x: Tensor) -> Call:
    """Reads and writes as many bytes in all as a kernel from x to y. The
    memory under both must hold that copy."""
    size = (x.size + y.size) // 2
    to, source = (Tensor(t.memory, "u8", [size]).data for t in (y, x))
    return functools.partial(ctypes.CDLL(None).memcpy, to, source,
                             ctypes.c_size_t(size))
