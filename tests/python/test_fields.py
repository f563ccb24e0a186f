"""Every field of a case, formulas, specs and the search."""
import re

import numpy
import pytest

import lastbit
from support import spoiled_sqrt, stepped, table

FEW = numpy.float16([1, 2, 4, 9, 100])


def rounded(formula):
    """A kernel that works in doubles."""
    return lambda *xs: formula(*[x.astype("f8") for x in xs]).astype(
        xs[0].dtype)


# The errors are 3/512 at 4, where the root is 2, and 1/512 at 9.
@pytest.mark.parametrize("loose, tight", [
    (dict(max_ulp=3), dict(max_ulp=2.99)),
    (dict(max_ulp=numpy.float32(3)), dict(max_ulp=None)),
    (dict(max_abs=3 / 512), dict(max_abs=0.005)),
    (dict(max_abs="3*2^-9"), dict(max_abs="x/1000")),
    (dict(max_rel=0.003), dict(max_rel=0.0029)),
    (dict(tolerance=dict(atol=0.006)), dict(tolerance=dict(rtol=0.002))),
    (dict(tolerance=dict(share=0.4)), dict(tolerance=(0, 0, 0.2))),
    (dict(known="why", known_count=2), dict(known="why", known_count=1)),
    (dict(known="why", known_max_ulp=3), dict(known="why", known_max_ulp=2)),
    (dict(known="why", known_special=0), dict(known="why", known_special=1)),
    (dict(compare="close", tolerance=dict(rtol=0.01)), dict(compare="close"))])
def test_terms(loose, tight):
    lastbit.check("sqrt", spoiled_sqrt, inputs=FEW, **loose)
    with pytest.raises(lastbit.AccuracyError):
        lastbit.check("sqrt", spoiled_sqrt, inputs=FEW, **tight)


def test_a_known_failure_that_has_gone_fails():
    with pytest.raises(lastbit.AccuracyError, match="FIXED"):
        lastbit.check("sqrt", numpy.sqrt, inputs=FEW, known="why")


def test_a_contract_excuses():
    def flushing(x):
        return -numpy.where(abs(x) < 2.0 ** -14, numpy.float16(0), x)

    assert lastbit.measure("neg", flushing, type="f16").misrounded == 2047
    result = lastbit.check("neg", flushing, "f16",
                           contract=dict(flush="both", zero_sign="any"))
    assert result.allowed == 2047


def test_a_spec_has_regions():
    spec = [dict(where="x > 50", any=True), dict(where="x < 5", max_ulp="x"),
            dict(max_ulp=0.5)]
    result = lastbit.measure("sqrt", spoiled_sqrt, inputs=FEW, spec=spec)
    assert result.allowed == 1 and not result.passed
    assert [(it.where, it.inputs, it.failed, it.worst_input)
            for it in result.regions[1:]] == [("x < 5", 3, 0, 4),
                                              ("", 1, 1, 9)]


def test_a_standard():
    """OpenCL allows sqrt 3 ULP in f32."""
    x = numpy.float32([9])
    lastbit.check("sqrt", stepped(x / 3, 3), inputs=x, standard="opencl")
    assert not lastbit.measure("sqrt", stepped(x / 3, 4), inputs=x,
                               standard="opencl")


def test_formulas_and_parameters():
    leaky = rounded(lambda x: numpy.where(x >= 0, x, x / 8))
    lastbit.check("where(x >= 0, x, x/8)", leaky, "f16")
    lastbit.check("leaky_relu", leaky, "f16", negative_slope=0.125)
    assert not lastbit.measure("leaky_relu", leaky, "f16")
    assert lastbit.check("-x", numpy.negative, inputs=FEW).op == "-x"
    lastbit.check("x*y - z", rounded(lambda x, y, z: x * y - z),
                  inputs=(FEW, FEW[::-1], FEW))


def test_mixed_types():
    def product(x, y):
        assert (x.dtype, y.dtype) == ("i1", "u1")
        return x.astype("f4") * y

    result = lastbit.check("mul", product, ["i8", numpy.uint8], to="f32")
    assert result.inputs == 65536


def test_mode_and_sat():
    x = numpy.float32([1.5, -1.5, 2.75])
    lastbit.check("cast", numpy.int8([1, -2, 2]), inputs=x, to="i8",
                  mode="floor")
    assert not lastbit.measure("cast", numpy.int8([1, -2, 2]), inputs=x,
                               to="i8", mode="ceil")
    huge, largest = numpy.float32([1e9]), numpy.float16([65504])
    lastbit.check("cast", largest, inputs=huge, to="f16", sat=True)
    assert not lastbit.measure("cast", largest, inputs=huge, to="f16",
                               sat=False)


@pytest.mark.parametrize("x, y, flag", [
    (0, 0, "invalid"), (1, 0, "divide"), (1e30, 1e-30, "overflow"),
    (1e-30, 1e30, "underflow")])
def test_flags(x, y, flag):
    def silent(x, y):
        with numpy.errstate(all="ignore"):
            return x / y

    inputs = numpy.float32([3, x, 3]), numpy.float32([7, y, 7])
    assert lastbit.check("div", numpy.divide, inputs=inputs, flags=True).flags
    result = lastbit.measure("div", silent, inputs=inputs, flags=True)
    assert result.failed == 1 and flag in result.note


def test_a_range_for_each_input():
    seen = set()

    def add(x, y):
        seen.update(zip(x.tolist(), y.tolist()))
        return x + y

    lastbit.check("add", add, "i32", range=[(-1, 1), (5, 6)])
    assert seen == {(x, y) for x in (-1, 0, 1) for y in (5, 6)}
    for ends in ("-2^3", "-7"), "-8:1-8":
        seen.clear()
        lastbit.check("add", add, "i32", range=ends, samples=1e5, batch=1e3)
        assert seen == {(x, y) for x in (-8, -7) for y in (-8, -7)}


def test_the_search_climbs_a_peak_that_a_sample_would_miss():
    def peaked(x):
        steps = 1e6 / (1 + 1e7 * abs(x - 1.2345))
        return stepped(-x, steps.astype("u8"))

    def search(**fields):
        return lastbit.measure("neg", peaked, "f64", range=(1, 2),
                               samples=1e5, **fields)

    result = search(jobs=1)
    assert result.coverage == "sample" and result.max_ulp > 0.99e6
    assert result.worst_input == pytest.approx(1.2345, abs=1e-9)
    assert search(jobs=3).mean_ulp == result.mean_ulp
    assert search(seed=2).mean_ulp != result.mean_ulp


@pytest.mark.parametrize("is_spoiled", [
    lambda call, length: call == 3, lambda call, length: length % 4])
def test_a_failure_that_the_search_saw_once_is_kept(is_spoiled):
    lengths = []

    def fickle(x):
        lengths.append(len(x))
        y = numpy.sqrt(x)
        if is_spoiled(len(lengths), len(x)) and len(x) > 1024:
            y[-1] = -1
        return y

    result = lastbit.measure("sqrt", fickle, "f64", max_ulp=1, jobs=1)
    assert result.failed and not result.passed


def test_a_baseline_of_another_kernel_is_a_bad_argument(tmp_path):
    lastbit.check("abs", numpy.fabs, inputs=FEW, out=tmp_path)
    with pytest.raises(ValueError, match="`label`"):
        lastbit.check("abs", numpy.abs, inputs=FEW, baseline=tmp_path)


def test_a_report_that_cannot_be_written_keeps_the_verdict(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(ValueError, match="(?s)index.html.*FAIL"):
        lastbit.check("neg", numpy.abs, inputs=FEW, out=tmp_path)


def test_batch_limits_a_call():
    lengths = set()
    lastbit.check("neg", lambda x: lengths.add(x.size) or -x, "i8", batch=100)
    assert lengths == {*range(1, 68), 100}


def test_a_16_bit_sweep_is_screened_and_agrees_with_mpfr(tmp_path):
    kernel = rounded(lambda x: 1 / (x * numpy.sqrt(numpy.pi)))
    figures, calls = [], []
    for oracle in ("auto", "mpfr"):
        result = lastbit.measure("erfcx", kernel, "f16", range=(1, 65504),
                                 max_ulp=1, oracle=oracle, out=tmp_path)
        figures.append((result.misrounded, result.failed, result.max_ulp,
                        table(tmp_path / "histogram.csv")))
        calls.append(int(table(tmp_path / "timing.csv")[0]["mpfr_calls"]))
    assert figures[0] == figures[1]
    assert calls[0] < result.inputs / 10 < result.inputs <= calls[1]


@pytest.mark.parametrize("arguments, message", [
    (dict(op="gleu"), 'did you mean "gelu"'),
    (dict(op="x+("), "column 4"),
    (dict(op=numpy.exp), "op must be a name or a formula"),
    (dict(op="x\0"), "null character"),
    (dict(op="x" * 70000), "past the limit"),
    (dict(op="layout", pattern="nz"), "needs its matrix"),
    (dict(kernel=3), "kernel must be a function"),
    (dict(kernel=FEW), "together with their `inputs`"),
    (dict(dtype=None), "give a dtype"),
    (dict(dtype="flaot32"), 'did you mean "float32"'),
    (dict(dtype=3.5), "is not a dtype"),
    (dict(type="f16"), "give only one"),
    (dict(max_ulps=1), 'did you mean "max_ulp"'),
    (dict(rtol=1), "write tolerance=dict(rtol=...)"),
    (dict(max_ulp=-1), "max_ulp must be finite and not negative"),
    (dict(max_ulp=True), "max_ulp must be a number"),
    (dict(alpha=2), 'exp has no field "alpha"'),
    (dict(known_count=2), 'needs a reason in "known"'),
    (dict(tolerance=dict(rtoll=1)), 'did you mean "rtol"'),
    (dict(contract=dict(flush="all")), 'unknown clause "flush=all"'),
    (dict(spec=[dict(max_ulp="1; any=true")]), 'cannot have a ";"'),
    (dict(spec=dict(max_ulp=1)), "spec must be like"),
    (dict(range=(1, 2, 3)), "range must be like"),
    (dict(range=(0, 1e9)), "does not fit f16"),
    (dict(range=(0, 1), inputs=FEW), "do not go with inputs"),
    (dict(inputs=[1.0, 2.0]), "input 0 must be an array"),
    (dict(inputs=FEW[:0]), "input 0 is empty"),
    (dict(inputs=(FEW, FEW)), "exp takes 1 input, not 2"),
    (dict(inputs=FEW, kernel=FEW, flags=True), "only for a function"),
    (dict(call=dict(in_place=True)), "has no use in Python"),
    (dict(device="cuda"), "needs a dtype or inputs of PyTorch or JAX"),
    (dict(out=__file__), "is not a folder"),
    (dict(jobs=0), "jobs takes a whole number")])
def test_bad_arguments(arguments, message):
    def never(x):
        raise AssertionError("the kernel was called")

    with pytest.raises(ValueError, match=re.escape(message)):
        lastbit.measure(**{"op": "exp", "kernel": never, "dtype": "f16",
                           **arguments})


def test_a_formula_has_names_and_parameters():
    op, kernel = "(a, b) -> a - lr*b", rounded(lambda a, b: a - b / 4)
    result = lastbit.check(op, kernel, inputs=(FEW, FEW), params={"lr": 0.25})
    assert result.params == "lr=0.25"
    assert lastbit.reference(op, FEW, FEW, params={"lr": 2})[-1] == -100
    with pytest.raises(AssertionError):
        lastbit.check(op, kernel, inputs=(FEW, FEW), params={"lr": 0.5})
    for params in {"rl": 1}, {"lr": "1 b=2"}, {"lr": None}, 3:
        with pytest.raises(ValueError):
            lastbit.check(op, kernel, inputs=(FEW, FEW), params=params)
