"""Moves bits between NumPy's memory and each library's arrays and dtypes.

No value is converted. A dtype goes by its name, on which the libraries agree.
PyTorch and JAX are never imported here: if the caller has one of their
objects, it has imported them.
"""
import importlib
import platform
import sys
from copy import deepcopy
from typing import Any

import numpy

from ._types import Bits

__tracebackhide__ = True
RECORDED = ("numpy", "scipy", "ml_dtypes", "torch", "jax", "jaxlib", "triton",
            "cupy", "numba")


def versions() -> str:
    """Of Python and of what it has loaded, since a function may call any."""
    found = [f"{it} {version}" for it in RECORDED
             if (version := getattr(sys.modules.get(it), "__version__", ""))]
    return "; ".join([f"python {platform.python_version()}", *found])


def _numpy_dtype(name: str) -> "numpy.dtype[Any] | None":
    found = vars(numpy).get("bool_" if name == "bool" else name)
    if found is None:
        try:
            found = getattr(importlib.import_module("ml_dtypes"), name, None)
        except ImportError:
            return None
    if isinstance(found, type) and numpy.dtype(found).name == name:
        return numpy.dtype(found)
    return None


class NumPy:
    """NumPy, with the types of ml_dtypes if that is installed."""

    compiles_each_shape = False

    def __init__(self) -> None:
        self._dtypes: dict[str, Any] = {}

    def dtype_named(self, name: str) -> Any:
        """None if the library lacks it."""
        if name not in self._dtypes:
            self._dtypes[name] = _numpy_dtype(name)
        return self._dtypes[name]

    def name_of(self, dtype: Any) -> str:
        """The name of one of the library's dtypes."""
        try:
            return str(numpy.dtype(dtype).name)
        except TypeError:
            raise ValueError(f"{dtype!r} is not a dtype") from None

    def narrowed(self, name: str) -> str:
        """The name of the type that the library uses in this one's place."""
        return name

    def find_device(self, device: Any, like: Any) -> Any:
        """Where arrays go: to `device`, or else where `like` is, if given."""
        if device not in (None, "cpu"):
            raise ValueError(f"device={device!r} needs a dtype or inputs of "
                             "PyTorch or JAX")

    def is_remote(self, device: Any) -> bool:
        """Whether the device has memory of its own."""
        return False

    def name_device(self, device: Any) -> str:
        """For a report."""
        return "cpu"

    def wrap(self, bits: Bits, name: str, device: Any) -> Any:
        """An array of the named dtype, which may keep the memory of `bits`."""
        return bits.view(self.dtype_named(name))

    def copy(self, array: Any, device: Any) -> Any:
        """With the same strides, unless it has to go to another device."""
        plain = numpy.asarray(array)
        reach = [(n - 1) * it for n, it in zip(plain.shape, plain.strides)]
        size = sum(abs(it) for it in reach) + plain.itemsize
        memory = numpy.zeros(size, "u1")
        twin: Bits = numpy.ndarray(
            plain.shape, plain.dtype, memory,
            -sum(it for it in reach if it < 0), plain.strides)
        twin[...] = plain
        return twin

    def expand(self, array: Any, shape: tuple[int, ...]) -> Any:
        """A view that has the array's elements several times."""
        return numpy.broadcast_to(array, shape)

    def unwrap(self, array: Any) -> Bits:
        """The same elements, under any NumPy dtype of their size."""
        plain = numpy.asarray(array)
        if plain.dtype.isnative:
            return plain
        return plain.byteswap().view(plain.dtype.newbyteorder())


class Jax(NumPy):
    """JAX, whose dtypes are NumPy's."""

    compiles_each_shape = True

    def narrowed(self, name: str) -> str:
        has_64_bits = sys.modules["jax"].config.jax_enable_x64
        return "i32" if name == "i64" and not has_64_bits else name

    def find_device(self, device: Any, like: Any) -> Any:
        jax = sys.modules["jax"]
        if isinstance(device, str):
            kind, _, index = device.partition(":")
            try:
                return jax.devices(kind)[int(index or 0)]
            except (RuntimeError, ValueError, IndexError) as error:
                raise ValueError(f"device={device!r}: {error}") from None
        if device is None and like is not None:
            return min(like.devices(), key=lambda it: int(it.id))
        return device

    def is_remote(self, device: Any) -> bool:
        return bool(device.platform != "cpu" if device else
                    sys.modules["jax"].default_backend() != "cpu")

    def name_device(self, device: Any) -> str:
        device = device or sys.modules["jax"].devices()[0]
        return (f"{device} ({device.device_kind})" if self.is_remote(device)
                else "cpu")

    def wrap(self, bits: Bits, name: str, device: Any) -> Any:
        given = super().wrap(bits, name, None)
        array = sys.modules["jax"].device_put(given, device)
        if array.dtype != given.dtype:
            raise ValueError(f"JAX would turn {name} into {array.dtype}; call "
                             "jax.config.update('jax_enable_x64', True)")
        return array

    def copy(self, array: Any, device: Any) -> Any:
        return sys.modules["jax"].device_put(array.copy(), device)

    def expand(self, array: Any, shape: tuple[int, ...]) -> Any:
        return sys.modules["jax"].numpy.broadcast_to(array, shape)


class Torch(NumPy):
    """PyTorch. Its tensors cross as integers, which NumPy always has."""

    def dtype_named(self, name: str) -> Any:
        found = vars(sys.modules["torch"]).get(name)
        return found if str(found) == f"torch.{name}" else None

    def name_of(self, dtype: Any) -> str:
        return str(dtype).removeprefix("torch.")

    def find_device(self, device: Any, like: Any) -> Any:
        if device is None:
            device = "cpu" if like is None else like.device
        try:
            return sys.modules["torch"].empty(0, device=device).device
        except (RuntimeError, AssertionError, TypeError) as error:
            raise ValueError(f"device={device!r}: {error}") from None

    def is_remote(self, device: Any) -> bool:
        return bool(device.type != "cpu")

    def name_device(self, device: Any) -> str:
        if device.type != "cuda":
            return str(device)
        name = sys.modules["torch"].cuda.get_device_name(device)
        return f"{device} ({name})"

    def wrap(self, bits: Bits, name: str, device: Any) -> Any:
        if bits.dtype.kind == "u":
            bits = bits.view(f"i{bits.itemsize}")
        tensor = sys.modules["torch"].from_numpy(bits)
        return tensor.view(self.dtype_named(name)).to(device)

    def copy(self, array: Any, device: Any) -> Any:
        return deepcopy(array.detach()).to(device)

    def expand(self, array: Any, shape: tuple[int, ...]) -> Any:
        return array.expand(shape)

    def unwrap(self, array: Any) -> Bits:
        tensor = array.detach().resolve_conj().resolve_neg()
        integer = self.dtype_named(f"int{8 * tensor.element_size()}")
        bits: Bits = tensor.view(integer or tensor.dtype).cpu().numpy()
        return bits


Library = NumPy
NUMPY, JAX, TORCH = NumPy(), Jax(), Torch()


def library_of_dtype(dtype: Any) -> Library:
    """NumPy, unless it is a dtype of another library."""
    package = type(dtype).__module__.partition(".")[0]
    return {"torch": TORCH, "jax": JAX}.get(package, NUMPY)


def library_of_array(array: Any) -> Library | None:
    """None if it is no array. A mask would be lost, so that is none."""
    if isinstance(array, getattr(sys.modules.get("numpy.ma"), "MaskedArray",
                                 ())):
        return None
    if isinstance(array, (numpy.ndarray, numpy.generic)):
        return NUMPY
    if isinstance(array, getattr(sys.modules.get("torch"), "Tensor", ())):
        return TORCH
    if isinstance(array, getattr(sys.modules.get("jax"), "Array", ())):
        return JAX
    return None
