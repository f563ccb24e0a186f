"""Block-scaled kernels as libraries write them, and faults that only some
inputs show."""
import block_model as model
import numpy
import pytest

import lastbit

FINITE = ["normal", "zeros", "tiny", "maxima"]
Q = numpy.float32(448)


def passes(op, kernel, dtype, **fields):
    return lastbit.measure(op, kernel, dtype, jobs=1, **fields).passed


@pytest.mark.parametrize("lane", [0, 1])
def test_a_sign_that_is_ignored_in_one_half_of_a_word(lane):
    def kernel(x):
        seen = abs(x)
        seen[:, lane::2] = x[:, lane::2].clip(0)
        scale = seen.reshape(len(x), -1, 32).max(-1) / Q
        return numpy.zeros(x.shape, "u1"), scale

    result = lastbit.measure("quantize", kernel, "f32", to="e4m3fn", block=32,
                             families="normal", jobs=1)
    assert result.rows["scale"].verdict == "fail"


def test_rows_that_a_tiles_maximum_leaves_out():
    def kernel(x):
        tiles = abs(x).reshape(-1, 128, x.shape[1] // 128, 128)
        tiles[:, 80:88] = 0
        return numpy.zeros(x.shape, "u1"), tiles.max((1, 3)) / Q

    result = lastbit.measure("quantize", kernel, "f32", to="e4m3fn", jobs=1,
                             block=(128, 128), families="maxima")
    assert result.rows["scale"].verdict == "fail"


def test_a_scale_may_be_the_reciprocal_of_a_factor_that_stops():
    def kernel(x):
        most = model.maxima(x, 128)
        with numpy.errstate(all="ignore"):
            factor = numpy.where(most > 0, Q / most, 1).clip(
                0, numpy.finfo("f4").max)
        return (model.encode("e4m3fn", x * model.spread(factor, 128, x)),
                (1 / factor).astype("f4"))

    assert passes("quantize", kernel, "f32", to="e4m3fn", block=128,
                  families=FINITE)


def test_a_raised_maximum_needs_its_eps():
    def kernel(x):
        scale = model.maxima(x, 128).clip(1e-10).astype("f4") / (Q / 2)
        return model.encode("e4m3fn", x / model.spread(scale, 128, x)), scale

    none, own, other = (
        lastbit.measure("quantize", kernel, "f32", to="e4m3fn", block=128,
                        largest=224, families=FINITE, jobs=1, **fields)
        for fields in ({}, dict(eps=1e-10), dict(eps=1e-9)))
    assert own.passed and not other.passed
    assert none.rows["scale"].note.endswith("give eps=1e-10")


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("fault", [None, "flushed", "finite"])
def test_a_product_reads_every_kind_of_element(fault, side):
    def kernel(a, a_scale, b, b_scale):
        both = [model.decode("e5m2", it) for it in (a, b.T)]
        if fault == "flushed":
            both[side][abs(both[side]) < 2.0**-14] = 0
        if fault == "finite":
            both[side] = both[side].clip(-65536, 65536)
        left, right = (it * model.spread(model.scale_values(scale), 32, it)
                       for it, scale in zip(both, (a_scale, b_scale.T)))
        with numpy.errstate(all="ignore"):
            return (left @ right.T).astype("f4")

    assert passes("scaled_matmul", kernel, "e5m2") == (not fault)


def test_a_function_gets_its_failing_call_and_no_command(tmp_path):
    result = lastbit.measure("mx_quantize", model.mx_quantize, "f32", jobs=1,
                             to="e4m3fn", rule="ceil", families="normal",
                             out=tmp_path)
    assert "lastbit explain" not in (tmp_path / "worst.csv").read_text()
    assert not passes("mx_quantize", model.mx_quantize, "f32", to="e4m3fn",
                      rule="ceil", inputs=result.rows["scale"].worst_call)
