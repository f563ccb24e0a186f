"""Sweeps of all 2^32 inputs."""
import platform
import struct
import unittest

from support import ASINF_SWEEP, Case, needs_cpu

GLIBC = platform.libc_ver()[1]


class Sweeps(Case):
    # With AVX2 comes FMA, which glibc's expf and logf use where they find it.
    @needs_cpu("avx2")
    @unittest.skipUnless("2.35" <= GLIBC <= "2.39",
                         "the published figures are for another libm")
    def test_glibc_has_its_published_figures(self):
        for op, max_ulp, at, misrounded in [
                ("asin", "0.897694", "0x1.00c7ccp-1", 4581700),
                ("exp", "0.501637", "-0x1.ce651ep-8", 170648),
                ("log", "0.817664", "0x1.060106p+0", 416908)]:
            done = self.lastbit(*ASINF_SWEEP.replace("asin", op).split())
            self.assertIn(" ULP", done.stdout)
            [row] = self.table()
            bits = struct.pack(">f", float.fromhex(at)).hex()
            self.check(row, inputs=2**32, max_ulp=max_ulp, special=0,
                       misrounded=misrounded, worst_input="0x" + bits)

    @unittest.skipUnless("2.35" <= GLIBC <= "2.39", "for another libm")
    def test_glibc_has_its_published_figures_for_the_inverse_hyperbolics(self):
        for op, max_ulp, misrounded in [("asinh", "1.778085", 619608176),
                                        ("acosh", "2.000190", 243413455),
                                        ("atanh", "1.722306", 52062348)]:
            row = self.row(f'op = "{op}", type = "f32", inputs = gen.all(), '
                           f'kernel = lb.symbol("libm.so.6", "{op}f"), '
                           'max_ulp = 3')
            self.check(row, max_ulp=max_ulp, misrounded=misrounded, special=0)

    @needs_cpu("avx2")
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

    def test_one_step_is_found_in_every_form_of_piece(self):
        """A cubic, a line, and stairs."""
        cases = [("asin", "f32", "nil", 0x3f123457),
                 ("asin", "f32", "nil", 0x9e123457),
                 ("cast", "i32", '"f32"', 0x87654321),
                 ("cast", "f32", '"i64"', 0xdd123457),
                 ("floor", "f32", "nil", 0x4a123457)]
        rows = self.rows("".join(
            f'''lb.case {{ name = "{at:x}", op = "{op}", type = "{type}",
                 to = {to}, kernel = bad("planted", {{ at = {at} }}),
                 inputs = gen.bit_range({at >> 26 << 26}, {at | 2**26 - 1}) }}
            ''' for op, type, to, at in cases), status=1)
        self.assertEqual(len(rows), len(cases))
        for row in rows:
            self.check(row, verdict="fail", misrounded=1,
                       worst_input="0x" + row["case"])

    def test_a_broken_call_is_found_in_a_sweep(self):
        for kernel, words in (("scribbles", "changed its input 0"),
                              ("skips", "unwritten, in a call with shape "
                                        "8192, at input 0x40123457")):
            row = self.row('op = "asin", type = "f32", kernel = '
                           f'bad("{kernel}", {{ at = 0x40123457 }}), '
                           'inputs = gen.bit_range(0x40000000, 0x40ffffff)',
                           status=1)
            self.check(row, verdict="fail", broken="true")
            self.assertIn(words, row["note"])
