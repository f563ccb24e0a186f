"""The survey, with NumPy. A sitecustomize.py stands for another release."""
import os
import subprocess
import sys
from xml.etree import ElementTree

import numpy
import pytest

import lastbit
from lastbit._session import find_program
from lastbit._survey_cases import cases
from support import table

SPOILED = """
import numpy
sqrt = numpy.sqrt
numpy.sqrt = lambda x: numpy.where(x == 4, x.dtype.type({}), sqrt(x))
"""
SQRT = ["numpy", "--filter", "sqrt/f16"]


@pytest.fixture
def survey(tmp_path):
    def run(*words, status=0, site=""):
        (tmp_path / "sitecustomize.py").write_text(site)
        done = subprocess.run(
            [sys.executable, "-B", "-m", "lastbit", "survey", *words],
            cwd=tmp_path, capture_output=True, text=True, env={
                **os.environ, "LASTBIT_PROGRAM": str(find_program()),
                "PYTHONPATH": os.pathsep.join([
                    str(tmp_path), os.path.dirname(lastbit.__path__[0])])})
        assert done.returncode == status, done.stdout + done.stderr
        return done
    return run


def rows_of(folder):
    return {it["case"]: it for it in table(folder / "summary.csv")}


def facts_of(folder):
    return {it["key"]: it["value"] for it in table(folder / "run.csv")}


def junit_failures(folder):
    return len(ElementTree.parse(folder / "junit.xml").findall(".//failure"))


def test_one_report_has_each_kind_of_op(survey, tmp_path):
    done = survey("numpy", "--dtype", "float16,f32", "--samples", "70000",
                  "--filter", "sqrt", "--filter", "rows/am*/f32", "--filter",
                  "cast_f16", "--filter", "modf/f16")
    out = tmp_path / "lastbit-out"
    rows = rows_of(out)
    assert {*rows} == {
        "math/sqrt/f16", "math/sqrt/f32", "rows/amax/f32", "rows/amin/f32",
        "rounding/cast_f16/f32", "arithmetic/modf/f16:fraction",
        "arithmetic/modf/f16:whole"}
    assert {(it["verdict"], it["kernel"], it["misrounded"])
            for it in rows.values()} == {("pass", "numpy", "0")}
    assert rows["math/sqrt/f16"]["coverage"] == "all"
    assert rows["math/sqrt/f32"]["searched"] == "false"
    assert int(rows["math/sqrt/f32"]["inputs"]) >= 70000
    assert "[2/6] math/sqrt/f32: numpy pass" in done.stderr
    assert f"numpy {numpy.__version__}" in (out / "index.html").read_text()
    assert facts_of(out)["command"].startswith("lastbit survey numpy --dtype")


def test_a_fault_is_shown_and_only_a_regression_fails(survey, tmp_path):
    done = survey(*SQRT, "--out", "nan", site=SPOILED.format("'nan'"))
    assert "SURVEY: 1 row is at fault" in done.stdout
    row = rows_of(tmp_path / "nan")["math/sqrt/f16"]
    assert (row["verdict"], row["special"]) == ("fail", "1")
    page = (tmp_path / "nan/index.html").read_text()
    assert "<h1>SURVEY</h1>" in page
    assert "of its results: NaN for the input 4" in page
    assert '<span class="fault">NaN for the input 4' in page
    assert not junit_failures(tmp_path / "nan")
    survey(*SQRT, "--baseline", "nan", site=SPOILED.format("'nan'"))

    survey(*SQRT, "--out", "sound")
    done = survey(*SQRT, "--baseline", "sound", "--out", "worse", status=1,
                  site=SPOILED.format(2 + 2**-9))  # one step, so no fault
    assert rows_of(tmp_path / "worse")["math/sqrt/f16"]["verdict"] == "pass"
    assert "WORSE: 1 row is worse than the baseline" in done.stdout
    assert junit_failures(tmp_path / "worse") == 1


def test_a_survey_excuses_no_row_that_is_joined_to_it(survey, tmp_path):
    survey(*SQRT, "--out", "survey")
    lastbit.measure("sqrt", numpy.abs, "f16", out=tmp_path / "check")
    assert subprocess.run(
        [find_program(), "join", "survey", "check", "--out", "both",
         "--no-charts"], cwd=tmp_path, capture_output=True).returncode == 1


def test_what_a_library_lacks_is_a_skip(survey, tmp_path):
    survey(*SQRT, "--filter", "sqrt/bf16", "--filter", "neg/f16", "--filter",
           "abs/f16", site="""
import sys, numpy
sys.modules["ml_dtypes"] = None
numpy.negative = lambda x: -x.astype("f4")
del numpy.absolute
""")
    notes = {name: it["note"] for name, it in rows_of(
        tmp_path / "lastbit-out").items() if it["verdict"] == "skip"}
    assert len(notes) == 3
    assert "ml_dtypes" in notes["math/sqrt/bf16"]
    assert "float32, not float16" in notes["arithmetic/neg/f16"]
    assert "absolute" in notes["arithmetic/abs/f16"]


def test_any_other_exception_is_an_error_of_its_row(survey, tmp_path):
    survey(*SQRT, "--filter", "neg/f16", status=2, site="""
import numpy
def sqrt(x):
    raise RuntimeError("the device is out of memory")
numpy.sqrt = sqrt
""")
    rows = rows_of(tmp_path / "lastbit-out")
    assert rows["math/sqrt/f16"]["verdict"] == "error"
    assert "out of memory" in rows["math/sqrt/f16"]["note"]
    assert rows["arithmetic/neg/f16"]["verdict"] == "pass"


@pytest.mark.parametrize("words, message", [
    (["torch"], "torch cannot be imported"),
    (["pandas"], "invalid choice: 'pandas'"),
    (["--dtype", "i8"], "and no i8"),
    (["--filter", "sqrrt"], 'did you mean "sqrt"'),
    (["--device", "cuda"], "only on the CPU"),
    (["--baseline", "nowhere"], "--baseline: "),
    (["--samples", "many"], "samples"),
    (["--out", "sitecustomize.py"], "not a folder")])
def test_bad_arguments_are_refused_before_any_case(survey, words, message):
    done = survey("numpy", *words, status=2,
                  site="import sys; sys.modules['torch'] = None")
    assert message in done.stderr
    assert "[1/" not in done.stderr and "Traceback" not in done.stderr


def test_the_table_lacks_only_ops_that_no_library_has():
    listed = subprocess.run([find_program(), "list", "--ops"], text=True,
                            capture_output=True, check=True).stdout
    ops = {it.split()[0] for it in listed.splitlines() if " reference:" in it}
    assert {it for it in ops - {it.line["op"] for it in cases(["f32"])}
            if not it.endswith(("_backward", "quantize"))} == {
        "sinpi", "cospi", "sincos", "fma", "layout", "scaled_matmul"}


def test_without_a_search_every_kernel_gets_the_same_inputs():
    def seen_by(function, **fields):
        seen = set()

        def kernel(x):
            seen.update(x.view("u4").tolist())
            return function(x)

        lastbit.measure("exp", kernel, "f32", samples=2000, repeats=False,
                        **fields)
        return seen

    assert seen_by(numpy.exp) != seen_by(numpy.expm1)
    assert (seen_by(numpy.exp, search=False)
            == seen_by(numpy.expm1, search=False))


def test_any_check_records_its_libraries_and_its_device(tmp_path):
    lastbit.check("neg", numpy.negative, "f16", out=tmp_path)
    facts = facts_of(tmp_path)
    assert f"numpy {numpy.__version__}" in facts["libraries"].split("; ")
    assert facts["device"] == "cpu"
    assert f"; numpy {numpy.__version__}" in (
        tmp_path / "index.html").read_text().partition("</header>")[0]
