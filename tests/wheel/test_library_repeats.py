"""The kinds of call that PyTorch's and JAX's functions get."""
import jax.numpy as jnp
import pytest
import torch

import lastbit


def spoiled(library, is_wrong):
    return lambda x: library.sqrt(x) * (2 if is_wrong(x) else 1)


def fails_for(call, result):
    assert result.note.startswith(f"broken call: wrong for {call}")
    assert not (result.passed or result.failed or result.ranges)


@pytest.mark.parametrize("is_wrong, call", [
    (lambda x: x.numel() == 37, "a call of 37 elements"),
    (lambda x: x.numel() > 1 << 20, "a call of 1,048,643 elements"),
    (lambda x: x.ndim == 0, "a zero-dimensional input"),
    (lambda x: x.storage_offset(), "an offset input"),
    (lambda x: x.stride() == (2,), "a stepped input"),
    (lambda x: x.ndim == 2 and x.T.is_contiguous(), "a transposed input"),
    (lambda x: 0 in x.stride(), "an expanded input"),
    (lambda x: x.is_contiguous(memory_format=torch.channels_last),
     "a channels-last input")])
def test_each_kind_of_tensor_is_named(is_wrong, call):
    fails_for(call, lastbit.measure("sqrt", spoiled(torch, is_wrong),
                                    torch.float16))


@pytest.mark.parametrize("is_wrong, call", [
    (lambda x: x.size == 12, "a call of 12 elements"),
    (lambda x: x.size > 1 << 20, "a call of 1,048,643 elements"),
    (lambda x: x.ndim == 0, "a zero-dimensional input"),
    (lambda x: x.ndim == 2, "a two-dimensional input")])
def test_each_kind_of_jax_array_is_named(is_wrong, call):
    fails_for(call, lastbit.measure("sqrt", spoiled(jnp, is_wrong),
                                    jnp.float16))


@pytest.mark.parametrize("library", [torch, jnp])
def test_a_broadcast_is_named(library):
    fails_for("a broadcast", lastbit.measure(
        "bit_and(x, y)", lambda a, b: a & b if a.shape == b.shape else a | b,
        library.uint8))
    assert lastbit.check("bit_and(x, y)", library.bitwise_and,
                         library.uint8).note == ""


def test_jax_gets_few_shapes():
    shapes = set()

    def sqrt(x):
        shapes.add(x.shape)
        return jnp.sqrt(x)
    assert lastbit.check("sqrt", sqrt, jnp.float16).note == ""
    assert len(shapes) < 10


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16,
                                   torch.float32])
def test_pytorchs_own_functions_pass(dtype):
    for op in ("add", "mul", "div"):
        assert lastbit.check(op, getattr(torch, op), dtype, samples=5003)
