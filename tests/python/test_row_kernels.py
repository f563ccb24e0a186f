"""On the default inputs, sound kernels over rows pass and faulty ones fail."""
import functools

import numpy
import pytest

import lastbit
from row_kernels import FAULTY, SOUND, call

# A band grows with the length, so the short ones must catch every fault.
SHORT = [1, 2, 3, 7, 31, 32, 33, 100, 257]
SUMMED = {"matmul": "k", "linear": "k", "attention": "s"}


def each(kernels):
    """The kernels take turns among their types."""
    return pytest.mark.parametrize("kernel, type", [
        pytest.param(it, it.types[i % len(it.types)], id=it.function.__name__)
        for i, it in enumerate(kernels)])


def measure(kernel, type, **fields):
    return lastbit.measure(
        kernel.op, functools.partial(call, kernel.function, type), type,
        jobs=1, **kernel.fields, **fields)


@each(SOUND)
def test_a_sound_kernel_passes(kernel, type):
    result = measure(kernel, type)
    assert result.passed, result.text
    assert result.band_used <= 1 and result.allowed < result.inputs / 2


@each(FAULTY)
def test_a_faulty_kernel_fails(kernel, type):
    result = measure(kernel, type, sizes={SUMMED.get(kernel.op, "n"): SHORT})
    assert not result.passed and result.failed and result.band_used > 1


@pytest.mark.parametrize("got, terms, passes", [
    (0.5, {}, True), (0.6, {}, False),
    (0.5 + 2**-24, dict(max_ulp=3), True), (0.6, dict(max_ulp=3), False)])
def test_equal_keys_may_give_a_power_of_two(got, terms, passes):
    """Their scores have a root, so no precision shows that they are equal."""
    q, k = numpy.ones((1, 128), "f4"), numpy.ones((32, 128), "f4")
    v = numpy.float32([[10], [-9]] * 16)
    result = lastbit.measure("attention", numpy.float32([[got]]),
                             inputs=(q, k, v), **terms)
    assert result.passed == passes


@pytest.mark.parametrize("is_causal", [False, True])
def test_equal_keys_may_give_a_tie(is_causal):
    q, k = numpy.ones((2, 128), "f2"), numpy.ones((2, 128), "f2")
    v = numpy.float16([[2048, 2050], [2050, 2052]])
    want = lastbit.reference("attention", q, k, v, is_causal=is_causal)
    assert list(want[1]) == [2048, 2052]
