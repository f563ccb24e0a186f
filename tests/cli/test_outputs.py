"""Ops with named inputs and several outputs, through every route."""
import csv
import math
import shlex
import struct

from support import BUILD, Case, python

LIBRARY = f"{BUILD}/tests/liboutputs.so"
ROPE = "(a, b, c, s) -> a*c - b*s, a*s + b*c"
ADAM = """(p, g, m, v) ->
    m1 = 0.9*m + 0.1*g;  v1 = 0.999*v + 0.001*g^2;
    p - lr*m1/(sqrt(v1) + 1e-8), m1, v1"""
STEP = (f'op = [[{ADAM}]], type = "f32", params = {{ lr = 1e-3 }}, '
        'max_ulp = 1')
DRAWN = "inputs = gen.uniform(1, 2, 5000)"


def symbol(name, abi="scalar", library=LIBRARY):
    return f'lb.symbol([[{library}]], "{name}", "{abi}")'


def adam(fault="none", label="adam"):
    return (f'lb.plugin([[{LIBRARY}]], {{ label = "{label}", '
            f'options = {{ fault = "{fault}" }} }})')


def floats(*values):
    return struct.pack(f"{len(values)}f", *values)


class Outputs(Case):
    def judge(self, fields, *flags, status=0):
        rows = self.rows(f'lb.case {{ name = "x", {fields} }}', *flags,
                         status=status)
        return {row["case"].removeprefix("x:"): row for row in rows}

    def verdicts(self, fields, *flags, status=0):
        return {name: row["verdict"] for name, row
                in self.judge(fields, *flags, status=status).items()}

    def refused(self, fields, words):
        suite = self.suite(f'lb.case {{ name = "x", {fields} }}')
        self.assertIn(words, self.lastbit("run", suite, status=2).stderr)


class Suites(Outputs):
    def test_rope_in_bf16(self):
        rows = self.judge(
            f'op = "{ROPE}", type = "bf16", kernel = {symbol("rope_bf16")}, '
            'max_ulp = 1, max_abs = "2^-8 * hypot(a, b)", '
            'inputs = gen.uniform(-1, 1, 100000)')
        self.assertEqual(list(rows), ["0", "1"])
        for row in rows.values():
            self.check(row, verdict="pass", inputs=100000)
            self.assertEqual(len(row["worst_input"].split()), 4)

    def test_rope_in_each_abi(self):
        kernels = ", ".join([symbol("rope"), symbol("rope_array", "array"),
                             symbol("rope_vector", "v128")])
        rows = self.rows(f'lb.case {{ name = "x", op = "{ROPE}", type = "f32",'
                         f' kernel = {{ {kernels} }}, max_ulp = 1, inputs = '
                         'gen.uniform(-1, 1, 1001) }')
        self.assertEqual([(it["case"], it["verdict"]) for it in rows],
                         [("x:0", "pass")] * 3 + [("x:1", "pass")] * 3)

    def test_outputs_in_the_wrong_order_fail(self):
        self.assertEqual(self.verdicts(
            'op = "(a, b, c, s) -> a*s + b*c, a*c - b*s", type = "f32", '
            f'kernel = {symbol("rope")}, max_ulp = 1, {DRAWN}', status=1),
            {"0": "fail", "1": "fail"})

    def test_eight_inputs_and_four_outputs(self):
        self.assertEqual(self.verdicts(
            'op = "(a, b, c, d, e, f, g, h) -> a - b, c - d, e - f, g - h", '
            f'type = "i32", kernel = {symbol("eight")}, '
            'inputs = gen.uniform(-9999, 9999, 500)'),
            dict.fromkeys("0123", "pass"))
        self.check(self.judge(
            'op = "(a, b, c, d, e, f, g, h) -> a + 2*b + 3*c + 4*d + 5*e + '
            f'6*f + 7*g + 8*h", type = "f64", kernel = {symbol("weighted")}, '
            'max_ulp = 8, inputs = gen.search(2000, 1, 2)')["x"],
            verdict="pass")

    def test_an_input_named_e_is_no_constant_in_a_bound(self):
        case = ('op = "(e) -> e + 1", type = "f32", max_abs = "e", kernel = '
                + symbol("fabsf", library="libm.so.6"))
        self.judge(case + ", inputs = gen.values { 1.5, 2 }")
        self.judge(case + ", inputs = gen.values { 1.5, 0.5 }", status=1)

    def test_the_edges_of_many_inputs_are_a_sample(self):
        suite = self.suite(
            'lb.case { name = "x", op = "(a, b, c, d, e, f, g, h) -> a + b + '
            'c + d + e + f + g + h", type = "f32", inputs = gen.edges() }')
        self.assertIn("131,072 inputs", self.lastbit("list", suite).stdout)

    def test_the_kernel_is_called_once_for_all_outputs(self):
        suite = self.suite(f'lb.case {{ name = "x", {STEP}, {DRAWN}, '
                           f'repeats = false, kernel = {adam("count")} }}')
        done = self.lastbit("run", suite, "--no-charts", "--jobs", "1")
        self.assertIn("5000 elements", done.stderr)
        self.assertEqual([(it["case"], it["inputs"]) for it in self.table()],
                         [(f"x:{it}", "5000") for it in ("0", "m1", "v1")])

    def test_terms_for_one_output(self):
        case = f"{STEP}, {DRAWN}, kernel = {adam('coarse')}"
        self.assertEqual(self.verdicts(case, status=1),
                         {"0": "pass", "m1": "pass", "v1": "fail"})
        rows = self.judge(case + ", outputs = { v1 = { max_ulp = 4 }, "
                          "[0] = { max_ulp = 3 } }")
        self.assertEqual([it["budget"] for it in rows.values()], list("314"))
        self.judge(f"{STEP}, {DRAWN}, kernel = {{ {adam('coarse')}, "
                   "outputs = { v1 = { max_ulp = 4 } } }")

    def test_a_filter_takes_one_output(self):
        self.assertEqual(
            self.verdicts(f"{STEP}, {DRAWN}, kernel = {adam('coarse')}",
                          "--filter", "x:m1"), {"m1": "pass"})

    def test_an_unwritten_element_fails_its_own_output(self):
        rows = self.judge(f"{STEP}, {DRAWN}, kernel = {adam('unwritten')}",
                          status=1)
        self.assertEqual([it["verdict"] for it in rows.values()],
                         ["pass", "fail", "pass"])
        self.assertIn("left output element 5 unwritten", rows["m1"]["note"])

    def test_a_fault_of_the_call_fails_every_output(self):
        for row in self.judge(f"{STEP}, {DRAWN}, kernel = {adam('overrun')}",
                              status=1).values():
            self.assertIn("wrote outside output v1", row["note"])
        for row in self.judge(
                f"{STEP}, kernel = {adam('crash')}, inputs = {{ "
                + "gen.values { 1, 1.25, 1.5, 2 }, " * 4 + "}",
                status=1).values():
            self.check(row, verdict="crash")
            self.assertIn("guilty input 0x3fc00000", row["note"])

    def test_a_broadcast(self):
        self.assertEqual(self.verdicts(
            f"{STEP}, kernel = {adam('last')}, inputs = {{ " + "".join(
                f"lb.tensor({{ {shape} }}, gen.uniform(1, 2, 60)), "
                for shape in ("3, 4, 5", "4, 1", "5", "")) + "}", status=1),
            {"0": "pass", "m1": "pass", "v1": "fail"})

    def test_shards_give_the_same_report(self):
        suite = self.suite(f'lb.case {{ name = "x", {STEP}, kernel = '
                           f'{adam("coarse")}, inputs = gen.uniform(1, 2, '
                           '20000), outputs = { v1 = { max_ulp = 4 } } }')
        self.lastbit("run", suite, "--no-charts", "--out", "whole")
        for shard in ("0/2", "1/2"):
            self.lastbit("run", suite, "--shard", shard, "--out", "shards")
        self.lastbit("merge", "shards", "--no-charts", "--out", "merged")
        self.same_results("whole", "merged")

    def test_bad_cases(self):
        case = f"{STEP}, {DRAWN}, kernel = {adam()}, "
        for fields, words in (
                ("outputs = { v2 = { max_ulp = 4 } }", 'output "v2"'),
                ("outputs = { v1 = { max_ulps = 4 } }", '"max_ulps"'),
                ("outputs = { v1 = 4 }", "outputs: v1"),
                ('outputs = { v1 = { status = "invalid" } }', "whole call"),
                ('to = { "f32", "f32" }', "has 3 outputs"),
                ("flags = true", "one output")):
            self.refused(case + fields, words)
        self.refused('op = "sin", type = "f32", inputs = gen.edges(), '
                     'outputs = { sin = {} }', "sin has one output")
        suite = self.suite(f'lb.case {{ name = "x", {case} }}\n'
                           f'lb.case {{ name = "x:m1", {case} }}')
        self.assertIn('"x:m1": duplicate name',
                      self.lastbit("run", suite, status=2).stderr)


class NamedOps(Outputs):
    def test_libm(self):
        """glibc's cos is 7.95 ULP off at the hardest f64."""
        for op, names, budget in (("sincos", ["sin", "cos"], ", max_ulp = 8"),
                                  ("modf", ["fraction", "whole"], ""),
                                  ("frexp", ["fraction", "exponent"], "")):
            for type_, suffix in (("f32", "f"), ("f64", "")):
                kernel = symbol(op + suffix, library="libm.so.6")
                self.assertEqual(self.verdicts(
                    f'op = "{op}", type = "{type_}", kernel = {kernel}, '
                    'inputs = gen.concat(gen.edges(), gen.random_bits(20000))'
                    + budget), dict.fromkeys(names, "pass"))

    def test_frexp_agrees_with_its_formula(self):
        """Other types of result send it there."""
        def goldens(to):
            self.lastbit("export", "--out", to, self.suite(
                f'lb.case {{ name = "x", op = "frexp", type = "bf16", to = '
                f'"{to}", inputs = gen.all() }}'))
            return [(self.dir / to / it["golden"]).read_bytes()
                    for it in self.table("manifest.csv", to)]

        (narrow, wide), (fraction, exponent) = map(goldens, ("bf16,i32",
                                                             "f32,i16"))
        widened = struct.pack("65536I", *(
            it << 16 for it in struct.unpack("65536H", narrow)))
        self.assertTrue(repr(struct.unpack("65536f", widened))
                        == repr(struct.unpack("65536f", fraction)))
        self.assertEqual(struct.unpack("65536i", wide),
                         struct.unpack("65536h", exponent))

    def test_a_sweep_has_the_figures_of_each_function(self):
        def figures(op):
            self.lastbit("check", op, "--type=f32", "--lib=libm.so.6",
                         f"--symbol={op}f", "--range=1.5:1.7", "--max-ulp=1",
                         "--no-charts")
            return [[row[it] for it in ("inputs", "misrounded", "max_ulp",
                                        "mean_ulp", "worst_input")]
                    for row in self.table()]

        self.assertEqual(figures("sincos"), figures("sin") + figures("cos"))

    def test_a_budget_for_floats_does_not_reach_the_exponent(self):
        rows = self.judge(
            f'op = "frexp", type = "f64", max_ulp = 2, kernel = '
            f'{symbol("frexp_bad_stretch")}, inputs = gen.search(4000)',
            "--max-ulp", "3", status=1)
        self.check(rows["fraction"], verdict="pass")
        self.check(rows["exponent"], verdict="fail", budget="")

    def test_the_repeats_find_one_outputs_tail_and_replay_it(self):
        rows = self.judge(
            'op = "frexp", type = "f64", inputs = gen.uniform(1, 99, 8192), '
            f'kernel = {symbol("frexp_bad_tail", "array")}', status=1)
        self.check(rows["fraction"], verdict="pass")
        self.assertIn("wrong for the last", rows["exponent"]["note"])
        [replay] = [it["replay"] for it in self.table("worst.csv")]
        self.assertRegex(self.lastbit(*shlex.split(replay)[1:]).stdout,
                         r"(?s)output +exponent.*misrounded by 1 step")

    def test_explain_shows_each_output(self):
        done = self.lastbit("explain", "frexp", "--type=f64", "100", "--lib",
                            LIBRARY, "--symbol=frexp_bad_stretch")
        self.assertRegex(
            done.stdout, r"(?s)output +fraction.*want +\S+  0.78125\n.*right"
            r".*output +exponent.*want +0x00000007.*0x00000008.*misrounded")

    def test_any_exponent_will_do_for_an_infinity(self):
        self.write("x.bin", floats(math.inf, math.nan, 12))
        self.write("f.bin", floats(math.inf, math.nan, 0.75))
        self.write("e.bin", struct.pack("3i", -1, 77, 4))
        self.lastbit("check", "frexp", "--type=f32", "--input=x.bin",
                     "--output=f.bin", "--output=e.bin", "--no-charts")
        self.check(self.table()[1], allowed=2, misrounded=0)


class Files(Outputs):
    CHECK = ["check", "(a, b) -> sum = a + b; sum, a*b", "--type=f32",
             "--no-charts"]

    def setUp(self):
        super().setUp()
        for name, values in (("a", (1, 2)), ("b", (3, 5)), ("sum", (4, 7)),
                             ("product", (3, 10 + 2**-19))):
            self.write(f"{name}.bin", floats(*values))

    def test_dumps_on_the_command_line(self):
        words = [*self.CHECK, "--input=a.bin", "--input=b.bin",
                 "--output=sum.bin"]
        self.assertIn("takes 2 --output, not 1",
                      self.lastbit(*words, status=2).stderr)
        words.append("--output=product.bin")
        self.lastbit(*words, "--for=sum", "--max-ulp=2", status=1)
        self.assertEqual([it["verdict"] for it in self.table()],
                         ["pass", "fail"])
        self.lastbit(*shlex.split(self.table("worst.csv")[0]["replay"])[1:])
        self.lastbit(*words, "--for=1", "--max-ulp=2")
        self.assertIn('output "2"',
                      self.lastbit(*words, "--for=2", status=2).stderr)
        for idle in (["--max-ulp=2", "--for=sum"], ["--for=sum", "--to=f32"],
                     ["--for=sum", "--for=1", "--max-ulp=2"]):
            self.assertIn("--for sum must stand before",
                          self.lastbit(*words, *idle, status=2).stderr)

    def test_columns_are_found_by_the_formulas_names(self):
        self.write("all.csv", "out1,sum,b,a\n3,4,3,1\n10,7,5,2\n")
        self.lastbit(*self.CHECK, *["--input=all.csv"] * 2,
                     *["--output=all.csv"] * 2)
        self.write("swapped.csv", "a,b,out\n1,3,2\n")
        self.lastbit("check", "(b, a) -> b - a", "--type=f32", "--no-charts",
                     *["--input=swapped.csv"] * 2, "--output=swapped.csv")

    def test_dumps_in_a_suite(self):
        case = ('op = "x + y, x*y", type = "f32", max_ulp = 2, inputs = { '
                'gen.file "a.bin", gen.file "b.bin" }, kernel = lb.dump ')
        self.judge(case + '{ "sum.bin", "product.bin" }')
        self.refused(case + '"sum.bin"', "needs as many files")

    def test_a_program(self):
        code = """import numpy
a, b, c, d = (numpy.fromfile(it, "f4") for it in sys.argv[1:5])
(a * b).tofile(sys.argv[5])
(c.astype("f8") * d).tofile(sys.argv[6])"""
        words = ["{in0}", "{in1}", "{in2}", "{in3}", "{out}", "{out1}"]
        case = ('op = "(a, b, c, d) -> a*b, c*d", type = "f32", to = { "f32", '
                f'"f64" }}, repeats = false, {DRAWN}, ')
        self.assertEqual(self.verdicts(case + python(code, *words)),
                         {"0": "pass", "1": "pass"})
        self.refused(case + python(code, *words[:-1]), "has {out1}")

    def test_an_export_goes_round(self):
        self.lastbit("export", "--out=trip", self.suite(
            'lb.case { name = "x", op = "frexp", type = "f32", inputs = '
            'gen.values { 12, 0.375 }, max_ulp = 1 }\n'
            f'lb.case {{ name = "y", {STEP}, {DRAWN}, '
            'outputs = { v1 = { max_ulp = 4 } } }'))
        lines = self.table("manifest.csv", "trip")
        self.assertEqual(
            [[it[key] for key in ("case", "out_type", "max_ulp")]
             for it in lines],
            [["x:fraction", "f32", "1"], ["x:exponent", "i32", ""],
             ["y:0", "f32", "1"], ["y:m1", "f32", "1"], ["y:v1", "f32", "4"]])
        trip = self.dir / "trip"
        goldens = [(trip / it["golden"]).read_bytes() for it in lines]
        self.assertEqual(goldens[:2],
                         [floats(0.75, 0.75), struct.pack("2i", 4, -1)])
        for line, golden in zip(lines, goldens):
            (trip / line["out"]).write_bytes(golden)
        (trip / lines[1]["out"]).write_bytes(struct.pack("2i", 4, 0))
        self.lastbit("check", "trip", "--no-charts", status=1)
        self.assertEqual(
            {it["case"]: it["verdict"] for it in self.table()},
            {it["case"]: "fail" if it is lines[1] else "pass" for it in lines})
        with open(trip / "manifest.csv", "w", newline="") as file:
            writer = csv.DictWriter(file, lines[0])
            writer.writeheader()
            writer.writerows(lines[:1] + lines[2:])
        self.assertIn("lacks the line of an output",
                      self.lastbit("check", "trip", status=2).stderr)

    def test_the_vendors_ops_of_four_inputs(self):
        for op, result in (("addcmul", 9 + 0.5 * 6 * 4), ("addcdiv", 9.75),
                           ("clip_by_norm_no_div_sum", 3)):
            self.write("table.csv", "testcase_name,op_name,input_shapes,"
                       "input_dtypes,input_data_ranges\n"
                       f'one,{op},"((1,), (1,), (1,), (1,))","(\'float32\',)",'
                       '"((9, 9), (6, 6), (4, 4), (0.5, 0.5))"\n')
            self.lastbit("export", "table.csv", "--out", op)
            self.assertEqual(
                (self.dir / op / "000001/golden.bin").read_bytes(),
                floats(result))
            (self.dir / op / "000001/out.bin").write_bytes(floats(result))
            self.lastbit("check", op, "--no-charts")


class Saturation(Outputs):
    def want(self, *words):
        lines = self.lastbit("explain", *words).stdout.splitlines()
        return [it.split()[2] for it in lines if it.startswith("want")]

    def test_any_op_saturates(self):
        self.assertEqual(self.want("exp", "--type=f16", "12"), ["inf"])
        self.assertEqual(
            self.want("sinh", "--type=f16", "--sat", "12", "-inf", "nan", "0"),
            ["65504", "-65504", "0", "0"])
        self.assertEqual(
            self.want("x*y, x - y", "--type=f32", "--to=e4m3fn", "--sat",
                      "-30", "34"), ["-448", "-64"])
        self.assertEqual(
            self.want("add", "--type=i8", "--sat", "99", "99", "-99", "-99"),
            ["127", "-128"])

    def test_a_kernel_that_overflows_fails(self):
        code = """import numpy
numpy.seterr(all="ignore")
y = numpy.fromfile(sys.argv[1], "f2").astype("f8")**2
y[y != y] = 0
(y.clip(0, 65504) if sys.argv[3] == "clip" else y).astype("f2").tofile(
    sys.argv[2])"""
        case = ('op = "square", type = "f16", sat = true, repeats = false, '
                'inputs = gen.all(), ')
        self.judge(case + python(code, "{in0}", "{out}", "clip"))
        row = self.judge(case + python(code, "{in0}", "{out}", "no"), status=1)
        self.check(row["x"], misrounded=2 * (0x7c00 - 0x5c00 + 1))


class Cutting(Outputs):
    def test_a_large_tensor_is_judged_in_every_shard(self):
        tensors = "".join(f"lb.tensor({{ {shape} }}, gen.uniform(1, 2, 999)), "
                          for shape in ("30, 1, 1000", "27, 1", "", ""))
        suite = self.suite(
            f'lb.case {{ name = "x", {STEP}, kernel = {adam("count")}, '
            f'inputs = {{ {tensors} }} }}\n'
            'lb.case { name = "y", op = "layout", type = "u8", pattern = "nz",'
            ' inputs = lb.tensor({ 3, 500, 500 }, gen.random_bits(9999)) }')
        done = self.lastbit("run", suite, "--no-charts", "--jobs=1",
                            "--out=whole")
        self.assertIn("810000 elements", done.stderr)  # in one call
        self.assertEqual([it["inputs"] for it in self.table(out="whole")],
                         ["810000"] * 3 + [str(3 * 512 * 512)])
        for shard in ("0/3", "1/3", "2/3"):
            done = self.lastbit("run", suite, "--shard", shard, "--out", "s")
            self.assertIn("810000 elements", done.stderr)
        self.lastbit("merge", "s", "--no-charts", "--out", "merged")
        self.same_results("whole", "merged")
