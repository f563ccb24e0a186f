"""lastbit.reference over rows and matrices, against fractions.

Roots, powers and logarithms have 120 decimal digits.
"""
import decimal
import math
from fractions import Fraction

import numpy
import pytest

import lastbit

CONTEXT = decimal.Context(prec=120)


def closely(function):
    return numpy.vectorize(lambda x: Fraction(function(
        CONTEXT.divide(x.numerator, x.denominator))), [object])


sqrt, exp, log = map(closely, [CONTEXT.sqrt, CONTEXT.exp, CONTEXT.ln])
exactly = numpy.vectorize(Fraction, [object])


def rounded(values, dtype):
    info = numpy.finfo(dtype)

    def nearest(x):
        unit = Fraction(2)**int(info.minexp - info.nmant)
        exponent = math.frexp(x)[1] - 1
        exponent -= abs(x) < Fraction(2)**exponent
        unit = max(unit, Fraction(2)**int(exponent - info.nmant))
        return float(round(x / unit) * unit)

    return numpy.vectorize(nearest, [dtype])(values)


def total(x):
    return x.sum(-1, keepdims=True)


def mean(x):
    return total(x) / x.shape[-1]


def var(x, correction=1):
    return total((x - mean(x))**2) / (x.shape[-1] - correction)


def softmax(x):
    return exp(x) / total(exp(x))


# Along the last axis, which a reduction keeps. Other inputs are weights.
ROWS = {
    "sum": total, "mean": mean, "var": lambda x: var(x),
    "prod": lambda x: x.prod(-1, keepdims=True),
    "amax": lambda x: x.max(-1, keepdims=True),
    "amin": lambda x: x.min(-1, keepdims=True),
    "cumsum": lambda x: x.cumsum(-1),
    "std": lambda x: sqrt(var(x)),
    "dot": lambda a, b: total(a * b),
    "norm": lambda x: sqrt(total(x * x)),
    "softmax": softmax,
    "log_softmax": lambda x: x - log(total(exp(x))),
    "logsumexp": lambda x: log(total(exp(x))),
    "rms_norm": lambda x, w: x / sqrt(mean(x * x) + Fraction("1e-5")) * w,
    "layer_norm": lambda x, w, b: (
        (x - mean(x)) / sqrt(var(x, 0) + Fraction("1e-5")) * w + b),
    "(a, b) -> sum(a*b) / sqrt(sum(a^2) * sum(b^2))": lambda a, b: (
        total(a * b) / sqrt(total(a * a) * total(b * b)))}
each_float = pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])


def normal(dtype, *shapes):
    random = numpy.random.default_rng(7)
    return [random.standard_normal(it).astype(dtype) for it in shapes]


def assert_same(found, want):
    assert found.dtype == want.dtype and found.shape == want.shape
    assert (found == want).all()


@each_float
@pytest.mark.parametrize("op", ROWS)
def test_an_op_over_rows_is_correctly_rounded_along_any_axes(op, dtype):
    fields = dict(eps=1e-5) if op.endswith("_norm") else {}
    for axis in [None, 0, (0, 2)]:
        axes = numpy.ravel(-1 if axis is None else axis)
        last = range(-len(axes), 0)
        [x] = normal(dtype, (3, 4, 5))
        moved = numpy.moveaxis(x, axes, last)
        row = moved.shape[-len(axes):]
        weights = normal(dtype, row, row, row)[1:ROWS[op].__code__.co_argcount]
        exact = ROWS[op](exactly(moved.astype(float)).reshape(
            *moved.shape[:-len(axes)], -1), *[
                exactly(it.astype(float)).ravel() for it in weights])
        want = (exact[..., 0] if exact.shape[-1] == 1 else
                numpy.moveaxis(exact.reshape(moved.shape), last, axes))
        assert_same(lastbit.reference(op, x, *weights, axis=axis, **fields),
                    rounded(want, dtype))


@each_float
def test_ops_on_matrices_are_correctly_rounded(dtype):
    arrays = normal(dtype, (2, 3, 4), (5, 4), (5, 6), (5,), (3, 5))
    q, k, v, b, mask = arrays
    Q, K, V, B, MASK = [exactly(it.astype(float)) for it in arrays]
    scores = numpy.dot(Q, K.T)

    def attend(scores, kept=True):
        weights = numpy.where(kept, exp(scores), 0)
        return numpy.dot(weights / total(weights), V)

    for op, inputs, fields, want in [
            ("matmul", (q, k.T), {}, scores),
            ("linear", (q, k, b), {}, scores + B),
            ("attention", (q, k, v), {}, attend(scores / 2)),
            ("attention", (q, k, v), dict(scale=0.3, is_causal=True),
             attend(scores * Fraction("0.3"), numpy.tri(3, 5, dtype=bool))),
            ("attention", (q, k, v, mask), {}, attend(scores / 2 + MASK)),
            ("attention", (q, k, v, mask > -0.5), {},
             attend(scores / 2, mask > -0.5))]:
        assert_same(lastbit.reference(op, *inputs, **fields),
                    rounded(want, dtype))


@each_float
def test_ops_with_an_integer_among_their_operands(dtype):
    [x] = normal(dtype, (4, 6))
    target = numpy.array([5, 0, 2, 2])
    losses = -ROWS["log_softmax"](exactly(x.astype(float)))[range(4), target]
    for axis, given in [(-1, x), (0, x.T)]:
        assert_same(lastbit.reference("cross_entropy", given, target,
                                      axis=axis), rounded(losses, dtype))
    x[0] = x[1, 1] = 0
    for op in ["argmax", "argmin", "all", "any"]:
        for axis in [0, 1]:
            assert_same(lastbit.reference(op, x, axis=axis),
                        getattr(numpy, op)(x, axis))


@pytest.mark.parametrize("dtype", ["i1", "u2", "i4", "i8"])
def test_integers_are_exact(dtype):
    most = min(numpy.iinfo(dtype).max, 2**58)
    x = numpy.random.default_rng(1).integers(0, most, (3, 7), dtype)
    small = x % 100
    X, SMALL = x.astype(object), small.astype(object)
    for op, inputs, axis, want in [
            ("sum", [x], 0, X.sum(0)), ("cumsum", [x], 1, X.cumsum(1)),
            ("amax", [x], 1, X.max(1)), ("prod", [small], 1, SMALL.prod(1)),
            ("dot", [x, x % 2], 1, (X * (X % 2)).sum(1)),
            ("matmul", [x, x.T % 2], None, numpy.dot(X, X.T % 2))]:
        assert_same(lastbit.reference(op, *inputs, axis=axis, to="i64"),
                    want.astype("i8"))


@each_float
def test_a_sum_that_cancels_to_a_hair_beside_a_tie(dtype):
    info = numpy.finfo(dtype)
    rows = numpy.array([[info.max, 1, info.eps / 2, hair, -info.max]
                        for hair in (-info.smallest_subnormal, 0,
                                     info.smallest_subnormal)], dtype)
    want = numpy.array([1, 1, 1 + info.eps], dtype)
    assert_same(lastbit.reference("sum", rows), want)
    assert_same(lastbit.reference("matmul", rows, numpy.ones((5, 1), dtype)),
                want[:, None])


def test_outputs_have_their_own_shapes():
    x = numpy.float32([1, 2, 6])
    centred, middle = lastbit.reference("(x) -> x - mean(x), mean(x)", x)
    assert_same(centred, x - 3)
    assert_same(middle, numpy.array(3, "f4"))


def test_a_value_that_cannot_be_decided_is_an_error():
    with pytest.raises(ValueError, match="cannot"):
        lastbit.reference("(x) -> floor(sum(sin(x)^2 + cos(x)^2))",
                          numpy.float32([[1, 2]]))
