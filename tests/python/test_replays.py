"""A failure's replay is a line of Python that shows it again."""
import functools
import html
import xml.etree.ElementTree as ET

import numpy
import pytest

import lastbit
from support import spoiled_sqrt, stepped, table


def replayed(result, **names):
    """What the last line of its failure gives, as in this module."""
    line = str(lastbit.AccuracyError(result)).splitlines()[-1].strip()
    *imports, expression = line.split("; ") if line.startswith(
        "import ") else [line]
    names = {**globals(), **names}
    exec("\n".join(imports), names)
    with numpy.errstate(all="ignore"):
        return eval(expression, names)


def spoiled_at(x, bits):
    return numpy.where(x.view("u2") == bits, numpy.float16(7), numpy.sqrt(x))


def dense_only(x):
    return numpy.sqrt(x.ravel("K")).reshape(x.shape)


def short_sum(x):
    return x[..., :64].sum(-1)


@pytest.mark.parametrize("bits", [0x4400, 0x0001, 0x8000, 0x7c00, 0xfc01])
def test_an_input_comes_again_bit_for_bit(bits):
    result = lastbit.measure("sqrt", functools.partial(spoiled_at, bits=bits),
                             "f16", repeats=False)
    assert replayed(result) == result.worst_got == 7


def test_of_several_faults_it_is_the_one_that_is_shown_in_full():
    def sqrt(x):
        return numpy.where(x == 9, numpy.float16("nan"), spoiled_at(x, 0x4400))

    result = lastbit.measure("sqrt", sqrt, "f16", repeats=False)
    assert "input  0x4880  9\n" in result.text and "also   4 " in result.text
    assert numpy.isnan(replayed(result, sqrt=sqrt))


def test_lambdas_outputs_and_given_inputs():
    a, b = numpy.float32([[1], [6]]), numpy.float32([2, 4, 8])
    result = lastbit.measure(
        "x + y, x / y", lambda x, y: (x + y, stepped(x / y, x / y == 1.5)),
        inputs=(a, b))
    assert replayed(result) == result.worst_got > 1.5
    result = lastbit.measure("sqrt", numpy.abs, inputs=numpy.float32(4))
    assert replayed(result) == 4
    x = numpy.ones((2, 70), "f4")
    result = lastbit.measure("sum", short_sum, inputs=x)
    assert replayed(result, x=x).tolist() == [64, 64]


def test_a_function_that_is_local_goes_by_the_caller_s_words():
    def local(x):
        return spoiled_sqrt(x)

    kernels = {"mine": local}
    result = lastbit.measure("sqrt", kernels["mine"], "f16", repeats=False)
    assert replayed(result, kernels=kernels) == result.worst_got


def test_a_repeat():
    result = lastbit.measure("sqrt", dense_only, numpy.float16, range=(1, 2))
    assert (replayed(result) == dense_only(*result.arguments)).all()
    assert (replayed(result) != numpy.sqrt(*result.arguments)).any()


def test_an_op_over_rows():
    result = lastbit.measure("sum", short_sum, "f32", sizes=dict(n=[8, 70]),
                             families=["normal", "whole"])
    assert result.worst_got in replayed(result)


@pytest.mark.parametrize("op, kernel, fields", [
    ("sqrt", spoiled_sqrt, dict(repeats=False)),
    ("sqrt", dense_only, dict(range=(1, 2))),
    ("sum", short_sum, dict(sizes=dict(n=70), families="normal")),
    ("sqrt", lambda x: numpy.sqrt(x).reshape(x.shape[::-1]), {})])
def test_the_report_has_the_same_line(tmp_path, op, kernel, fields):
    result = lastbit.measure(op, kernel, "f16", **fields)
    line = str(lastbit.AccuracyError(result)).splitlines()[-1].strip()
    lastbit.report([result], tmp_path, charts=False)
    assert f"\nreplay: {line}\n" in "\n" + ET.parse(
        tmp_path / "junit.xml").find(".//failure").text
    assert f"<code>{line}</code>" in html.unescape(
        (tmp_path / "index.html").read_text("utf-8"))


def test_a_result_that_got_worse(tmp_path):
    fields = dict(max_ulp=4, label="sqrt", repeats=False, out=tmp_path)
    lastbit.check("sqrt", numpy.sqrt, "f16", **fields)
    lastbit.measure("sqrt", spoiled_sqrt, "f16", baseline=tmp_path, **fields)
    change = table(tmp_path / "changes.csv")[0]
    assert eval(change["replay"]) == 2 + 3 * 2**-9


def test_a_change_that_is_not_among_the_worst(tmp_path):
    def sqrt(x):
        return (numpy.sqrt(x).view("u2") + numpy.where(
            x > 256, 9, (x == 4) * steps).astype("u2")).view("f2")

    steps = 0
    fields = dict(max_ulp=10, label="sqrt", range=(1, 512), out=tmp_path)
    lastbit.check("sqrt", sqrt, "f16", **fields)
    steps = 2
    lastbit.measure("sqrt", sqrt, "f16", baseline=tmp_path, **fields)
    change = table(tmp_path / "changes.csv")[0]
    assert change["where"].startswith("at 4 ")
    assert eval(change["replay"]) == 2 + 2 * 2**-9
