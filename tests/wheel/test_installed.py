"""The package as pip installs it. tools/test-python runs these."""
import importlib.metadata
import re
import subprocess
import sys
from pathlib import Path

import numpy

import lastbit

PACKAGE = Path(lastbit.__file__).parent


def test_it_is_whole_and_outside_the_checkout():
    assert Path(__file__).resolve().parents[2] not in PACKAGE.parents
    assert (PACKAGE / "py.typed").exists()
    assert list(PACKAGE.glob("lib*/lastbit/liblastbit_blas.so"))
    assert [it[:5] for it in importlib.metadata.requires("lastbit")] == [
        "numpy"]


def test_the_program_inside_it_judges():
    programs = set()

    def kernel(x):
        for child in Path("/proc/thread-self/children").read_text().split():
            programs.add(Path(f"/proc/{child}/exe").resolve())
        return numpy.sqrt(x)

    lastbit.check("sqrt", kernel, "f32", samples=1000, standard="opencl")
    assert (PACKAGE / "bin/lastbit").resolve() in programs


def test_its_command_finds_the_shipped_suites(tmp_path):
    def run(*words):
        return subprocess.run([PACKAGE.parent / "bin/lastbit", *words],
                              cwd=tmp_path, capture_output=True, text=True,
                              check=True).stdout

    assert importlib.metadata.version("lastbit") in run("--version")
    assert " pass" in run("run", "--filter", "asin/*", "--no-charts")


def test_the_readmes_example_finds_what_it_says(tmp_path):
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    example = re.search("```python\n(.*?)```", readme, re.S)[1]
    (tmp_path / "test_gelu.py").write_text(example)
    printed = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path,
                             capture_output=True, text=True).stdout
    assert "AccuracyError" in printed and " 1 failed" in printed
    assert re.search(r"FAIL .*my_gelu.* over the budget of 4 ULP", printed)


def test_it_imports_no_other_library():
    subprocess.run([sys.executable, "-c", """import lastbit, numpy, sys
lastbit.check("sqrt", numpy.sqrt, "f16")
assert not {"torch", "jax", "ml_dtypes"} & set(sys.modules)"""], check=True)
