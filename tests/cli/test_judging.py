"""Error definitions, terms and verdicts, on results worked out by hand."""
from support import Case


def gives(result, op, type, inputs, more=""):
    """A case whose kernel always gives one result."""
    inputs = inputs if "gen." in inputs else f"gen.values {{ {inputs} }}"
    return (f'op = "{op}", type = "{type}", inputs = {inputs}, kernel = '
            f'bad("constant", {{ give = "{result:#x}" }}), {more}')


def pair(a, b):
    return f"{{ gen.values {{ {a} }}, gen.values {{ {b} }} }}"


class Errors(Case):
    def both_oracles(self, fields, status, **cells):
        for oracle in ("auto", "mpfr"):
            self.check(self.row(fields, "--oracle", oracle, status=status),
                       **cells)

    def test_a_third(self):
        # 2^25 / 3 = 11184810.67, and 0x3eaaaaaa is 11184810 units of 2^-25.
        self.both_oracles(
            gives(0x3eaaaaaa, "div", "f32", pair(1, 3), "max_ulp = 0.666667"),
            0, max_ulp="0.666667", misrounded=1, max_steps=1,
            max_abs="1.98682e-08", max_rel="5.96046e-08", rmse="1.98682e-08",
            worst_input="0x3f800000 0x40400000", worst_want="0x3eaaaaab")
        self.check(self.table("histogram.csv")[0], low=-0.75, high=-0.625)
        self.row(gives(0x3eaaaaaa, "div", "f32", pair(1, 3),
                       "max_ulp = 0.666666"), status=1)

    def test_a_power_of_two_takes_the_spacing_above(self):
        self.both_oracles(gives(0x3f7fffff, "div", "f32", pair(1, 1)), 1,
                          max_ulp="0.500000")

    def test_decimal_ties_go_to_even(self):
        for units, figure in [(1, "0.000000"), (3, "0.000002"),
                              (5, "0.000002")]:
            # The quotient is units / 2e6 of the least subnormal.
            self.both_oracles(
                gives(0, "div", "f32", pair(f'"{units:#x}"', 2e6)), 0,
                max_ulp=figure)

    def test_infinity_counts_as_the_next_power_of_two(self):
        self.both_oracles(gives(0x7c00, "div", "f16", pair(65504, 1)), 1,
                          max_ulp="1.000000", special=0)

    def test_an_error_beyond_any_double(self):
        self.both_oracles(
            gives(0x7fe0000000000000, "div", "f64", pair(0, 1)), 1,
            max_ulp="1.81928571e+631")  # 2^(1023 + 1074)

    def test_specials_fail_any_budget(self):
        for result, value in [(0, '"-0"'), (0, "2"), (0x7fc00000, "0.5")]:
            self.both_oracles(
                gives(result, "asin", "f32", value, "max_ulp = 1e30"), 1,
                special=1, misrounded=1, max_ulp="0.000000")
        self.both_oracles(gives(0x7bff, "div", "f16", pair(32768, 0.5),
                                "max_ulp = 9"), 1, special=1)

    def test_a_right_result_never_fails_a_budget(self):
        self.row('op = "asin", type = "f16", kernel = "tuned", max_ulp = 0, '
                 'inputs = gen.all()')

    def test_the_first_worst_input_is_named(self):
        self.check(self.row(gives(0, "rint", "f32", "0.25, 4, 1, 2"),
                            status=1), worst_input="0x40800000", misrounded=3)


class Terms(Case):
    def test_contracts(self):
        for case, clause in [
            ((0, "asin", "f32", '"-0"'), 'zero_sign = "any"'),
            ((0, "asin", "f32", "1e-40"), 'flush = "outputs"'),
            ((0, "ceil", "f32", "1e-40"), 'flush = "inputs"'),
            ((0x7f800000, "div", "f32", pair(1e-9, 1e-40)), 'flush = "both"'),
        ]:
            self.check(self.row(gives(*case), status=1), allowed=0)
            self.check(self.row(gives(*case, f"contract = {{ {clause} }}"),
                                status=2),  # for no other value is judged
                       verdict="skip", allowed=1, misrounded=0, special=0)
        self.row(gives(0, "asin", "f32", "-1e-40",
                       'contract = { flush = "both" }'), status=1)
        self.check(self.row(gives(
            5, "cast", "f32", '"nan", 1e30, 5, 6',
            'to = "i32", contract = { invalid_int = "any" }'), status=1),
            allowed=2, misrounded=1)

    def test_tolerance(self):
        for share, status in [(0.25, 0), (0.24, 1)]:
            self.row(gives(0x41200000, "rint", "f32", "10, 8, 9, 7",
                           f"tolerance = {{ rtol = 0.25, share = {share} }}"),
                     status=status)

    def test_known(self):
        for inputs, count, verdict in [("1, 2", 2, "known"),
                                       ("1, 2", 3, "fail"), ("0", 1, "fixed")]:
            row = self.row(gives(0, "rint", "f32", inputs,
                                 f'known = "why", known_count = {count}'),
                           status=int(verdict != "known"))
            self.check(row, verdict=verdict)

    def test_known_does_not_excuse_a_broken_call(self):
        row = self.row('op = "asin", type = "f32", known = "why", kernel = '
                       'bad("forgets-last"), inputs = gen.values { 0, 1 }',
                       status=1)
        self.assertIn("element 1 unwritten", row["note"])

    def test_a_result_that_equals_the_fill_is_written(self):
        self.row('op = "rint", type = "f32", kernel = "tuned", '
                 'inputs = gen.bits { 0xdbdbdbdb }')

    def test_every_lane_is_tried(self):
        for lane in (0, 31, 66):
            case = ('op = "asin", type = "f32", inputs = gen.values { 0.5 }, '
                    f'kernel = bad("by-lane", {{ at = {lane} }}), ')
            row = self.row(case + "max_ulp = 2", status=1)
            self.assertIn(f"as element {lane} of 67", row["note"])
        case += 'contract = { position = "any" }, '
        self.check(self.row(case + "max_ulp = 2"), inputs=1, misrounded=0)
        self.row(case, status=1)

    def test_a_dying_kernel_costs_only_its_row(self):
        for give, verdict, note in [
                (11, "crash", "signal 11"), (6, "crash", "signal 6"),
                (1, "crash", "exited"), (0, "timeout", "no answer"),
                (2, "fail", "gave up partway")]:
            rows = self.rows(f'''lb.case {{ name = "x", op = "rint",
                type = "f32", inputs = gen.bit_range(0, 99999), kernel = {{
                "tuned", bad("dies", {{ at = 70000, give = {give} }}),
                "3510" }} }}''', "--timeout", "2", status=1)
            self.assertEqual([r["verdict"] for r in rows],
                             ["pass", verdict, "pass"])
            self.assertEqual(rows[0]["inputs"], "100000")
            self.assertIn(note, rows[1]["note"])

    def test_only_a_kernel_that_never_answered_is_skipped(self):
        for inputs, least, verdict, status in [
                (pair("4, 4", "1, 2"), 2, "fail", 1),
                (pair("0, 0", "1, 2"), 2, "pass", 0),
                (pair("4, 4, 4", "1, 0, 3"), 99, "skip", 2)]:
            self.check(self.row(
                f'op = "div", type = "i32", inputs = {inputs}, kernel = '
                f'bad("picky", {{ at = {least} }})', status=status),
                verdict=verdict)

    def test_a_stray_write_is_seen_at_any_distance(self):
        for distance, verdict in [(63, "fail"), (100, "crash"),
                                  (1500, "crash"), (10**6, "crash")]:
            for jobs in "13":
                self.check(self.row(
                    'op = "rint", type = "f32", inputs = gen.random_bits(8202)'
                    f', kernel = bad("stray", {{ at = {distance} }})',
                    "--jobs", jobs, status=1), verdict=verdict)

    def test_a_kernel_may_not_rely_on_a_zeroed_output(self):
        self.row('op = "rint", type = "f32", kernel = bad("accumulates"), '
                 'inputs = gen.values { 1, 2, 3 }', status=1)

    def test_a_free_position_does_not_excuse_a_new_kind_of_failure(self):
        row = self.row('op = "asin", type = "f32", inputs = gen.values {0.5}, '
                       'kernel = bad("nan-elsewhere"), tolerance = {share=1}, '
                       'contract = { position = "any" }', status=1)
        self.assertIn("but nan", row["note"])

    def test_zero_meets_a_relative_tolerance_of_one(self):
        self.row(gives(0, "asin", "f32", "0.5", "tolerance = { rtol = 1 }"))

    def test_a_refusal_that_nobody_pinned_is_pointed_out(self):
        case = ('op = "div", type = "i8", inputs = { lb.tensor({}, gen.all()),'
                ' lb.tensor({}, gen.all()) }')
        self.assertIn("no value was judged", self.row(case, status=2)["note"])
        self.check(self.row(case + ', status = "inner"'), note="")

    def test_explain_survives_its_kernel(self):
        for symbol, end in [("abort", "signal 6"), ("_exit", "exited"),
                            ("pause", "timeout")]:
            done = self.lastbit("explain", "rint", "--type", "f16", "0",
                                "--lib", "libc.so.6", "--symbol", symbol,
                                "--timeout", "1", status=1)
            self.assertIn(end, done.stdout)

    def test_skips(self):
        text = '''for _, op in ipairs { "asin", "rint" } do lb.case {
            name = op, op = op, type = "f32", inputs = gen.values { 0 } }
            end'''
        flags = ("--kernel", "3510-cann9.2")
        self.check(self.rows(text, *flags)[1], verdict="skip")
        self.rows(text, *flags, "--strict", status=1)
        self.rows(text, *flags, "--filter", "rint", status=2)

    def test_a_symbol_is_not_judged_on_refused_pairs(self):
        row = self.row('op = "div", type = "i32", inputs = '
                       + pair("0, 7", "2, 0") + ', kernel = '
                       'lb.symbol("libc.so.6", "abs")')
        self.check(row, inputs=2, allowed=1)


class Inputs(Case):
    def test_values_are_rounded_once(self):
        for type, value, bits in [
            ("f32", '"1.00000005960464477539062500000000001"', "0x3f800001"),
            ("f32", '"0x1p-149"', "0x00000001"), ("half", '"-0"', "0x8000"),
            ("f32", "(1 << 60) + (1 << 36) + 1", "0x5d800001"),
            ("bf16", '"0x3f80"', "0x3f80"), ("f16", "65519", "0x7bff"),
        ]:
            self.check(self.row(f'op = "rint", type = "{type}", inputs = '
                                f"gen.values {{ {value} }}"), worst_input=bits)

    def test_a_repeated_16_bit_input_is_asked_about_once(self):
        self.check(self.row('op = "asin", type = "f16", max_ulp = 1, inputs = '
                            'lb.tensor({ 3, 65536 }, gen.all())'),
                   misrounded=3 * 38, max_ulp="0.589335")
        self.assertLess(int(self.table("timing.csv")[0]["mpfr_calls"]), 70000)

    def test_generator_sizes(self):
        for generator, count in {
            'gen.range("-0x1p-24", "0x1p-24")': 4, "gen.around(1, 5)": 11,
            'gen.around("inf", 5)': 6, "gen.per_binade(3)": 3 * 2 * 40,
            "gen.fn(7, math.sqrt)": 7, "lb.tensor({}, gen.all())": 1,
            "lb.tensor({ 3, 5 }, gen.values { 1, 2 })": 15,
            "gen.concat(gen.ties(9), gen.bit_range(1, 2))": 11,
        }.items():
            self.check(self.row('op = "rint", type = "f16", inputs = '
                                + generator), inputs=count)

    def test_only_random_inputs_follow_the_seed(self):
        text = '''for name, g in pairs { fixed = gen.edges(),
            random = gen.uniform(0, 1, lb.param("n", 5)) } do
            lb.case { name = name, op = "rint", type = "f32", inputs = g }
            end'''
        one, two = (self.rows(text, "--seed", s, "-Dn=9") for s in "12")
        self.assertEqual(one[0], two[0])
        self.assertEqual(one[1]["inputs"], "9")
        for column in ("inputs_id", "worst_input"):
            self.assertNotEqual(one[1][column], two[1][column])
