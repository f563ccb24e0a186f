"""Functions that are right on every value, and wrong in some kind of call."""
import numpy
import pytest

import lastbit


def spoiled(is_wrong):
    """A square root that is doubled in some calls."""
    return lambda x: numpy.sqrt(x) * numpy.float16(2 if is_wrong(x) else 1)


def with_zeros(where):
    def sqrt(x):
        y = numpy.sqrt(x.ravel())
        y[where(y.size):] = 0
        return y.reshape(x.shape)
    return sqrt


def as_if_dense(x):
    """Reads the memory from its first element on, as careless C would."""
    return numpy.sqrt(numpy.lib.stride_tricks.as_strided(
        x, x.shape, numpy.empty(x.shape, x.dtype).strides))


def blames_the_call(result, call):
    assert result.verdict == "fail" and result.broken
    assert result.note.startswith(f"broken call: wrong for {call}")
    assert not (result.misrounded or result.ranges)


@pytest.mark.parametrize("function, call", [
    (with_zeros(lambda n: n - n % 8), "the last 7 of 15 elements"),
    (with_zeros(lambda n: n - 4 * (n % 8 == 4)), "the last 4 of 12 elements"),
    (with_zeros(lambda n: 1 << 20), "the last 67 of 1,048,643 elements"),
    (spoiled(lambda x: x.ndim == 0), "a zero-dimensional input"),
    (spoiled(lambda x: x.ndim == 2), "a two-dimensional input"),
    (spoiled(lambda x: x.ctypes.data % 4), "an offset input"),
    (as_if_dense, "a stepped input"),
    (spoiled(lambda x: min(x.strides, default=0) < 0), "a reversed input"),
    (lambda x: numpy.sqrt(x.ravel("K")).reshape(x.shape) if x.ndim == 2
     else numpy.sqrt(x), "a transposed input"),
    (spoiled(lambda x: 0 in x.strides), "an expanded input"),
    (spoiled(lambda x: x.ndim == 4 and x.strides[1] == 2),
     "a channels-last input")])
def test_each_kind_of_call_is_named(function, call):
    result = lastbit.measure("sqrt", function, "f16")
    blames_the_call(result, call)
    assert ").arguments)\n" in result.text
    assert (function(*result.arguments) != numpy.sqrt(*result.arguments)).any()


def test_a_tail_that_is_wrong_only_on_ties():
    def rint(x):
        y = numpy.rint(x)
        return y if x.size % 8 == 0 else numpy.where(x % 1 == 0.5, x + 0.5, y)
    blames_the_call(lastbit.measure("rint", rint, "f32", range=(1, 2.9)), "")


def test_a_tail_that_is_wrong_only_on_a_rare_value():
    def negate(x):
        return -x if x.size % 8 == 0 else 0 - x
    blames_the_call(lastbit.measure("neg", negate, "f16"), "")


def test_a_broadcast_is_named():
    def bit_and(a, b):
        shape = numpy.broadcast_shapes(a.shape, b.shape)
        return numpy.resize(a, shape) & numpy.resize(b, shape)
    result = lastbit.measure("bit_and(x, y)", bit_and, "u8")
    blames_the_call(result, "a broadcast")
    a, b = result.arguments
    assert (bit_and(a, b) != a & b).any()


def test_each_input_gets_a_layout_of_its_own():
    def bit_and(a, b):
        return (a & b if a.strides == b.strides or a.shape != b.shape else
                a | b)
    blames_the_call(lastbit.measure("bit_and(x, y)", bit_and, "u8"),
                    "a stepped")


@pytest.mark.parametrize("fields", [
    dict(range=(1, 2)), dict(samples=1003), dict(batch=67),
    dict(dtype="f64", samples=5003)])
def test_the_values_in_a_cases_own_tail_are_not_blamed(fields):
    blames_the_call(lastbit.measure("sqrt", with_zeros(lambda n: n - n % 8),
                                    **{"dtype": "f16", **fields}), "the last")


def test_the_default_batch_is_no_limit_and_a_given_one_is():
    sqrt = with_zeros(lambda n: 1 << 18)
    assert not lastbit.measure("sqrt", sqrt, "f32", range=(1, 2))
    assert lastbit.check("sqrt", sqrt, "f16", batch=1 << 18).note == ""


def test_a_function_may_decline_a_shape():
    def sqrt(x):
        if x.ndim != 1 or not x.flags.c_contiguous:
            raise TypeError("flat arrays only\nand a second line")
        return numpy.sqrt(x)
    note = lastbit.check("sqrt", sqrt, "f16").note
    assert note.startswith("it declined a two-dimensional input")
    assert "a transposed input" in note and "offset" not in note
    assert note.endswith("(TypeError: flat arrays only)")


def test_a_long_reason_is_cut_between_words():
    def sqrt(x):
        if x.ndim == 2:
            raise TypeError("seventeen " * 30)
        return numpy.sqrt(x)
    assert lastbit.check("sqrt", sqrt, "f16").note.endswith(" seventeen ...)")


def test_an_interrupt_in_a_repeat_is_no_declining():
    def sqrt(x):
        if x.ndim == 2:
            raise KeyboardInterrupt
        return numpy.sqrt(x)
    with pytest.raises(KeyboardInterrupt):
        lastbit.check("sqrt", sqrt, "f16")


def test_a_result_may_be_flat_but_not_short():
    result = lastbit.check("sqrt", lambda x: numpy.sqrt(x.ravel()), "f16")
    assert result.note.endswith("(returned the shape (245,))")
    result = lastbit.measure(
        "sqrt", lambda x: numpy.sqrt(x.ravel()[:x.size // 8 * 8]), "f16")
    assert not result and "returned the shape (0,)" in result.note
    assert result.arguments[0].shape == (1,)


def test_wrong_values_are_not_laid_on_a_call():
    result = lastbit.measure("sqrt", spoiled(lambda x: True), "f16")
    assert not result.broken and result.ranges and "call" not in result.note
    assert result.arguments is None


def test_given_inputs_are_repeated_only_on_request():
    sqrt, x = with_zeros(lambda n: n - n % 8), numpy.arange(1, 65, dtype="f4")
    assert lastbit.check("sqrt", sqrt, inputs=x).note == ""
    blames_the_call(lastbit.measure("sqrt", sqrt, inputs=x, repeats=True),
                    "the last")


def test_they_can_be_turned_off():
    sqrt = with_zeros(lambda n: n - n % 8)
    result = lastbit.check("sqrt", sqrt, "f16", repeats=False)
    assert "repeats are off" in result.text and not result.repeats
    with pytest.raises(ValueError, match="repeats must be True or False"):
        lastbit.check("sqrt", sqrt, "f16", repeats="no")


@pytest.mark.parametrize("op, function, dtype", [
    ("sqrt", numpy.sqrt, "f32"), ("div", numpy.divide, "f32"),
    ("add", numpy.add, "f64"), ("floor", numpy.floor, "f16"),
    ("bit_xor(x, y)", numpy.bitwise_xor, "i32")])
def test_numpys_own_functions_pass(op, function, dtype):
    assert lastbit.check(op, function, dtype, samples=5003).note == ""
