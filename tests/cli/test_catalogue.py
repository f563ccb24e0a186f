"""The catalogue's functions on every route, and where z is hard to place."""
import math
import shutil
import struct

from support import BUILD, Case

PLUGIN = f"plugin:{BUILD}/tests/libkernels.so:libm"


class Figures(Case):
    """Expected figures follow from each function's asymptotic form."""

    def constant(self, op, type_, x, y, terms="max_ulp = 1e9", status=0):
        return self.row(
            f'op = "{op}", type = "{type_}", inputs = gen.values {{ {x} }}, '
            f'kernel = bad("constant", {{ give = "{y:#x}" }}), {terms}',
            status=status)

    def test_a_tiny_error_has_its_digits_down_to_the_least(self):
        one = 0x3ff0000000000000
        for type_, x, y, want in [
                ("f16", 60, 0x3c00, 2 * math.exp(-120)),
                ("f32", 173, 0x3f800000, 2 * math.exp(-346)),
                ("f32", 173.5, 0x3f800000, 0),
                ("f64", 300, one, 2 * math.exp(-600)),
                ("f64", 1e300, one, 0)]:
            row = self.constant("tanh", type_, x, y)
            for column in ("max_abs", "rmse"):
                self.assertEqual(float(row[column]), float(f"{want:.5e}"), row)

    def test_much_smaller_errors_add_nothing_to_a_mean(self):
        for type_, one in (("f32", 0x3f800000), ("f64", 0x3ff0000000000000)):
            row = self.constant("tanh", type_, "40" + ", 100" * 999, one)
            self.check(row, mean_rel=f"{2e-3 * math.exp(-80):.6g}")

    def test_the_side_of_a_limit_decides_the_unit_and_the_last_digit(self):
        # From the limit itself, each error would be a tie in its last digit:
        # 255.9921875, 255.9765625, 256.0234375 and 128.0078125.
        for op, x, y, ulps in [("tanh", 1e30, 0x3800, "255.992187"),
                               ("erf", 1e30, 0x38c0, "255.976562"),
                               ("expm1", -1e30, 0x38c0, "256.023437"),
                               ("cosh", 1e-30, 0xb880, "128.007813")]:
            self.check(self.constant(op, "bf16", x, y), max_ulp=ulps)

    def test_a_tolerance_beside_a_value_below_mpfrs_range(self):
        terms = "tolerance = { atol = 0x1p-149 }"
        self.constant("exp", "f32", -3e38, 0x00000001, terms)
        self.constant("exp", "f32", -3e38, 0x80000001, terms, status=1)
        self.constant("exp", "f32", -3e38, 0, "tolerance = { rtol = 1e-3 }")

    def test_a_tolerance_that_a_rational_value_meets_exactly(self):
        self.constant("rsqrt", "f32", 25, 0x3e800000,
                      "tolerance = { rtol = 0.25 }")
        self.constant("rsqrt", "f32", 25, 0x3e800001,
                      "tolerance = { rtol = 0.25 }", status=1)

    def test_wrong_specials_fail_any_budget(self):
        for op, x, y in [("exp", 3e38, 0x7f7fffff), ("exp", -3e38, 0x80000000),
                         ("rsqrt", '"-0"', 0x7f800000), ("log", 1, 1 << 31)]:
            self.check(self.constant(op, "f32", x, y, status=1), special=1)

    def test_one_step_is_found_in_each_kind_of_cell(self):
        for op, at in [("tanh", 0x60001234), ("exp", 0xe0001234),
                       ("exp", 0x60001234), ("cos", 0x20001234)]:
            row = self.row(
                f'op = "{op}", type = "f32", kernel = bad("planted", '
                f'{{ at = {at} }}), inputs = gen.around("{at:#x}", 1 << 20)',
                status=1)
            self.check(row, misrounded=1, worst_input=f"{at:#x}")


class Routes(Case):
    def test_a_case_needs_a_kernel_of_its_own(self):
        done = self.lastbit("run", self.suite(
            'lb.case { name = "x", op = "erf", type = "f32", '
            'inputs = gen.edges() }'), status=2)
        self.lastbit("export", "mine.lua", "--out", "trip")
        self.lastbit("run", "mine.lua", "--no-charts", "--max-ulp", "1",
                     f"--kernel=plugin:{BUILD}/tests/libkernels.so:planted")
        self.assertIn('mine.lua:2: case "x": erf has no built-in kernel',
                      done.stderr)

    def test_explain(self):
        for words, text in {
            "erfinv --type f64 0.5": "0.476936276204469873381418353643",
            "tanh --type f32 100": "just below 1\n",
            "exp --type f32 1e-45": "just above 1\n",
            "exp --type f32 3e38": "finite, and beyond 2.09e+323228496",
            "exp --type f32 -3e38": "between 0 and 2.39e-323228497",
            "exp2 --type f16 -25": "  a tie",
            "sqrt --type f32 9 --kernel " + PLUGIN: "0.000000 ULP, right",
        }.items():
            self.assertIn(text, self.lastbit("explain", *words.split()).stdout)

    def test_list_marks_what_mpfr_judges_singly(self):
        lines = self.lastbit("list", self.suite('''
            for _, type in ipairs { "f16", "f32", "f64", "c64", "c128" } do
              for _, n in ipairs { 1000, 1 << 24 } do
                lb.case { name = type .. "/" .. n, type = type,
                  op = type:find "c" and "div" or "sin",
                  inputs = gen.random_bits(n), kernel = bad "libm" }
              end
            end''')).stdout.splitlines()
        self.assertEqual([line.split()[1] for line in lines if "slow" in line],
                         ["c128/16777216"])
        self.assertRegex(self.lastbit("list", "--ops").stdout,
                         r"erfinv +reference: f16 bf16 f32 f64.*\n.*outside")

    def test_a_dump(self):
        (self.dir / "x.bin").write_bytes(struct.pack("<2e", 8, 27))
        (self.dir / "y.bin").write_bytes(struct.pack("<2e", 2, 3 + 2**-8))
        self.lastbit("check", "cbrt", "--type", "f16", "--input", "x.bin",
                     "--output", "y.bin", "--no-charts", status=1)
        self.check(self.table()[0], misrounded=1, max_ulp="2.000000")

    def test_an_export_comes_back(self):
        self.lastbit("export", self.suite(
            'lb.case { name = "x", op = "log2", type = "f32", '
            'inputs = gen.values { 8, 0, 0x1p-149 }, kernel = bad "libm" }'),
            "--out", "calls")
        [call] = self.table("manifest.csv", "calls")
        golden = self.dir / "calls" / call["golden"]
        self.assertEqual(struct.unpack("<3f", golden.read_bytes()),
                         (3, -math.inf, -149))
        shutil.copy(golden, self.dir / "calls" / call["out"])
        self.lastbit("check", "calls", "--no-charts")
