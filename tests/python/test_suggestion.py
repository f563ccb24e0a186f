"""Result.suggestion, advice and weak."""
import pickle

import numpy
import pytest

import lastbit

HALF = numpy.float16


def flushing_exp(x):
    with numpy.errstate(all="ignore"):
        y = numpy.exp(x.astype(numpy.float64)).astype(HALF)
        return numpy.where(y < 2**-14, HALF(0), y)


def cancelling(x):
    with numpy.errstate(all="ignore"):
        return numpy.where(x == 3, HALF("nan"), numpy.exp(x) - 1)


def rough_sincos(x):
    with numpy.errstate(all="ignore"):
        return numpy.sin(x) * HALF(1.004), numpy.cos(x) * HALF(1.02)


def half_sum(x):
    with numpy.errstate(all="ignore"):
        return x.cumsum(-1, dtype=HALF)[..., -1].astype(x.dtype)


def flushing_softmax(x):
    with numpy.errstate(all="ignore"):
        weights = numpy.exp(x - x.max(-1, keepdims=True).astype(numpy.float64))
        y = (weights / weights.sum(-1, keepdims=True)).astype(HALF)
        return numpy.where(y < 2**-14, HALF(0), y)


ROWS = dict(sizes=dict(n=512), families="normal")


@pytest.mark.parametrize("op, kernel, dtype, fields, key", [
    ("exp", flushing_exp, HALF, {}, "contract"),
    ("expm1", cancelling, HALF, {}, "spec"),
    ("sincos", rough_sincos, HALF, {}, "outputs"),
    ("sum", half_sum, numpy.float32, ROWS, "compute"),
    ("softmax", flushing_softmax, HALF, ROWS, "contract")])
def test_it_passes_as_keywords_and_as_source(op, kernel, dtype, fields, key):
    result = lastbit.measure(op, kernel, dtype, **fields)
    assert not result.passed
    assert key in result.suggestion
    assert eval(f"dict(\n{result.suggestion}\n)") == result.suggestion
    assert pickle.loads(pickle.dumps(result)).suggestion == result.suggestion
    lastbit.check(op, kernel, dtype, **fields, **result.suggestion)


def test_what_it_hides_is_said():
    text = str(lastbit.measure("expm1", cancelling, HALF).suggestion)
    assert "hides that fault" in text
    assert 'dict(where="x == 3", any=True)' in text


def test_a_failure_names_the_clause():
    with pytest.raises(lastbit.AccuracyError, match="flush=outputs would"):
        lastbit.check("exp", flushing_exp, HALF, max_ulp=1)


def test_a_dropped_tail_has_no_terms():
    result = lastbit.measure("sum", lambda x: x[..., :-1].sum(-1),
                             numpy.float64, sizes=dict(n=4), families="normal")
    assert result.suggestion is None
    assert "no clause" in result.caveats


def test_zeros_may_pass_a_row():
    x = numpy.full((4, 8), 1e-9, numpy.float32)
    assert lastbit.check("sum", lambda x: x.sum(-1), inputs=x,
                         tolerance=dict(atol=1e-6)).weak == "zeros"
    assert lastbit.check("sum", lambda x: x.sum(-1), inputs=x).weak == ""
