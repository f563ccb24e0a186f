"""Sweeps of all 2^32 inputs."""
import platform
import unittest

from support import Case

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
