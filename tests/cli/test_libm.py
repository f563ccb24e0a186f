"""examples/libm.lua."""
from support import BUILD, LIBM_SURVEY, ROOT, Case

SURVEY = ROOT / "examples/libm.lua"
FUNCTIONS = ("exp exp2 expm1 log log2 log10 log1p sqrt rsqrt cbrt sin cos tan "
             "asin acos atan sinh cosh tanh erf erfc erfinv exp10 asinh acosh "
             "atanh sinpi cospi lgamma tgamma pow atan2 hypot fmod fma"
             ).split()


class Survey(Case):
    def survey(self, *flags, status=0):
        self.lastbit("run", SURVEY, "--no-charts", *flags, status=status)
        return self.table()

    def test_the_systems_libm_gets_one_row_for_each_function_and_type(self):
        (self.dir / "examples").symlink_to(ROOT / "examples")
        self.assertIn(" ULP", self.lastbit(*LIBM_SURVEY.split()).stdout)
        rows = self.table()
        self.assertCountEqual(
            [row["case"] for row in rows],
            [f"libm/{t}/{op}" for t in ("f32", "f64") for op in FUNCTIONS])
        for row in rows:
            if row["op"] == "erfinv":
                self.check(row, verdict="skip")
            elif row["op"] in ("sqrt", "fmod", "fma"):  # as IEEE 754 demands
                self.check(row, verdict="pass", misrounded=0)
            elif row["op"] not in ("rsqrt", "sinpi", "cospi"):  # C23 adds
                self.check(row, verdict="pass")
                self.assertGreater(float(row["max_ulp"]), 0.49, row)

    def test_a_nightly_run_has_the_same_rows_and_sweeps_f32(self):
        for level, count in (("quick", "524,"), ("nightly", "4,294,967,296")):
            listed = self.lastbit("list", SURVEY, "--level", level).stdout
            self.assertIn("\n70 cases", listed)
            self.assertRegex(listed, f"libm/f32/exp +{level} +{count}")

    def test_another_library_with_its_own_names_and_budget(self):
        flags = ["-D", "lib=libsleef.so.3", "-D", "f32=Sleef_%sf4_u10", "-D",
                 "f64=", "-D", "abi=v128", "--filter", "*/exp"]
        [row] = self.survey(*flags, "-D", "max_ulp=1")
        self.check(row, kernel="Sleef_expf4_u10", verdict="pass")
        self.survey(*flags, "-D", "max_ulp=0.5", status=1)

    def test_a_library_gets_no_credit_for_the_libm_that_it_links(self):
        rows = self.survey("-D", f"lib={BUILD}/tests/libkernels.so", status=2)
        self.assertEqual({row["verdict"] for row in rows}, {"skip"})

    def test_a_missing_library_is_an_error(self):
        [row] = self.survey("-D", "lib=libnone.so", "--filter", "libm/f32/exp",
                            status=2)
        self.check(row, verdict="error")

    def test_a_spelling_needs_a_place_for_the_name(self):
        done = self.lastbit("list", SURVEY, "-D", "f32=expf", status=2)
        self.assertIn("-D f32=expf: write %s where", done.stderr)
