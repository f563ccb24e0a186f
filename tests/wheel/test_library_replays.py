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
