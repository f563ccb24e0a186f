"""The ops on block-scaled formats, against the models of block_model.py."""
import functools

import block_model as model
import numpy
import pytest

import lastbit

FEW = ["normal", "zeros", "tiny", "specials", "short"]


def measure(op, kernel, dtype, model_words=None, **fields):
    return lastbit.measure(op, functools.partial(kernel, **model_words or {}),
                           dtype, jobs=1, **fields)


def verdicts(result):
    return result.rows["data"].verdict, result.rows["scale"].verdict


@pytest.mark.parametrize("to, rule", [
    ("e4m3fn", "rceil"), ("e5m2", "even"), ("e2m1", "floor"),
    ("e2m3", "rceil"), ("e3m2", "ceil")])
def test_the_reference_agrees_with_exact_fractions(to, rule):
    random = numpy.random.default_rng(1)
    x = numpy.ldexp(random.integers(-64, 65, (12, 9)) / 32.0,
                    random.integers(-3, 1, (12, 9))
                    + numpy.arange(-140, 127, 23)[:, None]).astype("f4")
    data, scale = lastbit.reference("mx_quantize", x, to=to, rule=rule,
                                    block=5)
    for row, codes, bytes_ in zip(x.tolist(), data, scale.view("u1")):
        for j, byte in enumerate(bytes_):
            assert (byte, model.decode(to, codes)[5 * j:][:5].tolist()) == (
                model.exact_block(row[5 * j:][:5], to, rule))


@pytest.mark.parametrize("dtype, to, rule", [
    ("bf16", "e4m3fn", "floor"), ("f16", "e2m1", "even"),
    ("f32", "e5m2", "rceil"), ("f32", "e2m3", "even"),
    ("f32", "e3m2", "ceil")])
def test_a_sound_quantizer_passes(dtype, to, rule):
    words = dict(to=to, rule=rule)
    result = measure("mx_quantize", model.mx_quantize, dtype, words, **words)
    assert result.passed and not result.rows["data"].allowed, result.text


@pytest.mark.parametrize("fault, failing", [
    ("a floating log2", "scale"), ("ties toward zero", "data"),
    ("no saturation", "data"), ("halved at byte 0", "data"),
    ("flushed at byte 0", "data"), ("a signed maximum", "scale"),
    ("a maximum without the last element", "scale"),
    ("the neighbour's scale", "data"), ("stale padding", "scale")])
def test_a_fault_fails_its_own_output(fault, failing):
    result = measure("mx_quantize", model.mx_quantize, "f32",
                     dict(fault=fault), to="e4m3fn")
    assert result.rows[failing].verdict == "fail"
    assert failing == "scale" or result.rows["scale"].verdict == "pass"
    assert "has the maximum" in result.text or "NaN" in result.text


@pytest.mark.parametrize("rule", ["ceil", "even", "rceil"])
def test_another_rule_is_named_and_costs_no_elements(rule):
    result = measure("mx_quantize", model.mx_quantize, "f32", dict(rule=rule),
                     to="e4m3fn")
    assert verdicts(result) == ("pass", "fail")
    assert result.rows["scale"].note.endswith(f"to follow the rule {rule}")


def test_the_vector_loops_and_the_definition_agree():
    counts = [measure("mx_quantize", model.mx_quantize, "f16",
                      dict(fault="ties toward zero"), to="e4m3fn",
                      families=FEW, oracle=oracle).rows["data"].misrounded
              for oracle in ("auto", "mpfr")]
    assert counts[0] == counts[1] > 0


@pytest.mark.parametrize("order, passes", [(1, True), (-1, False)])
def test_nibbles_have_one_order(order, passes):
    def kernel(x):
        data, scale = model.mx_quantize(x, "e2m1")
        pairs = data.reshape(len(x), -1, 2)[..., ::order]
        return model.pack(pairs.reshape(x.shape)), scale

    assert measure("mx_quantize", kernel, "bf16", to="e2m1", packed=True,
                   families=FEW).passed == passes


def test_a_loss_needs_its_clause():
    def swallows(x):
        return model.mx_quantize(numpy.nan_to_num(x, posinf=1, neginf=-1))

    for kernel, words, contract in [
            (swallows, {}, dict(nonfinite="any")),
            (model.mx_quantize, dict(fault="flushed at byte 0"),
             dict(flush="outputs"))]:
        assert [measure("mx_quantize", kernel, "f32", words, to="e4m3fn",
                        families=FEW, contract=it).passed
                for it in (None, contract, dict(flush="inputs"))] == [
                    False, True, False]


def test_a_nan_may_stay_in_its_element():
    def kernel(x):
        data, scale = model.mx_quantize(numpy.nan_to_num(x, posinf=0,
                                                         neginf=0))
        return numpy.where(numpy.isfinite(x), data, 0x7f).astype("u1"), scale

    lastbit.check("mx_quantize", kernel, "f32", to="e4m3fn",
                  families="specials")


@pytest.mark.parametrize("dtype, words", [
    ("bf16", {}), (["f32", "f32"], dict(least=2.0**-6)),
    (["f32", "f32"], dict(order="multiplies"))])
def test_nvfp4_passes_in_either_order_of_steps(dtype, words):
    result = measure("nvfp4_quantize", model.nvfp4_quantize, dtype, words)
    assert result.passed, result.text


@pytest.mark.parametrize("most, passing", [
    (0.380859375, [40, 44]), (0.38087, [44]), (0.38085, [40])])
def test_both_scales_pass_near_a_tie_and_nowhere_else(most, passing):
    inputs = numpy.full((1, 16), most, "f4"), numpy.float32(4.0625 / 2688)
    assert passing == [it for it in (36, 40, 44, 48) if lastbit.measure(
        "nvfp4_quantize", (numpy.full((1, 16), 7, "u1"), model.encode(
            "e4m3fn", numpy.array([[it]]))),
        inputs=inputs).rows["scale"].passed]


@pytest.mark.parametrize("words, fields, expected", [
    ({}, {}, ("pass", "pass")),
    (dict(guards_zero=False), {}, ("fail", "pass")),
    (dict(largest=224), {}, ("pass", "fail")),
    (dict(largest=224), dict(largest=224), ("pass", "pass"))])
def test_f32_scales(words, fields, expected):
    result = measure("quantize", model.quantize, "f32",
                     dict(block=128, **words), to="e4m3fn", block=128,
                     **fields)
    assert verdicts(result) == expected, result.text


@pytest.mark.parametrize("block, axes", [
    ("tensor", (0, 1, 2, 3)), ("row", (2, 3)), ((2, 3), (1, 3))])
def test_blocks_of_other_shapes(block, axes):
    x = numpy.random.default_rng(2).normal(size=(4, 6)).astype("f4")
    most = abs(x.reshape(2, 2, 2, 3)).max(axes, keepdims=True)
    due = numpy.rint(x.reshape(2, 2, 2, 3) / (most / numpy.float32(127)))
    data, scale = lastbit.reference("quantize", x, to="i8", block=block)
    assert data.tolist() == due.reshape(4, 6).tolist()
    assert scale.ravel().tolist() == (most / 127).ravel().tolist()
    lastbit.check("dequantize", (due * (most / 127)).reshape(4, 6),
                  inputs=(data, scale), block=block)


@pytest.mark.parametrize("fault", [None, "byte 0 as 0",
                                   "byte 255 as infinity"])
def test_dequantize(fault):
    result = measure("dequantize", model.dequantize, "e4m3fn",
                     dict(fault=fault))
    assert result.passed == (not fault), result.text


@pytest.mark.parametrize("fault", [
    None, "byte 0 as 0", "byte 255 as infinity", "the neighbour's scale",
    "a short accumulator"])
def test_scaled_matmul(fault):
    result = measure("scaled_matmul", model.scaled_matmul, "e4m3fn",
                     dict(fault=fault))
    assert result.passed == (not fault), result.text


def test_f32_scales_of_tiles_may_be_applied_to_each_blocks_sum():
    result = measure("scaled_matmul", model.scaled_matmul,
                     ["e4m3fn", "f32"] * 2, block=(128, 128),
                     sizes=dict(k=[1, 2, 128, 300], n=130))
    assert result.passed, result.text


def test_a_packed_b_has_its_pairs_along_k():
    a, b = numpy.random.default_rng(3).integers(0, 16, (2, 4, 32), "u1")
    one = numpy.full((4, 1), 127, "u1")
    assert lastbit.reference(
        "scaled_matmul", model.pack(a), one, model.pack(b).T, one.T,
        dtype=["e2m1", "e8m0"] * 2, packed=True).tolist() == (
            model.decode("e2m1", a) @ model.decode("e2m1", b).T).tolist()


@pytest.mark.parametrize("op, shapes, fields, words", [
    ("dequantize", [(4, 96), (4, 4)], {}, "the shape 4x3 was due"),
    ("dequantize", [(4, 64), (4, 2)], dict(block=16), "shape 4x4 was due"),
    ("scaled_matmul", [(4, 64), (4, 2), (64, 6), (6, 2)], {},
     "the input b: .* the shape 2x"),
    ("mx_quantize", [(4, 33)], dict(to="e2m1", packed=True),
     "such as 4x34 was due"),
    ("quantize", [(64,)], dict(to="i8", block=(8, 8)), "ROWSxCOLS was due")])
def test_a_misfit_gives_the_shape_that_was_due(op, shapes, fields, words):
    types = ["f32"] if len(shapes) == 1 else ["e4m3fn", "e8m0"] * 2
    with pytest.raises(ValueError, match=words):
        lastbit.reference(op, *[numpy.zeros(it, "u1" if shapes[1:] else "f4")
                                for it in shapes],
                          dtype=types[:len(shapes)], **fields)


def test_a_kernels_scales_of_another_shape_are_refused():
    with pytest.raises(ValueError, match=r"\(4, 2\), but \(4, 4\) was due"):
        lastbit.check("mx_quantize", model.mx_quantize, to="e4m3fn", block=16,
                      inputs=numpy.ones((4, 64), "f4"))
