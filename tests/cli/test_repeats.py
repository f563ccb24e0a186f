"""A kernel that is wrong in one kind of call fails, and its values do not."""
import shlex

from support import BUILD, Case, python

LIBRARY = f"{BUILD}/tests/libshapes.so"
# Their calls have no tail, and they are too many for the strict repeats.
EVEN = "gen.uniform(1, 9, 8192)"
PAIRS = f'op = "add", type = "f32", inputs = {{ {EVEN}, {EVEN} }}'


def array(name, options=""):
    return (f'kernel = lb.symbol([[{LIBRARY}]], "{name}", "array", '
            f"{{ {options} }})")


def sqrt(name, more="", inputs=EVEN, options=""):
    return (f'op = "sqrt", type = "f32", inputs = {inputs}, '
            f"{array(name, options)}, {more}")


class Repeats(Case):
    def blames_the_call(self, fields, call, *flags):
        """The replay must give the same wrong result."""
        row = self.row(fields, *flags, status=1)
        self.check(row, verdict="fail", broken="true")
        self.assertRegex(row["note"], f"^broken call: wrong for {call}")
        first = self.table("worst.csv")[0]
        self.assertRegex(first["call"], call)
        self.assertNotEqual(first["got"], first["want"])
        self.assertIn(first["replay"],
                      (self.dir / "lastbit-out/junit.xml").read_text())
        replay = self.lastbit(*shlex.split(first["replay"])[1:]).stdout
        self.assertIn(first["got"], replay.splitlines()[-1])
        return row

    def blames_only_the_call(self, *words):
        row = self.blames_the_call(*words)
        self.check(row, special=0)
        self.assertEqual(self.table("ranges.csv"), [])
        return row

    def test_each_kind_of_flat_call_is_named(self):
        for name, call in {
                "tail": "the last 7 of 15 elements",
                "half_vector": "the last 4 of 12 elements",
                "only_37": "the last 1 of 37 elements",
                "only_67": "the last 1 of 67 elements",
                "blocks_of_12": "the last 11 of 23 elements",
                "long_call": "the last 67 of 1,048,643 elements",
                "wraps_around": ".* 1,048,643 elements"}.items():
            with self.subTest(name):
                row = self.blames_only_the_call(sqrt(name), call)
                self.check(row, inputs=8192, misrounded=0)

    def test_a_tail_that_is_wrong_only_on_ties(self):
        self.blames_only_the_call(
            f'op = "rint", type = "f32", inputs = {EVEN}, '
            + array("rint_tail"), ".* elements")
        self.blames_only_the_call(
            'op = "where(x < y, 1, 0)", type = "i8", to = "bool", inputs = '
            "gen.cross(gen.all(), gen.all()), " + array("less_tail"),
            "the last 7 of 15 elements")

    def test_a_tail_that_is_wrong_only_on_a_rare_value_of_the_case(self):
        for name, value in [("nan", "0/0"), ("zero", '"-0.0"'),
                            ("infinity", "math.huge")]:
            with self.subTest(name):
                self.row(sqrt("tail_at_" + name))
                self.blames_only_the_call(sqrt(
                    "tail_at_" + name,
                    inputs=f"gen.concat(gen.values {{ {value} }}, "
                           "gen.uniform(1, 9, 99999))"),
                    "the last 7 of 63 elements")

    def test_a_tie_stays_within_the_inputs(self):
        self.row(sqrt("crashes_below_3_6", inputs="gen.uniform(3.7, 9, 8192)"))

    def test_a_small_case_gets_the_long_calls(self):
        self.blames_only_the_call(
            sqrt("from_1024", inputs="gen.uniform(1, 9, 50)"),
            ".* 4,096 elements")

    def test_the_values_in_a_cases_own_tail_are_not_blamed(self):
        for inputs in ("gen.uniform(1, 9, 8197)", "gen.around(2, 10)",
                       "gen.search(1003)"):
            for name, more in (("tail", ""), ("loose_tail", "max_ulp = 0.6")):
                with self.subTest(inputs=inputs, name=name):
                    self.blames_only_the_call(sqrt(name, more, inputs),
                                              "the last")

    def test_a_search_that_met_a_tail_can_be_replayed(self):
        self.row(sqrt("tail", inputs="gen.search(1003)"), status=1)
        for line in self.table("worst.csv")[1:5]:
            replay = self.lastbit(*shlex.split(line["replay"])[1:]).stdout
            self.assertRegex(replay, f"(?m)^tail +{line['got']}")

    def test_a_tail_that_only_the_cases_own_call_shows(self):
        inputs = "gen.concat(gen.uniform(1, 2, 8200), gen.values { 1e30 })"
        row = self.blames_only_the_call(
            sqrt("tail_outside_1_2", inputs=inputs), "the last 1 of 9")
        self.check(row, failed=1, misrounded=0)

    def test_a_wrong_value_is_still_blamed_beside_a_tail(self):
        row = self.blames_the_call(
            sqrt("bad_at_4_and_tail", inputs="gen.around(4, 3000)"),
            "the last")
        self.check(row, failed=2, misrounded=1)
        self.assertEqual([it["lo_value"] for it in self.table("ranges.csv")],
                         ["4"])

    def test_ordinary_values_are_found_among_strange_ones(self):
        inputs = ('gen.concat(gen.bit_range(0x7fc00000, 0x7fc0efff), '
                  'gen.uniform(1, 9, 4096))')
        self.blames_only_the_call(sqrt("nan_safe_tail", inputs=inputs),
                                  "the last 7 of 15")
        self.blames_only_the_call(
            'op = "relu", type = "f32", inputs = gen.uniform(-1, 1, 8192), '
            + array("relu_copies_tail"), "the last")

    def test_a_kernel_is_not_called_outside_its_inputs(self):
        self.check(self.row(sqrt("tail_outside_1_2",
                                 inputs="gen.uniform(1, 2, 8192)")), note="")

    def test_other_types(self):
        for name, fields in {
                "cast_tail": 'op = "cast", type = "i32", to = "f32", '
                             "inputs = gen.random_bits(8192)",
                "twice_tail": 'op = "2*x", type = "i16", '
                              "inputs = gen.range(-4096, 4095)",
                "unpack_pairs": 'op = "cast", type = "e2m1", to = "f32", '
                                "packed = true, "
                                "inputs = gen.random_bits(8192)",
                "complex_tail": f'op = "div", type = "c64", inputs = '
                                f"gen.cross({EVEN}, gen.values {{ {{ 2, 0 }} "
                                "})"}.items():
            with self.subTest(name):
                self.blames_only_the_call(f"{fields}, {array(name)}",
                                          "the last")

    def test_buffers_and_flags_are_as_the_case_has_them(self):
        for more in ("call = { in_place = true }", "call = { misalign = 4 }",
                     "flags = true"):
            with self.subTest(more):
                self.check(self.row(sqrt("right", more)), note="")
                self.blames_only_the_call(sqrt("half_vector", more),
                                          "the last 4 of 12")

    def test_a_broadcast(self):
        plugin = f'{PAIRS}, kernel = lb.plugin([[{LIBRARY}]], "%s")'
        self.blames_only_the_call(plugin % "goes_round",
                                  r"a broadcast \w+ \(shapes 7x1 by 7x35\)")
        row = self.row(plugin % "flat_only")
        self.assertRegex(row["note"], "^it declined a broadcast")

    def test_other_bits_that_pass_are_only_noted(self):
        row = self.row(sqrt("loose_tail", "max_ulp = 1.5"))
        # Two rounds of the lengths to 67, the long call, and the halves.
        tails = 2 * sum(n % 8 for n in range(68)) + 3 + (3 + 4 * 7)
        self.check(row, verdict="pass", inputs=8192, misrounded=0)
        self.assertRegex(row["note"], f"^{tails} results in repeats had other "
                                      r"bits that pass, at worst 1\.4\d+ ULP$")

    def test_a_tail_that_gets_worse_within_the_budget_is_a_regression(self):
        def run(name, *flags, status=0):
            return self.row(sqrt(name, "max_ulp = 4", options='label = "k"'),
                            *flags, status=status)
        self.check(run("right"), repeat_ulp="0.000000")
        (self.dir / "lastbit-out").rename(self.dir / "old")
        run("loose_tail", "--baseline=old", status=1)
        self.assertRegex(self.table("changes.csv")[0]["what"],
                         r"^repeat_ulp 0.000000 to 1.4\d+$")
        self.lastbit("diff", "lastbit-out", "lastbit-out")
        for out, is_perfect in ("old", True), ("lastbit-out", False):
            page = (self.dir / out / "index.html").read_text()
            self.assertEqual("sample, perfect" in page, is_perfect)

    def test_wrong_values_are_not_laid_on_a_call(self):
        for more, verdict, status in (
                ("max_ulp = 1", "fail", 1), ("max_ulp = 2.2", "fail", 1),
                ('max_ulp = 2.2, known = "loose"', "known", 0),
                ("tolerance = { rtol = 2.6e-7, share = 0.5 }", "pass", 0)):
            with self.subTest(more):
                row = self.row(sqrt("always_loose", more,
                                    "gen.uniform(1, 9, 8197)"), status=status)
                self.check(row, verdict=verdict, broken="false",
                           misrounded=8197)

    def test_known_and_shares_excuse_no_wrong_tail(self):
        for name, more in (
                ("loose_and_tail", 'known = "loose"'),
                ("always_loose", 'known = "loose", known_max_ulp = 2.5'),
                ("tail", "tolerance = { rtol = 1e-3, share = 0.5 }"),
                ("tail", 'contract = { position = "any" }')):
            with self.subTest(more):
                self.blames_the_call(sqrt(name, more), "the last")

    def test_no_call_is_longer_than_the_batch(self):
        for batch in (1, 5, 100):
            self.check(self.row(sqrt("at_most_100",
                                     options=f"batch = {batch}")), note="")

    def test_a_crash_or_a_hang_names_its_call(self):
        for name, verdict in (("crashes_at_12", "crash"),
                              ("hangs_at_12", "timeout")):
            row = self.row(sqrt(name), "--timeout", "1", status=1)
            self.check(row, verdict=verdict)
            self.assertIn("a repeat with a call of 12 elements", row["note"])
            self.assertNotIn("input", row["note"])
        replay = self.row(sqrt("crashes_at_12"), status=1)["note"]
        words = shlex.split(replay.partition("again: lastbit")[2])
        self.assertIn("signal 11", self.lastbit(*words, status=1).stdout)

    def test_a_value_that_crashes_is_still_found(self):
        row = self.row(sqrt("crashes_above_3"), status=1)
        self.assertIn("guilty input", row["note"])
        self.assertNotIn("repeat", row["note"])

    def test_turning_them_off_is_a_loosening(self):
        self.check(self.row(sqrt("tail"), status=1), repeats="true")
        (self.dir / "lastbit-out").rename(self.dir / "old")
        self.check(self.row(sqrt("tail", "repeats = false"), "--baseline=old"),
                   repeats="false")
        self.check(self.table("changes.csv")[0], change="loosened",
                   what="fail to pass; repeats loosened from true to false")
        self.assertIn("; with no repeats",
                      (self.dir / "lastbit-out/index.html").read_text())
        self.assertNotIn("loosened", self.lastbit(
            "diff", "lastbit-out", "old", status=1).stdout)

    def test_a_row_that_can_have_none_says_so_if_they_are_asked_for(self):
        case = ('op = "sqrt", type = "f32", inputs = gen.values { 4 }, '
                'kernel = lb.symbol("libm.so.6", "sqrtf"), repeats = ')
        self.check(self.row(case + "false"), note="", repeats="")
        self.assertIn("gets none", self.row(case + "true")["note"])

    def test_a_run_overrides_its_cases(self):
        self.assertIn("repeats are off",
                      self.row(sqrt("tail"), "--repeats=false")["note"])
        self.blames_the_call(sqrt("tail", "repeats = false"), "the last",
                             "--repeats=true")

    def test_they_can_be_turned_off(self):
        self.assertIn("repeats are off",
                      self.row(sqrt("tail", "repeats = false"))["note"])
        check = ["check", "sqrt", "--type", "f32", "--lib", LIBRARY, "--abi",
                 "array", "--symbol", "only_37", "--range", "1:1.01",
                 "--no-charts"]
        self.lastbit(*check, status=1)
        self.lastbit(*check, "--repeats", "false")
        self.assertIn("repeats", self.lastbit(*check, "--repeats", "no",
                                              status=2).stderr)

    def test_jobs_and_shards_change_nothing(self):
        suite = self.suite("".join(
            f'lb.case {{ name = "{name}", '
            f'{sqrt(name, "max_ulp = 1.5", "gen.uniform(1, 9, 20003)")} }}\n'
            for name in ("tail", "loose_tail", "crashes_at_12")))
        run = ["run", suite, "--no-charts", "--out"]
        self.lastbit(*run, "one", "--jobs", "1", status=1)
        self.lastbit(*run, "many", "--jobs", "4", status=1)
        for shard in range(3):
            self.lastbit(*run, "shards", "--shard", f"{shard}/3")
        self.lastbit("merge", "shards", "--no-charts", "--out", "merged",
                     status=1)
        self.same_results("one", "many")
        self.same_results("one", "merged")

    def test_a_program_gets_a_few(self):
        code = ("import array, math\n"
                "x = array.array('f', open(sys.argv[1], 'rb').read())\n"
                "print(len(x), file=open('calls', 'a'))\n"
                "y = array.array('f', map(math.sqrt, x))\n"
                "if len(x) %% 8 == %d: y[-1] = 42\n"
                "open(sys.argv[2], 'wb').write(y)")
        case = f'op = "sqrt", type = "f32", inputs = {EVEN}, '
        self.row(case + python(code % 8, "{in0}", "{out}"))
        calls = [int(it) for it in (self.dir / "calls").read_text().split()]
        self.assertLess(len(calls), 10)
        self.assertGreater(max(calls), 1 << 20)
        self.blames_only_the_call(case + python(code % 4, "{in0}", "{out}"),
                                  "the last 1 of 12 elements")

    def test_a_program_may_decline_a_broadcast(self):
        code = ("import array\n"
                "assert sys.argv[4] == sys.argv[5]\n"
                "a, b = [array.array('f', open(it, 'rb').read())\n"
                "        for it in sys.argv[1:3] ]\n"
                "open(sys.argv[3], 'wb').write(\n"
                "    array.array('f', map(float.__add__, a, b)))")
        row = self.row(f"{PAIRS}, " + python(code, "{in0}", "{in1}", "{out}",
                                             "{shape0}", "{shape1}"))
        self.assertRegex(row["note"], "^it declined a broadcast")
