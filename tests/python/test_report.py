"""lastbit.report joins Results."""
import math
import pickle

import numpy
import pytest

import lastbit
from support import spoiled_sqrt, table


def sqrt(function, label, **fields):
    return lastbit.measure("sqrt", function, "f16", max_ulp=4, label=label,
                           **fields)


def test_one_name_is_one_case_with_several_kernels(tmp_path):
    x = numpy.ones((2, 8), "f4")
    results = [
        sqrt(numpy.sqrt, "=good"),
        lastbit.measure("sum", lambda x: x[..., 0], inputs=x, label="first"),
        lastbit.measure("modf", numpy.modf, inputs=x),
        pickle.loads(pickle.dumps(sqrt(spoiled_sqrt, "'bad")))]
    report = lastbit.report(iter(results), tmp_path)
    assert (report.status, bool(report)) == (1, False)
    assert report.page.exists() and "4 pass, 1 fail" in report.text
    rows = table(tmp_path / "summary.csv")
    assert [(it["case"], it["kernel"], it["misrounded"]) for it in rows] == [
        ("sqrt/f16/all", "'=good", "0"), ("sqrt/f16/all", "'bad", "2"),
        ("sum/f32", "first", "2"), ("modf/f32:fraction", "modf", "0"),
        ("modf/f32:whole", "modf", "0")]
    assert list(tmp_path.glob("charts/sqrt-f16-all-kernels-*.svg"))
    with numpy.load(tmp_path / rows[2]["call_file"]) as call:
        assert call["got"].tolist() == [1, 1]


def test_a_baseline_fails_the_row_that_got_worse(tmp_path):
    good = [sqrt(numpy.sqrt, "a"), sqrt(numpy.sqrt, "b")]
    assert lastbit.report(good, tmp_path, charts=False)
    for _ in range(2):
        report = lastbit.report([good[0], sqrt(spoiled_sqrt, "b")], tmp_path,
                                baseline=tmp_path, charts=False)
        assert report.status == 1 and "WORSE sqrt/f16/all  [b]" in report.text
    assert lastbit.report([sqrt(numpy.sqrt, "c")], tmp_path / "other",
                          baseline=tmp_path, charts=False).status == 2


def test_what_makes_no_report(tmp_path):
    one = sqrt(numpy.sqrt, "a")
    for results, words in (([one, one], r"results\[0\] and results\[1\] both"),
                           ([], "empty"), ([one, 3], "must be a Result")):
        with pytest.raises(ValueError, match=words):
            lastbit.report(results, tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_report_takes_more_results_than_a_command_has_words(tmp_path):
    x = numpy.float32([4])
    one = lastbit.measure("sqrt", numpy.sqrt(x), inputs=x)
    assert math.isnan(one.kernel_ns) and sqrt(numpy.sqrt, "a").kernel_ns > 0
    many = [type(one)(**{**vars(one), "_stored": one._stored.with_lines(
        lambda _, it: {**it, "case": str(i)} if "case" in it else it)})
        for i in range(300)]
    assert lastbit.report(many, tmp_path, charts=False)
    assert [it["case"] for it in table(tmp_path / "summary.csv")] == [
        str(i) for i in range(300)]
