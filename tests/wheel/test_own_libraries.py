"""The wheel of tools/wheel needs only glibc, and keeps its libraries apart."""
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy
import pytest

import lastbit

PACKAGE = Path(lastbit.__file__).resolve().parent
LIBRARIES = list((PACKAGE.parent / "lastbit.libs").iterdir())
GLIBC = re.compile(r"ld-linux.*|lib(c|m|dl|pthread)\.so\.\d")
KERNEL = r"""#define _GNU_SOURCE
#include <dlfcn.h>
#include <lua5.4/lua.h>
#include <mpfr.h>
#include <nettle/sha2.h>
#include <omp.h>
#include <string.h>
#include <zlib.h>

static int is_mine(void *function, const char *library) {
    Dl_info it;
    return dladdr(function, &it) && strstr(it.dli_fname, library);
}

float root(float x) {
    int threads = 0;
#pragma omp parallel num_threads(2) reduction(+ : threads)
    threads += omp_get_thread_num() + 1;
    MPFR_DECL_INIT(y, 24);
    mpfr_set_flt(y, x, MPFR_RNDN);
    mpfr_sqrt(y, y, MPFR_RNDN);
    return threads == 3 && is_mine(inflate, "/libz.so") &&
           is_mine(mpfr_sqrt, "/libmpfr.so") &&
           is_mine(omp_get_thread_num, "/libgomp.so") &&
           is_mine(lua_close, "/liblua5.4.so") &&
           is_mine(sha256_init, "/libnettle.so")
               ? mpfr_get_flt(y, MPFR_RNDN) : -1;
}
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the program with nothing on the PATH, and every symbol bound."""
    monkeypatch.chdir(tmp_path)

    def run(*words, **environment):
        done = subprocess.run(
            [PACKAGE / "bin/lastbit", *words], capture_output=True, text=True,
            env=dict(PATH="/absent", LD_BIND_NOW="1", **environment))
        assert done.returncode == 0, done.stdout + done.stderr
        return done
    return run


def test_the_loader_takes_only_glibc_from_the_system(run, tmp_path):
    a = numpy.arange(4096.).reshape(64, 64).astype("f4") % 7
    numpy.savez_compressed("call.npz", a=a, product=a @ a)
    run("check", "matmul", "--type", "f32", "--input", "call.npz:a", "--input",
        "call.npz:a", "--output", "call.npz:product", LD_DEBUG="libs",
        LD_DEBUG_OUTPUT=tmp_path / "trace")
    loaded = {Path(path).resolve() for trace in tmp_path.glob("trace.*")
              for path in re.findall("calling init: (.*)", trace.read_text())}
    assert {it for it in loaded if not GLIBC.fullmatch(it.name)} == {
        *LIBRARIES, *PACKAGE.glob("lib*/lastbit/liblastbit_blas.so")}


def test_a_kernel_gets_its_own_libraries(run):
    subprocess.run(["cc", "-shared", "-fPIC", "-fopenmp", "-xc", "-", "-lz",
                    "-lmpfr", "-llua5.4", "-lnettle", "-o", "libroot.so"],
                   input=KERNEL, text=True, check=True)
    assert "1 pass" in run(
        "check", "sqrt", "--type", "f32", "--lib", "libroot.so", "--symbol",
        "root", "--range", "1:1.00001", OMP_WAIT_POLICY="passive").stdout


def test_every_library_has_its_notice():
    notices = PACKAGE / "share/doc/lastbit/notices"
    text = (notices / "README.md").read_text()
    assert LIBRARIES
    for path in [*LIBRARIES, *PACKAGE.rglob("*.so*")]:
        if path.name != "liblastbit_rows.so":  # which is all lastbit's own
            row = re.search(re.escape(path.name) + r"` \| \[(.*?)\]", text)
            assert row and (notices / row[1]).read_text(), path
    for licence in ("GPL-3", "LGPL-3", "LGPL-2.1", "Apache-2.0"):
        assert (notices / licence).exists()


def test_without_gnuplot_sound_kernels_pass_and_all_is_said(tmp_path):
    (tmp_path / "test_it.py").write_text("""import lastbit, numpy, pytest
def test_it():
    result = lastbit.check("tanh", numpy.tanh, "f16", max_ulp=1, out="one")
    assert "cannot run gnuplot" in result.text
    with pytest.warns(match="cannot run gnuplot"):
        assert result.chart is None
""")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-Werror", "--lastbit-report=all"],
        cwd=tmp_path, env={**os.environ, "PATH": "/absent"},
        capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "cannot run gnuplot" in done.stdout
