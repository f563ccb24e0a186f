"""A formula's names and parameters on every route, and `exact` in terms."""
import shlex
import struct

from support import Case, function, python

STEP = "(p, g) -> scaled = lr*g; p - scaled + alpha"
PAIRS = "inputs = { gen.values { 8, 4 }, gen.values { 4, 16 } }"
# It takes its parameters from its words.
PROGRAM = python(
    "import numpy as n\n"
    "p, g = (n.fromfile(name, 'f4') for name in sys.argv[1:3])\n"
    "(p - float(sys.argv[4])*g + float(sys.argv[5])).tofile(sys.argv[3])",
    "{in0}", "{in1}", "{out}", "{lr}", "{alpha}")
FMAX = function("fmaxf", "libm.so.6")


def step(params, kernel=FMAX):
    return (f'op = "{STEP}", type = "f32", params = {params}, {PAIRS}, '
            f"{kernel}")


class Parameters(Case):
    def test_they_reach_the_reference_a_program_and_the_report(self):
        rows = [self.row(step(f"{{ lr = {lr}, alpha = 1 }}", PROGRAM))
                for lr in ("0.25", "0.5")]
        self.check(rows[0], params="alpha=1 lr=0.25", op=STEP, misrounded=0)
        self.assertNotEqual(rows[0]["inputs_id"], rows[1]["inputs_id"])

    def test_they_are_replayed(self):
        self.row(step('{ lr = 2^-2, alpha = "-0x1p0" }') + ', to = "f32"',
                 status=1)
        words = shlex.split(self.table("worst.csv")[0]["replay"])
        self.assertIn("lr=0.25", words)
        self.assertRegex(self.lastbit(*words[1:]).stdout,
                         r"(?s)\bp .* 4\n.*\bg .* 16\n.*0xbf800000  -1\n")

    def test_the_order_of_the_flags_changes_nothing(self):
        flags = [["--param", "lr=0"], ["--param=alpha=0"]]
        for out, order in ("a", flags), ("b", flags[::-1]):
            self.lastbit("check", STEP, "--type", "f32", *sum(order, []),
                         "--lib", "libm.so.6", "--symbol", "fmaxf",
                         "--samples", "9", "--no-charts", "--out", out,
                         status=1)
        self.same_results("a", "b")

    def test_they_are_exported_and_read_back(self):
        case = step("{ lr = 0.25, alpha = 1 }") + ', to = "f16"'
        self.lastbit("export", self.suite(f'lb.case {{ name = "x", {case} }}'
                                          .replace(FMAX + ",", "")),
                     "--out", "calls")
        right = struct.pack("<2e", 8, 1)
        self.assertEqual((self.dir / "calls/000001/golden.bin").read_bytes(),
                         right)
        for data, status in (right, 0), (struct.pack("<2e", 8, 2), 1):
            self.write("calls/000001/out.bin", data)
            self.lastbit("check", "calls", "--no-charts", status=status)
        self.check(self.table()[0], params="to=f16 alpha=1 lr=0.25")

    def test_they_last_through_shards(self):
        for shard, lr in (0, 1), (1, 1), (1, 2):
            suite = self.suite(
                'lb.case { name = "x", op = "a -> a*a^k", type = "f32", '
                f'params = {{ k = {lr} }}, {function("fabsf", "libm.so.6")}, '
                'max_abs = "abs(exact - a)*2", '
                'inputs = gen.uniform(2, 9, 20000) }')
            self.lastbit("run", suite, "--shard", f"{shard}/2",
                         "--out", f"{shard}{lr}")
        self.lastbit("merge", "01", "11", "--no-charts", "--out", "all")
        self.check(self.table(out="all")[0], params="k=1", inputs=20000)
        self.assertIn("has changed", self.lastbit(
            "merge", "01", "12", "--out", "new", status=2).stderr)

    def test_a_fault_names_its_place_and_cause(self):
        for fields, message in [
            (step("{ lr = 1 }"), 'column 39: unknown name "alpha"'),
            (step("{ lr = 1, alpha = 1, wd = 1 }"), 'no parameter "wd"'),
            (step("{ lr = 1, alpha = 1/0 }"), "alpha must be a finite"),
            (step("{ lr = true }"), "lr must be a number"),
            (step('{ lr = "1 alpha=1" }'), "needs a name and a number"),
            (step("{ 1, 2 }"), "a key of params must be a name"),
            (step("1"), "params must be a table"),
            (step("{ lr = 1 }, alpha = 1"), "parameters are given in params"),
            (step("{ lr = 1, alpha = 1 }, max_abs = 'abs(x)'"),
             'max_abs: column 5: unknown name "x"; choose from p, g, '),
            (step("{ lr = -1, alpha = 1 }, max_abs = 'lr'"), "not negative"),
            ('op = "elu", type = "f32", params = { alpha = 2 }',
             "only a formula has"),
            ('op = "x*mode", type = "f32", params = { mode = 2 }',
             "mode is a field of every case"),
        ]:
            done = self.lastbit("run", self.suite(
                f'lb.case {{ name = "x", {fields} }}'), status=2)
            self.assertIn("mine.lua:2: ", done.stderr)
            self.assertIn(message, done.stderr)


class Exact(Case):
    """fabsf stands for a kernel of 4|a|, so its error is 3|a|, or 0.75 of the
    exact value."""

    def case(self, terms, inputs):
        return ('op = "a -> k*abs(a)", params = { k = 4 }, type = "f32", '
                f'{function("fabsf", "libm.so.6")}, {terms}, '
                f"inputs = {inputs}")

    def test_a_bound_is_decided_on_its_edge(self):
        for inputs in ("gen.uniform(-9, 9, 300)",
                       "gen.bit_range(0x3f7ff000, 0x3f803fff)"):
            for bound, status in [("0.75*exact", 0), ("(k - 1)*abs(a)", 0),
                                  ("(0.75 - 1e-30)*exact", 1)]:
                self.row(self.case(f'max_abs = "{bound}"', inputs),
                         status=status)

    def test_a_condition_cuts_a_sweep_at_the_exact_value(self):
        for sign, inside in ("<", 0x1000), ("<=", 0x1001):
            self.row(self.case(
                f'spec = {{ {{ where = "exact {sign} 4", max_rel = 0.75 }}, '
                '{ max_abs = "exact/2" } }',
                "gen.bit_range(0x3f7ff000, 0x3f83efff)"), status=1)
            self.assertEqual([(int(row["inputs"]), row["verdict"])
                              for row in self.table("regions.csv")],
                             [(inside, "pass"), (0x40000 - inside, "fail")])

    def test_a_region_that_no_exact_value_reaches_is_refused(self):
        done = self.lastbit("run", self.suite('lb.case { name = "x", %s }' % (
            self.case('spec = { { where = "exact < 0", any = true }, {} }',
                      "gen.edges()"))), status=2)
        self.assertIn("region 1, since each fails its condition", done.stderr)
