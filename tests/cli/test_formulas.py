"""Formulas, activations and mixed types, on every route."""
import shlex
import shutil
import struct

from support import BUILD, Case, python

LIBRARY = f"{BUILD}/tests/libformulas.so"
SILU = "x/(1 + exp(-x))"


def symbol(name):
    return f'kernel = lb.symbol([[{LIBRARY}]], "{name}")'


class Edges(Case):
    def test_the_edges_alone_catch_known_faults(self):
        for op, name, at, want in [
            ("gelu", "gelu_at_6", "0xc0c00000", "0xb1cb64b3"),
            ("softplus", "softplus_at_100", "0x42c80000", "0x42c80000"),
            ("pow", "pow_at_4", "0xc0800000 0x40000000", "0x41800000"),
            ("atan2", "atan2_at_inf", "0x7f800000 0x00000000", "0x3fc90fdb"),
        ]:
            self.row(f'op = "{op}", type = "f32", {symbol(name)}, '
                     'max_ulp = 1, inputs = gen.edges()', status=1)
            self.assertEqual([(row["input"], row["want"])
                              for row in self.table("worst.csv")
                              if row["fails"] == "true"], [(at, want)])

    def test_the_edges_hold_the_points_of_overflow_and_underflow(self):
        self.lastbit("export", self.suite(
            'lb.case { name = "x", op = "exp(x/7)", type = "f16", '
            'inputs = gen.edges() }'), "--out", "calls")
        data = (self.dir / "calls/000001/in0.bin").read_bytes()
        # 7 ln(65520) is 77.63, and 7 ln(2^-25) is -121.30.
        self.assertLessEqual({77.625, 77.6875, -121.25, -121.3125},
                             {x for x, in struct.iter_unpack("<e", data)})

    def test_the_edges_are_those_that_released_baselines_have(self):
        for op, inputs_id in [("gelu", "0xe32b07413bed43f1"),
                              ("ndtr", "0x41f3895b879472c1"),
                              ("mish", "0xdff0e8914a1ff964")]:
            self.check(self.row(f'op = "{op}", type = "f32", {symbol("silu")},'
                                'inputs = gen.edges()', status=1),
                       inputs_id=inputs_id)

    def test_a_contract_allows_nan_at_a_limit_and_nowhere_else(self):
        case = f'type = "f32", {symbol("silu")}, inputs = gen.edges(), '
        self.check(self.row(case + 'op = "silu", max_ulp = 1', status=1),
                   special=1, allowed=0)
        case += 'max_ulp = 1, contract = { limit = "nan" }, '
        self.check(self.row(case + 'op = "silu"'), special=0, allowed=1)
        self.check(self.row(case + 'op = "silu(x)"'), special=0, allowed=1)
        done = self.lastbit("run", self.suite(
            f'lb.case {{ name = "x", {case} op = "abs" }}'), status=2)
        self.assertIn("limit=nan can excuse nothing in abs", done.stderr)


class Routes(Case):
    def test_a_formula_is_checked_and_its_commands_replay(self):
        self.write("x.txt", "1\n-20\n3\n")
        self.lastbit("check", "-x*sigmoid(x)", "--type", "f32", "--lib",
                     LIBRARY, "--symbol", "silu", "--input", "x.txt", status=1)
        self.check(self.table()[0], op="'-x*sigmoid(x)", misrounded=3)
        words = shlex.split(self.table("worst.csv")[0]["replay"])
        self.assertIn("misrounded", self.lastbit(*words[1:]).stdout)
        self.lastbit("report", "lastbit-out")

    def test_the_text_is_part_of_a_rows_identity(self):
        case = (f'lb.case {{{{ name = "x", op = "{{}}", type = "f32", '
                f'{symbol("silu")}, max_ulp = 1, '
                'inputs = gen.uniform(-9, 9, 20000) }}')
        for shard, op in ("0/2", SILU), ("1/2", SILU), ("1/2", "silu(x)"):
            self.lastbit("run", self.suite(case.format(op)), "--shard", shard,
                         "--out", f"{shard[0]}{op == SILU}")
        self.lastbit("merge", "0True", "1True", "--out", "old", "--no-charts")
        self.check(self.table(out="old")[0], op=SILU, inputs=20000)
        self.assertIn("has changed", self.lastbit(
            "merge", "0True", "1False", "--out", "new", status=2).stderr)
        self.lastbit("run", "mine.lua", "--no-charts")
        self.assertNotEqual(self.table()[0]["inputs_id"],
                            self.table(out="old")[0]["inputs_id"])

    def test_what_cannot_be_decided_is_an_error(self):
        row = self.row('op = "sqrt(x)^2 + 2^-23", type = "f32", inputs = '
                       f'gen.values {{ 4, 2 }}, {symbol("silu")}', status=2)
        self.check(row, verdict="error")
        self.assertIn("input 0x40000000 (2) cannot be decided", row["note"])

    def test_a_faulty_formula_names_its_line_and_column(self):
        done = self.lastbit("run", self.suite(
            'lb.case { name = "x", op = "x + tnah(x)", type = "f32" }'),
            status=2)
        self.assertRegex(done.stderr, 'mine.lua:2: .*column 5: .*"tanh"')

    def test_a_parameter_reaches_the_reference_and_the_report(self):
        case = f'op = "elu", type = "f32", {symbol("half_elu")}, '
        case += "inputs = gen.edges(), max_ulp = 0.5001"
        self.check(self.row(case, status=1), params="alpha=1")
        self.check(self.row(case + ", alpha = 0.5"), params="alpha=0.5")
        self.assertIn("-0.5\n", self.lastbit(
            "explain", "elu", "--type", "f32", "--alpha", "0x1p-1",
            "-inf").stdout)
        for flag, text in ("--alpha", "1,5"), ("--beta", "1"):
            self.lastbit("explain", "elu", "--type", "f32", flag, text, "1",
                         status=2)

    def test_a_parameter_is_replayed(self):
        self.row(f'op = "leaky_relu", type = "f32", {symbol("silu")}, '
                 'negative_slope = 0.25, inputs = gen.values { -4 }', status=1)
        words = shlex.split(self.table("worst.csv")[0]["replay"])
        self.assertIn("0xbf800000  -1\n", self.lastbit(*words[1:]).stdout)

    def test_a_term_far_below_a_double_still_breaks_a_tie(self):
        self.lastbit("export", self.suite(
            'lb.case { name = "x", op = "add", type = "f64", to = "f32", '
            'inputs = { gen.fn(16384, function() return 2^120 + 2^96 end), '
            'gen.fn(16384, function() return 1e-300 end) } }'), "--out", "c")
        self.assertEqual((self.dir / "c/000001/golden.bin").read_bytes(),
                         struct.pack("<I", 0x7b800001) * 16384)

    def test_a_quotient_that_cancels_near_zero_is_screened(self):
        self.row(f'op = "(1 - cos(x))/x^2", type = "f32", {symbol("silu")}, '
                 'inputs = gen.bit_range(0x20000000, 0x2000ffff)', status=1)
        self.assertLess(int(self.table("timing.csv")[0]["mpfr_calls"]), 1000)

    def test_a_command_gets_three_inputs_of_their_own_types(self):
        code = ("import numpy as n\n"
                "x, y, z = map(n.load, sys.argv[1:4])\n"
                "n.save(sys.argv[4], x.astype('f8') * y + z)")
        row = self.row(
            'op = "fma", type = { "f16", "i8", "f32" }, to = "f64", inputs = {'
            'lb.tensor({ 3, 1, 1 }, gen.uniform(-9, 9, 3)), '
            'lb.tensor({ 4, 1 }, gen.edges()), '
            'lb.tensor({ 5 }, gen.uniform(1, 2, 5)) }, ' + python(
                code, "{in0}", "{in1}", "{in2}", "{out}",
                more='format = "npy"'))
        self.check(row, inputs=60, type="f16,i8,f32", params="to=f64")

    def test_a_dump_has_its_inputs_in_the_columns_x_and_y(self):
        self.write("t.csv", "x,y,result\n3,4,5\n5,12,13.5\n")
        self.lastbit("check", "hypot", "--type", "f16", "--to", "f32",
                     "--input", "t.csv", "--input", "t.csv", "--output",
                     "t.csv", "--no-charts", status=1)
        self.check(self.table()[0], misrounded=1, max_ulp="524288.000")

    def test_an_export_comes_back(self):
        self.lastbit("export", self.suite(
            'lb.case { name = "x", op = "x*y - z/3", type = "i16", to = "f32",'
            ' inputs = gen.cross(gen.values { 2 }, gen.values { 5 }, '
            'gen.values { 3, 6 }) }'), "--out", "calls")
        [call] = self.table("manifest.csv", "calls")
        golden = self.dir / "calls" / call["golden"]
        self.assertEqual(struct.unpack("<2f", golden.read_bytes()), (9, 8))
        shutil.copy(golden, self.dir / "calls" / call["out"])
        self.lastbit("check", "calls", "--no-charts")

    def test_a_function_is_never_given_an_integer_zero_divisor(self):
        row = self.row('op = "fmod", type = "i32", inputs = gen.edges(), '
                       + symbol("remainder_of"))
        self.assertEqual(int(row["allowed"]) ** 2, int(row["inputs"]))

    def test_types_that_make_no_sense_are_refused(self):
        for words, cause in [
            ("gelu --type i32 1", "gelu takes f16"),
            ("x+1 --type c64 1 1", "not c64"),
            ("div --type c64,f32 1 1 1", "cannot mix"),
            ("exp --type f32,f16 1", "has 1 input"),
            ("fma --type f32,f16 1 1 1", "one for each"),
        ]:
            self.assertIn(cause, self.lastbit("explain", *words.split(),
                                              status=2).stderr)
