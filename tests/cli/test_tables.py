"""The vendor's tables: their ops, their draw, their dumps, their methods."""
import csv
import shlex
import shutil

import numpy as np

from support import BUILD, ROOT, Case

PLUGIN = f"plugin:{BUILD}/tests/libformulas.so"
COLUMNS = ["testcase_name", "op_name", "input_dtypes", "output_dtypes",
           "input_shapes", "input_data_ranges", "attributes",
           "precision_tolerances"]
TYPES = {"f16": "f2", "f32": "f4", "f64": "f8", "bool": "?", "i8": "i1",
         "u8": "u1", "i16": "i2", "i32": "i4", "i64": "i8", "c64": "c8",
         "c32": "u4"}


def sigmoid(t):
    return 1 / (1 + np.exp(-t))


def slope(f, t):
    return (f(t + 1e-5) - f(t - 1e-5)) / 2e-5


def gelu(t):
    return t / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (t + 0.044715 * t**3)))


class Tables(Case):
    def save(self, *lines):
        with open(self.dir / "t.csv", "w", newline="") as file:
            csv.writer(file).writerows([COLUMNS, *lines])
        return "t.csv"

    def export(self, *lines):
        """The inputs and the golden of each line, by its name."""
        self.lastbit("export", self.save(*lines), "--out", "calls")
        calls = {}
        for call in self.table("manifest.csv", "calls"):
            types = call["type"].split(",")
            types += types[-1:] * 2
            calls[call["case"]] = [
                np.fromfile(self.dir / "calls" / call[name], TYPES[type_])
                .reshape([int(n) for n in call[shape].split("x")
                          if n != "scalar"])
                for name, shape, type_ in [
                    *((f"in{i}", f"in{i}_shape", types[i]) for i in range(3)),
                    ("golden", "out_shape", call["out_type"])]
                if call.get(name)]
        return calls


class Draw(Tables):
    def draw(self, type_, range_, count=4000):
        shutil.rmtree(self.dir / "calls", ignore_errors=True)
        return self.export(["x", "tensor_move", type_, "", f"({count},)",
                            range_])["x"][0]

    def test_a_full_range_spans_the_decades(self):
        x = self.draw("float32", "(-inf, inf)")
        self.assertEqual([(x == end).sum() for end in (-np.inf, np.inf)],
                         [500, 500])
        sizes = np.log10(abs(x[np.isfinite(x)]))
        counts = np.histogram(sizes, [-37, -12, 13, 38])[0]
        self.assertTrue(all(counts > 850), counts)

    def test_equal_ends_fill(self):
        self.assertTrue(np.isnan(self.draw("float16", "(nan, nan)")).all())
        self.assertTrue((self.draw("float", "(inf,)") == np.inf).all())
        self.assertTrue((self.draw("uint8", "(-4, -4)") == 252).all())
        self.assertTrue((self.draw("int64", f"({2**63 - 1},) ")
                         == 2**63 - 1).all())

    def test_the_ends_and_extras_take_a_quarter_at_random_places(self):
        x = self.draw("float64", "((3, -1, nan, -0, 3),)")
        for held in x == 3, x == -1, np.isnan(x), (x == 0) & np.signbit(x):
            self.assertEqual(held.sum(), 250)
            self.assertTrue(90 < held[:2000].sum() < 160)
        self.assertAlmostEqual(np.median(x[(x > 0) & (x < 3)]), 1.5, delta=0.2)

    def test_integers_truncate_and_a_lone_nan_is_zero(self):
        x = self.draw("int32", "(-2, 2)")
        self.assertTrue(1350 < (x == 0).sum() < 1650)
        x = self.draw("float32", "(nan, 1)")
        self.assertTrue(np.isnan(x).sum() == 500 and np.nanmin(x) >= 0)
        self.assertEqual(self.draw("bool", "(False, True)").sum(), 3500)


class Ops(Tables):
    def test_every_entry_of_the_data_file_can_be_reached(self):
        with open(ROOT / "suites/data/vendor_ops.csv") as file:
            entries = list(csv.DictReader(file))
        self.assertGreater(len({entry["name"] for entry in entries}), 115)
        lines = []
        for i, entry in enumerate(entries):
            type_ = (entry["types"].split() or ["f32"])[0].split("_")[-1]
            given = [word.split("=") for word in entry["attributes"].split()]
            lines.append([
                i, entry["name"], "i16" if type_ == "int" else type_, "",
                repr(((3, 3),) * int(entry["inputs"])), "(0.25, 2)",
                {key: 2 if "{" + key in entry["formula"] else value
                 for key, value in given}])
            if entry["axes"]:
                lines[-1][-1][entry["axes"].split("=")[0]] = 0
        self.assertEqual(len({name.split(":")[0] for name in
                              self.export(*lines)}), len(entries))

    def test_goldens_are_numpys(self):
        a = {"alpha": 3, "scale": 0.5, "input_scale": 2}
        floats = [
            ("exp", {"base": 3, "shift": 1}, lambda x: 3 ** (x + 1)),
            ("log", {"base": 2, "shift": 3}, lambda x: np.log2(x + 3)),
            ("power", {"power": 3, "scale": 2}, lambda x: 8 * x**3),
            ("round", {"decimals": 1}, lambda x: np.round(x, 1)),
            ("gelu", {}, gelu), ("gelu_v2", {"approximate": "tanh"}, gelu),
            ("sinc", {}, lambda x: np.sinc(x)),
            ("leaky_relu", {}, lambda x: x * (x > 0)),
            ("hard_sigmoid", {}, lambda x: np.clip(x / 6 + 0.5, 0, 1)),
            ("elu", a, lambda x: np.where(x > 0, x, 3 * np.expm1(2 * x)) / 2),
            ("elu_grad_v2", a,
             lambda x, y: x * np.where(y > 0, 0.5, 3 * np.exp(2 * y))),
            ("silu_grad", {},
             lambda x, y: x * slope(lambda t: t * sigmoid(t), y)),
            ("fast_gelu_grad", {},
             lambda x, y: x * slope(lambda t: t * sigmoid(1.702 * t), y)),
            ("mish_grad", {}, lambda x, y: x * slope(
                lambda t: t * np.tanh(np.log1p(np.exp(t))), y)),
            ("gelu_grad", {}, lambda x, y, z: x * slope(gelu, y)),
            ("clip_by_value", {},
             lambda x, y, z: np.maximum(np.minimum(x, z), y)),
            ("threshold_v2", {}, lambda x, y, z: np.where(x <= y[0], z[0], x))]
        integers = [
            ("mod", {}, np.fmod), ("floor_div", {}, np.floor_divide),
            ("gcd", {}, np.gcd), ("bitwise_xor", {}, np.bitwise_xor),
            ("mul", {}, np.multiply), ("invert", {}, np.invert),
            ("right_shift", {}, lambda x, y: x >> np.clip(y, 0, 7)),
            ("pow", {}, lambda x, y: np.where(
                (y < 0) & (abs(x) != 1), 0, x ** abs(y))),
            ("muls", {"value": 0.3},
             lambda x: (x * np.float32(0.3)).astype("i1"))]
        calls = self.export(*(
            [op, op, type_, "", repr(((200,),) * (
                getattr(f, "nin", 0) or f.__code__.co_argcount)),
             range_, attributes]
            for type_, range_, ops in [("float32", "", floats),
                                       ("int8", "(-20, 20)", integers)]
            for op, attributes, f in ops))
        for op, _, f in floats:
            *inputs, golden = (x.astype("f8") for x in calls[op])
            np.testing.assert_allclose(golden, f(*inputs), 1e-6, 1e-8,
                                       err_msg=op)
        for op, _, f in integers:
            with np.errstate(all="ignore"):
                np.testing.assert_equal(calls[op][-1], f(*calls[op][:-1]), op)

    def test_inputs_line_up_as_the_op_has_them(self):
        calls = self.export(
            ["bias", "bias_add", "f64", "", "((2, 3, 4, 3), (3,))", "",
             {"data_format": "NCHW"}],
            ["select", "select", "('bool', 'i8', 'i8')", "i8",
             "((3,), (3, 3), (3, 3))", "((0, 1), (1, 9), (-9, -1))"],
            ["list", "add_n", "(('i32', 'i32', 'i32'),)", "",
             "(((4,), (4,), (4,)),)", "((-99, 99),)"])
        x, y, golden = calls["bias"]
        np.testing.assert_equal(golden, x + y.reshape(3, 1, 1))
        x, y, z, golden = calls["select"]
        np.testing.assert_equal(golden, np.where(x.reshape(3, 1), y, z))
        np.testing.assert_equal(calls["list"][3], sum(calls["list"][:3]))

    def test_a_plugin_is_judged_and_so_is_an_export(self):
        table = self.save(
            ["a", "muls", "f32", "", "(99,)", "", {"value": 0.1}],
            ["a", "greater", "f32", "bool", "((99,), (99,))", "(-1, 1, nan)"])
        self.lastbit("run", table, "--kernel", PLUGIN, "--no-charts")
        self.assertEqual([(row["case"], row["op"], row["params"],
                           row["verdict"]) for row in self.table()],
                         [("a", "muls", "value=0.1", "pass"),
                          ("a#2", "greater", "to=bool", "pass")])
        self.lastbit("export", table, "--out", "calls")
        for call in self.table("manifest.csv", "calls"):
            shutil.copy(self.dir / "calls" / call["golden"],
                        self.dir / "calls" / call["out"])
        self.lastbit("check", "calls", "--no-charts")
        self.assertEqual([row["inputs"] for row in self.table()], ["99"] * 2)

    def test_a_line_that_cannot_be_judged_is_skipped_with_its_reason(self):
        lines = {
            "no op": ["transpose", "f32", "", "(4,)"],
            "no type": ["abs", "int4", "", "(4,)"],
            "9 inputs": ["add_n", "f32", "", f"(({'(1,),' * 9}),)"],
            "past the limit": ["abs", "f32", "", "(65536, 65536)"],
            "do not broadcast": ["sub", "f32", "", "((4,), (3,))"],
            "input_shapes": ["abs", "f32", "", "(-1, 4)"],
            "not c64": ["sub", "complex64", "", "((4,), (4,))"],
            "needs the attribute": ["muls", "f32", "", "(4,)"],
            "is no number": ["muls", "f32", "", "(4,)", "", {"value": "x"}],
            "not a number": ["relu", "f32", "", "(4,)", "((1+2j, 3),)"],
            "sets an input": ["add", "f32", "", "((2,), (2,))", "",
                              {"x2": [5, 6]}],
            "from i8": ["population_count", "i8", "u8", "(4,)"],
            "must be refused": ["div", "i32", "", "((4,), (4,))", "(0, 0)"]}
        self.lastbit("run", self.save(
            ["", "floor", "f32", "", "(4,)"],
            *([name, *line] for name, line in lines.items())), "--no-charts")
        rows = {row["case"]: row for row in self.table()}
        self.check(rows.pop("line_2"), verdict="pass")
        for name in lines:
            self.check(rows[name], verdict="skip")
            self.assertIn(name, rows[name]["note"])


class Dumps(Tables):
    def judge(self, results, *flags, type_="f32", tolerances="", x=None):
        """The verdict on these results for x, which is 1 unless given."""
        (self.dir / "d").mkdir(exist_ok=True)
        np.full(len(results), x or 1, TYPES[type_]).tofile(
            self.dir / "d/a_dyn_input_0.bin")
        np.save(self.dir / "d/a_dyn_output_0.npy",
                np.array(results, TYPES[type_]))
        self.save(["a", "abs", type_, "", f"(2, {len(results) // 2})", "", "",
                   tolerances])
        self.lastbit("check", "t.csv", "d", "--no-charts", *flags,
                     status=self.status)
        [row] = self.table()
        return row["note"]

    def passes(self, *words, **options):
        self.status = 0
        self.judge(*words, **options)

    def fails(self, cause, *words, **options):
        self.status = 1
        self.assertIn(cause, self.judge(*words, **options))

    def test_a_folder_is_judged_and_replayed(self):
        self.fails("1 of 4 misrounded", [1, 1, 1.5, 1])
        words = shlex.split(self.table("worst.csv")[0]["replay"])
        self.assertIn("misrounded", self.lastbit(*words[1:]).stdout)
        shutil.move(self.dir / "t.csv", self.dir / "d")
        self.lastbit("check", "d", "--no-charts", status=1)

    def test_an_integer_must_be_equal_whatever_the_tolerance(self):
        self.fails("1 of 2,000 misrounded", [2] + [1] * 1999, type_="i32",
                   tolerances="((0.001, 0.001),)")

    def test_a_faulty_dump_or_a_repeated_name_costs_only_its_line(self):
        (self.dir / "d").mkdir()
        for name, count in ("a", 4), ("short", 2):
            np.ones(4, "f4").tofile(self.dir / f"d/{name}_dyn_input_0.bin")
            np.ones(count, "f4").tofile(
                self.dir / f"d/{name}_dyn_output_0.bin")
        self.lastbit("check", "d", self.save(
            ["a", "relu", "f32", "", "(4,)"],
            ["a", "relu", "f32", "", "(2, 2)"],
            ["short", "relu", "f32", "", "(4,)"]), "--no-charts", status=2)
        self.assertEqual([row["verdict"] for row in self.table()],
                         ["pass", "error", "error"])

    def test_replay_data_has_its_golden_judged_in_its_own_type(self):
        (self.dir / "d/a").mkdir(parents=True)
        np.float16([3, 4]).tofile(self.dir / "d/a/input_0_float16.bin")
        np.float32([1 / 3, 0.25]).tofile(
            self.dir / "d/a/golden_0_float32__shape_2.bin")
        self.lastbit("check", "d", self.save(
            ["a", "reciprocal", "f16", "f16", "(2,)"]), "--no-charts")
        self.check(self.table()[0], kernel="golden", params="to=f32", inputs=2)

    def test_close(self):
        flags = "--compare", "close"
        self.passes([1.00009] * 4, *flags)
        self.fails("4 of 4 outside", [1.00011] * 4, *flags)
        self.passes([1] * 9999 + [np.nan], *flags)
        self.fails("2 of 10,000", [1] * 9998 + [np.nan, 2], *flags)
        self.passes([1.05] * 4, *flags, tolerances="((0.1, 0),)")
        self.passes([1.0009] * 4, *flags, type_="f16")
        self.fails("misrounded", [1, 2], *flags, type_="i32",
                   tolerances="((9, 1),)")

    def test_mix_tolerance(self):
        flags = "--compare", "mix_tolerance"
        self.passes([1.00098] * 198 + [1.009] * 2, *flags)
        self.fails("3 of 200", [1] * 197 + [1.001] * 3, *flags)
        self.fails("over the cap of 0.01", [1] * 199 + [1.011], *flags)
        self.fails("one side only", [1] * 199 + [np.inf], *flags)
        self.passes([2**20 + 4] * 2, *flags, x=2**20)
        self.fails("over the cap of 4", [2**20 + 5] * 2, *flags, x=2**20)

    def test_stat_rel_err(self):
        flags = "--compare", "stat_rel_err"
        self.passes([1] * 18 + [1.0012] * 2, *flags)
        self.fails("the mean", [1] * 16 + [1.0012] * 4, *flags)
        self.fails("the largest", [1] * 199 + [1.0013], *flags)
        self.fails("one side only", [1] * 199 + [np.nan], *flags)
        self.check(self.table()[0], budget="compare=stat_rel_err")
