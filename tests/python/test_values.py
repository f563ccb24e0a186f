"""The numbers that go to the program, and those that come back."""
import contextlib
import ctypes
import platform
import struct

import numpy
import pytest

import lastbit
from support import stepped, table


@contextlib.contextmanager
def flushing():
    """What torch.set_flush_denormal(True) does, through the fenv_t."""
    word, mask = {"x86_64": (7, 0x8040),
                  "aarch64": (0, 1 << 24)}[platform.machine()]
    libm = ctypes.CDLL("libm.so.6")
    before, during = (ctypes.c_uint32 * 8)(), (ctypes.c_uint32 * 8)()
    libm.fegetenv(before)
    during[:] = before
    during[word] |= mask
    least = float.fromhex("0x1p-1074")
    libm.fesetenv(during)
    try:
        assert least * 2 == 0
        yield
    finally:
        libm.fesetenv(before)


def test_the_worst_input_of_a_failure_is_a_special_before_any_error(tmp_path):
    x = numpy.float16([2, 4, 9, 16])
    got = stepped(numpy.sqrt(x), [0, 0, 50, 0])
    got[1] = numpy.nan
    result = lastbit.measure("sqrt", got, inputs=x, out=tmp_path)
    assert (result.worst_input, str(result.worst_got), result.worst_want,
            result.max_ulp) == (4, "nan", 2, 50)
    assert table(tmp_path / "summary.csv")[0]["worst_input"] == "0x4880"


def test_the_worst_input_of_a_failure_is_over_its_own_bound():
    x = numpy.float16([1, 4, 9, 16])
    got = stepped(numpy.sqrt(x), [2, 3, 50, 0])
    for max_ulp, worst in [(1, 4), (3, 9)]:
        result = lastbit.measure("sqrt", got, inputs=x, spec=[
            dict(where="x > 5", max_ulp=50), dict(max_ulp=max_ulp)])
        assert (result.passed, result.worst_input) == (max_ulp == 3, worst)


def test_a_layout_may_have_its_own_shape():
    x = numpy.arange(2 * 8 * 3 * 5, dtype="f2").reshape(2, 8, 3, 5)
    fields = dict(inputs=x, pattern="nc1hwc0", c0=8)

    def pack(it):
        return it.reshape(2, 1, 8, 3, 5).transpose(0, 1, 3, 4, 2)

    assert lastbit.check("layout", pack, **fields).inputs == x.size
    assert lastbit.check("layout", pack(x), **fields).inputs == x.size
    assert not lastbit.measure(
        "layout", lambda it: it.reshape(2, 1, 3, 5, 8), **fields)
    with pytest.raises(ValueError, match="has the shape"):
        lastbit.measure("layout", lambda it: pack(it)[:1], **fields)
    with pytest.raises(ValueError, match="has the shape"):
        lastbit.measure("layout", lambda it: it.reshape(5, 3).T.reshape(5, 3),
                        inputs=x[0, 0], pattern="dn", direction="unpack")


@pytest.mark.parametrize("fields", [
    dict(max_abs=2**-25), dict(max_abs=numpy.float32(2**-25)),
    dict(max_rel=2**-22), dict(spec=[dict(max_abs=2**-25)]),
    dict(tolerance=dict(atol=2**-25))])
def test_a_power_of_two_is_an_exact_bound(fields):
    x = numpy.float32([0.125])
    assert lastbit.measure("x", stepped(x, 2), inputs=x, **fields)
    assert not lastbit.measure("x", stepped(x, 3), inputs=x, **fields)


@pytest.mark.parametrize("slope, want", [
    (2**-25, 2**-25 * -3), (-(2**-25), 2**-25 * 3), (0.1, -0.3)])
def test_a_parameter_is_a_power_of_two_or_a_tenth(slope, want):
    x = numpy.float64([-3])
    assert lastbit.reference("leaky_relu", x, negative_slope=slope,
                             mode="trunc") == want


@pytest.mark.parametrize("dtype, storage, least", [
    ("f16", "f2", 2**-24), ("bf16", "u2", 2**-133), ("f32", "f4", 2**-149),
    ("f64", "f8", 2**-1074)])
def test_subnormals_come_back_while_the_processor_flushes(dtype, storage,
                                                          least):
    x = numpy.array([3], "u" + storage[1]).view(storage)
    with flushing():
        result = lastbit.measure("neg", stepped(x, 2), dtype, inputs=x)
    assert (result.worst_input, result.worst_got, result.worst_want,
            result.ranges[0].lo) == (3 * least, 5 * least, -3 * least,
                                     3 * least)
    assert result.max_abs == pytest.approx(8 * least, rel=1e-5, abs=0)


@pytest.mark.parametrize("dtype, ends", [
    ("f32", tuple(numpy.uint32([1, 9]).view("f4"))),
    ("f64", struct.unpack("2d", struct.pack("2Q", 2**40 + 1, 2**40 + 9)))])
def test_subnormals_are_sent_and_judged_while_it_flushes(dtype, ends):
    with flushing():
        right = lastbit.measure("x", numpy.copy, dtype, range=ends)
        flushed = lastbit.measure("x + x", lambda x: x + x, dtype, range=ends)
    assert (right.passed, right.inputs, flushed.failed) == (True, 9, 9)
