"""Ops over rows and matrices, on given tensors, by every route."""
import shlex
import unittest

import numpy as np
from support import BUILD, Case, python

LIBRARY = f"{BUILD}/tests/libover_rows.so"
PLUGIN = f"kernel = lb.plugin [[{LIBRARY}]]"
BAND = "band accumulate=f32 compute=f32 depth=65536"
TYPES = {"float16": "f16", "float32": "f32", "float64": "f64", "bool": "bool",
         "uint8": "e4m3fn", "int8": "i8", "int32": "i32", "int64": "i64"}


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape).astype(np.float32)


def softmax(x, axis=-1):
    weights = np.exp(x - x.max(axis, keepdims=True))
    return weights / weights.sum(axis, keepdims=True)


def tensors(*shapes):
    return "inputs = { %s }" % ", ".join(
        "lb.tensor({ %s }, gen.uniform(-2, 2, %d))"
        % (", ".join(map(str, shape)), np.prod(shape)) for shape in shapes)


def array(name):
    return f'kernel = lb.symbol([[{LIBRARY}]], "{name}", "array")'


class Rows(Case):
    def judge(self, op, inputs, outputs, *flags, status=0):
        """Runs `check` on files, and gives the rows, or else the error."""
        words = ["check", op, "--no-charts", "--type",
                 ",".join(TYPES[x.dtype.name] for x in inputs)]
        for flag, arrays in (("--input", inputs), ("--output", outputs)):
            for i, x in enumerate(arrays):
                np.save(self.dir / f"{flag[2:]}{i}.npy", x)
                words += [flag, f"{flag[2:]}{i}.npy"]
        self.done = self.lastbit(*words, *flags, status=status)
        return self.done.stderr if status == 2 else self.table()

    def refusal(self, fields, *flags):
        suite = self.suite(f'lb.case {{ name = "x", {fields}, {PLUGIN} }}')
        return self.lastbit("run", suite, *flags, status=2).stderr

    def replay(self, line=0):
        words = shlex.split(self.table("worst.csv")[line]["replay"])
        return self.lastbit(*words[1:]).stdout


class Ops(Rows):
    def test_each_passes_numpy_and_fails_one_wrong_result(self):
        x, y, w, b = (normal(5, 33), normal(5, 33, seed=1), normal(33, seed=2),
                      normal(33, seed=3))
        target = np.array([0, 32, 7, 7, 1])
        logs = np.log(softmax(x))
        centred = x - x.mean(-1, keepdims=True)
        some = x * (y > 1.9)
        cases = {
            "sum": ([x], x.sum(-1)), "mean": ([x], x.mean(-1)),
            "prod": ([x], x.prod(-1)), "amax": ([x], x.max(-1)),
            "amin": ([x], x.min(-1)), "all": ([some], some.all(-1)),
            "any": ([some], some.any(-1)), "argmax": ([x], x.argmax(-1)),
            "argmin": ([x], x.argmin(-1)), "cumsum": ([x], x.cumsum(-1)),
            "var": ([x], x.var(-1, ddof=1)), "std": ([x], x.std(-1, ddof=1)),
            "dot": ([x, y], (x * y).sum(-1)),
            "norm": ([x], np.linalg.norm(x, axis=-1)),
            "softmax": ([x], softmax(x)), "log_softmax": ([x], logs),
            "logsumexp": ([x], np.log(np.exp(x).sum(-1))),
            "cross_entropy": ([x, target], -logs[range(5), target]),
            "rms_norm": ([x, w], x * w / np.sqrt(
                (x * x).mean(-1, keepdims=True) + 2**-23)),
            "layer_norm": ([x, w, b], centred / np.sqrt(
                x.var(-1, keepdims=True) + 1e-5) * w + b),
            "matmul": ([x, y.T.copy()], x @ y.T),
            "linear": ([x, y, w[:5]], x @ y.T + w[:5]),
            "attention": ([x, y, x], softmax(x @ y.T / 33**0.5) @ x),
            "(a, b) -> sum(a*b)/norm(a)": (
                [x, w], (x * w).sum(-1) / np.linalg.norm(x, axis=-1))}
        for op, (inputs, right) in cases.items():
            with self.subTest(op):
                [row] = self.judge(op, inputs, [right])
                self.check(row, verdict="pass", inputs=right.size,
                           budget=BAND if right.dtype.kind == "f" else "band")
                self.assertLessEqual(float(row["band_used"]), 1)
                right.flat[3] = (not right.flat[3] if right.dtype == bool
                                 else right.flat[3] + 1)
                [row] = self.judge(op, inputs, [right], status=1)
                self.check(row, verdict="fail", failed=1)
                self.assertGreater(float(row["band_used"]), 1)

    def test_any_axis(self):
        x = normal(3, 4, 5)
        for axis in (0, 1, -1, (0, 2)):
            flag = "--axis=" + ",".join(map(str, np.atleast_1d(axis)))
            self.judge("sum", [x], [x.sum(axis)], flag)
            got = softmax(x, axis)
            self.judge("softmax", [x], [got], flag)
            got[2, 1, 3] = 0
            [row] = self.judge("softmax", [x], [got], flag, status=1)
            self.assertIn("1 of 60 outside the band, the first at [2, 1, 3]",
                          row["note"])
            self.assertIn("[2, 1, 3], of 3x4x5", self.replay())

    def test_parameters(self):
        x = normal(4, 9)
        self.judge("var", [x], [x.var(-1)], "--correction", "0")
        self.judge("var", [x], [x.var(-1)], status=1)
        got = softmax(x @ x.T * np.float32(0.25)) @ x
        [row] = self.judge("attention", [x, x, x], [got], "--scale", "0.25")
        self.check(row, params="scale=0.25")

    def test_attention_takes_a_mask_of_either_kind(self):
        q, k, v = normal(2, 5, 8), normal(2, 7, 8, seed=1), normal(2, 7, 3)
        scores = q @ k.swapaxes(-1, -2) * np.float32(8**-0.5)
        added = normal(5, 7, seed=2)
        kept = (added > 0) | (np.arange(7) == 0)
        causal = np.tri(5, 7, dtype=bool)
        for mask, flags, logits in [
                ([], ["--is-causal"], np.where(causal, scores, -np.inf)),
                ([added], [], scores + added),
                ([kept[:1]], [], np.where(kept[:1], scores, -np.inf)),
                ([kept], ["--is-causal"],
                 np.where(kept & causal, scores, -np.inf))]:
            self.judge("attention", [q, k, v, *mask], [softmax(logits) @ v],
                       *flags)
            [row] = self.judge("attention", [q, k, v, *mask],
                               [softmax(scores) @ v], *flags, status=1)
            self.assertEqual(row["type"].count(","), 3 * len(mask))
            self.assertIn("outside the band", self.replay())

    def test_integers_must_be_right(self):
        x = np.array([[2**60, 1, 1], [5, 5, 2]])
        self.judge("sum", [x], [x.sum(-1)])
        [row] = self.judge("sum", [x], [x.sum(-1) + [1, 0]], status=1)
        self.assertIn(f"its band is {2**60 + 2} alone", row["note"])
        [row] = self.judge("argmax", [x], [np.array([0, 1])])
        self.check(row, misrounded=0, allowed=0)

    def test_small_floats_and_integer_operands(self):
        ones = np.full((2, 3), 0x38, np.uint8)  # 1 in e4m3fn
        most = np.full((2, 3), 0x7e, np.uint8)  # 448
        for x, sums, flags, status in [
                (ones, [0x44, 0x44], [], 0), (ones, [0x44, 0x43], [], 1),
                (most, [0x7e, 0x7e], ["--sat"], 0),
                (most, [0x7e, 0x7d], ["--sat"], 1),
                (most, [0x7f, 0x7e], [], 1)]:
            self.judge("sum", [x], [np.uint8(sums)], *flags, status=status)
        a = np.int8([[127, -128], [127, 127]])
        right = a.astype(np.int32) @ a
        self.judge("matmul", [a, a], [right], "--to", "i32")
        self.judge("matmul", [a, a], [right + 1], "--to", "i32", status=1)

    def test_outputs_may_differ_in_shape(self):
        x = normal(600, 1000)
        means = x.mean(-1)
        means[599] += 1
        mean, rest = self.judge("x -> mean(x), softmax(x)", [x],
                                [means, softmax(x)], status=1)
        self.check(mean, verdict="fail", inputs=600, failed=1)
        self.check(rest, verdict="pass", inputs=600000)
        self.assertRegex(self.replay(), r"(?s)\[599\].*outside the band")


class Terms(Rows):
    def test_a_failure_gives_its_band(self):
        x = np.array([[1, 2, 4], [0.5, 0.25, 2**-30]], np.float32)
        [row] = self.judge("sum", [x], [np.float32([7, 1])], status=1)
        self.assertRegex(
            row["note"], r"^1 of 2 outside the band, the first at \[1\]; its "
            r"band is 0\.749999\d+ to 0\.750000\d+, the exact value is "
            r"0\.7500000009, and the result is 1$")
        self.assertNotIn("input ", self.done.stdout.split("lastbit expl")[0])
        self.assertRegex(self.replay(), r"(?s)exact +0\.75000000093132257.*"
                         r"band +0\.749999\d+ to .*outside the band")

    def test_what_the_console_says(self):
        x = np.float32([[1, 2, 4], [0.5, 0.25, 0.125]])
        self.judge("sum", [x], [np.float32([np.nan, 1])], status=1)
        self.assertIn("the first at [0]\n      its band is 7 alone, the exact "
                      "value is 7, and the result is nan\n      every result "
                      "fails\n", self.done.stdout)
        self.assertIn("(sample, outside the band)", self.done.stdout)
        got = np.float32([7, 0.875 + 2**-24])
        for flags, claims in (([], ""), (["--depth=9"], " for depth=9")):
            self.judge("sum", [x], [got], *flags)
            self.assertRegex(self.done.stdout, r"\]  used 0\.\d+ of the band"
                             rf"{claims}; max 1\.0+ ULP over a sample\n")

    def test_exact_values_that_no_precision_settles(self):
        """The weights of a softmax add up to 1, which digits cannot prove."""
        x, got = [np.float32([[1, 2, 3.5]])], [np.float32([2])]
        for rest, exact in ((" - 1", "0"), ("*(1 + 2^-24)", "undecided")):
            [row] = self.judge("(x) -> sum(softmax(x))" + rest, x, got,
                               status=1)
            self.assertIn(f"the exact value is {exact}, and", row["note"])
            self.assertIn("outside the band", self.replay())
        self.assertEqual(self.table("worst.csv")[0]["want"], "")

    def test_a_narrower_claim_widens_the_band(self):
        x = np.abs(normal(8, 100))
        got = x.astype(np.float16).cumsum(-1)[:, -1].astype(np.float32)
        self.judge("sum", [x], [got], status=1)
        for claim in ("f16", "11"):
            [row] = self.judge("sum", [x], [got], "--accumulate", claim)
            self.check(row, budget=BAND.replace("f32", claim, 1))
        self.judge("sum", [x], [got], "--accumulate=13")
        self.judge("sum", [x], [got], "--accumulate=13", "--depth=1",
                   status=1)
        a = normal(9, 9)
        cut = (a.view(np.uint32) & 0xffffe000).view(np.float32)
        self.judge("matmul", [a, a], [cut @ cut], status=1)
        self.judge("matmul", [a, a], [cut @ cut], "--compute", "tf32")
        x = x.astype(np.float64)
        [row] = self.judge("sum", [x], [x.sum(-1)])
        self.check(row, budget=BAND.replace("f32", "f64"))

    def test_a_budget_takes_its_place(self):
        x = np.float32([[1, 2, 3]])
        off = [np.float32([6 + 2**-10])]
        self.judge("sum", [x], off, status=1)
        for flags in (["--max-ulp", "2048"], ["--max-abs", "2^-10"],
                      ["--tolerance", "1e-3"], ["--max-rel", "1e-3"]):
            [row] = self.judge("sum", [x], off, *flags)
            self.check(row, max_ulp="2048.00000", misrounded=1)
        self.judge("sum", [x], off, "--max-ulp", "2047", status=1)

    def test_a_wide_band_judges_nothing(self):
        lost = [2**30, 0.5, -2**30]
        [row] = self.judge("sum", [np.float32([lost, [1, 2, 3]])],
                           [np.float32([0, 6])])
        self.check(row, verdict="pass", allowed=1, misrounded=0)
        self.assertIn("1 of 2 allowed, in a band so wide", row["note"])
        self.judge("sum", [np.float32([lost])], [np.float32([0])], status=2)
        self.assertIn("no value was judged", self.done.stdout)
        self.judge("sum", [np.float32([lost])], [np.float32([2**20])],
                   status=1)

    def test_zeros_have_no_sign_and_nans_must_show(self):
        x = np.float32([[1, -1], [np.nan, 1]])
        [row] = self.judge("sum", [x], [np.float32([-0.0, np.nan])])
        self.check(row, misrounded=0)
        [row] = self.judge("sum", [x], [np.float32([0, 1])], status=1)
        self.assertIn("its band is NaN alone", row["note"])
        [row] = self.judge("sum", [x], [np.float32([0, 1])], "--contract",
                           "nonfinite=any")
        self.check(row, allowed=1, band_used=0)

    def test_a_flush_is_excused_by_its_clause(self):
        x = np.float16([[0, -11], [0, 0]])
        got = [np.float16([[1, 0], [0.5, 0.5]])]
        self.judge("softmax", [x], got, status=1)
        [row] = self.judge("softmax", [x], got, "--contract", "flush=outputs")
        self.check(row, allowed=1, band_used=0)

    def test_flushed_inputs_have_a_band_of_their_own(self):
        a = np.float16([[2**-15, 1], [1, 1], [2**-15, 2]])
        b = np.float16([[1024], [1]])
        flushed = np.float16([[1], [1025], [2]])
        self.judge("matmul", [a, b], [flushed], status=1)
        clause = "--contract=flush=both"
        [row] = self.judge("matmul", [a, b], [flushed], clause)
        self.check(row, allowed=2, band_used=0)
        flushed[2] = 2 + 2**-6
        [row] = self.judge("matmul", [a, b], [flushed], clause, status=1)
        self.check(row, allowed=1, failed=1)
        [row] = self.judge("matmul", [a, b], [flushed], clause, "--max-ulp=1",
                           status=1)
        self.assertIn("flush=inputs can excuse nothing", row["note"])

    def test_the_loops_count_as_the_oracle_does(self):
        a, b = normal(70, 40), normal(40, 90, seed=1)
        a[::7, 20:] = -a[::7, :20]
        b[20:, ::3] = b[:20, ::3] * np.float32(1 + 2**-22)
        got = a @ b
        got[5::9, 11::13] *= np.float32(1.01)
        got[8, 8], got[69, 1] = np.nan, np.inf
        for flags in ([], ["--max-ulp", "50"]):
            fast, slow = (self.judge("matmul", [a, b], [got], *flags,
                                     "--oracle", oracle, status=1)[0]
                          for oracle in ("auto", "mpfr"))
            self.check(fast, **{name: slow[name] for name in (
                "failed", "misrounded", "special", "allowed", "max_ulp",
                "max_steps", "max_abs", "max_rel", "band_used", "note")})
            self.assertEqual(int(fast["allowed"]) > 100, not flags)

    def test_a_baseline_compares_the_share_and_the_claim(self):
        x = np.abs(normal(50, 300))
        self.judge("sum", [x], [x.sum(-1)])
        (self.dir / "lastbit-out").rename(self.dir / "old")
        self.judge("sum", [x], [x.cumsum(-1)[:, -1]], "--baseline", "old",
                   status=1)
        self.assertRegex(self.table("changes.csv")[0]["what"],
                         r"band_used 0\.0\d+ to 0\.0\d+")
        for flags, changes in (("--compute=tf32", ["loosened"]),
                               ("--accumulate=23", ["loosened"]),
                               ("--depth=70000", ["loosened"]),
                               ("--max-ulp=9", ["loosened"]),
                               ("--depth=200", [])):
            self.judge("sum", [x], [x.sum(-1)], "--baseline", "old", flags)
            self.assertEqual(
                [it["change"] for it in self.table("changes.csv")], changes)


class Refusals(Rows):
    def test_shapes(self):
        for op, shapes, cause in [
                ('"matmul"', [(2, 3), (4, 5)],
                 "matmul has the signature (m,k),(k,n)->(m,n), and is given "
                 "2x3 and 4x5: k is 3 in the first input, but 4 in the"),
                ('"sum", axis = 2', [(2, 3)], "axis 2 is out of range"),
                ('"sum", axis = { 0, -2 }', [(2, 3)], "named twice"),
                ('"sum", axis = {}', [(2, 3)], "from 1 to 8 axes"),
                ('"matmul", axis = 0', [(2, 2), (2, 2)], "takes no axis"),
                ('"matmul"', [(2**14, 2**14)] * 2,
                 "4.4e+12 multiply-adds are past the limit of 2^40"),
                ('"sum"', [(2**16, 2**15)], "past the limit of 2^30"),
                ('"attention"', [(2, 2)] * 4,
                 "takes its mask only if the type lists one for each")]:
            self.assertIn(cause, self.refusal(
                f'op = {op}, type = "f32", {tensors(*shapes)}'))
        self.assertIn("has an empty axis", self.refusal(
            'op = "sum", type = "f32", '
            "inputs = lb.tensor({ 2, 0 }, gen.values { 1 })"))

    def test_fields(self):
        for fields, cause in [
                ('mode = "floor"', "rounded to nearest"),
                ("flags = true", "comes from whole rows"),
                ("spec = { { max_ulp = 1 } }", "comes from whole rows"),
                ('standard = "cuda"', "comes from whole rows"),
                ('max_abs = "abs(x)"', "cannot name an input"),
                ('max_abs = "exact"', "is about one result"),
                ('accumulate = "i32"', "must be a float's type"),
                ("accumulate = 99", "bits from 2 to 53"),
                ("depth = 0", "depth must be a whole number"),
                ("eps = 1", 'softmax has no field "eps"'),
                ('contract = { zero_sign = "any" }', "can excuse nothing"),
                ('to = "c64"', "not c64")]:
            self.assertIn(cause, self.refusal(
                f'op = "softmax", type = "f32", {tensors((2, 3))}, {fields}'))
        for fields, cause in [
                ('op = "exp", depth = 4', "works element by element"),
                ('op = "exp", axis = 0', 'exp has no field "axis"'),
                ('op = "argmax", to = "f32"', "is an integer"),
                ('op = "sum(x)*axis", params = { axis = 1 }', "is a field")]:
            self.assertIn(cause, self.refusal(
                f'{fields}, type = "f32", {tensors((2, 3))}'))
        self.assertIn("takes whole rows", self.refusal(
            'op = "sum", type = "f32", inputs = gen.search(1000)'))
        self.assertIn("replay command", self.lastbit(
            "explain", "sum", "--type", "f32", "1", status=2).stderr)


class Kernels(Rows):
    def case(self, op, shapes, kernel, *flags, status=0):
        return self.rows(f'lb.case {{ name = "x", op = {op}, type = "f32", '
                         f"{tensors(*shapes)}, {kernel} }}", *flags,
                         status=status)

    def test_a_plugin_reads_the_fields(self):
        for op, shapes in (('"softmax", axis = 1', [(3, 4, 5)]),
                           ('"rms_norm", eps = 0.5', [(3, 9), (9,)])):
            self.check(self.case(op, shapes, PLUGIN)[0], verdict="pass")

    def test_a_function_may_take_the_items_or_not(self):
        rms = [(2, 3, 9), (9,)]
        for op, shapes, name in [
                ('"softmax"', [(2, 3, 9)], "softmax"),
                ('"softmax", axis = { 1, 2 }', [(2, 3, 9)], "softmax"),
                ('"softmax"', [(2, 3, 9)], "softmax_of_one"),
                ('"rms_norm"', rms, "rms_of_one"),
                ('"rms_norm"', rms, "rms_one_weight"),
                ('"rms_norm"', rms, "rms_each_weight"),
                ('"matmul"', [(2, 1, 3, 4), (3, 4, 5)], "matmul"),
                ('"x -> mean(x), softmax(x)"', [(4, 9)], "mean_and_softmax")]:
            for row in self.case(op, shapes, array(name)):
                self.check(row, verdict="pass")

    def test_a_functions_loop_over_the_items_is_tested(self):
        for op, shapes, name, note in [
                ('"softmax"', [(3, 9)], "softmax_of_first", "at [1, 0]"),
                ('"softmax"', [(3, 9)], "softmax_in_pairs", "18 unwritten"),
                ('"rms_norm"', [(3, 9), (9,)], "rms_spoils_weight",
                 "changed its input 1")]:
            [row] = self.case(op, shapes, array(name), status=1)
            self.assertIn(note, row["note"])
        [row] = self.case('"softmax", axis = 0', [(3, 3)], array("softmax"),
                          status=2)
        self.assertIn("works along another axis", row["note"])
        self.assertIn("use the array ABI", self.lastbit("run", self.suite(
            f'lb.case {{ name = "x", op = "sum", type = "f32", '
            f'{tensors((3,))}, kernel = lb.symbol("libm.so.6", "sinf") }}'),
            status=2).stderr)

    def test_a_program_gets_the_fields_and_the_sizes(self):
        kernel = python("sys.exit(' '.join(sys.argv[2:]))", "{out}", "{axis}",
                        "{is_causal}", "{scale}", "{size_l}", "{size_s}",
                        "{size_d}", "{size_e}", "{items}", "{shape1}",
                        "{out_shape}", "{size_n}")
        shapes = [(6, 2, 3), (4, 3), (4, 5)]
        [row] = self.case('"attention", scale = 0.5', shapes, kernel, status=1)
        self.assertIn("-1 false 0.5 2 4 3 5 6 4x3 6x2x5 {size_n}", row["note"])
        self.assertIn("give the case its scale", self.lastbit(
            "run", self.suite(
                'lb.case { name = "x", op = "attention", type = "f32", '
                f"{tensors(*shapes)}, {kernel} }}"), status=2).stderr)

    def test_jobs_and_shards_change_nothing(self):
        zeros = python("open(sys.argv[1], 'wb').write(bytes(36))", "{out}")
        suite = self.suite(f"""
            lb.case {{ name = "a", op = "matmul", type = "f32", depth = 1,
                accumulate = 26, compute = 26,
                {tensors((600, 50), (50, 900))}, {array("matmul")} }}
            lb.case {{ name = "b", op = "x -> mean(x), softmax(x)",
                type = "f32", {tensors((700, 800))},
                {array("mean_and_softmax")} }}
            lb.case {{ name = "c", op = "softmax", axis = 0, type = "f32",
                accumulate = "f64", {tensors((800, 700))}, {PLUGIN} }}
            lb.case {{ name = "d", op = "attention", is_causal = true,
                type = {{ "f32", "f32", "f32", "f32" }},
                {tensors(*[(3, 3)] * 4)}, {zeros} }}""")
        run = ["run", suite, "--no-charts", "--out"]
        self.lastbit(*run, "one", "--jobs", "1", status=1)
        self.lastbit(*run, "two", "--jobs", "2", status=1)
        for shard in "01":
            self.lastbit(*run, "s" + shard, "--shard", shard + "/2")
        self.lastbit("merge", "s0", "s1", "--out", "all", "--no-charts",
                     status=1)
        self.same_results("one", "two")
        self.same_results("one", "all")

    def test_an_export_keeps_the_mask_the_axis_and_the_terms(self):
        self.lastbit("export", self.suite(f"""
            lb.case {{ name = "a", op = "attention", compute = "tf32",
                type = {{ "f32", "f32", "f32", "f32" }}, is_causal = true,
                {tensors((2, 3), (4, 3), (4, 5), (2, 4))} }}
            lb.case {{ name = "b", op = "x -> mean(x), softmax(x)", axis = 0,
                type = "f32", {tensors((3, 4))} }}"""), "--out", "calls")
        for golden in (self.dir / "calls").glob("*/golden*.bin"):
            golden.with_name(golden.name.replace("golden", "out")
                             ).write_bytes(golden.read_bytes())
        self.lastbit("check", "calls", "--no-charts")
        rows = self.table()
        self.assertEqual([it["misrounded"] for it in rows], ["0"] * 3)
        self.check(rows[0], type="f32,f32,f32,f32", params="is_causal=true",
                   budget=BAND.replace("compute=f32", "compute=tf32"))
        x, got = (np.fromfile(self.dir / "calls/000002" / name, np.float32)
                  for name in ("in0.bin", "golden1.bin"))
        np.testing.assert_allclose(got.reshape(3, 4),
                                   softmax(x.reshape(3, 4), 0), rtol=1e-6)

    def test_the_list_has_the_signatures(self):
        listed = self.lastbit("list", "--ops").stdout
        for words in ("(m,k),(k,n)->(m,n)", "(l,d),(s,d),(s,e),(l,s)->(l,e)",
                      "correction = 1", "is_causal"):
            self.assertIn(words, listed)


if __name__ == "__main__":
    unittest.main()
