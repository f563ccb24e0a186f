"""An input is decided unless the verdict depends on what is in doubt."""
import shutil

import numpy

from support import Case, function

SLOPE = "ndtr(x) + x*exp(-x^2/2)/sqrt(2*pi)"
SAME = "sqrt(x)^2"  # x itself, but only by an identity
ABS = function("fabsf", "libm.so.6")
ULP = 2.0**-23


class Doubt(Case):
    def judge(self, op, inputs, results, *flags, status=0, dtype="float32"):
        """The row, which the screens and MPFR alone must agree on."""
        numpy.save(self.dir / "x.npy", numpy.array(inputs, "float32"))
        numpy.save(self.dir / "y.npy", numpy.array(results, dtype))
        for out, more in ("mpfr", ["--oracle=mpfr"]), ("lastbit-out", []):
            shutil.rmtree(self.dir / out, ignore_errors=True)
            self.lastbit("check", op, "--type=f32", "--input=x.npy",
                         "--output=y.npy", "--no-charts", "--out", out, *more,
                         *flags, status=status)
        row = self.table()[0]
        self.check(self.table(out="mpfr")[0], **{
            key: row[key] for key in ("verdict", "max_ulp", "misrounded")})
        return row

    def undecided(self, *arguments, **options):
        row = self.judge(*arguments, status=2, **options)
        self.check(row, verdict="error")
        self.assertIn("cannot be decided", row["note"])

    def test_a_right_result_has_no_error(self):
        x = [2.0**-149, 3 * 2.0**-149, 2.0**-126, 2, 3, 2.0**127]
        for op, inputs, results in [
                (SLOPE, [38656, 3e38], [1, 1]), (SAME, x, x),
                ("sin(x)^2 + cos(x)^2", [3, -1e9], [1, 1]),
                (f"{SAME} * 2^-200", [2], [0]),
                (f"{SAME} * 2^200", [2], [numpy.inf])]:
            self.check(self.judge(op, inputs, results), max_ulp="0.000000",
                       misrounded=0)

    def test_a_wrong_result_is_weighed_in_both_units(self):
        for op, x in (SLOPE, 38656), (f"{SAME}/2", 2):
            self.check(self.judge(op, [x], [1 + ULP], "--max-ulp=3"),
                       max_ulp="2.000000", misrounded=1)
            self.judge(op, [x], [1 + ULP], "--max-ulp=0.9", status=1)
            self.judge(op, [x], [1 + ULP], status=1)
            self.judge(op, [x], [numpy.nan], "--max-ulp=3", status=1)
            self.judge(op, [x], [1 - ULP / 2], "--max-ulp=1")
            self.undecided(op, [x], [1 + ULP], "--max-ulp=1.5")

    def test_a_side_that_precision_shows_is_used(self):
        for sign, ulps in ("+", "1.000000"), ("-", "2.000000"):
            self.check(self.judge(f"{SAME}/2 {sign} 2^-2000", [2], [1 + ULP],
                                  "--max-ulp=3"), max_ulp=ulps)
        self.judge(f"{SAME} - x - 2^-2000", [2], [-0.0])
        self.judge(f"{SAME} - x - 2^-2000", [2], [0.0], status=1)
        self.judge(SLOPE, [-38656], [0.0], status=1)

    def test_a_zero_of_unknown_sign_takes_either(self):
        for op, x in [(f"{SAME} - x", 2), (f"0 * ({SAME} - x)", 2),
                      (f"{SLOPE} - 1", 1e9)]:
            for mode in "rint", "trunc":
                self.check(self.judge(op, [x, x], [0.0, -0.0], "--mode", mode),
                           misrounded=0, allowed=0)
            self.judge(op, [x], [2.0**-149], status=1)
        self.judge(f"{SAME} - x", [2], [0], "--to=i32", dtype="int32")

    def test_a_figure_on_a_tie_of_its_last_digit(self):
        x = 2 + 2.0**-9 / 128
        self.check(self.judge(SAME, [x], [2], "--to=f16", dtype="float16"),
                   max_ulp="0.007812")

    def test_what_matters_is_an_error(self):
        self.undecided(SLOPE, [38656], [1], "--mode=floor")
        self.undecided(SAME, [3], [3], "--mode=ceil")
        self.undecided(f"{SAME} - x", [2], [0], "--mode=ceil")
        self.undecided(f"{SAME} - x", [2], [0], "--to=bool", dtype="bool")
        self.undecided(f"{SAME} + 2^-23", [2], [2])
        self.undecided(SAME, [3], [3 + 2 * ULP], "--max-ulp=1")
        self.undecided(f"{SAME} * 2^-127", [2], [0],
                       "--contract=flush=outputs")

    def test_an_underflow_flag_matters_among_subnormals(self):
        case = f'op = "{SAME}", type = "f32", {ABS}, flags = true, inputs = '
        self.row(case + "gen.values { 2, 3, 2^-126 }")
        self.check(self.row(case + "gen.values { 3 * 2^-149 }", status=2),
                   verdict="error")

    def test_a_region_excuses_what_cannot_be_decided(self):
        for op, mode in (SAME, "floor"), (f"{SAME} + 2^-23", "rint"):
            flags = ["--mode", mode, "--spec=where=x<4|any=true; max_ulp=9"]
            self.check(self.judge(op, [2, 3, 4], [42, 42, 4], *flags),
                       allowed=2)
            self.judge(op, [2, 4], [42, 42], *flags, status=1)
        self.undecided(SAME, [2, 5], [2, 5], "--mode=floor", flags[-1])

    def test_the_screens_leave_no_side_to_chance(self):
        x = numpy.linspace(1e5, 1.001e5, 1 << 14)
        y = numpy.ones(x.size)
        y[-1] += ULP
        self.check(self.judge(SLOPE, x, y, "--max-ulp=3"), max_ulp="2.000000",
                   misrounded=1)
        self.undecided(SLOPE, x, y, "--max-ulp=1.5")

    def test_a_sweep_needs_few_calls_of_mpfr(self):
        for op, ends in [(f"x * ({SLOPE})", "1e6, 3e6"),
                         (f"x * ({SLOPE})", "1e30, 3e30"),
                         (f"-({SLOPE})", "-3e6, -1e6")]:
            kernel = ABS if op[0] == "x" else function("expf", "libm.so.6")
            row = self.row(f'op = "{op}", type = "f32", {kernel}, '
                           f"inputs = gen.range({ends})")
            self.check(row, misrounded=0)
            self.assertLess(int(self.table("timing.csv")[0]["mpfr_calls"]),
                            int(row["inputs"]) / 1000)

    def test_an_export_has_what_is_decided_or_excused(self):
        def export(spec, out, status):
            return self.lastbit("export", self.suite(
                f'lb.case {{ name = "x", op = "{SAME} + 2^-23", type = "f32", '
                f"inputs = gen.values {{ 2, 8 }}, {ABS}, {spec} }}"),
                "--out", out, status=status)
        self.assertIn("cannot be decided", export("", "refused", 2).stderr)
        export('spec = { { where = "x < 4", any = true }, { max_ulp = 1 } }',
               "e", 0)
        golden = self.table("manifest.csv", "e")[0]["golden"]
        numpy.testing.assert_array_equal(
            numpy.fromfile(self.dir / "e" / golden, "float32"), [numpy.nan, 8])

    def test_explain_claims_no_side(self):
        text = self.lastbit("explain", SLOPE, "--type=f16", "38656").stdout
        self.assertIn("1, to within", text)
        self.assertNotIn("below", text)
        text = self.lastbit("explain", f"{SAME} - x", "--type=f32", "2").stdout
        self.assertIn("of either sign", text)

    def test_explain_needs_no_exact_value_where_any_result_will_do(self):
        spec = "where=x<4|any=true; max_ulp=9"
        words = [SAME, "--type=f32", "--mode=floor", f"--spec={spec}"]
        kernel = ["--lib=libm.so.6", "--symbol=fabsf"]
        self.assertIn("takes any result",
                      self.lastbit("explain", *words, "3").stdout)
        for place in [], ["--range=3:3", "--label=fabsf", "--position=0",
                          f"--case={SAME}/f32/range"]:
            self.assertIn("allowed: region 1", self.lastbit(
                "explain", *words, *kernel, *place, "3").stdout)
        self.assertIn("cannot be decided",
                      self.lastbit("explain", *words, "5", status=2).stderr)
