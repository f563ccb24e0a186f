"""The slope of gelu, whose side of 1 no precision shows for a large x."""
import numpy

import lastbit

SLOPE = "ndtr(x) + x*exp(-x^2/2)/sqrt(2*pi)"


def test_the_slope_of_gelu_is_decided() -> None:
    x = numpy.array([1, 38656, -38656], numpy.float16)
    assert lastbit.reference(SLOPE, x).tolist() == [1.0830078125, 1, 0]
