"""The backward ops over rows, on NumPy's kernels, sound and faulty."""
import numpy
import pytest

import lastbit

SIZES = dict(n=[1, 2, 7, 33])
EPS = 1e-3


def mean(x):
    return x.mean(-1, keepdims=True)


def softmax(x):
    weights = numpy.exp(x - x.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def softmax_backward(grad, x, fault=None):
    """It has kept y in the inputs' type."""
    g, y = grad.astype("f4"), softmax(x.astype("f4")).astype(x.dtype)
    terms = g * y
    total = {"no sum": 0, "sum of grad": g.sum(-1, keepdims=True),
             "short sum": terms[..., :-1].sum(-1, keepdims=True)}.get(
                 fault, terms.sum(-1, keepdims=True))
    return (y * (g - total)).astype(x.dtype)


def norm_backward(grad, x, w, *b, fault=None):
    """Of layer_norm if it has a bias, and else of rms_norm."""
    g, centred = grad.astype("f4"), x.astype("f4")
    centred = centred - mean(centred) if b else centred
    scale = 1 / numpy.sqrt(mean(centred**2) + numpy.float32(
        0 if fault == "no eps" else EPS))
    normed, inner = centred * scale, g if fault == "no weight" else g * w
    dx = inner - normed * mean(inner * normed) * (fault != "no projection")
    dx = scale * (dx - mean(inner) * (bool(b) != (fault == "other mean")))
    rows = slice(-1 if fault == "lost row" else None)
    sums = [it.reshape(-1, *w.shape)[rows].sum(0)
            for it in [g * (x if fault == "raw x" else normed), g]]
    return tuple(it.astype(x.dtype) for it in [dx, *sums[:1 + len(b)]])


@pytest.mark.parametrize("dtype", ["f16", "f32"])
@pytest.mark.parametrize("fault", [None, "no sum", "sum of grad", "short sum"])
def test_softmax(dtype, fault):
    result = lastbit.measure(
        "softmax_backward", lambda *given: softmax_backward(*given, fault),
        dtype, sizes=SIZES)
    assert result.passed == (fault is None)


@pytest.mark.parametrize("op", ["rms_norm", "layer_norm"])
@pytest.mark.parametrize("fault, failing", [
    (None, ""), ("no eps", "dx dw"), ("no weight", "dx"), ("raw x", "dw"),
    ("no projection", "dx"), ("other mean", "dx"), ("lost row", "dw db")])
def test_norms(op, fault, failing):
    rows = lastbit.measure(
        op + "_backward", lambda *given: norm_backward(*given, fault=fault),
        "f16", eps=EPS, sizes=dict(n=[2, 33], lead=(2, 3)),
        invariant=fault is None).rows
    assert ([name for name in rows if not rows[name]]
            == [name for name in failing.split() if name in rows])


@pytest.mark.parametrize("f, value", [
    ("softmax(x)", lambda x, w: softmax(x)),
    ("log_softmax(x*w)", lambda x, w: numpy.log(softmax(x * w))),
    ("rms_norm(x, w, 0.5)", lambda x, w: x / (mean(x * x) + 0.5)**0.5 * w),
    ("layer_norm(x, w, w, 0)",
     lambda x, w: (x - mean(x)) / x.std(-1, keepdims=True) * w + w),
    ("cumsum(x*w)/prod(x)",
     lambda x, w: (x * w).cumsum(-1) / x.prod(-1, keepdims=True)),
    ("x*amax(x) - std(x)*norm(w)", lambda x, w: x * x.max(-1, keepdims=True)
     - x.std(-1, ddof=1, keepdims=True) * numpy.linalg.norm(w)),
    ("tanh(x - logsumexp(x))*var(x, 0)", lambda x, w: numpy.tanh(
        numpy.log(softmax(x))) * x.var(-1, keepdims=True)),
    ("softmax(x @ transpose(x)) @ x + w",
     lambda x, w: softmax(x @ x.T) @ x + w)])
def test_gradients_agree_with_differences(f, value):
    random = numpy.random.default_rng(5)
    x, w, grad = (random.standard_normal(it) for it in [(3, 4), 4, (3, 4)])
    dw = "d(f, w)" if "@" in f else "batch_sum(d(f, w))"
    found = lastbit.reference(f"(x, w, g) -> f = g*({f}); d(f, x), {dw}",
                              x, w, grad)
    for array, gradient in zip((x, w), found):
        assert gradient.shape == array.shape
        for index in numpy.ndindex(array.shape):
            ends = []
            for step in (1e-6, -2e-6, 1e-6):
                array[index] += step
                ends.append((grad * value(x, w)).sum())
            assert gradient[index] == pytest.approx(
                (ends[0] - ends[1]) / 2e-6, rel=1e-6, abs=1e-7)


def test_kinks_and_nans():
    def passes(op, x, dx, grad=(1,)):
        return lastbit.measure(op, numpy.float32([dx]), inputs=(
            numpy.float32([x]), numpy.float32(grad))).verdict != "fail"

    amax, relu = (f"(x, g) -> d(g*{it}, x)"
                  for it in ("amax(x)", "sum(relu(x))"))
    for dx in ([1, 0, 0], [0.5, 0, 0.5], [0, 0, 1]):
        assert passes(amax, [3, 1, 3], dx)
    assert not passes(amax, [3, 1, 3], [0, 1, 0])
    assert passes(relu, [0, 0, 2], [0, 1, 1])
    assert not passes(relu, [0, 0, 2], [0, 2, 1])
    assert passes(amax, [3, numpy.nan, 1], [7, 7, 7])
    assert not passes(amax, [3, 2, 1], [0, 0, 0], grad=[numpy.nan])


@pytest.mark.parametrize("formula, words", [
    ("(x, k) -> d(rms_norm(x, x, k), k)", "by the eps of rms_norm"),
    ("d(batch_sum(x), x)", "through batch_sum"),
    ("batch_sum(x @ y)", "batch_sum is for rows")])
def test_faults(formula, words):
    with pytest.raises(ValueError, match=words):
        lastbit.measure(formula, numpy.add, "f32")
