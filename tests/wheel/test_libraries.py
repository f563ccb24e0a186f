"""PyTorch, JAX and ml_dtypes. tools/test-python runs these."""
import math

import jax
import jax.numpy as jnp
import ml_dtypes
import numpy
import pytest
import torch

import lastbit

ARRAYS = {torch: torch.Tensor, jnp: jax.Array, ml_dtypes: numpy.ndarray}
NARROW = {"bfloat16": "bf16", "float8_e4m3fn": "e4m3fn", "float8_e5m2": "e5m2",
          "float8_e4m3fnuz": "e4m3fnuz", "float8_e5m2fnuz": "e5m2fnuz"}
each_library = pytest.mark.parametrize("library", ARRAYS,
                                       ids=lambda it: it.__name__)


def make(library, values, name):
    dtype = getattr(library, name)
    if library is torch:
        return torch.tensor(values).to(dtype)
    return (jnp if library is jnp else numpy).array(values, dtype)


def as_bytes(array):
    if isinstance(array, torch.Tensor):
        array = array.contiguous().view(torch.uint8)
    return numpy.asarray(array).tobytes()


@each_library
@pytest.mark.parametrize("name", NARROW)
def test_a_kernel_gets_every_bit_pattern_in_its_own_arrays(library, name):
    dtype, seen = getattr(library, name), []

    def same(x):
        assert isinstance(x, ARRAYS[library]) and x.dtype == dtype
        seen.append(as_bytes(x))
        return x

    result = lastbit.check("x", same, dtype, jobs=1, repeats=False)
    size = 2 if name == "bfloat16" else 1
    assert result.type == NARROW[name]
    assert b"".join(seen) == numpy.arange(256 ** size).astype(
        f"u{size}").tobytes()


@each_library
@pytest.mark.parametrize("name", NARROW)
def test_inputs_results_and_reference(library, name):
    x = make(library, [[1., 2., 4.], [3., -0.5, 0.]], name).T
    squares = make(library, [[1., 9.], [4., 0.25], [16., 0.]], name)
    lastbit.check("square", squares, inputs=x)
    want = lastbit.reference("square", x)
    assert isinstance(want, ARRAYS[library])
    assert (want.dtype, want.shape) == (x.dtype, x.shape)
    assert as_bytes(want) == as_bytes(squares)
    wrong = lastbit.measure("neg", squares[:2], inputs=squares[:2])
    assert wrong.worst_want == -wrong.worst_got == -wrong.worst_input != 0


@each_library
def test_another_dtype_is_an_error(library):
    def widen(x):
        return x.float() if library is torch else x.astype("float32")

    with pytest.raises(ValueError, match="dtype float32, not bfloat16"):
        lastbit.measure("x", widen, library.bfloat16)
    lastbit.check("cast", widen, library.bfloat16, to="f32", range=(1, 1e30))


@pytest.mark.parametrize("name", ["float4_e2m1fn", "float6_e2m3fn",
                                  "float6_e3m2fn", "float8_e8m0fnu"])
def test_the_smallest_types_of_ml_dtypes(name):
    lastbit.check("cast", lambda x: x.astype("f8"), getattr(ml_dtypes, name),
                  to=numpy.float64)


def test_pairs_of_fp4_in_pytorch():
    got = lastbit.reference("cast", torch.tensor([-6, 1, 3, 0.5]),
                            to=torch.float4_e2m1fn_x2)
    assert got.dtype == torch.float4_e2m1fn_x2 and as_bytes(got) == b"\x2f\x15"
    assert lastbit.reference("cast", got, to="f32").tolist() == [-6, 1, 3, 0.5]


def test_tensors_with_gradients_and_lazy_views():
    x = torch.arange(6.).reshape(2, 3).requires_grad_()
    weight = torch.ones((), requires_grad=True)
    lastbit.check("x", lambda x: x * weight, inputs=x[:, ::2], device="cpu")
    z = torch.tensor([2 + 4j])
    assert lastbit.reference("div", z.conj(), z.real + 0j) == 1 - 2j
    assert lastbit.reference("x", z.conj().imag) == -4
    lastbit.check("relu", torch.nn.ReLU(inplace=True), torch.half,
                  contract=dict(zero_sign="any"))


def test_results_may_be_another_librarys():
    lastbit.check("neg", lambda x: -torch.from_numpy(x), "f16")


def test_a_jitted_function_and_a_device():
    lastbit.check("neg", jax.jit(jnp.negative), jnp.float32, samples=10000,
                  device="cpu")
    for dtype in (jnp.float16, torch.half):
        with pytest.raises(ValueError, match="device='nowhere'"):
            lastbit.measure("neg", abs, dtype, device="nowhere")


def test_jax_may_not_narrow_a_double():
    with pytest.raises(ValueError, match="jax_enable_x64"):
        lastbit.measure("neg", jnp.negative, jnp.float64)
    with jax.enable_x64():
        lastbit.check("neg", jnp.negative, jnp.float64, samples=10000)


def test_a_gelu_that_cancels_is_caught():
    def gelu(x):
        return 0.5 * x * (1 + torch.erf(x / math.sqrt(2)))

    result = lastbit.measure("gelu", gelu, torch.bfloat16, max_ulp=1)
    assert any(it.kind == "zero" and it.lo < -6 < it.hi
               for it in result.ranges)
    assert lastbit.reference("gelu", torch.tensor([-6.])).view(
        torch.uint32).item() == 0xb1cb64b3
