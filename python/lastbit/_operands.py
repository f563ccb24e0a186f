"""Settles a case's types, and the dtypes in which its caller holds them."""
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy

from ._libraries import (JAX, NUMPY, Library, library_of_array,
                         library_of_dtype)
from ._types import Bits, Type, Vocabulary

__tracebackhide__ = True
Shape = tuple[int, ...]
PAIRS = "_x2"  # ends the name of a dtype that has two values in a byte


def dtype_name(array: Any, what: str) -> str:
    """The name of its dtype. `what` is the array's part, for a message."""
    library = library_of_array(array)
    if not library:
        raise ValueError(f"{what} must be an array of NumPy, PyTorch or JAX, "
                         f"not {type(array).__name__}")
    return library.name_of(array.dtype)


@dataclass(frozen=True)
class Operand:
    """A type, and the dtype of the caller's arrays of it."""

    type: Type
    dtype: str
    names: tuple[str, ...]  # of all the dtypes that are this type

    def bits(self, array: Any, what: str) -> Bits:
        """Its elements, with any strides, once its dtype is found right."""
        found = dtype_name(array, what)
        if found not in (self.dtype, *self.names):
            wanted = (self.dtype if self.dtype in self.names else
                      f"{self.dtype} with the bits of {self.type.name}")
            raise ValueError(f"{what} has the dtype {found}, not {wanted}. "
                             "lastbit converts nothing; `to` gives a result "
                             f'another type, as in to="{found}" (or a list '
                             "for several outputs)"
                             + (", and JAX's 64 bits need jax_enable_x64"
                                if library_of_array(array) is JAX else ""))
        library = library_of_array(array) or NUMPY
        return library.unwrap(array).view(self.type.storage)


class Operands:
    """The inputs and the outputs of a case.

    `inputs` may have one entry if one type serves them all. `outputs`, by
    their names, and `traits` are there once it is settled, and so are the
    outputs' `shapes` if an op with a band is given its inputs.
    """

    def __init__(self, vocabulary: Vocabulary, dtype: Any,
                 arrays: Sequence[Any], fields: dict[str, Any],
                 is_product: bool = False) -> None:
        """Takes the fields that it needs, and may set `packed`."""
        self._vocabulary, self._is_product = vocabulary, is_product
        to, device = fields.pop("to", None), fields.pop("device", None)
        if dtype is not None and fields.get("type") is not None:
            raise ValueError("type is another name for dtype; give only one")
        named = fields.pop("type", None)
        dtype = named if dtype is None else dtype
        held: list[str | None] = [dtype_name(it, f"input {i}")
                                  for i, it in enumerate(arrays)]
        dtypes = _one_for_each(dtype, held)
        self.library = _library_of(dtypes)
        home = library_of_array(arrays[0]) if arrays else None
        if home and self.library is NUMPY:
            self.library = home
        self.device = self.library.find_device(
            device, arrays[0] if home is self.library else None)
        names = names_of(dtypes)
        self._to = [] if to is None else names_of(to)
        if any(it and it.endswith(PAIRS) for it in [*names, *held, *self._to]):
            fields["packed"] = True
        self._packed = bool(fields.get("packed"))
        # One dtype may be meant for all but a target or a mask.
        self._unnamed = {
            i: (names[i], it) for i, it in enumerate(held)
            if i and it in ("bool", "int32", "int64")
            and len(_listed(dtype)) == 1 and dtype is not None
            and not vocabulary.type_named(names[i]).is_integer}
        self.inputs = [
            self._operand(self._unnamed.get(i, [name])[-1],
                          held[i] if held else None, f"input {i}")
            for i, name in enumerate(names)]
        self._input_shapes = [tuple(it.shape) for it in arrays]
        self.outputs: dict[str, Operand] = {}
        self.shapes: list[Shape] = []
        self.traits: list[str] = []

    @property
    def has_to(self) -> bool:
        """Whether the caller chose the outputs' types."""
        return bool(self._to)

    def shape_flags(self) -> list[str]:
        """Those of the given inputs, for a description."""
        flags = []
        for i, held in enumerate(self._input_shapes):
            shape = list(held)
            if shape and self.is_packed(self.input(i)):
                shape[-2 if self.pairs_down(i) and shape[1:] else -1] *= 2
            flags += ["--input=given",
                      "--shape=" + ("x".join(map(str, shape)) or "scalar")]
        return flags

    def pairs_down(self, index: int) -> bool:
        """Whether it is the b of a product, which PyTorch packs along k."""
        return index == 2 and self._is_product and self.is_packed(
            self.input(index))

    def input_bits(self, array: Any, index: int) -> Bits:
        """Those of a given input, as the program has them."""
        bits = self.input(index).bits(array, f"input {index}")
        return turn_pairs(bits, -2, -1) if self.pairs_down(index) else bits

    def wrap_input(self, bits: Bits, index: int) -> Any:
        """The reverse, in the case's library and in memory of its own."""
        return self.library.wrap(
            turn_pairs(bits, -1, -2) if self.pairs_down(index) else
            bits.copy(), self.input(index).dtype, self.device)

    def settle(self, description: str, results: Sequence[Any]) -> None:
        """Takes what lb_describe_op prints, and any arrays of results."""
        traits, types, *lines = description.splitlines()
        self.traits = traits.split()
        if results and len(results) != len(lines):
            raise ValueError(f"the op has {len(lines)} outputs, so it needs "
                             f"as many arrays of results, not {len(results)}")
        if "band" in self.traits:
            self._settle_inputs(types.split())
        else:
            for i, (name, held) in self._unnamed.items():
                self.inputs[i] = self._operand(name, held, f"input {i}")
        what = "the array of results"
        for i, (name, type_, *shape) in enumerate(map(str.split, lines)):
            extents = [int(it) for it in re.findall(r"\d+", "".join(shape))]
            if extents and self._packed and self._vocabulary.type_named(
                    type_).is_nibble:
                extents[-1] //= 2
            self.shapes += [tuple(extents)] * len(shape)
            is_usual = type_ == self.inputs[0].type.name and not self._to
            if shape and self._vocabulary.type_named(type_).is_integer:
                results = []  # any integers may do
            self.outputs[name] = (
                self._operand(type_, dtype_name(results[i], what), what)
                if results else self.inputs[0] if is_usual else
                self._operand(type_ if self._to else
                              self.library.narrowed(type_), None, what))

    def _settle_inputs(self, types: list[str]) -> None:
        """Lists them all, with the op's own type for one such as a target."""
        if self._packed and "blocks" not in self.traits:
            raise ValueError("packed values have no shape, so an op over rows "
                             "takes a byte for each value")
        first = self.inputs[0]
        self.inputs += [
            first if name == first.type.name else
            self._operand(self.library.narrowed(name), None, "an input")
            for name in types[len(self.inputs):]]

    def input(self, index: int) -> Operand:
        """That of the op's input with this index."""
        return self.inputs[index if len(self.inputs) > 1 else 0]

    def copy(self, array: Any, index: int) -> Any:
        """The like of that input, in the case's library and on its device."""
        if library_of_array(array) is self.library:
            return self.library.copy(array, self.device)
        operand = self.input(index)
        return self.library.wrap(operand.bits(array, "an input").copy(),
                                 operand.dtype, self.device)

    def copies(self, arrays: Sequence[Any]) -> tuple[Any, ...]:
        """Of all the inputs."""
        return tuple(self.copy(it, i) for i, it in enumerate(arrays))

    def is_packed(self, operand: Operand) -> bool:
        """Whether its arrays have two values in a byte."""
        return self._packed and operand.type.is_nibble

    def is_laid_out(self, output: int) -> bool:
        """Whether `layouts` names the output with this index."""
        return f"laid_out_{output}" in self.traits

    def result_shape(self, arrays: Sequence[Any]) -> Shape | None:
        """For these inputs. None where only the program knows it."""
        if "elementwise" not in self.traits or any(map(
                self.is_packed, [*self.inputs, *self.outputs.values()])):
            return None
        return numpy.broadcast_shapes(*[tuple(it.shape) for it in arrays])

    def widened(self, bits: Bits, arrays: Sequence[Any]) -> Bits:
        """One of several outputs need not depend on every input.

        So if it has the shape of only some, it is broadcast to that of all.
        """
        shape = self.result_shape(arrays) if len(self.outputs) > 1 else None
        if shape is None or bits.shape == shape:
            return bits
        partial: set[tuple[int, ...]] = set()
        for own in (tuple(it.shape) for it in arrays):
            partial |= {numpy.broadcast_shapes(own, it)
                        for it in (own, *partial)}
        return (numpy.broadcast_to(bits, shape) if bits.shape in partial else
                bits)

    def flags(self, op: str) -> list[str]:
        """Their types, for the program."""
        names = [it.type.name for it in self.inputs]
        to = ([it.type.name for it in self.outputs.values()]
              or [self._vocabulary.type_named(it).name for it in self._to]
              or names[:op in self._vocabulary.converters])
        lists_all = (len(set(names)) > 1 or "band" in self.traits
                     or (op, len(names)) in self._vocabulary.optional)
        return ["--type=" + ",".join(names if lists_all else names[:1]),
                *["--to=" + ",".join(to)] * bool(to)]

    def _operand(self, name: str, held: str | None, what: str) -> Operand:
        """A type that the library lacks is held as its bits."""
        type_ = self._vocabulary.type_named(name)
        packed = self._packed and type_.is_nibble
        fitting = tuple(it for it in type_.names
                        if it.endswith(PAIRS) == packed)
        bits = type_.storage.name
        if held is None:
            # NumPy's own name first, so that ml_dtypes can stay unloaded.
            names = sorted(fitting, key=lambda it: it != bits)
            held = next((it for it in names if self.library.dtype_named(it)
                         is not None), bits)
        elif held not in fitting and not type_.is_held_in(held):
            raise ValueError(
                f"{what} has the dtype {held}, which does not hold "
                f"{'packed ' * packed}{type_.name}. lastbit converts nothing; "
                "`dtype` gives the inputs' types, and `to` the result's")
        return Operand(type_, held, fitting)


def paired(values: Bits, axis: int) -> Bits:
    """Packs values of 4 bits along an axis."""
    even, odd = (values.take(range(first, values.shape[axis], 2), axis)
                 for first in (0, 1))
    bits: Bits = even | odd << 4
    return bits


def turn_pairs(bits: Bits, along: int, onto: int) -> Bits:
    """Packs along another of the last two axes."""
    shape = list(bits.shape)
    shape[along] *= 2
    return paired(numpy.stack([bits & 15, bits >> 4], along).reshape(shape),
                  onto)


def names_of(dtypes: Any) -> list[str]:
    """Of one dtype, or of several."""
    return [it if isinstance(it, str) else library_of_dtype(it).name_of(it)
            for it in _listed(dtypes)]


def _library_of(dtypes: list[Any]) -> Library:
    others = set(map(library_of_dtype, dtypes)) - {NUMPY}
    if len(others) > 1:
        raise ValueError("dtype mixes types of PyTorch and JAX")
    return others.pop() if others else NUMPY


def _listed(dtype: Any) -> list[Any]:
    return (dtype.split(",") if isinstance(dtype, str) else
            list(dtype) if isinstance(dtype, (list, tuple)) else [dtype])


def _one_for_each(dtype: Any, held: list[str | None]) -> list[Any]:
    """The dtypes that were given, with one for each array if there are any."""
    dtypes = list(held) if dtype is None else _listed(dtype)
    if not dtypes or any(it is None for it in dtypes):
        raise ValueError('give a dtype, such as "f32" or torch.bfloat16, '
                         "or inputs")
    if held and len(dtypes) not in (1, len(held)):
        raise ValueError(f"dtype has {len(dtypes)} types for {len(held)} "
                         "inputs")
    return dtypes * len(held) if held and len(dtypes) == 1 else dtypes
