"""A Result says how large each flaw is."""
import math

import numpy

import lastbit


def test_ranges_have_their_worst_and_a_signed_zero_hides_none():
    def flawed(x):
        steps = 4 * (x == 9) + 1000 * (x == 25) + 1001 * (x == 36)
        roots = abs(numpy.sqrt(x))
        return (roots.view("i4") + steps.astype("i4")).view("f4")

    inputs = numpy.float32([-0.0, 4, 9, 16, 25, 36, 49])
    result = lastbit.measure("sqrt", flawed, inputs=inputs, max_ulp=1)
    zero, *others = result.ranges
    assert (zero.kind, zero.worst_input) == ("zero_sign", 0)
    assert math.isnan(zero.max_ulp)
    assert [(it.lo, it.hi, it.max_ulp, it.worst_input) for it in others] == [
        (9, 9, 4, 9), (25, 36, 1001, 36)]
    assert (result.worst_input, result.zero_sign, result.within_1ulp) == (
        36, 1, 3)


def test_the_worst_output_is_not_the_one_with_a_signed_zero():
    result = lastbit.measure(
        "(x) -> -x, 2 * x", lambda x: (0 - x, 2 * x + (x == 1)),
        inputs=numpy.float32([0, 1, 2]))
    assert result.rows[0].zero_sign == 1
    assert (result.worst_input, result.worst_got) == (1, 3)
