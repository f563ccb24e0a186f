"""Ops over rows and matrices, with PyTorch, JAX and ml_dtypes."""
import jax
import jax.numpy as jnp
import ml_dtypes
import numpy
import pytest
import torch
from torch.nn import functional

import lastbit
from lastbit._survey_cases import Surveyed, cases


def surveyed(library):
    return {it.line["op"]: Surveyed(library, "cpu").function(it.line)
            for it in cases(["f32"])
            if it.name.startswith("rows/") and it.is_in(library)}


def attention(*inputs):
    """JAX wants an axis for the heads, and keys as wide as the values."""
    width = max(it.shape[-1] for it in inputs)
    q, k, v = [jnp.pad(
        it.reshape(-1, it.shape[-2], 1, it.shape[-1]),
        [(0, 0)] * 3 + [(0, width - it.shape[-1])]) for it in inputs]
    return jax.nn.dot_product_attention(
        q, k, v, scale=inputs[0].shape[-1]**-0.5)[
            ..., :inputs[2].shape[-1]].reshape(*inputs[0].shape[:-1], -1)


TORCH = {**surveyed("torch"),
         "rms_norm": lambda x, w: functional.rms_norm(x, w.shape, w, 2**-23)}
JAX = {**surveyed("jax"), **{op: jax.jit(it) for op, it in {
    "attention": attention,
    # JAX's own max and min lose a NaN in a large array.
    "amax": lambda x: jnp.take_along_axis(x, x.argmax(-1)[:, None], -1),
    "amin": lambda x: jnp.take_along_axis(x, x.argmin(-1)[:, None], -1),
    "cross_entropy": lambda x, target: -jnp.take_along_axis(
        jax.nn.log_softmax(x), target[..., None], -1)[..., 0],
    "rms_norm": lambda x, w: x * jax.lax.rsqrt(
        (x * x).mean(-1, keepdims=True) + 2**-23) * w,
    "layer_norm": lambda x, w, b: (x - x.mean(-1, keepdims=True)) / jnp.sqrt(
        x.var(-1, keepdims=True) + 1e-5) * w + b,
    "linear": lambda x, w, b: x @ w.T + b}.items()}}
FEW = dict(families="normal", sizes=dict(n=[2, 33]))
X = torch.randn(4, 6, generator=torch.Generator().manual_seed(1))


@pytest.mark.filterwarnings("ignore:.*degrees of freedom")
@pytest.mark.parametrize("op", TORCH)
@pytest.mark.parametrize("kernels, dtype", [
    (TORCH, torch.float32), (JAX, jnp.float32)], ids=["torch", "jax"])
def test_every_op_needs_no_other_argument(kernels, dtype, op):
    assert lastbit.check(op, kernels[op], dtype).band_used <= 1


@pytest.mark.parametrize("dtype, softmax", [
    (torch.bfloat16, lambda x: x.softmax(-1)),
    (jnp.bfloat16, lambda x: jax.nn.softmax(x.astype("f4")).astype(x.dtype)),
    (ml_dtypes.bfloat16, lambda x: numpy.asarray(
        jax.nn.softmax(x.astype("f4"))).astype(x.dtype))])
def test_a_failing_call_comes_in_the_callers_arrays(dtype, softmax):
    seen = []

    def zeros(x):
        seen.append(x)
        return softmax(x) - softmax(x)

    lastbit.check("softmax", softmax, dtype, **FEW)
    [x] = lastbit.measure("softmax", zeros, dtype, **FEW).worst_call
    assert isinstance(x, type(seen[0])) and x.dtype == seen[0].dtype
    assert any(it.shape == x.shape and (it == x).all() for it in seen)


def test_a_narrow_kernel_passes_once_it_says_so():
    def product(a, b):
        return a.bfloat16().float() @ b.bfloat16().float()

    few = dict(families="normal", sizes=dict(k=7))
    for compute in (None, "tf32", torch.bfloat16, jnp.bfloat16, 8):
        assert (compute not in (None, "tf32")) == lastbit.measure(
            "matmul", product, torch.float32, compute=compute, **few).passed


def test_the_forms_of_pytorchs_results():
    for op in ("amax", "argmax"):
        lastbit.check(op, lambda x: x.max(-1, keepdim=True), inputs=X)
    lastbit.check("sum", lambda x: x.sum(-1), torch.int8, **FEW)
    lastbit.check("all", lambda x: x.all(-1), torch.uint8, **FEW)
    lastbit.check("dot", torch.dot, inputs=(X[0], X[1]))
    lastbit.check("sum", lambda x: x.sum().item(), inputs=X[0].bfloat16())

    def wide(x):
        return x.sum(-1, dtype=torch.float32)

    with pytest.raises(ValueError, match='to="float32"'):
        lastbit.check("sum", wide, torch.bfloat16)
    lastbit.check("sum", wide, torch.bfloat16, to="float32", **FEW)


def test_given_tensors_may_be_views_and_need_gradients():
    x, w = X.clone().requires_grad_().T, torch.nn.Parameter(X[0, :1])
    module = torch.nn.RMSNorm(4, 1e-6)

    def norm(a, b):
        assert a.stride() == (1, 6) and b.stride() == (0,)
        return module(a) * b

    lastbit.check("rms_norm", norm, inputs=(x, w.expand(4)), eps=1e-6)


def test_a_dtype_moves_given_inputs_to_its_library():
    lastbit.check("softmax", lambda x: x.softmax(-1), torch.float32,
                  inputs=X.numpy())
    lastbit.check("sum", lambda x: x.at[0].get().sum(), jnp.bfloat16,
                  inputs=X[:1].bfloat16(), axis=(0, 1))


@pytest.mark.parametrize("mask", [torch.bool, torch.float32])
def test_attention_with_a_mask(mask):
    lastbit.check("attention", functional.scaled_dot_product_attention,
                  [torch.float32] * 3 + [mask], families=["normal", "rising"])


def test_a_reference_is_in_the_callers_library():
    a = torch.arange(6.0).reshape(2, 3).bfloat16()
    want = lastbit.reference("matmul", a, a.T)
    assert want.dtype == a.dtype and want.tolist() == [[5, 14], [14, 50]]
    places = lastbit.reference("argmax", jnp.float32([[1, 3], [2, 0]]), axis=0)
    assert isinstance(places, jax.Array) and places.tolist() == [1, 0]
