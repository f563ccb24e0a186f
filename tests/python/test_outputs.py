"""Ops with several outputs, on NumPy's functions."""
import pickle

import numpy
import pytest

import lastbit

from support import stepped

BOTH = "(a, b) -> sum = a + b; sum, a*b"
A, B = numpy.float32([[1], [2]]), numpy.float32([3, 5, 7])


def spoiled(a, b):
    return a + b, stepped(a * b, 3 * (a * b == 10))


@pytest.mark.parametrize("op, names", [("modf", ["fraction", "whole"]),
                                       ("frexp", ["fraction", "exponent"])])
def test_a_ufunc_on_every_input(op, names):
    result = lastbit.check(op, getattr(numpy, op), "f16")
    assert list(result.rows) == names
    assert [(it.case, it.inputs) for it in result.rows.values()] == [
        (f"{op}/f16/all:{name}", 1 << 16) for name in names]


def test_the_result_is_the_worst_rows():
    calls = []
    result = lastbit.measure(
        BOTH, lambda *it: calls.append(it) or spoiled(*it), inputs=(A, B),
        name="both")
    assert len(calls) == 1
    assert (result.passed, result.case, result.max_ulp) == (False, "both:1", 3)
    assert result.worst_input == (2, 5)
    assert {name: it.passed for name, it in result.rows.items()} == {
        "sum": True, "1": False}
    assert result.rows[1] == result.rows["1"]
    assert pickle.loads(pickle.dumps(result)).rows == result.rows
    assert "both:1" in result.chart


def test_a_failing_repeat_has_its_own_rows_arguments():
    def bad_tail(a, b):
        total = a + b
        if total.size == 12:
            total[-1] = 0
        return total, a * b

    result = lastbit.measure(BOTH, bad_tail, "f32", range=(1, 2), samples=5000)
    assert result.case.endswith(":sum") and result.rows[1].passed
    assert result.arguments[0].size == 12 and result.rows[1].arguments is None


def test_one_output_has_one_row():
    result = lastbit.check("add", numpy.add, inputs=(A, B))
    assert result.rows == {"0": result}


def test_terms_for_one_output():
    for name in (1, "1"):
        lastbit.check(BOTH, spoiled, inputs=(A, B),
                      outputs={name: dict(max_ulp=3)})
    with pytest.raises(lastbit.AccuracyError):
        lastbit.check(BOTH, spoiled, inputs=(A, B),
                      outputs=dict(sum=dict(max_ulp=3)))
    for outputs, words in ((dict(total=dict(max_ulp=3)), 'output "total"'),
                           (dict(sum=dict(to="f64")), "term of an output"),
                           (dict(sum=3), "outputs must be like")):
        with pytest.raises(ValueError, match=words):
            lastbit.check(BOTH, spoiled, inputs=(A, B), outputs=outputs)


def test_a_type_for_each_output():
    def mixed(a, b):
        return a + b, a.astype("f8") * b

    lastbit.check(BOTH, mixed, "f32", to=["f32", numpy.float64], samples=2000,
                  range=(1, 2))
    with pytest.raises(ValueError, match="output 1 of .* dtype float64"):
        lastbit.check(BOTH, mixed, inputs=(A, B))


def test_a_function_must_return_them_all():
    for kernel in (numpy.add, lambda a, b: (a + b,)):
        with pytest.raises(ValueError, match="must be a tuple of 2 arrays"):
            lastbit.check(BOTH, kernel, inputs=(A, B))


def test_arrays_of_results():
    lastbit.check(BOTH, (A + B, A * B), inputs=(A, B))
    assert not lastbit.measure(BOTH, spoiled(A, B), inputs=(A, B))
    with pytest.raises(ValueError, match="2 outputs"):
        lastbit.check(BOTH, A + B, inputs=(A, B))


def test_an_output_may_have_the_shape_of_the_inputs_that_it_needs():
    def step(a, b, c):
        return a * b, b + c, -a

    op = "(a, b, c) -> a*b, b + c, -a"
    result = lastbit.check(op, step, "f32", range=(1, 2), samples=2000)
    assert not any("declined" in it.note for it in result.rows.values())
    inputs = (A, B, numpy.array(1, "f4"))
    for kernel in (step, step(*inputs)):
        assert lastbit.check(op, kernel, inputs=inputs).inputs == 6
    forgetful = lastbit.measure(op, (A * B, B, -A), inputs=inputs)
    assert [it.failed for it in forgetful.rows.values()] == [0, 6, 0]
    with pytest.raises(ValueError, match=r"shape \(1, 3\), not \(2, 3\)"):
        lastbit.check(op, (A * B, B[None] + 1, -A), inputs=inputs)


def test_reference_gives_a_tuple():
    fraction, exponent = lastbit.reference("frexp", A)
    assert (fraction.tolist(), exponent.tolist()) == ([[.5], [.5]], [[1], [2]])
    assert (fraction.dtype, exponent.dtype) == ("f4", "i4")
    total, product = lastbit.reference(BOTH, A, B)
    assert (total == A + B).all() and (product == A * B).all()
