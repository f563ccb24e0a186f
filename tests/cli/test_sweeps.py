"""Sweeps of all 2^32 inputs."""
import platform
import unittest

from support import Case, has_avx2

GLIBC = platform.libc_ver()[1]


class Sweeps(Case):
    @unittest.skipUnless(
        platform.machine() == "x86_64" and "2.35" <= GLIBC <= "2.39",
        "the published figures are for another libm")
    def test_glibc_asinf_has_its_published_figures(self):
        row = self.row('op = "asin", type = "f32", inputs = gen.all(), '
                       'kernel = lb.symbol("libm.so.6", "asinf"), max_ulp = 1')
        self.check(row, inputs=2**32, max_ulp="0.897694", misrounded=4581700,
                   worst_input="0x3f0063e6", special=0)

    @unittest.skipUnless(has_avx2(), "needs AVX2")
    def test_sleef_asinf_has_its_known_error(self):
        self.lastbit("check", "asin", "--type", "f32", "--max-ulp", "1",
                     "--lib", "libsleef.so.3", "--symbol",
                     "Sleef_asinf8_u10avx2", "--abi", "v256", "--no-charts")
        self.check(self.table()[0], inputs=2**32, max_ulp="0.776764")

    def test_one_step_at_one_input_is_found_and_named(self):
        rows = self.rows('''
            for _, op in ipairs { "asin", "ndtri", "cast" } do
              lb.case { name = op, op = op, type = "f32", inputs = gen.all(),
                to = op == "cast" and "bf16" or nil,
                kernel = bad("planted", { at = 0x2b5d1c37 }) }
            end''', status=1)
        self.assertEqual(len(rows), 3)
        for row in rows:
            self.check(row, verdict="fail", inputs=2**32, misrounded=1,
                       worst_input="0x2b5d1c37", max_steps=1)
