"""Differentiates a function by the reverse mode of PyTorch or JAX."""
import functools
import re
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy

from ._libraries import JAX, TORCH, Library

__tracebackhide__ = True
Function = Callable[..., Any]
USUAL, MOST_PARTS = 1 << 16, 32  # the elements in a call of a sweep
ELEMENTWISE = set("""
    abs add add_any and broadcast_in_dim convert_element_type copy cos
    custom_jvp_call div eq erf erfc exp expm1 ge gt integer_pow jit le log
    log1p logistic lt max min mul ne neg not one_minus_square or pjit pow rsqrt
    select_n sign sin sqrt square sub tanh""".split())  # of JAX


@functools.cache
def _alias(torch: Any) -> Any:
    """Gives the same memory as no leaf, so a function may work in place."""
    def forward(context: Any, x: Any) -> Any:
        context.set_materialize_grads(False)  # so None does not become zeros
        return x.detach()

    def backward(_: Any, gradient: Any) -> Any:
        return gradient

    return type("Alias", (torch.autograd.Function,), {
        "forward": staticmethod(forward),
        "backward": staticmethod(backward)})


class TorchAutograd:
    """It works under no_grad too, and leaves every `.grad` alone."""

    name = "PyTorch"

    def pull(self, function: Function, arguments: Sequence[Any],
             chosen: Sequence[int], outer: Sequence[Any]) -> Sequence[Any]:
        """The chosen arguments' gradients, from those of a list of results."""
        torch = sys.modules["torch"]
        with torch.inference_mode(False), torch.enable_grad():
            given = [it.clone() if it.is_inference() else it.detach()
                     for it in arguments]
            leaves = [given[i].requires_grad_() for i in chosen]
            for i in chosen:
                given[i] = _alias(torch).apply(given[i])
            pairs = [(it, its.to(it).reshape(it.shape))
                     for it, its in zip(function(*given), outer)
                     if it.requires_grad]
            if not pairs:
                raise RuntimeError("its result has no grad_fn")
            results, theirs = zip(*pairs)
            return tuple(torch.autograd.grad(results, leaves, theirs,
                                             allow_unused=True))

    def run(self, backward: Function, arrays: Sequence[Any]) -> Sequence[Any]:
        """backward(*arrays), for arrays of one shape."""
        return tuple(backward(*arrays))

    def keep(self, array: Any) -> Any:
        """Its values, whatever a function then does to it."""
        return TORCH.copy(array, array.device)

    def dtype(self, name: str) -> Any:
        """One that tells the library too."""
        return TORCH.dtype_named(name)

    def stack(self, arrays: Sequence[Any]) -> Any:
        """Along a new first axis."""
        return sys.modules["torch"].stack(arrays)

    def signs(self, array: Any) -> Any:
        """1 or -1 by each element's last bit."""
        integer = TORCH.dtype_named(f"int{8 * array.element_size()}")
        return self.like((array.detach().view(integer) & 1) * 2 - 1, array)

    def like(self, values: Any, array: Any) -> Any:
        """The values in the array's dtype, and on its device."""
        return sys.modules["torch"].as_tensor(values).to(array)

    def times(self, array: Any, signs: Any) -> Any:
        """Exactly."""
        return array * self.like(signs, array)

    def host(self, array: Any) -> Any:
        """In a form on which arithmetic costs little."""
        return array.detach()

    def where(self, condition: Any, yes: Any, no: Any) -> Any:
        """For a condition on what `host` gives."""
        return sys.modules["torch"].where(condition, yes, no)


class JaxAutograd(TorchAutograd):
    """What it adds to the function runs in NumPy, which compiles nothing."""

    name = "JAX"

    def __init__(self) -> None:
        self._steps: dict[tuple[int, ...], str | None] = {}

    def pull(self, function: Function, arguments: Sequence[Any],
             chosen: Sequence[int], outer: Sequence[Any]) -> Sequence[Any]:
        def of_chosen(*values: Any) -> Any:
            given = dict(zip(chosen, values))
            return function(*[given.get(i, it)
                              for i, it in enumerate(arguments)])

        results, back = sys.modules["jax"].vjp(
            of_chosen, *[arguments[i] for i in chosen])
        return tuple(back([its.astype(it.dtype).reshape(it.shape)
                           for it, its in zip(results, outer)]))

    def run(self, backward: Function, arrays: Sequence[Any]) -> Sequence[Any]:
        """JAX compiles each step anew for each shape, which takes seconds.

        So a call goes in arrays of the usual shape, if its steps are the same
        there and each works element by element.
        """
        first, shape = arrays[0], arrays[0].shape
        for it in {shape, (USUAL,)} - set(self._steps):
            self._steps[it] = _elementwise_steps(backward, arrays, it)
        if (shape == (USUAL,) or first.size > MOST_PARTS * USUAL
                or self._steps[shape] != (self._steps[USUAL,] or "none")):
            return tuple(backward(*arrays))
        padded = [numpy.resize(it, (-(-first.size // USUAL), USUAL))
                  for it in map(numpy.asarray, arrays)]
        parts = [backward(*map(self.like, part, arrays))
                 for part in zip(*padded)]
        return [self.like(numpy.concatenate(it)[:first.size].reshape(shape),
                          it[0]) for it in zip(*parts)]

    def keep(self, array: Any) -> Any:
        return array

    def dtype(self, name: str) -> Any:
        return getattr(sys.modules["jax"].numpy, name)

    def stack(self, arrays: Sequence[Any]) -> Any:
        return self.like(numpy.stack(arrays), arrays[0])

    def signs(self, array: Any) -> Any:
        bits = numpy.asarray(array).view(f"i{array.itemsize}")
        return self.like((bits & 1) * 2 - 1, array)

    def like(self, values: Any, array: Any) -> Any:
        return sys.modules["jax"].device_put(
            numpy.asarray(values, array.dtype), array.sharding)

    def times(self, array: Any, signs: Any) -> Any:
        return self.like(
            numpy.asarray(array) * numpy.asarray(signs, array.dtype), array)

    def host(self, array: Any) -> Any:
        return numpy.asarray(array)

    def where(self, condition: Any, yes: Any, no: Any) -> Any:
        return self.like(numpy.where(condition, yes, no), no)


def _elementwise_steps(function: Function, arrays: Sequence[Any],
                       shape: tuple[int, ...]) -> str | None:
    """Its jaxpr, with no shapes. None if it has other steps, or no jaxpr."""
    jax = sys.modules["jax"]
    try:
        traced = jax.make_jaxpr(function)(*[
            jax.ShapeDtypeStruct(shape, it.dtype) for it in arrays])
    except Exception:  # the call itself will raise it, or has no need to
        return None
    text = " ".join(str(traced).split())
    if (any(map(numpy.ndim, traced.consts))
            or set(re.findall(r" = (\w+)", text)) - ELEMENTWISE):
        return None
    return re.sub(r"\[[\d,]*\]|shape=\(.*?\)|\s", "", text)


def autograd_of(library: Library) -> TorchAutograd:
    """That of the library whose arrays the function gets."""
    if library not in (TORCH, JAX):
        raise ValueError(
            "NumPy cannot differentiate a function; give a dtype or inputs of "
            "PyTorch or JAX, such as torch.bfloat16 or jax.numpy.float32")
    return TorchAutograd() if library is TORCH else JaxAutograd()
