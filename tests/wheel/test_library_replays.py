"""Replays call PyTorch's and JAX's functions, and show the same result."""
import math

import jax
import jax.numpy as jnp
import pytest
import torch

import lastbit


def replayed(result):
    assert not result.passed
    line = str(lastbit.AccuracyError(result)).splitlines()[-1].strip()
    print(line)
    return eval(line)


def same(a, b):
    return a == b or math.isnan(a) and math.isnan(b)


@pytest.mark.parametrize("function, dtype", [
    (torch.nn.functional.gelu, torch.bfloat16), (jax.nn.gelu, jnp.float16)])
@pytest.mark.parametrize("bounds", [(-5, -4), ("-inf", "-inf")])
def test_an_input(function, dtype, bounds):
    result = lastbit.measure("gelu", function, dtype, range=bounds,
                             repeats=False)
    assert same(float(replayed(result)), result.worst_got)


@pytest.mark.parametrize("function, dtype", [
    (torch.tanh, torch.bfloat16), (jnp.tanh, jnp.bfloat16)])
def test_a_gradient(function, dtype):
    result = lastbit.measure_grad("tanh", function, dtype, range=(1, 3),
                                  repeats=False)
    assert float(replayed(result)) == result.worst_got


def scaled(slope):
    """The identity, with `slope` as its backward pass."""
    return type("Scaled", (torch.autograd.Function,), {
        "forward": staticmethod(lambda _, x: x.clone()),
        "backward": staticmethod(lambda _, grad: slope(grad))}).apply


UNSIGNED, CLIPPED = scaled(torch.abs), scaled(torch.sign)


def test_a_gradient_has_the_sign_that_failed():
    result = lastbit.measure_grad("x", UNSIGNED, torch.bfloat16, range=(8, 9))
    assert float(replayed(result)) == result.worst_got == -1


@pytest.mark.parametrize("ones", [torch.ones, jnp.ones])
def test_the_gradient_by_a_second_input(ones):
    result = lastbit.measure_grad("x * y", lambda x, y: x * y + y,
                                  inputs=(ones((2, 3)) * 9, ones((2, 3)) * 7))
    assert float(replayed(result)) == result.worst_got == 10


@pytest.mark.parametrize("op, function, fields", [
    ("tanh", torch.tanh_, {}), ("x", CLIPPED, {}),
    ("x * y", lambda x, y: x * y.detach() + x, dict(wrt="x", samples=99))])
def test_a_gradient_that_a_plain_vjp_would_not_show(op, function, fields):
    result = lastbit.measure_grad(op, function, torch.bfloat16, range=(1, 3),
                                  repeats=False, **fields)
    again = replayed(result)
    assert again.inputs == 64
    assert (again.worst_input, again.worst_got) == (result.worst_input,
                                                    result.worst_got)


def first_rows(a, b):
    return a[..., :8] @ b[..., :8, :]


def first_keys(q, k, v):
    return torch.softmax(q @ k.mT, -1) @ v


@pytest.mark.parametrize("op, function, sizes", [
    ("matmul", first_rows, dict(m=2, k=[8, 9], n=3)),
    ("attention", first_keys, None),
    ("softmax", lambda x: x.softmax(-1) * 2, dict(n=[3, 9]))])
def test_a_gradient_over_rows(op, function, sizes):
    result = lastbit.measure_grad(op, function, torch.float32, sizes=sizes,
                                  families="normal")
    again = replayed(result)
    assert not again.passed and again.inputs < result.inputs
