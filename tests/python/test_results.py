"""What check and measure return, raise, print and write."""
import dataclasses
import math
import pickle
import re
import subprocess
import sys
import xml.etree.ElementTree as ET

import numpy
import pytest

import lastbit
from support import EVERY_F16, ROOT, spoiled_sqrt, stepped, table


def command(*words, **options):
    return subprocess.run([sys.executable, "-m", "lastbit", *words],
                          capture_output=True, text=True, **options)


def test_a_right_kernel_gets_every_input_once():
    seen = []

    def sqrt(x):
        seen.append(x)
        return numpy.sqrt(x)

    result = lastbit.check("sqrt", sqrt, numpy.float16, repeats=False)
    assert result and result.passed
    assert (result.verdict, result.inputs, result.misrounded, result.coverage,
            result.kernel) == ("pass", 65536, 0, "all", "sqrt")
    assert {it.dtype for it in seen} == {numpy.dtype("f2")}
    assert (numpy.sort(numpy.concatenate(seen).view("u2"))
            == EVERY_F16.view("u2")).all()


def test_figures_are_numbers():
    result = lastbit.measure("sqrt", spoiled_sqrt, "f16", max_ulp=2)
    assert not result and not result.passed
    assert (result.verdict, result.misrounded, result.failed, result.max_ulp,
            result.max_steps) == ("fail", 2, 1, 3.0, 3)
    assert (result.worst_input, result.worst_got, result.worst_want) == (
        4.0, 2 + 3 / 512, 2.0)
    assert result.ranges == (lastbit.Range("error", 4.0, 4.0, 1, 1),)
    assert lastbit.check("sqrt", spoiled_sqrt, "f16", max_ulp=3).failed == 0


def test_ranges_have_values_and_kinds():
    def holed(x):
        return numpy.where((x >= -8) & (x <= -4), x * 0, -x)

    result = lastbit.measure("neg", holed, "f16")
    assert result.ranges == (lastbit.Range("zero", -8, -4, 1025, 1025),)


@pytest.mark.parametrize("function", [numpy.sqrt, lambda x: numpy.sqrt(x)])
def test_a_long_sweep_has_long_calls_and_a_short_last_one(function):
    result = lastbit.check("sqrt", function, "f32", range=(1, 2))
    assert (result.inputs, result.coverage) == (2 ** 23 + 1, "range")


def test_one_wrong_result_in_a_long_sweep_is_found():
    result = lastbit.measure("sqrt", spoiled_sqrt, "f32", range=(3, 5))
    assert (result.misrounded, result.worst_input) == (1, 4)


def test_a_failure_prints_what_the_console_prints(tmp_path):
    x = numpy.arange(12, dtype="f4").reshape(3, 4)
    numpy.save(tmp_path / "x.npy", x)
    numpy.save(tmp_path / "y.npy", spoiled_sqrt(x))
    console = command("check", "sqrt", "--type=f32", "--input=x.npy",
                      "--output=y.npy", "--no-charts", cwd=tmp_path)
    with pytest.raises(AssertionError) as caught:
        lastbit.check("sqrt", spoiled_sqrt, inputs=x, label="y.npy")

    def lasting(text):
        return [re.sub(r" in [0-9.]+ s$", "", it) for it in text.splitlines()
                if not re.search(r"lastbit explain|report:|\.full\(", it)]

    error = caught.value
    assert type(error) is lastbit.AccuracyError
    assert lasting(error.result.text) == lasting(console.stdout)
    assert "index  [1, 0]" in str(error)
    assert error.result.text == repr(error.result)
    assert str(error) == error.result.text.partition("\n\n")[0]
    assert pickle.loads(pickle.dumps(error)).result == error.result


@pytest.mark.parametrize("op, kernel, fields, shown", [
    ("sqrt", spoiled_sqrt, {}, "0x40000000"),
    ("layout", numpy.ravel, {"pattern": "dn"}, "(1, 0)")])
def test_the_command_for_an_array_of_results_works(op, kernel, fields, shown):
    x = numpy.arange(6, dtype="f4").reshape(2, 3)
    text = lastbit.measure(op, kernel(x), inputs=x, **fields).text
    done = command(*re.search("lastbit (explain .*)", text)[1].split())
    assert done.returncode == 0 and shown in done.stdout, done


def test_out_gets_the_usual_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lastbit.measure("sqrt", spoiled_sqrt, "f16")
    assert not list(tmp_path.iterdir())
    result = lastbit.measure("sqrt", spoiled_sqrt, "f16", out="a/b",
                             name="mine", label="=fast")
    assert result.text.endswith("report: a/b/index.html")
    [row] = table("a/b/summary.csv")
    assert (row["case"], row["worst_input"]) == ("mine", "0x4400")
    assert (result.case, result.kernel) == ("mine", "=fast")
    assert set(row) <= {it.name for it in dataclasses.fields(result)}
    assert ET.parse("a/b/junit.xml").find(".//failure") is not None
    assert "mine" in (tmp_path / "a/b/index.html").read_text("utf-8")
    assert list(tmp_path.glob("a/b/charts/*error*.svg"))


def test_a_result_that_is_worse_than_its_baseline_fails(tmp_path):
    lastbit.check("sqrt", numpy.sqrt, "f16", max_ulp=4, out=tmp_path / "old")
    with pytest.raises(lastbit.AccuracyError, match="WORSE"):
        lastbit.check("sqrt", spoiled_sqrt, "f16", max_ulp=4, label="sqrt",
                      baseline=tmp_path / "old")


def test_a_notebook_gets_the_chart():
    result = lastbit.measure("sqrt", spoiled_sqrt, "f16")
    svg = ET.fromstring(result._repr_svg_())
    assert svg.tag.endswith("svg")
    assert "spoiled_sqrt" in "".join(svg.itertext())
    assert lastbit.measure("sqrt", numpy.sqrt, "f16")._repr_svg_() is None


def test_the_worst_of_several_inputs_is_a_tuple():
    a, b = numpy.float32([[1], [6]]), numpy.float32([2, 4, 8])
    result = lastbit.measure("div", stepped(a / b, 5 * (a / b == 1.5)),
                             inputs=(a, b))
    assert (result.worst_input, result.max_ulp) == ((6, 4), 5)


@pytest.mark.parametrize("dtype, x, y, got", [
    ("i8", -100, 7, -3), ("u8", 2 ** 64 - 1, 1, 5), ("f8", 0.1, 2, math.pi),
    ("c8", 1 + 2j, 2, 3 - 0.5j)])
def test_values_come_back_exactly(dtype, x, y, got):
    x, y, got = [numpy.array([it], dtype) for it in (x, y, got)]
    result = lastbit.measure("div", got, inputs=(x, y))
    assert (result.worst_input, result.worst_got) == (
        (x.item(), y.item()), got.item())


@pytest.mark.parametrize("fields, message", [
    ({"standard": "vulkan"}, "vulkan has no terms for gelu"),
    ({"spec": [{"any": True}]}, "no value was judged")])
def test_check_does_not_pass_what_it_did_not_judge(fields, message):
    arguments = "gelu", numpy.negative, "f16"
    assert not lastbit.measure(*arguments, **fields).passed
    with pytest.raises(ValueError, match=message):
        lastbit.check(*arguments, **fields)


def test_the_example_fails_as_it_says():
    done = subprocess.run(
        [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider",
         ROOT / "examples/test_gelu.py"], capture_output=True, text=True)
    assert "1 failed, 1 passed" in done.stdout, done
    assert "lastbit.AccuracyError: FAIL  gelu_tanh/f16/all  [my_gelu]" in (
        done.stdout)
    assert "_api.py" not in done.stdout
