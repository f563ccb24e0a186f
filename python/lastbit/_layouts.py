"""The ways in which an array's elements can lie in memory.

engine/run/shapes.c names them in its repeats. Each has other values where a
function would look that takes it for a dense array, and room for that look.
"""
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy

from ._libraries import JAX, NUMPY, TORCH, Library
from ._types import Bits


@dataclass(frozen=True)
class Layout:
    """`store` arranges the bits, of which `view` shows the elements again."""

    libraries: tuple[Library, ...]  # those that have such arrays
    store: Callable[[Bits], Bits]
    view: Callable[[Any, Library], Any]


def _others(bits: Bits) -> Bits:
    return numpy.roll(bits, 1, axis=-1)


LAYOUTS = {
    "dense": Layout((NUMPY, TORCH, JAX), lambda x: x, lambda x, _: x),
    "offset": Layout(
        (NUMPY, TORCH), lambda x: numpy.concatenate([x[-1:], x]),
        lambda x, _: x[1:]),
    "stepped": Layout(
        (NUMPY, TORCH), lambda x: numpy.stack([x, _others(x)], -1),
        lambda x, _: x[..., 0]),
    "reversed": Layout(
        (NUMPY,), lambda x: numpy.stack([x[::-1], _others(x)]),
        lambda x, _: x[0, ::-1]),
    "transposed": Layout((NUMPY, TORCH), lambda x: x.T, lambda x, _: x.T),
    "expanded": Layout(
        (NUMPY, TORCH), lambda x: numpy.concatenate([x[:1], _others(x[1:])]),
        lambda x, library: library.expand(x[:1], x.shape)),
    "channels_last": Layout(
        (NUMPY, TORCH), lambda x: x.transpose(0, 2, 3, 1),
        lambda x, _: x.swapaxes(1, 3).swapaxes(2, 3))}
