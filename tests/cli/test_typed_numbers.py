"""Formulas in --range, counts such as 1e5, and the kernels that list shows."""
from support import BUILD, Case

FABS = ["check", "abs", "--lib=libm.so.6", "--no-charts"]


class TypedNumbers(Case):
    def inputs(self, *flags, kind="f32"):
        self.lastbit(*FABS, f"--type={kind}", *flags,
                     "--symbol=fabs" + "f" * (kind == "f32"))
        return self.table()[0]["inputs_id"]

    def refusal(self, *flags):
        return self.lastbit(*FABS, "--type=f32", "--symbol=fabsf", *flags,
                            status=2).stderr

    def test_an_end_of_a_range_is_worked_out_exactly_and_rounded_once(self):
        for kind, formulas, bits in (
                ("f32", "-pi:pi", "0xc0490fdb:0x40490fdb"),
                ("f32", "2^-10:1/3", "0x3a800000:0x3eaaaaab"),
                ("f32", "1 + 2^-24 : 1 + 2^-24 + 2^-900",
                 "0x3f800000:0x3f800001"),
                ("f32", "1 - 1:min(sqrt(4), 3)", "0:2"),
                ("f64", "0.1 + 0.2:exp(1)", "0.3:0x4005bf0a8b145769")):
            self.assertEqual(*(self.inputs("--range", it, "--samples=50",
                                           kind=kind)
                               for it in (formulas, bits)), formulas)
        self.assertNotEqual(self.inputs("--range=0:1", "--samples=50"),
                            self.inputs("--range=0:2", "--samples=50"))

    def test_a_bad_end_is_named(self):
        for ends, words in (("0:x+1", "formula of constants"),
                            ("0:tau", "formula of constants"),
                            ("0:2*", '"2*" is not a number, nor a formula'),
                            ("0:2^200", "2^200 does not fit f32"),
                            ("0:0xfffffffff", "do not fit f32"),
                            ("0:erf(erfinv(0.5))-0.5", "cannot be decided"),
                            ("pi:3", "--range pi:3")):
            self.assertIn(words, self.refusal("--range", ends))

    def test_a_count_may_have_an_exponent(self):
        for typed, plain in (("1e3", 1000), ("2.5E+2", 250), ("2^7", 128),
                             ("300.0", 300)):
            self.assertEqual(*(self.inputs(f"--samples={it}", f"--seed={it}",
                                           f"--batch={it}", "--jobs=1e0")
                               for it in (typed, plain)))
        for bad in ("1.5", "1.25e1", "1e-1", "1e", "2^", "1e30", "-1", "e3",
                    "1.00000000000000000001"):
            self.assertIn("--samples takes a whole number",
                          self.refusal("--samples", bad))
        self.assertIn("--seed takes", self.refusal("--seed=2^64"))

    def test_so_may_sizes(self):
        for sizes in "n=1000 lead=2x3", "n=1e3 lead=2e0x3":
            self.lastbit("check", "sum", "--type=f32", "--families=normal",
                         "--sizes", sizes, "--no-charts", "--kernel",
                         f"plugin:{BUILD}/tests/libover_rows.so", status=1)
            self.assertIn("with n=1000 lead=2x3", self.table()[0]["note"])

    def test_list_names_no_kernel_that_an_op_lacks(self):
        self.suite('''
            lb.case { name = "a", op = "exp", type = "f32",
              inputs = gen.edges() }
            lb.case { name = "b", op = "sinpi", type = "bf16",
              standard = "vulkan", inputs = gen.edges() }
            lb.case { name = "c", op = "asin", type = "f32",
              inputs = gen.edges() }''')
        for flags in [], ["--kernel=3510"]:
            lines = self.lastbit("list", "mine.lua", *flags).stdout.split("\n")
            self.assertEqual(["3510" in it for it in lines[1:4]],
                             [False, False, True], lines)
