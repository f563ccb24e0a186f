"""Runs the built program in a scratch folder, and reads its reports."""
import csv
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("LASTBIT_BUILD", ROOT / "build"))
RESULT_FILES = ["summary.csv", "worst.csv", "histogram.csv", "profile.csv"]
# One line, so that a test's own first line is line 2.
PRELUDE = ('local lb = require "lastbit"; local gen = lb.gen; '
           'local function bad(name, options) '
           f'return lb.plugin([[{BUILD}/tests/libkernels.so]], name, '
           '{ options = options }) end\n')


def has_avx2():
    return " avx2 " in Path("/proc/cpuinfo").read_text()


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

    def suite(self, text):
        (self.dir / "mine.lua").write_text(PRELUDE + text, encoding="utf-8")
        return "mine.lua"

    def table(self, name="summary.csv", out="lastbit-out"):
        with open(self.dir / out / name, newline="", encoding="utf-8",
                  errors="replace") as file:
            return list(csv.DictReader(file))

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
