"""check_grad on PyTorch's and JAX's functions, sound and faulty."""
import functools
import math

import jax
import jax.numpy as jnp
import numpy
import pytest
import torch
from torch.nn import functional

import lastbit

FLUSHES = dict(flush="both")  # as JAX does on a CPU


def with_backward(forward, backward):
    """A custom autograd function of one input."""
    class Custom(torch.autograd.Function):
        @staticmethod
        def forward(context, x):
            context.save_for_backward(x)
            return forward(x)

        @staticmethod
        def backward(context, gradient):
            return backward(gradient, *context.saved_tensors)

    return Custom.apply


def in_f64(function):
    return lambda *given: function(*[it.double() for it in given]).to(
        given[0].dtype)


@pytest.mark.parametrize("taken, verdict", [
    (lambda g: g, "pass"), (torch.sign, "fail"), (torch.reciprocal, "fail"),
    (lambda g: g.clamp(-1, 1), "fail")])
def test_a_backward_pass_must_be_linear(taken, verdict):
    square = with_backward(torch.square, lambda g, x: taken(g) * (2 * x))
    assert lastbit.measure_grad("square", square,
                                torch.float16).verdict == verdict


def test_every_input_gets_a_row_named_after_it():
    result = lastbit.check_grad("sigmoid", in_f64(torch.sigmoid),
                                torch.float16, max_ulp=0.51, name="mine")
    assert (result.case, result.coverage) == ("mine:dx", "all")
    assert (result.inputs, result.allowed) == (65536, 2046)  # f16's NaNs
    assert list(result.rows) == ["dx"]
    result = lastbit.check_grad(
        "(a, b, n, d) -> a*b*n + d^2", lambda a, b, n, d: a * b * n + d * d,
        [torch.float32, torch.float32, torch.int8, torch.float32],
        range=[(1, 2), (1, 2), (1, 9), (1, 2)], samples=2000, name="f")
    assert [it.case for it in result.rows.values()] == ["f:da", "f:db", "f:dd"]


@pytest.mark.parametrize("dtype, log1p, exp, last", [
    (torch.bfloat16, torch.log1p, torch.exp, 88.5),
    (torch.float16, torch.log1p, torch.exp, 11.0859375),
    (jnp.bfloat16, jnp.log1p, jnp.exp, 88.5)])
def test_a_naive_softplus_fails_where_exp_overflows(dtype, log1p, exp, last):
    with pytest.raises(lastbit.AccuracyError, match="NaN") as failure:
        lastbit.check_grad("softplus", lambda x: log1p(exp(x)), dtype,
                           max_ulp=4, max_abs=2**-14, repeats=False)
    nans = [it for it in failure.value.result.ranges if it.kind == "nan"]
    assert last < min(it.lo for it in nans) < last * 1.01
    assert max(it.hi for it in nans) == math.inf


@pytest.mark.parametrize("at_zero, passes", [
    (0, True), (0.5, True), (1, True), (-0.01, False), (1.01, False),
    (math.nan, False)])
def test_anything_between_the_sides_of_a_kink_is_right(at_zero, passes):
    relu = with_backward(torch.relu, lambda g, x: g * torch.where(
        x == 0, at_zero, (x > 0).to(x.dtype)))
    result = lastbit.measure_grad("relu", relu, torch.bfloat16)
    assert result.passed == passes
    assert result.misrounded == (0 if passes else 2)


def test_a_backward_pass_must_use_its_gradient():
    assert lastbit.measure_grad(
        "square", with_backward(torch.square, lambda g, x: 2 * x * g),
        torch.float16)
    for backward in (lambda g, x: 2 * x, lambda g, x: 2 * x * g.flatten()[0]):
        assert not lastbit.measure_grad(
            "square", with_backward(torch.square, backward), torch.float16)


def test_a_custom_vjp_of_jax():
    def tanh(factor):
        function = jax.custom_vjp(jnp.tanh)
        function.defvjp(lambda x: (jnp.tanh(x), x), lambda x, g: (
            (factor * g / jnp.cosh(x.astype("f4"))**2).astype(x.dtype),))
        return function

    terms = dict(max_ulp=1, contract=FLUSHES, repeats=False)
    assert lastbit.measure_grad("tanh", tanh(1), jnp.bfloat16, **terms)
    assert not lastbit.measure_grad("tanh", tanh(1.02), jnp.bfloat16, **terms)


def test_jax_is_repeated_at_other_lengths():
    def double(is_faulty):
        def backward(_, g):
            lost = is_faulty and g.ndim == 1 and g.size % 8
            return (2 * (g.at[-1].set(0) if lost else g),)

        function = jax.custom_vjp(lambda x: 2 * x)
        function.defvjp(lambda x: (2 * x, None), backward)
        return function

    assert lastbit.measure_grad("2*x", double(False), jnp.float16).repeats
    assert lastbit.measure_grad("2*x", double(True), jnp.float16).arguments


def test_work_in_place_changes_no_figure():
    plain, in_place = (
        lastbit.measure_grad("sigmoid", it, torch.float16, repeats=False)
        for it in (torch.sigmoid, torch.sigmoid_))
    assert in_place.mean_ulp == plain.mean_ulp


def test_parameters_and_work_in_place():
    def leaky(x):
        return functional.leaky_relu(x, 0.25, inplace=True)

    with torch.inference_mode():
        result = lastbit.check_grad("leaky_relu", leaky, torch.float16,
                                    negative_slope=0.25)
    assert result.repeats
    assert not lastbit.measure_grad("leaky_relu", leaky, torch.float16)
    lastbit.check_grad("k*x", lambda x: 3 * x, torch.float16, params=dict(k=3),
                       outputs=dict(dx=dict(max_ulp=0)))


@pytest.mark.parametrize("array", [torch.tensor, jnp.array])
def test_given_inputs_that_broadcast(array):
    x, y = array([[1.0], [2.0]]), array([0.5, 4.0, -3.0])
    result = lastbit.check_grad("mul", lambda x, y: x * y, inputs=(x, y))
    assert [it.inputs for it in result.rows.values()] == [6, 6]


def test_several_outputs_get_drawn_gradients():
    x = torch.linspace(-3, 3, 100)
    for more in (dict(inputs=x), dict(dtype=torch.float32, range=[(-3, 3)],
                                      samples=2000)):
        lastbit.check_grad("sincos", lambda x: (x.sin(), x.cos()),
                           max_abs=1e-6, **more)
        assert not lastbit.measure_grad("sincos", lambda x: (x.cos(), x.sin()),
                                        max_abs=1e-6, **more)


@pytest.mark.parametrize("dtype, function, words", [
    (torch.float16, lambda x: x.detach().exp(), "no grad_fn"),
    (torch.float16, lambda x: torch.from_numpy(numpy.exp(x.numpy())), "numpy"),
    (torch.float16, lambda x: x.exp().int(), "Tensor of int32"),
    (torch.float32, lambda x: torch.igamma(x, x), "not implemented"),
    (torch.float16, with_backward(torch.exp, lambda g, x: None),
     "no gradient for x"),
    (jnp.float16, lambda x: jnp.asarray(numpy.exp(x)), "__array__"),
    (jnp.float16, lambda x: jnp.nextafter(x, x), "not implemented"),
    (numpy.float16, numpy.exp, "PyTorch or JAX")])
def test_what_cannot_be_differentiated(dtype, function, words):
    with pytest.raises(ValueError, match="cannot differentiate.*" + words):
        lastbit.check_grad("exp", function, dtype)


@pytest.mark.parametrize("op, dtype, more, words", [
    ("abs", torch.int16, {}, "x is an integer"),
    ("mul", [torch.float16, torch.int8], dict(wrt="y"), "y is an integer"),
    ("mul", torch.float16, dict(wrt=["w"]), 'unknown input "w"'),
    ("cast", torch.float16, dict(to="f32"), "no derivative"),
    ("(a, b, c, d, e) -> a*b*c*d*e", torch.float16, {}, "choose among")])
def test_bad_requests(op, dtype, more, words):
    with pytest.raises(ValueError, match=words):
        lastbit.check_grad(op, torch.mul, dtype, **more)


def test_the_functions_own_faults_are_not_the_librarys():
    with pytest.raises(RuntimeError, match="size of tensor"):
        lastbit.check_grad("exp", lambda x: x + x[:2], torch.float16)
    with pytest.raises(ValueError, match=r"has the shape \(\)"):
        lastbit.check_grad("exp", torch.sum, torch.float16)


def attend(q, k, v, **more):
    return functional.scaled_dot_product_attention(
        q[None, None], k[None, None], v[None, None], **more)[0, 0]


OVER_ROWS = {
    "softmax": lambda x: x.softmax(-1),
    "rms_norm": lambda x, w: functional.rms_norm(x, w.shape, w),
    "amin": lambda x: x.min(-1), "mean": lambda x: x.mean(-1, keepdim=True),
    "matmul": torch.matmul, "linear": functional.linear}


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float64])
@pytest.mark.parametrize("op", OVER_ROWS)
def test_pytorch_keeps_its_bands(op, dtype):
    letter = "k" if op in ("matmul", "linear") else "n"
    lastbit.check_grad(op, OVER_ROWS[op], dtype, sizes={letter: [2, 33]})


def test_jax_keeps_its_band():
    terms = dict(sizes=dict(n=[2, 33]))
    lastbit.check_grad("softmax", jax.nn.softmax, jnp.float32, **terms)
    lastbit.check_grad("softmax", jax.nn.softmax, jnp.bfloat16, compute="bf16",
                       **terms)


def test_a_faulty_backward_pass_over_rows():
    faulty = with_backward(lambda x: x.softmax(-1), lambda g, x: (
        g * x.softmax(-1) * (1 - x.softmax(-1))))
    result = lastbit.measure_grad("softmax", faulty, torch.bfloat16, name="s",
                                  sizes=dict(n=7))
    assert (result.verdict, result.case) == ("fail", "s:dx")


@pytest.mark.parametrize("more", [{}, dict(is_causal=True, scale=0.5)])
def test_attention(more):
    terms = dict(sizes=dict(s=[2, 9], d=8, e=8, lead=()), **more)
    assert list(lastbit.check_grad(
        "attention", functools.partial(attend, **more), torch.bfloat16,
        **terms).rows) == ["dq", "dk", "dv"]
    rows = lastbit.measure_grad(
        "attention", lambda q, k, v: attend(
            q, k.detach() + (k - k.detach()) * 1.25, v, **more),
        torch.bfloat16, families=["normal"], **terms).rows
    assert [it.passed for it in rows.values()] == [True, False, True]


def test_given_inputs_over_rows():
    x, w, b = (torch.randn(*it, generator=torch.Generator().manual_seed(1))
               for it in [(2, 3, 5), (5,), (4,)])
    rows = lastbit.check_grad(
        "layer_norm", lambda x, w, b: functional.layer_norm(x, (5,), w, b, .1),
        inputs=(x, w, w), eps=0.1).rows
    assert [it.inputs for it in rows.values()] == [30, 5, 5]
    lastbit.check_grad("linear", functional.linear, inputs=(x, x[0, :1] + b[
        :, None], b))
    lastbit.check_grad("softmax", lambda x: x.softmax(1), inputs=x, axis=1)
    assert list(lastbit.check_grad(
        "cross_entropy", functools.partial(functional.cross_entropy,
                                           reduction="none"),
        inputs=(x[0], torch.tensor([4, -100, 0]))).rows) == ["dx"]
