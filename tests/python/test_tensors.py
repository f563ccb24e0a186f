"""check and measure over rows and matrices, with NumPy alone."""
import collections
import pickle
import re

import numpy
import pytest

import lastbit

FEW = dict(sizes=dict(n=[2, 33]), jobs=1)
X = numpy.random.default_rng(3).standard_normal((4, 6)).astype("f4")


def row_sum(x):
    return x.sum(-1)


def test_a_sound_sum_passes_with_no_other_argument():
    result = lastbit.check("sum", row_sum, numpy.float32)
    assert 0 < result.band_used < 1


def test_a_failure_names_its_smallest_call_and_keeps_it():
    def drops_the_tail(x):
        return x[..., :32].sum(-1)

    with pytest.raises(lastbit.AccuracyError,
                       match="family normal with n=33") as caught:
        lastbit.check("sum", drops_the_tail, "f32", sizes=dict(n=[7, 33, 99]))
    result = pickle.loads(pickle.dumps(caught.value)).result
    [x] = result.worst_call
    assert "worst_call" in result.text and ".npz" not in result.text
    assert result.band_used > 1 and x.shape[-1] == 33 and x.dtype == "f4"
    assert not lastbit.measure("sum", drops_the_tail, inputs=x)
    assert lastbit.check("sum", row_sum, inputs=x).worst_call is None


@pytest.mark.parametrize("rows", [2, 1 << 13])  # a report keeps only the first
def test_the_failing_call_has_the_very_values_at_any_size(rows, tmp_path):
    seen = {}

    def wrong(x):
        seen[x.min() > 0] = x
        return x.max(-1) + (x.min() > 0)

    result = lastbit.measure("amax", wrong, "f32", seed=5, out=tmp_path,
                             families=["normal", "positive"],
                             sizes=dict(n=257, lead=rows))
    assert numpy.array_equal(*result.worst_call, seen[True])
    assert bool(result.call_file) == (rows == 2)
    assert "lastbit explain" not in result.text


def test_an_invariant_kernel_is_called_anew_on_parts_of_given_inputs():
    def by_batch(x):
        return x.sum(-1) if len(x) > 1 else x[:, ::-1].cumsum(-1)[:, -1]

    x = numpy.float32([[1, 2**-24, 2**-24], [1, 2, 3]])
    lastbit.check("sum", row_sum, inputs=x, invariant=True)
    lastbit.check("sum", by_batch, inputs=x)
    result = lastbit.measure("sum", by_batch, inputs=x, invariant=True)
    assert "not invariant" in result.text and (result.worst_call[0] == x).all()


def test_given_inputs_keep_their_strides_and_are_called_once():
    a, b = X.T, numpy.broadcast_to(X[0], (4, 6))
    seen = []

    def wrong(*arrays):
        seen.append([it.strides for it in arrays])
        arrays[0][...] = 0
        return arrays[0] @ arrays[1]

    result = lastbit.measure("matmul", wrong, inputs=(a, b))
    assert not result and seen == [[a.strides, b.strides]]
    for kept, given in zip(result.worst_call, (a, b), strict=True):
        assert kept.strides == given.strides and (kept == given).all()


def test_sizes_and_families_choose_the_calls():
    seen = []

    def product(a, b):
        seen.append((a.shape, b.shape))
        assert (a > 0).all()
        return a @ b

    lastbit.check("matmul", product, "f32", families="positive", jobs=1,
                  sizes=dict(k=range(3, 5), m=numpy.int64(2), n=5, lead=(6,)))
    assert seen == [((6, 2, k), (6, k, 5)) for k in (3, 4)]


@pytest.mark.parametrize("axis", [0, (0, 2), [-1, 1], numpy.int64(1)])
@pytest.mark.parametrize("keepdims", [False, True])
def test_any_axes_may_be_kept_or_dropped(axis, keepdims):
    axes = tuple(numpy.ravel(axis))
    lastbit.check("sum", lambda x: x.sum(axes, keepdims=keepdims), "f32",
                  axis=axis, families=["normal", "whole"], **FEW)


@pytest.mark.parametrize("function, words", [
    (lambda x: x.sum(0), "shape (2,), not (25,), for (25, 2). An op"),
    (lambda x: x.sum(-1)[None], "shape (1, 25), not (25,)"),
    (numpy.sum, "sizes=dict(lead=())"),
    (lambda x: x.sum(-1, "f8"), 'as in to="float64"'),
    (lambda x: list(x.sum(-1)), "must be an array")])
def test_a_result_of_another_form_is_an_error_and_no_verdict(function, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        lastbit.measure("sum", function, "f32", **FEW)


@pytest.mark.parametrize("op, function", [
    ("sum", numpy.sum), ("sum", lambda x: float(x.sum())),
    ("argmax", lambda x: int(x.argmax())), ("any", lambda x: bool(x.any()))])
def test_a_function_of_one_row_may_give_a_number(op, function):
    lastbit.check(op, function, "f32", sizes=dict(n=[1, 7], lead=()))


def test_a_number_is_not_rounded_for_the_kernel():
    with pytest.raises(ValueError, match="0.1, which f32 does not hold"):
        lastbit.measure("sum", lambda x: 0.1, inputs=X[0])
    bits = numpy.uint16([0x3f80, 0x4000])  # 1 and 2
    lastbit.check("sum", lambda x: 3.0, "bf16", inputs=bits)
    assert not lastbit.measure("sum", lambda x: 3.5, "bf16", inputs=bits)
    with pytest.raises(ValueError, match="bf16 does not hold"):
        lastbit.measure("sum", lambda x: 3 + 2**-10, "bf16", inputs=bits)


def test_values_and_indices_serve_either_op():
    pair = collections.namedtuple("pair", ["values", "indices"])
    for op in ("amax", "argmax"):
        lastbit.check(op, lambda x: pair(x.max(-1), x.argmax(-1)), inputs=X)


def test_integers_may_be_of_another_width():
    lastbit.check("argmin", lambda x: x.argmin(-1).astype("i4"), "f16", **FEW)
    x = numpy.full((2, 5), 100, "i1")
    assert "i64" in lastbit.check("sum", row_sum, inputs=x).params
    lastbit.check("sum", x.sum(-1), inputs=x)
    assert not lastbit.measure("sum", lambda x: x.sum(-1) + 256, inputs=x)
    assert not lastbit.measure("sum", lambda x: x.any(-1), inputs=x)
    with pytest.raises(ValueError, match="dtype int64, not int8"):
        lastbit.measure("sum", row_sum, inputs=x, to="i8")


def test_a_target_is_int64_whatever_the_dtype():
    def loss(x, target):
        assert target.dtype == "i8"
        return lastbit.reference("cross_entropy", x, target)

    lastbit.check("cross_entropy", loss, "f32", families="normal", **FEW)
    lastbit.check("cross_entropy", loss, "f32", inputs=(X, numpy.arange(4)))


@pytest.mark.parametrize("mask_type", ["bool", "f32"])
def test_a_fourth_dtype_gives_attention_a_mask(mask_type):
    def attend(q, k, v, mask, heeds=True):
        scores = q @ k.swapaxes(-1, -2) * numpy.float32(0.25)
        if heeds:
            scores = (numpy.where(mask, scores, -numpy.inf)
                      if mask.dtype == bool else scores + mask)
        weights = numpy.exp(scores - scores.max(-1, keepdims=True))
        return weights / weights.sum(-1, keepdims=True) @ v

    for heeds in (True, False):
        assert heeds == lastbit.measure(
            "attention", lambda *it: attend(*it, heeds),
            ["f32"] * 3 + [mask_type], scale=0.25, families="normal",
            sizes=dict(s=7)).passed


@pytest.mark.parametrize("precision", [numpy.float16, numpy.dtype("f2"), 11])
def test_a_precision_is_a_dtype_or_a_number_of_bits(precision):
    def narrow(x):
        return x.cumsum(-1)[..., -1]

    assert not lastbit.measure("sum", narrow, "f16", families="normal", **FEW)
    lastbit.check("sum", narrow, "f16", families="normal",
                  accumulate=precision, compute=numpy.float32, depth=99, **FEW)


def test_outputs_of_different_shapes_get_a_row_each():
    result = lastbit.measure(
        "(x) -> 2*x, sum(x)", lambda x: (2 * x, x[..., 1:].sum(-1)), "f32",
        families="normal", **FEW)
    assert result.rows[0].passed and not result.rows[1].passed
    assert result.rows[0].worst_call is None
    assert result.worst_call[0].shape == (25, 2)


def test_an_array_of_results_is_judged():
    lastbit.check("matmul", X @ X.T, inputs=(X, X.T))
    lastbit.check("sum", X.sum(0, keepdims=True), inputs=X, axis=0)
    assert not lastbit.measure("sum", X.max(-1), inputs=X)
    with pytest.raises(ValueError, match=r"shape \(6,\), not \(4,\)"):
        lastbit.measure("sum", X.sum(0), inputs=X)


def test_an_exception_passes_through_and_names_its_call():
    def even(x):
        if x.shape[-1] % 2:
            raise KeyError("odd")
        return row_sum(x)

    with pytest.raises(KeyError) as caught:
        lastbit.check("sum", even, "f32", **FEW)
    [note] = caught.value.__notes__
    assert "family normal with n=33" in note and "`sizes`" in note


@pytest.mark.parametrize("op, arguments, words", [
    ("matmul", dict(inputs=(X, X)), "k is 6 in the first input, but 4"),
    ("sum", dict(inputs=X[:, :0]), "empty axis"),
    ("sum", dict(inputs=X, axis=2), "axis 2 is out of range"),
    ("sum", dict(inputs=X, axis=()), "axis cannot be empty"),
    ("sum", dict(inputs=X, dim=0), "write axis="),
    ("sum", dict(inputs=numpy.broadcast_to(X[0, 0], (1 << 31,))), "limit"),
    ("cross_entropy", dict(inputs=(X, X[:, 0])), "target .* is an integer"),
    ("rms_norm", dict(inputs=X), "takes 2 inputs"),
    ("sum", dict(dtype="f32", sizes=dict(k=3)), "k"),
    ("sum", dict(dtype="f32", sizes=[3]), "sizes must be like"),
    ("sum", dict(dtype="f32", families=["norml"]), "norml"),
    ("sum", dict(dtype="f32", compute=[1]), "is not a dtype"),
    ("add", dict(dtype="f32", inputs=(X, X.astype("i4"))), "does not hold")])
def test_bad_arguments_are_refused_before_any_call(op, arguments, words):
    with pytest.raises(ValueError, match=words):
        lastbit.measure(op, pytest.fail, **arguments)


def test_a_row_must_be_invariant_if_that_is_asked():
    def backwards_alone(x):
        return (x if len(x) > 1 else x[:, ::-1]).cumsum(-1)[:, -1]

    lastbit.check("sum", backwards_alone, "f32", **FEW)
    lastbit.check("sum", row_sum, "f32", invariant=True, **FEW)
    result = lastbit.measure("sum", backwards_alone, "f32", invariant=True,
                             **FEW)
    assert result.invariant and result.verdict == "fail"
    assert re.search("not invariant: .* alone, in a call on 1x33", result.note)
    assert "the report keeps" not in result.text  # since there is no `out`
