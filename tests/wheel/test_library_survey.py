"""The survey of SciPy, PyTorch and JAX."""
import csv
import subprocess
import sys

import jax
import numpy
import pytest
import torch

import lastbit
from lastbit._survey_cases import LIBRARIES, Surveyed, cases

# Both signs and halves, which tell fmod from floor_mod and round from rint.
INPUTS = numpy.float32([[-2.5, -0.75, 0.25, 0.5, 1.5, 2.5],
                        [2, 2, -3, 0.75, -1, 1.25],
                        [0.25, 0.5, 2, -1, 0.75, 0]])
COUNTS = {**dict.fromkeys("""pow atan2 hypot logaddexp xlogy swiglu add sub mul
    div min max floor_div trunc_div fmod floor_mod""".split(), 2), "lerp": 3}
ARRAYS = {"torch": torch.tensor, "jax": jax.numpy.asarray}
ELEMENTWISE = [it for it in cases(["f32"]) if not it.is_gradient
               and it.line["group"] != "rows" and it.line["op"] != "cast"]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_each_cell_is_the_same_function_as_its_op():
    libraries = [Surveyed(it, "cpu") for it in LIBRARIES]
    for case in ELEMENTWISE:
        inputs = INPUTS[:COUNTS.get(case.line["op"], 1)]
        want = lastbit.reference(case.line["op"], *inputs)
        for it in (it for it in libraries if case.is_in(it.name)):
            got = it.function(case.line)(
                *map(ARRAYS.get(it.name, numpy.array), inputs))
            numpy.testing.assert_allclose(
                [*map(numpy.asarray, got)], want, rtol=2e-5,
                err_msg=f"{case.name} of {it.name}")


def survey(folder, *words, status=0):
    done = subprocess.run(
        [sys.executable, "-m", "lastbit", "survey", *words, "--out", folder],
        capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def test_four_libraries_make_one_report(tmp_path):
    survey(tmp_path, "numpy", "scipy", "torch", "jax", "--dtype", "bf16,f64",
           "--samples", "65536", *[f"--filter={it}" for it in (
               "softsign/bf16", "math/sqrt", "math/ndtr/bf16",
               "rows/*_norm/f64", "rows/softmax/f64")])
    with open(tmp_path / "summary.csv") as file:
        rows = {(it["case"], it["kernel"]): it for it in csv.DictReader(file)}
    for library in ("torch", "jax"):  # inf/(1 + inf) is NaN, at both ends
        for case in ("activation/softsign/bf16", "gradient/softsign/bf16:dx"):
            assert rows[case, library]["verdict"] == "fail"
            assert rows[case, library]["special"] == "2"
    assert len({rows["math/sqrt/f64", it]["inputs_id"]
                for it in ("numpy", "torch", "jax")}) == 1
    flushed = rows["math/sqrt/bf16", "jax"]
    assert (flushed["verdict"], flushed["allowed"]) == ("pass", str(2 * 127))
    assert rows["math/sqrt/bf16", "torch"]["allowed"] == "0"
    assert rows["math/ndtr/bf16", "scipy"]["verdict"] == "skip"
    assert [it["verdict"] for (case, _), it in rows.items()
            if case.startswith("rows/")] == ["pass"] * 5
    with open(tmp_path / "worst.csv") as file:
        replay = next(it["replay"] for it in csv.DictReader(file)
                      if it["case"] == "activation/softsign/bf16"
                      and it["kernel"] == "torch" and it["fails"] == "true")
    assert eval(replay.removeprefix("import torch; ")).isnan()
    page = (tmp_path / "index.html").read_text().partition("</header>")[0]
    for words in (f"torch {torch.__version__}", f"jax {jax.__version__}",
                  "JAX flushes subnormals"):
        assert words in page


@pytest.mark.parametrize("library", ["scipy", "jax"])
def test_a_replay_works_in_a_new_python(tmp_path, library):
    survey(tmp_path, library, "--dtype=f64", "--samples=500",
           "--filter=activation/softplus")
    with open(tmp_path / "worst.csv") as file:
        line = next(csv.DictReader(file))
    start, _, call = line["replay"].rpartition("; ")
    bits = subprocess.check_output([
        sys.executable, "-c",
        f"{start}; print({call}.view('u8').item())"], text=True)
    assert int(bits) == int(line["got"], 16)


@pytest.mark.parametrize("library", ["torch", "jax"])
def test_a_missing_device_is_refused_at_once(tmp_path, library):
    done = survey(tmp_path, library, "--device", "cuda:99", status=2)
    assert f"{library} cannot use device='cuda:99'" in done.stderr
