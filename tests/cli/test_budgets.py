"""The rules of docs/budgets.md as users meet them, and the standards' lines.
tests/unit/test_budgets.c tries the rules on random terms."""
import csv
import math
import re
import struct
import xml.etree.ElementTree

from support import ROOT, SPECS, Case, function

STORED = ROOT / "tests/data/budgets"
CODES = {"f16": "<e", "f32": "<f", "f64": "<d"}
INF, NAN = math.inf, math.nan
LARGEST = (2 - 2**-23) * 2**127
LEAST = 2**-126  # of the normal values
TINY = 2**-149


def step(x, count, type_="f32"):
    """The value that lies so many further from zero."""
    code = CODES[type_]
    bits = int.from_bytes(struct.pack(code, x), "little") + count
    return struct.unpack(
        code, bits.to_bytes(struct.calcsize(code), "little"))[0]


class Results(Case):
    def decide(self, *lines, type_="f32"):
        """A line has terms, an op, its inputs, a result that must pass, and
        one that must fail. Either of those may be None."""
        suite, expected = "", {}
        for terms, op, inputs, *results in lines:
            values = ", ".join(f'gen.values {{ "{float(x).hex()}" }}'
                               for x in inputs)
            for verdict, got in zip(["pass", "fail"], results):
                if got is None:
                    continue
                name = f"{len(expected)}: {op}{inputs} = {got!r}, {terms}"
                dump = self.write(f"{len(expected)}.bin",
                                  struct.pack(CODES[type_], got))
                expected[name] = verdict
                suite += f'''lb.case {{ name = [[{name}]], op = "{op}",
                    type = "{type_}", {terms}, kernel = lb.dump "{dump}",
                    inputs = {values if len(inputs) == 1
                              else "{" + values + "}"} }}\n'''
        rows = self.rows(suite, status=int("fail" in expected.values()))
        # Where a clause excuses the only result, the row judged nothing.
        found = {row["case"]: row["verdict"].replace("skip", "pass")
                 if row["allowed"] == "1" else row["verdict"] for row in rows}
        self.assertEqual({name: found[name] for name in expected
                          if found[name] != expected[name]}, {})


class Bounds(Results):
    def test_a_half_and_whole_numbers_are_exact_in_a_field_and_a_spec(self):
        for terms in ["max_ulp = {}", "spec = {{ {{ max_ulp = {} }} }}"]:
            self.decide(
                (terms.format(0.5), "add", [1, 2**-24], step(1, 1), None),
                (terms.format(0.5), "add", [1, 2**-24 + 2**-47], None, 1),
                (terms.format(1), "sin", [2**-60],
                 step(2**-60, -1), step(2**-60, 1)),
                (terms.format(3), "add", [1.5, 2**-100],
                 step(1.5, 3), step(1.5, -3)))

    def test_a_pasted_figure_passes_and_the_one_below_it_fails(self):
        """The error is 4/3 ULP."""
        got = step(1 / 3, 1)
        self.decide(("max_ulp = 1.333333", "div", [1, 3], got, None),
                    ("max_ulp = 1.333332", "div", [1, 3], None, got),
                    ('spec = { { max_ulp = "1 * 1.333333" } }', "div", [1, 3],
                     None, got))

    def test_a_power_of_two_from_lua_is_exact(self):
        self.decide(("max_abs = 2^-25", "x", [0.125],
                     0.125 + 2**-25, step(0.125 + 2**-25, 1)),
                    ("spec = { { max_abs = 2^-25, strict = true } }", "x",
                     [0.125], step(0.125 + 2**-25, -1), 0.125 + 2**-25))

    def test_a_directed_mode_asks_for_its_side(self):
        self.decide(
            ('mode = "ceil", max_ulp = 0.99', "add", [1, 2**-40],
             step(1, 1), 1),
            ('mode = "ceil", max_ulp = 1', "add", [1, 2**-40], 1, step(1, 2)),
            ('mode = "ceil", max_ulp = 100', "exp", [-200], 2 * TINY, 0),
            ('mode = "floor", max_ulp = 100', "mul", [-TINY, 0.25],
             -2 * TINY, -0.0))
        self.assertIn("1 on the wrong side", " ".join(
            row["note"] for row in self.table() if row["verdict"] == "pass"))

    def test_a_directed_mode_decides_an_error_a_hair_from_its_bound(self):
        self.decide(
            ('mode = "floor", max_ulp = 2', "tanh", [60000],
             step(1, -2), step(1, -3)),
            ('mode = "ceil", max_ulp = 2', "exp", [-60000],
             2 * TINY, -2 * TINY))
        self.rows((self.dir / "mine.lua").read_text(), "--oracle", "mpfr",
                  status=1)

    def test_a_bound_far_below_one_ulp_still_counts(self):
        self.decide(
            ('mode = "ceil", max_abs = 1e-200', "add", [1e300, 1e-201],
             1e300, None),
            ('mode = "ceil", max_abs = 1e-200', "add", [1e300, 1e-199],
             None, 1e300), type_="f64")

    def test_atol_holds_an_error_of_more_ulp_than_a_double_can_count(self):
        self.decide(("tolerance = { atol = 1 }", "mul", [0.4, 0], 0.4, 1.5),
                    type_="f64")
        self.rows((self.dir / "mine.lua").read_text(), "--oracle", "mpfr",
                  "--filter", "0:*")

    def test_no_infinity_keeps_a_bound_on_its_distance(self):
        for terms in ["max_rel = 3", "max_abs = 1e39",
                      "tolerance = { rtol = 3 }"]:
            self.decide((terms, "add", [LARGEST, 2**103], LARGEST, -INF))

    def test_both_a_bound_and_a_tolerance_must_hold(self):
        self.decide(("max_ulp = 2, tolerance = { atol = 1 }", "x", [1.5],
                     step(1.5, 2), step(1.5, 3)),
                    ("max_ulp = 9, tolerance = { atol = 2^-22 }", "x", [1.5],
                     step(1.5, 2), step(1.5, 3)),
                    ('max_ulp = 2, compare = "stat_rel_err"', "x", [1.5],
                     step(1.5, 2), step(1.5, 3)))

    def test_a_users_table_leaves_no_input_free(self):
        self.write("mine.csv", "op,type,where,max_ulp\nabs,f32,x < 3,1\n")
        terms = 'standard = "mine.csv"'
        self.decide((terms, "abs", [2.5], step(2.5, 1), step(2.5, 2)),
                    (terms, "abs", [3], 3, step(3, 1)),
                    (terms, "abs", [NAN], NAN, 0))


class Standards(Results):
    def under(self, standard, *lines, type_="f32"):
        self.decide(*[(f'standard = "{standard}"', *line) for line in lines],
                    type_=type_)

    def test_what_vulkan_and_wgsl_share(self):
        for standard in ["vulkan", "wgsl"]:
            self.under(
                standard,
                ("add", [1, 2**-30], step(1, 1), step(1, -1)),
                ("mul", [3, 0.5], 1.5, step(1.5, 1)),
                ("exp", [-87.33654], 0, None),
                ("exp", [-87.33], None, 0),
                ("div", [step(LEAST, 1), 1], -0.0, None),
                ("div", [step(LEAST, 2), 1], None, 0),
                ("div", [step(LARGEST, -2), 1], INF, None),
                ("div", [step(LARGEST, -3), 1], None, INF),
                ("add", [LARGEST, 0], LARGEST, INF),
                ("mul", [TINY, 2**100], 0, 2**-50),
                ("neg", [0], 0, TINY),
                ("floor", [1.25], 1, step(1, 1)),
                ("ceil", [TINY], 0, 2),
                ("rint", [2.5], 2, 3))

    def test_vulkan(self):
        self.under("vulkan",
                   ("atan2", [-0.0, -1], math.pi, 3),
                   ("mul", [LARGEST, 2], LARGEST, step(LARGEST, -1)),
                   ("div", [LARGEST, 1], INF, -INF),
                   ("round", [2.5], 2, 4),
                   ("round", [step(2.5, 1)], 3, 2),
                   ("log", [1], step(2**-21, -1), 2**-21),
                   ("fma", [1, 1, 2**-30], step(1, 1), step(1, 2)),
                   ("min", [2 * TINY, 3 * TINY], 0, 3 * TINY))

    def test_wgsl(self):
        self.under("wgsl",
                   ("log", [1], 2**-21, step(2**-21, 1)),
                   ("min", [2 * TINY, 3 * TINY], 3 * TINY, 4 * TINY),
                   ("max", [2 * TINY, LEAST], LEAST, 2 * TINY))

    def test_opencl(self):
        self.under("opencl",
                   ("floor", [1.25], 1, step(1, 1)),
                   ("round", [2.5], 3, 2),
                   ("add", [1, 2**-30], 1, step(1, 1)),
                   ("mul", [LEAST, 0.5], -0.0, TINY),
                   ("mul", [0, 1], 0, -0.0),
                   ("div", [2**127, 0.5], step(LARGEST, -1),
                    step(LARGEST, -2)),
                   ("div", [LARGEST, 0.5], INF, LARGEST))
        self.under("opencl", ("mul", [2**-1022, 0.5], 2**-1023, 0),
                   type_="f64")

    def test_opencl_lets_f16_flush_and_round_toward_zero(self):
        self.under("opencl",
                   ("exp", [-12], 0, None),
                   ("exp", [-9], None, 0),
                   ("add", [1, 3 * 2**-12], 1, step(1, 2, "f16")),
                   ("add", [1, 2**-12], 1, step(1, 1, "f16")),
                   ("mul", [60000, 2], 65504, step(65504, -1, "f16")),
                   type_="f16")

    def test_opencls_prescribed_results_get_no_tolerance(self):
        exact = [("exp", [0], 1), ("exp2", [-INF], 0), ("cos", [0], 1),
                 ("sin", [0], 0), ("atan", [0], 0), ("tanh", [INF], 1),
                 ("erfc", [-INF], 2), ("log", [1], 0), ("acosh", [1], 0),
                 ("sinpi", [3], 0), ("cospi", [1.5], 0), ("pow", [7, 0], 1),
                 ("pow", [1, 7], 1), ("hypot", [3, 0], 3)]
        for type_ in CODES:
            self.under("opencl", *[(op, x, y, step(y, 1, type_))
                                   for op, x, y in exact],
                       ("hypot", [3, 4], step(5, 1, type_), None),
                       type_=type_)

    def test_cuda_wants_the_rounding_ops_right(self):
        self.under("cuda", ("trunc", [1.25], 1, step(1, 1)),
                   ("exp", [-100], 27 * TINY, 0))

    def test_the_clauses_at_the_ends_reach_as_far_as_the_bounds(self):
        both = "spec = { { max_ulp = 2, rounds = 'either' } }, contract = "
        past = "contract = { past_largest = 'bounded' }, "
        self.decide(
            (both + "{ near_largest = 'overflow' }", "x", [LARGEST],
             INF, -INF),
            (both + "{ near_subnormal = 'zero' }", "x", [LEAST], 0, -0.0),
            (past + "max_rel = 0.5", "mul", [2**127, 3], LARGEST, 2**127),
            (past + "max_rel = 0.5", "exp", [1e30], INF, LARGEST),
            (past + "max_ulp = 1e9, mode = 'ceil'", "mul", [2**127, 2], 1, 0),
            (past + "max_ulp = 2, mode = 'trunc'", "mul", [2**127, 2],
             step(LARGEST, -1), step(LARGEST, -2)))

    def test_a_gap_is_half_an_ulp_at_a_power_of_two_in_a_block_too(self):
        self.write("got.bin", struct.pack("<f", step(2, 1)) * 500)
        for gaps, status in [(1.5, 1), (2, 0)]:
            self.check(self.row(
                f"""op = "sqrt", type = "f32", kernel = lb.dump "got.bin",
                spec = {{ {{ max_ulp = {gaps}, unit = "gap" }} }},
                inputs = gen.values {{ {"4, " * 500} }}""", status=status),
                failed=500 * status)

    def lines_of(self, standard):
        with open(ROOT / f"suites/data/standards/{standard}.csv") as file:
            return {(op, type_) for line in csv.DictReader(file)
                    for op in line["op"].replace("*", "exp").split()
                    for type_ in line["type"].split()}

    def test_every_op_and_type_of_every_standard_can_be_planned(self):
        cases = [(path.stem, *line)
                 for path in (ROOT / "suites/data/standards").iterdir()
                 for line in self.lines_of(path.stem)]
        self.lastbit("export", self.suite("".join(
            f'''lb.case {{ name = "{standard}/{op}/{type_}", op = "{op}",
                type = "{type_}", standard = "{standard}",
                inputs = gen.random_bits(1) }}\n'''
            for standard, op, type_ in cases)), "--out", "calls")
        self.assertEqual(len(self.table("manifest.csv", "calls")), len(cases))

    def test_glibc_passes_opencl_on_the_edges(self):
        names = {"abs": "fabs", "min": "fmin", "max": "fmax"}
        absent = """add sub mul div square reciprocal rsqrt sign lerp sinpi
            cospi""".split()
        loose = ["cbrt", "cos", "tan"]  # glibc 2.36 is too far off in f64
        rows = self.rows("".join(
            f'''lb.case {{ name = "{op}/{type_}", op = "{op}",
                type = "{type_}", standard = "opencl", inputs = gen.edges(),
                {function(names.get(op, op) + "f" * (type_ == "f32"),
                          "libm.so.6")} }}\n'''
            for op, type_ in self.lines_of("opencl")
            if type_ != "f16" and op not in absent
            and (type_ == "f32" or op not in loose)))
        self.assertEqual({row["verdict"] for row in rows}, {"pass"})


class Passes(Case):
    def says(self, fields, *texts):
        """What a passing row shows: its line, its table, and its page."""
        done = self.lastbit("run", self.suite(
            f'lb.case {{ name = "x", type = "f32", {fields} }}'))
        page = (self.dir / "lastbit-out/index.html").read_text()
        for text in texts:
            self.assertIn(text, done.stdout)
            self.assertIn(text, page)
        junit = xml.etree.ElementTree.parse(self.dir / "lastbit-out/junit.xml")
        return done.stdout, junit.find(".//system-out").text, self.table()[0]

    def test_a_pass_says_how_many_inputs_were_free(self):
        self.write("got.bin", bytes(2 * 65536))
        shown, _, _ = self.says(
            '''op = "0 * x", type = "f16", kernel = lb.dump "got.bin",
            spec = { { where = "x >= 1 and x < 2" }, { any = true } },
            inputs = gen.all()''', "98.4% allowed")
        self.assertIn("64,512 inputs (98.4%) allowed and not judged", shown)
        self.assertNotRegex(shown, r"\d\*|\(all\)|none misrounded")

        shown, junit, row = self.says(
            f'''op = "sin", {function("sin_outside")}, standard = "vulkan",
            inputs = gen.values {{ 1, 5, 6, 7 }}''', "75% allowed",
            "max_abs=2^-11")
        self.assertIn("3 inputs (75%) allowed and not judged", shown)
        self.assertIn("allowed: 3\n", junit)
        self.check(row, verdict="pass", allowed=3, free=3)

    def test_a_pass_gives_both_bounds(self):
        shown, junit, row = self.says(
            f'''op = "abs", {function("off_by_three")}, max_ulp = 0.6,
            max_abs = 1, inputs = gen.values {{ 1.5 }}''', "max_abs=1")
        self.assertIn("(budget 0.6 ULP or max_abs=1)", shown)
        self.assertIn("budget: 0.6 max_abs=1\n", junit)
        self.check(row, budget="0.6 max_abs=1")

    def test_a_pass_counts_what_was_forgiven(self):
        self.write("got.bin", struct.pack("<4f", 1, 2, 3, 1e30))
        for terms in ["", 'compare = "close",']:
            shown, junit, row = self.says(
                f'''op = "abs", kernel = lb.dump "got.bin", {terms}
                tolerance = {{ rtol = 1e-3, share = 0.5 }},
                inputs = gen.values {{ 1, 2, 3, 4 }}''', "1 forgiven")
            self.assertRegex(shown, r"\b1 of 4 .* allows 2\b")
            self.assertIn("forgiven: 1\n", junit)
            self.check(row, verdict="pass", failed=0, forgiven=1)
            for chart in ("overview.svg", "*-error-*.svg"):
                [path] = (self.dir / "lastbit-out/charts").glob(chart)
                self.assertIn("1 forgiven", path.read_text())

    def test_a_row_that_judged_nothing_is_a_skip(self):
        cases = "".join(
            f'''lb.case {{ name = "{name}", op = "sin", type = "f32", {terms},
                {function("sin_outside")}, inputs = gen.values {{ {x} }} }}'''
            for name, terms, x in [
                ("a", "max_ulp = 1", 1), ("b", 'standard = "vulkan"', 5),
                ("c", "spec = { { any = true } }", 1),
                ("d", 'contract = { nonfinite = "any" }', '"inf"')])
        self.assertEqual([row["verdict"] for row in self.rows(cases)],
                         ["pass", "skip", "skip", "skip"])
        self.rows(cases, "--strict", status=1)

    def test_known_excuses_no_special_and_offers_its_pins(self):
        fields = f'''op = "abs", type = "f32", {function("every_kind")},
            known = "why", inputs = gen.values {{ 1, 55, %d }}'''
        for x, status in [(56, 0), (15, 1)]:
            row = self.row(fields % x, status=status)
            pins = re.search("to pin it: (.*)", row["note"])[1]
            self.check(self.row(f"{fields % x}, {pins}"), verdict="known")
            self.row(f"{fields % 35}, {pins}", status=1)


class Refusals(Case):
    def plan(self, op, types, terms, status):
        return self.lastbit("list", self.suite(
            f'''lb.case {{ name = "x", op = "{op}", type = "{types}",
                {terms}, inputs = gen.random_bits(9) }}'''),
            status=status).stderr

    def regions(self, op, type_, wheres, status):
        spec = "".join(f'{{ where = "{it}", max_ulp = 1 }}, ' if it
                       else "{ max_ulp = 2 }" for it in wheres)
        with self.subTest(type=type_, wheres=wheres):
            said = self.plan(op, type_, f"spec = {{ {spec} }}", status)
            if status:
                self.assertIn(f"region {len(wheres)}", said)

    def test_a_region_that_no_value_can_reach(self):
        for op, type_, *wheres in [
                ("abs", "f32", "abs(x) < 100", "abs(x) < 1"),
                ("abs", "f64", "x < 3", "x > 3", "x == 3", "x >= 2"),
                ("abs", "f32", "x == 0.1"),
                ("abs", "f16", "x > 65504 and x < inf"),
                ("abs", "f32", "x <= 1 or x != x", "x > 1", ""),
                ("abs", "i8", "x > 127"),
                ("abs", "i32", "x > 3 and x < 4"),
                ("abs", "i64", "x < 0", "x >= 0", ""),
                ("abs", "u64", "x > 3", "x > 5"),
                ("add", "f32", "x < 5 and y < 5", "x < 1 and y < 1"),
                ("add", "u8", "y < 0")]:
            self.regions(op, type_, wheres, 2)

    def test_a_region_that_one_value_can_reach_stands(self):
        for op, type_, *wheres in [
                ("abs", "f32", "x < 3", "x > 3", "x == 3"),
                ("abs", "f64", "x == 3"),
                ("abs", "f64", "x < inf", "x > 0"),
                ("abs", "f32", "x <= 1", "x > 1", ""),
                ("abs", "f32", "x != 0", "1/x < 0"),
                ("abs", "f32", "x*x == 9"),
                ("abs", "i64", "x == 2^62 + 1"),
                ("abs", "u64", "x < 2^64 - 1", ""),
                ("abs", "i8", "x > -128", ""),
                ("add", "f64", "x == 3 and y == 1e22"),
                ("add", "f32", "x < y", "x > y", "x == y"),
                ("add", "i32", "x + y == 77")]:
            self.regions(op, type_, wheres, 0)

    def test_a_bool_takes_no_budget(self):
        for terms in ["max_ulp = 1", "max_abs = 1", "max_rel = 1",
                      "tolerance = { share = 0.5 }",
                      "spec = { { max_ulp = 1 } }"]:
            self.assertIn("a bool is right or wrong", self.plan(
                "where(x > y, 1, 0)", "i8", f'to = "bool", {terms}', 2))

    def test_a_clause_that_can_excuse_nothing(self):
        for op, type_, clause in [
                ("sin", "f32", "padding=any"), ("sin", "f32", "halves=either"),
                ("sin", "f32", "two_subnormals=either"),
                ("sin", "f32", "flushed_sign=any"),
                ("sin", "f32", "invalid_int=any"),
                ("sin", "f32", "flags=spurious_underflow"),
                ("add", "i32", "flush=inputs")]:
            terms = 'contract = {{ {} = "{}" }}'.format(*clause.split("="))
            self.assertIn(f"{clause} can excuse nothing",
                          self.plan(op, type_, terms, 2))


class Baselines(Case):
    def change(self, before, now):
        words = ["check", "abs", "--type", "f32", "--lib", SPECS, "--symbol",
                 "off_by_three", "--range", "1.5:1.5001", "--no-charts"]
        self.lastbit(*words, *before.split(), "--out", "a",
                     status=int("1e-9" in before))
        self.lastbit(*words, *now.split(), "--baseline", "a")
        return [row["change"] for row in self.table("changes.csv")]

    def test_only_a_budget_that_may_pass_more_is_loosened(self):
        for before, now, changes in [
                ("--max-abs 1e-9", "--max-ulp 1000000", ["loosened"]),
                ("--max-ulp 4", "--max-ulp 4 --max-abs 1", ["loosened"]),
                ("--max-ulp 4", "--spec max_ulp=5", ["loosened"]),
                ("--max-ulp 4 --max-abs 1", "--max-ulp 4", []),
                ("--max-ulp 4", "--spec max_ulp=4", []),
                ("--max-ulp 4", "--max-ulp 3", [])]:
            with self.subTest(before=before, now=now):
                self.assertEqual(self.change(before, now), changes)

    def test_a_released_report_shows_no_false_regression(self):
        """The standards have gained clauses, and `idle` was a pass."""
        words = ["run", STORED / "terms.lua", "--no-charts", "--baseline",
                 STORED / "report"]
        done = self.lastbit(*words, "--strict", status=1)
        self.assertEqual(re.findall("^FAIL.*", done.stdout, re.M),
                         ["FAIL: 1 row is skipped, under --strict"])
        self.lastbit(*words)
        changes = self.table("changes.csv")
        self.assertEqual({row["change"] for row in changes}, {"loosened"})
        self.assertEqual({row["case"].split("/")[0] for row in changes},
                         {"idle", "opencl", "vulkan", "wgsl"})
