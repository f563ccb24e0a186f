"""Runs the built program in a scratch folder, and reads its reports."""
import csv
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("LASTBIT_BUILD", ROOT / "build"))
RESULT_FILES = ["summary.csv", "worst.csv", "histogram.csv", "profile.csv",
                "regions.csv", "ranges.csv", "heat.csv", "y_slices.csv",
                "maps.csv"]
# One line, so that a test's own first line is line 2.
PRELUDE = ('local lb = require "lastbit"; local gen = lb.gen; '
           'local function bad(name, options) '
           f'return lb.plugin([[{BUILD}/tests/libkernels.so]], name, '
           '{ options = options }) end\n')
STALLS = f"lb.plugin [[{BUILD}/tests/libstalls.so]]"
# Long commands of the manual's, which other tests look at more closely.
LIBM_SURVEY = "run examples/libm.lua"
ASINF_SWEEP = ("check asin --type f32 --lib libm.so.6 --symbol asinf "
               "--max-ulp 1")


def untidy(name, abi="scalar"):
    """A kernel of plugins/untidy.c, for a suite."""
    return (f'lb.symbol([[{BUILD}/tests/libuntidy.so]], "{name}", "{abi}", '
            '{ label = "mine" })')


SPECS = f"{BUILD}/tests/libspecs.so"


def function(name, library=SPECS):
    """A case's `kernel` field for a scalar C function."""
    return f'kernel = lb.symbol([[{library}]], "{name}")'


def python(code, *words, more=""):
    """A case's `kernel` field that runs this code."""
    quoted = "".join(f', "{word}"' for word in words)
    return (f'kernel = lb.command {{ "{sys.executable}", "-c", '
            f"[[import sys\n{code}]]{quoted}, {more} }}")


def needs_cpu(flag):
    """The only kind of skip that CI accepts."""
    return unittest.skipUnless(
        flag in Path("/proc/cpuinfo").read_text().split(),
        f"this CPU lacks {flag}")


def files_up_to(size):
    """For preexec_fn: a write past this size fails, as on a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name)

    def lastbit(self, *words, status=0, **options):
        done = subprocess.run([BUILD / "lastbit", *words], cwd=self.dir,
                              capture_output=True, text=True,
                              errors="replace", **options)
        self.assertEqual(done.returncode, status,
                         done.stdout[-2000:] + done.stderr[-2000:])
        return done

    def quick_run(self):
        """Does as `lastbit run`, which CTest runs once for all the tests."""
        if "LASTBIT_QUICK_RUN" in os.environ:
            shutil.copytree(os.environ["LASTBIT_QUICK_RUN"],
                            self.dir / "lastbit-out")
        else:
            self.lastbit("run")

    def suite(self, text):
        (self.dir / "mine.lua").write_text(PRELUDE + text, encoding="utf-8")
        return "mine.lua"

    def write(self, name, text):
        data = text if isinstance(text, bytes) else text.encode()
        (self.dir / name).write_bytes(data)
        return name

    def table(self, name="summary.csv", out="lastbit-out"):
        with open(self.dir / out / name, newline="", encoding="utf-8",
                  errors="replace") as file:
            return list(csv.DictReader(file))

    def facts(self, out="lastbit-out"):
        return {row["key"]: row["value"] for row in self.table("run.csv", out)}

    def same_results(self, one, other):
        for name in RESULT_FILES:
            self.assertEqual((self.dir / one / name).read_bytes(),
                             (self.dir / other / name).read_bytes(), name)

    def snapshot(self, out="lastbit-out"):
        """The bytes of the files that the report lists as its own."""
        return {row["report_file"]:
                (self.dir / out / row["report_file"]).read_bytes()
                for row in self.table("contents.csv", out)}

    def lasting(self, out="lastbit-out"):
        """Those of its files that outlive a broken run."""
        return {name: data for name, data in self.snapshot(out).items()
                if name != "junit.xml"}

    def stall(self, *words, at, **options):
        """Starts a run, and returns once STALLS hangs at the input `at`."""
        run = subprocess.Popen(
            [BUILD / "lastbit", *words, "--jobs", "1"], cwd=self.dir,
            env={**os.environ, "STALL_AT": at}, text=True,
            stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options)
        self.addCleanup(run.__exit__, None, None, None)
        self.addCleanup(run.kill)
        while not (self.dir / "stalled").exists():
            self.assertIsNone(run.poll())
            time.sleep(0.01)
        (self.dir / "stalled").unlink()
        return run

    def rows(self, text, *flags, status=0):
        self.lastbit("run", self.suite(text), "--no-charts", *flags,
                     status=status)
        return self.table()

    def row(self, fields, *flags, status=0):
        [row] = self.rows(f'lb.case {{ name = "x", {fields} }}', *flags,
                          status=status)
        return row

    def check(self, row, **cells):
        self.assertEqual({name: row[name] for name in cells},
                         {name: str(cell) for name, cell in cells.items()},
                         row)
