"""The default inputs of the ops over rows, and cases of many calls."""
import shlex
import shutil
import subprocess
import sys
import unittest

import numpy as np
from support import BUILD, ROOT, Case, python

LENGTHS = [1, 2, 3, 7, 31, 32, 33, 100, 255, 256, 257, 1001, 4099]
FAMILIES = ["normal", "positive", "offset", "large", "tiny", "rising",
            "constant", "sparse", "whole", "specials"]
TYPES = {"f16": "f2", "f32": "f4", "f64": "f8", "i8": "i1", "u8": "u1",
         "i32": "i4", "i64": "i8", "bool": "?"}
SUMS = f"{BUILD}/tests/libfamilies.so"
ROWS = f"{BUILD}/tests/libover_rows.so"
SUM = 'op = "sum", type = "f32"'


def array(name, library=SUMS):
    return f'kernel = lb.symbol([[{library}]], "{name}", "array")'


def ends(marks):
    """Where the rows that have just one mark have it."""
    places = marks[marks.sum(-1) == 1].argmax(-1)
    return {"first" if it == 0 else "last" if it == marks.shape[-1] - 1
            else "middle" for it in places}


PLACES = {"first", "middle", "last"}


class Exports(Case):
    def export(self, fields, *flags):
        """Gives each line of the manifest, with its inputs under `x`."""
        shutil.rmtree(self.dir / "trip", ignore_errors=True)
        suite = self.suite(f'lb.case {{ name = "x", {fields} }}')
        self.lastbit("export", suite, "--out", "trip", *flags)
        calls = self.table("manifest.csv", "trip")
        for call in calls:
            types = call["type"].split(",") * 4
            call["x"] = [
                np.fromfile(self.dir / "trip" / call[f"in{i}"],
                            TYPES[types[i]]).reshape(
                    [int(it) for it in call[f"in{i}_shape"].split("x")
                     if it != "scalar"])
                for i in range(4) if call.get(f"in{i}")]
        return calls

    def draw(self, op, family, sizes="n = 100", type="f32", more=""):
        types = "{ %s }" % ", ".join(f'"{it}"' for it in type.split(","))
        [call] = self.export(f'op = "{op}", type = {types}, {more} '
                             f'families = "{family}", sizes = {{ {sizes} }}')
        return call["x"]


class Sizes(Exports):
    def shapes(self, fields):
        return [[x.shape for x in call["x"]] for call in
                self.export(f'type = "f32", families = "tiny", {fields}')]

    def test_a_call_for_each_length_and_then_family(self):
        calls = self.export(SUM)
        self.assertEqual([(it["x"][0].shape[1], it["family"]) for it in calls],
                         [(n, name) for n in LENGTHS for name in FAMILIES])

    def test_matrices_differ_but_for_one_square_call(self):
        for op, summed in ("matmul", (1, -2)), ("attention", (2, -2)):
            calls = self.shapes(f'op = "{op}"')
            self.assertEqual([it[summed[0]][summed[1]] for it in calls],
                             LENGTHS)
            letters = sorted(len({n for x in it for n in x[-2:]})
                             for it in calls)
            self.assertEqual(letters, [1] + [len(calls[0]) + 1] * 12)
            self.assertTrue(any(len(it[1]) > 2 for it in calls))
        roots = [it[0][-1] ** 0.5 % 1 == 0 for it in calls]
        self.assertEqual(roots.count(False), 1)

    def test_weights_have_no_leading_axes(self):
        self.assertEqual(
            self.shapes('op = "linear", sizes = '
                        '{ m = 2, k = 3, n = { 5, 4 }, lead = { 6 } }'),
            [[(6, 2, 3), (n, 3), (n,)] for n in (4, 5)])
        self.assertEqual(
            self.shapes('op = "layer_norm", axis = 0, '
                        'sizes = { n = 7, lead = { 2, 3 } }'),
            [[(7, 2, 3), (7,), (7,)]])

    def test_the_lengths_lie_along_the_axes(self):
        for axis in 0, 2, -3, (0, 2), (0, -1), (-1, -2):
            listed = ", ".join(map(str, np.atleast_1d(axis)))
            calls = self.export(f'{SUM}, axis = {{ {listed} }}, '
                                'families = "constant"')
            for n, call in zip(LENGTHS, calls):
                [x] = call["x"]
                self.assertEqual(x.size // x.sum(axis).size, n)
                self.assertTrue((x.max(axis) == x.min(axis)).all())
                self.assertGreater(len(np.unique(x)), 20)

    def test_a_long_length_gets_fewer_rows(self):
        self.assertEqual(
            self.shapes('op = "sum", sizes = { n = { 2e4, 2e5 } }'),
            [[(4, 20000)], [(1, 200000)]])

    def test_what_is_refused(self):
        for fields, words in [
                (f"{SUM}, sizes = {{ k = 3 }}",
                 '"k" is neither lead nor a letter of (n)->()'),
                (f"{SUM}, sizes = {{ n = 0 }}", "sizes: n must be"),
                (f"{SUM}, sizes = {{ n = {{}} }}", "lists no length"),
                (f"{SUM}, sizes = {{ lead = {{ 2, 0 }} }}", "axis is empty"),
                (f"{SUM}, sizes = {{ n = 2^30, lead = {{ 2 }} }}",
                 "past the limit of 2^30 elements"),
                (f"{SUM}, axis = 3, sizes = {{ lead = {{ 2 }} }}",
                 "axis 3 is out of range"),
                (f'{SUM}, families = {{ "sparce" }}', 'you mean "sparse"'),
                (f"{SUM}, families = {{}}", "families names none"),
                (f"{SUM}, sizes = {{ n = 3 }}, inputs = gen.values {{ 1 }}",
                 "does not go with others"),
                (f"{SUM}, inputs = gen.concat(gen.families())",
                 "must be the whole input"),
                ('op = "sum", type = "i32", families = "specials"',
                 "sum has none of those in i32"),
                ('op = "exp", type = "f32", inputs = gen.families()',
                 "exp is none"),
                ('op = "exp", type = "f32", sizes = { n = 3 }',
                 'exp has no field "sizes"')]:
            suite = self.suite(f'lb.case {{ name = "x", {fields} }}')
            self.assertIn(words, self.lastbit("list", suite, status=2).stderr)
        for sizes, words in [("n=4,096", "leading zero"), ("n", "not like"),
                             ("n=3, 5", "with no space"),
                             ("n=1 n=2", "twice"), ("n=-1", "from 1 to 2^30")]:
            done = self.lastbit("check", "sum", "--type", "f32", "--lib", SUMS,
                                "--symbol", "sum", "--abi", "array",
                                "--sizes", sizes, status=2)
            self.assertIn(words, done.stderr)


class Values(Exports):
    def test_the_distributions(self):
        [x] = self.draw("sum", "normal", "n = 4000", "f64")
        self.assertAlmostEqual(x.mean(), 0, delta=0.02)
        self.assertAlmostEqual(x.std(), 1, delta=0.02)
        self.assertAlmostEqual((abs(x) > 2).mean(), 0.0455, delta=0.005)
        self.assertLess((x == x.astype("f4")).mean(), 0.001)
        [x] = self.draw("sum", "rising", "n = 4000")
        self.assertTrue((np.diff(x) >= 0).all())
        self.assertAlmostEqual(x.std(), 8, delta=0.1)
        for x in self.draw("layer_norm", "positive"):
            self.assertTrue(((0 < x) & (x <= 1)).all())
        many = "n = 100, lead = { 300 }"
        for family, low, high in ("large", 5, 12), ("tiny", -14, -7):
            [x] = self.draw("sum", family, many, "f16")
            self.assertEqual(set(np.log2(x.astype("f8").std(-1)).round()),
                             set(range(low, high + 1)))
        means = self.draw("sum", "offset", many)[0].mean(-1)
        self.assertEqual(set(np.log2(abs(means)).round()), set(range(3, 15)))
        self.assertEqual(set(np.sign(means)), {-1, 1})

    def test_a_call_depends_on_the_seed_and_not_on_the_other_calls(self):
        fields = f'{SUM}, families = "offset", sizes = {{ n = 33 }}'
        [x] = next(it["x"] for it in self.export(SUM)
                   if it["family"] == "offset" and "n=33 " in it["sizes"])
        self.assertTrue((self.export(fields)[0]["x"][0] == x).all())
        self.assertFalse(
            (self.export(fields, "--seed", "2")[0]["x"][0] == x).all())

    def test_whole_terms_cancel_and_none_is_zero(self):
        for k in 7, 256, 4099, 100000:
            x, w, b = (it.astype("f8") for it in self.draw(
                "linear", "whole", f"m = 3, k = {k}, n = 2", "f16"))
            for it in x, w, b:
                self.assertTrue(((it % 1 == 0) & (it != 0)).all())
            self.assertLess((abs(x) @ abs(w).T + abs(b)).max(), 2**23)
            self.assertLess(abs(x @ w.T + b).max(), 256)

    def test_integers_do_not_wrap(self):
        for type in "i8", "u8", "i32":
            top = np.iinfo(TYPES[type]).max
            calls = self.export(f'op = "dot", type = "{type}"')
            sums = [abs(a.astype("f8") * b).sum(-1).max()
                    for a, b in (it["x"] for it in calls)]
            self.assertTrue(top / 4 < max(sums) <= top)
            self.assertEqual(len(calls), 13 * 9)

    def test_products_stay_in_range(self):
        for call in self.export('op = "prod", type = "f16", '
                                'sizes = { n = { 100, 4099 } }'):
            size = abs(call["x"][0].astype("f8").prod(-1))
            self.assertGreater(((2**-24 < size) & (size < 65504)).mean(), 0.45,
                               call["family"])

    def test_one_element_decides(self):
        [x] = self.draw("all", "sparse", type="bool")
        self.assertEqual((ends(x), ends(~x)), (PLACES, PLACES))
        [x] = self.draw("argmax", "sparse")
        for extreme in x.max(-1), x.min(-1):
            marks = x == extreme[:, None]
            self.assertEqual(ends(marks), PLACES)
            self.assertIn(2, marks.sum(-1))

    def test_specials(self):
        [x] = self.draw("sum", "specials")
        self.assertEqual(ends(np.isnan(x)), PLACES)
        self.assertEqual(ends(np.isinf(x)), {"last"})
        self.assertTrue(np.isfinite(x[::2]).all())

    def test_logits_and_targets(self):
        for call in self.export('op = "cross_entropy", type = "f16", '
                                'sizes = { n = { 1, 2, 33 } }'):
            x, target = call["x"]
            self.assertFalse((x == -np.inf).all(-1).any())
            self.assertEqual((target.min(), target.max()), (0, x.shape[1] - 1))
        [x] = self.draw("softmax", "sparse")
        self.assertEqual(ends(x > -np.inf), PLACES)

    def test_families_reach_the_scores_of_attention(self):
        def scores(family):
            q, k, _ = self.draw("attention", family, "s = 100, d = 16")
            return q.astype("f8") @ k.T / 4
        self.assertTrue((np.diff(scores("rising")) >= 0).all())
        offset = scores("offset")
        self.assertLess(offset.std(-1).max(), 2)
        self.assertLess(offset.max(-1).min(), -1000)
        self.assertEqual(ends(scores("sparse") > 100), PLACES)
        for type in "bool", "f32":
            mask = self.draw("attention", "sparse", "s = 100",
                             f"f32,f32,f32,{type}")[3]
            shown = mask if type == "bool" else mask > -np.inf
            self.assertEqual(ends(shown), PLACES)
            self.assertIn(0, shown.sum(-1))


class Runs(Exports):
    def test_one_row_has_the_results_of_all_calls(self):
        row = self.row(f"{SUM}, inputs = gen.families(), {array('sum')}")
        self.check(row, verdict="pass", inputs=sum(
            len(it["x"][0]) for it in self.export(SUM)))
        self.lastbit("check", "sum", "--type", "f32", "--lib", SUMS,
                     "--symbol", "sum", "--abi", "array", "--no-charts")
        self.check(self.table()[0], inputs_id=row["inputs_id"],
                   band_used=row["band_used"])
        for fields in "sizes = { n = 3 }", 'families = "tiny"':
            other = self.row(f"{SUM}, {fields}, {array('sum')}")
            self.assertNotEqual(other["inputs_id"], row["inputs_id"])

    def test_a_failure_names_the_smallest_call(self):
        where = "] in the family normal with n=33 lead=27"
        for terms in "max_abs = 0.1, sizes = { n = { 100, 33, 3 } },", "":
            row = self.row(f"{SUM}, {terms} {array('sum_of_whole_tiles')}",
                           status=1)
            self.assertIn(where, row["note"])
        for line in self.table("worst.csv")[:4]:
            shown = self.lastbit(*shlex.split(line["replay"])[1:]).stdout
            self.assertIn(f"{line['family']} with {line['sizes']}", shown)
            self.assertIn(f"{line['index']}, of", shown)
            self.assertIn(line["got"].replace("nan", ""), shown)

    def test_each_instruction_set_draws_the_same_bits(self):
        suite = self.suite(f'lb.case {{ name = "x", {SUM}, max_ulp = 0, '
                           f'{array("sum")} }}')
        self.lastbit("run", suite, "--no-charts", status=1)
        self.lastbit("run", suite, "--no-charts", "--isa", "generic",
                     "--out", "plain", status=1)
        self.same_results("lastbit-out", "plain")

    def test_a_plugin_along_an_axis_and_a_function_that_cannot(self):
        fields = ('op = "softmax", type = "f32", axis = 0, '
                  'sizes = { n = { 3, 33 } }')
        plugin, function = self.rows(f"""
            lb.case {{ name = "a", {fields}, kernel = lb.plugin [[{ROWS}]] }}
            lb.case {{ name = "b", {fields}, {array('softmax', ROWS)} }}""")
        self.check(plugin, verdict="pass", inputs=10 * 27 * 36)
        self.check(function, verdict="skip")

    def test_a_crash_names_its_call(self):
        row = self.row(f"{SUM}, {array('sum_of_short_rows')}", status=1)
        self.check(row, verdict="crash")
        self.assertIn("in the family normal with n=257 lead=27", row["note"])

    def test_jobs_and_shards_change_nothing(self):
        """The longer call is cut, and the outputs differ in shape."""
        suite = self.suite(f"""
            lb.case {{ name = "a", {SUM}, {array('sum_of_whole_tiles')} }}
            lb.case {{ name = "b", op = "x -> mean(x), softmax(x)",
                type = "f32", families = {{ "tiny", "normal" }}, max_ulp = 1,
                sizes = {{ n = {{ 5, 1000 }}, lead = {{ 600 }} }},
                {array('mean_and_softmax', ROWS)} }}""")
        self.lastbit("run", suite, "--no-charts", "--jobs", "1", status=1)
        self.assertEqual([it["inputs"] for it in self.table()[1:]],
                         ["2400", "1206000"])
        for shard in "012":
            self.lastbit("run", suite, "--shard", f"{shard}/3",
                         "--out", "parts")
        self.lastbit("merge", "parts", "--out", "merged", "--no-charts",
                     status=1)
        self.same_results("lastbit-out", "merged")
        for name in {it["case"] for it in self.table()}:
            line = next(it for it in self.table("worst.csv")
                        if it["case"] == name)
            self.assertIn(line["got"], self.lastbit(
                *shlex.split(line["replay"])[1:]).stdout)

    def test_a_program_and_a_dump(self):
        fields = f'{SUM}, sizes = {{ n = {{ 2, 33 }} }}, families = "whole"'
        self.check(self.row(fields + ", " + python(
            "import numpy\nnumpy.fromfile(sys.argv[1], 'f4').reshape("
            "-1, int(sys.argv[3])).sum(-1).tofile(sys.argv[2])",
            "{in0}", "{out}", "{size_n}")), verdict="pass", inputs=52)
        sums = np.hstack([it["x"][0].sum(-1) for it in self.export(fields)])
        sums[30] += 1
        sums.tofile(self.dir / "sums.bin")
        row = self.row(f'{fields}, kernel = lb.dump "sums.bin"', status=1)
        self.assertIn("1 of 52 outside the band, the first at [5] in the "
                      "family whole with n=33", row["note"])


class Trips(Exports):
    def test_a_device_gets_the_figures_of_a_direct_run(self):
        direct = self.row(f"{SUM}, {array('sum_of_whole_tiles')}", status=1)
        listed = self.table("worst.csv")
        for call in self.export(SUM):
            [x] = call["x"]
            with np.errstate(all="ignore"):
                sums = x[:, :max(32, x.shape[1] // 32 * 32)].cumsum(-1)
            sums[:, -1].tofile(self.dir / "trip" / call["out"])
        self.lastbit("check", "trip", "--no-charts", status=1)
        [row] = self.table()
        self.check(row, **{name: direct[name] for name in (
            "inputs", "failed", "max_ulp", "mean_ulp", "band_used", "note")})
        for old, new in zip(listed, self.table("worst.csv")):
            self.check(new, **{name: old[name] for name in (
                "position", "family", "sizes", "index", "got", "want")})
        self.assertIn(new["got"], self.lastbit(
            *shlex.split(new["replay"])[1:]).stdout)

    def test_the_example_runs_ops_over_rows(self):
        self.lastbit("export", "--out", "trip", self.suite("""
            lb.case { name = "a", op = "softmax", type = "f16", axis = 0,
                      sizes = { n = { 3, 33 } } }
            lb.case { name = "b", op = "sum", type = "f32", axis = { 0, 2 },
                      inputs = lb.tensor({ 3, 4, 5 }, gen.uniform(-1, 1, 60)) }
            lb.case { name = "c", op = "matmul", type = "f32",
                      sizes = { k = 7, lead = { 2 } } }"""))
        subprocess.run([sys.executable, ROOT / "examples/device.py",
                        self.dir / "trip"], check=True)
        self.lastbit("check", "trip", "--no-charts")
        self.assertEqual([it["verdict"] for it in self.table()], ["pass"] * 3)
        (self.dir / "trip/000005/out.bin").unlink()
        self.write("trip/000024/status", "invalid")
        self.lastbit("check", "trip", "--no-charts", status=2)
        a, _, c = self.table()
        self.assertIn("000005/out.bin", a["note"])
        self.assertRegex(c["note"], "returned invalid.*family offset")

    def test_a_golden_may_be_zero_by_symmetry(self):
        for type in "f32", "f64":
            [call] = self.export(
                f'op = "attention", type = "{type}", is_causal = true, '
                'families = "whole", sizes = { s = 32, lead = { 2, 3 } }')
            q, k, v = call["x"]
            scores = q[..., 1:2, :] @ k[..., :2, :].swapaxes(-1, -2)
            zero = ((scores[..., 0] == scores[..., 1])
                    & (v[..., 0, :] == -v[..., 1, :]))
            golden = np.fromfile(self.dir / "trip" / call["golden"], v.dtype)
            self.assertTrue(zero.any())
            self.assertFalse(golden.reshape(v.shape)[..., 1, :][zero].any())

    def test_the_calls_of_a_case_have_one_budget(self):
        self.export(f'{SUM}, max_ulp = 777, sizes = {{ n = 3 }}')
        manifest = self.dir / "trip/manifest.csv"
        manifest.write_text(manifest.read_text().replace(",777,", ",778,", 1))
        self.assertIn('manifest.csv:3: case "x": the calls of a case must',
                      self.lastbit("check", "trip", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
