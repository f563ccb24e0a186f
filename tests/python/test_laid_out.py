"""Functions and arrays whose operands have layouts."""
import numpy
import pytest

import lastbit

A, B = (numpy.random.default_rng(3).integers(-9, 9, it).astype("f4")
        for it in ((17, 11), (11, 19)))
DEVICE = dict(layouts=dict(a="nz", b="zn", out="nz:16"), jobs=1)


def on_tiles(a, b):
    """It reads the padding along k."""
    return numpy.einsum("...kmic,...knjc->...nmij", a, b)


def on_rows(a, b, shapes):
    (*_, m, k), (*_, n) = shapes
    a = numpy.moveaxis(a, -4, -2).reshape(*a.shape[:-4], a.shape[-3] * 16, -1)
    b = numpy.moveaxis(b, -1, -3).reshape(*b.shape[:-4], -1, b.shape[-3] * 16)
    return a[..., :m, :k] @ b[..., :k, :n]


def test_the_function_gets_and_returns_tiles():
    result = lastbit.check("matmul", on_tiles, inputs=(A, B), **DEVICE)
    assert (result.inputs, result.params) == (
        17 * 19, "layouts=a=nz,b=zn,out=nz:16")
    for given in dict(inputs=(A, B)), dict(dtype="f32", families="normal"):
        result = lastbit.measure("matmul", on_tiles, padding="poison",
                                 **given, **DEVICE)
        assert not result and numpy.isnan(on_tiles(*result.worst_call)).any()


def test_it_may_ask_for_the_shapes_of_the_families_calls():
    lastbit.check("matmul", on_rows, "f32", families="normal", jobs=1,
                  layouts=dict(a="nz", b="zn"), padding="poison")


def test_a_result_of_another_size_gets_the_shape_that_was_due():
    with pytest.raises(ValueError, match=r"\(17, 19\), but \(2, 2, 16, 16\)"):
        lastbit.check("matmul", on_rows, inputs=(A, B), **DEVICE)


def test_an_elementwise_op_and_a_formula_with_two_outputs():
    lastbit.check("neg", lambda x: -x.T, inputs=A, layouts=dict(x="dn"))
    lastbit.check("(p, q) -> s = p + q; d = p - q; s, d",
                  lambda p, q: (p + q.T, p.T - q), inputs=(A, B.T[:17]),
                  layouts=dict(q="dn", d="dn"))


def test_packed_values_halve_the_last_axis():
    def to_pairs(x):
        assert x.shape == (1, 2, 16, 64)
        codes = (2 * x).astype("u1")  # those of 0, 0.5, 1 and 1.5
        return codes[..., ::2] | codes[..., 1::2] << 4

    lastbit.check("cast", to_pairs, to="e2m1", packed=True, inputs=A % 4 / 2,
                  layouts=dict(x="nz:64", out="nz"))


def test_packed_factors_and_swizzled_scales():
    """The codes 2 and 4 are 1 and 2 in e2m1, and byte 128 is 2."""
    def product(a, a_scale, b, b_scale):
        assert a_scale.shape == (1, 1, 32, 4, 4)
        assert list(a_scale.view("u1")[0, 0, 1, 0]) == [128, 128, 255, 255]
        assert b.shape == (1, 1, 16, 32) and (b[0, 0, :2] == 0x44).all()
        return numpy.full((3, 2), 64 * 8, "f4")

    lastbit.check(
        "scaled_matmul", product, ["e2m1", "e8m0"] * 2, packed=True,
        inputs=[numpy.full(shape, bits, "u1") for shape, bits in (
            ((3, 32), 0x22), ((3, 2), 128), ((32, 2), 0x44), ((2, 2), 128))],
        layouts=dict(a_scale="swizzle_128x4", b="zn"), padding="poison")


def test_reference_and_an_array_of_results_are_packed():
    packed = lastbit.reference("matmul", A, B, layouts=dict(out="dn"))
    assert (packed == (A @ B).T.ravel()).all()
    fields = dict(inputs=(A, B), layouts=dict(out="dn"))
    lastbit.check("matmul", (A @ B).T, **fields)
    assert not lastbit.measure("matmul", A @ B, **fields)
    with pytest.raises(ValueError, match="is 19x17 in dn"):
        lastbit.check("matmul", A, **fields)


@pytest.mark.parametrize("layouts, words", [
    (dict(c="nz"), "matmul has a, b, out"), (["nz"], "must be like"),
    (dict(a="nz,b=zn"), "cannot have")])
def test_mistakes(layouts, words):
    with pytest.raises(ValueError, match=words):
        lastbit.check("matmul", on_tiles, inputs=(A, B), layouts=layouts)
