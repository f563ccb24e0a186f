"""The benchmark's output, in its short mode. Nothing here depends on speed."""
import collections
import ctypes.util
import os
import subprocess
import sys
import unittest
import xml.etree.ElementTree as ET

from support import BUILD, ROOT, Case


class Benchmark(Case):
    def benchmark(self, *words, status=0, python=(), **options):
        done = subprocess.run(
            [sys.executable, "-B", *python,
             ROOT / "tools/benchmark/kernels.py", "--short", "--build", BUILD,
             "--out", self.dir / "out", *words],
            capture_output=True, text=True, **options)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def cases(self):
        return {row["case"]: row for row in self.table("kernels.csv", "out")}

    def labels(self):
        svg = ET.parse(self.dir / "out/kernels.svg")
        return {"".join(text.itertext()).strip()
                for text in svg.findall(".//{*}text")}

    def test_every_kernel_is_timed_and_judged(self):
        printed = self.benchmark().stdout
        cases = self.cases()
        counts = collections.Counter(name.split("/")[0] for name in cases)
        self.assertEqual([counts[op] for op in (
            "asin", "ndtri", "cast", "round", "div", "pack", "unpack", "mx")],
            [7, 2, 125, 15, 11, 18, 18, 12])
        for name, row in cases.items():
            self.assertGreater(float(row["ns"]), 0, name)
            self.assertIn(f"| {row['group']} |", printed)
            if row["verdict"] == "skip":
                continue
            ratio = float(row["ratio"])
            self.assertAlmostEqual(
                ratio * float(row["ns"]) / float(row["peer_ns"]), 1, 4, name)
            target = float(row["target"] or ratio)
            if abs(ratio / target - 1) > 1e-4:  # the cell is rounded
                self.check(row, verdict="met" if ratio > target else "missed")
                self.assertEqual(f"Missed: {name} " in printed, ratio < target)
        self.assertTrue(800 < float(cases["asin/3510/sleef"]["max_ulp"]) < 937)
        self.assertTrue(0.49 < float(cases["ndtri/tuned"]["max_ulp"]) <= 0.5)
        for name in "div/i32", "div/i8", "scalar/i64/-100":
            self.check(cases[name], max_ulp=0, peer_max_ulp=0)
        self.assertLessEqual({"Asin, f32", "Ndtri, f32", "3510-cann9.2",
                              "tuned", "Div, c128", "NumPy"}, self.labels())

    @unittest.skipUnless(ctypes.util.find_library("sleef") and
                         ctypes.util.find_library("Rmath"), "needs the peers")
    def test_peers_are_within_their_published_bounds(self):
        self.benchmark("--filter", "asin/*/sleef", "--filter", "ndtri/tuned")
        errors = {row["peer"]: float(row["peer_max_ulp"])
                  for row in self.cases().values()}
        self.assertTrue(0.49 < errors["R qnorm"] < 0.501 < errors["SLEEF u10"]
                        < 1 < errors["SLEEF u35"] < 3.5, errors)
        self.assertLessEqual(set(errors), self.labels())

    def test_absent_peers_are_skipped_with_a_reason(self):
        printed = self.benchmark(
            "--filter", "asin/tuned/sleef", "--filter", "ndtri/3510",
            "--filter", "div/f32", "--peer", "sleef=libabsent.so",
            "--peer", "rmath=libm.so.6", python=["-S", "-E"]).stdout
        packages = ["libsleef-dev", "r-mathlib", "python3-numpy"]
        for row, package in zip(self.cases().values(), packages, strict=True):
            self.check(row, verdict="skip", peer_ns="", ratio="")
            self.assertIn(package, row["note"])
            self.assertIn(row["note"], printed)
        self.assertIn("tuned", self.labels())
        self.assertNotIn("SLEEF u10", self.labels())

    def test_the_table_needs_no_gnuplot(self):
        done = self.benchmark("--filter", "ndtri/tuned",
                              env={**os.environ, "PATH": str(self.dir)})
        self.assertIn("No chart: gnuplot is not installed", done.stdout)
        self.assertEqual(list(self.cases()), ["ndtri/tuned"])

    def test_bad_requests_exit_2(self):
        for words, message in ((["--filter", "x"], "no case matches"),
                               (["--isa", "mmx"], "no instruction set mmx"),
                               (["--build", "none"], "libtimed.so")):
            self.assertIn(message, self.benchmark(*words, status=2).stderr)
