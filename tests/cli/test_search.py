"""gen.search, and what says whether a maximum is over all inputs."""
import struct

from support import SPECS, Case, function


def value(bits):
    return struct.unpack(">d", bytes.fromhex(bits[2:]))[0]


class Search(Case):
    def check_function(self, op, type_, name, *flags, status=0):
        done = self.lastbit("check", op, "--type", type_, "--lib", SPECS,
                            "--symbol", name, "--no-charts", *flags,
                            status=status)
        return self.table()[0], done.stdout

    def test_it_climbs_a_peak_that_a_sample_misses(self):
        case = f'op = "abs", type = "f64", {function("peaked")}, max_ulp = 9e9'
        row = self.row(case + ", inputs = gen.random_bits(200000)")
        self.assertLess(float(row["max_ulp"]), 100)
        row = self.row(case + ", inputs = gen.search(200000)")
        self.check(row, max_ulp="1000.00000", coverage="sample")
        self.assertAlmostEqual(value(row["worst_input"]), 1234.5, 4)

    def test_it_is_the_default_where_no_sweep_fits(self):
        row, text = self.check_function("add", "f32", "peaked_sum",
                                        "--max-ulp", "2000")
        self.assertGreaterEqual(float(row["max_ulp"]), 999.5)
        self.assertIn("search", text)
        self.assertIn("over a searched sample", text)

    def test_it_keeps_to_its_range(self):
        row, _ = self.check_function(
            "abs", "f64", "peaked", "--range", "1000:1234", "--samples",
            "20000", "--max-ulp", "20")
        self.check(row, max_ulp="20.000000")
        for it in self.table("worst.csv"):
            self.assertTrue(1000 <= value(it["input"]) <= 1234)

    def test_it_looks_for_wrong_flags(self):
        flags = ["--flags", "--max-ulp", "1", "--samples", "200000"]
        row, _ = self.check_function("exp", "f64", "exp_quiet_in_places",
                                     *flags, status=1)
        self.assertIn("underflow flag is missing", row["note"])
        self.lastbit("check", "exp", "--type", "f64", "--lib", "libm.so.6",
                     "--symbol", "exp", "--no-charts", *flags)
        self.assertGreater(float(self.table()[0]["max_ulp"]), 0.501)

    def test_it_reaches_a_narrow_region(self):
        self.check_function(
            "abs", "f64", "abs_with_a_sliver", "--samples", "50000", "--spec",
            "where=x > 77.7 and x < 77.7001 | max_ulp=3;"
            "where=x > 33.3 and x < 33.3001 | max_ulp=99; max_ulp=1", status=1)
        faulty, sound, rest = self.table("regions.csv")
        self.check(faulty, verdict="fail", max_ulp="4.000000")
        self.check(sound, verdict="pass")
        self.assertGreater(int(sound["inputs"]), 0)
        self.check(rest, verdict="pass")

    def test_a_pass_names_a_region_that_had_no_input(self):
        row, _ = self.check_function(
            "sqrt", "f32", "root", "--range", "1:1.01", "--spec",
            "where=x > 5 | max_ulp=1; max_ulp=2")
        self.check(row, note="region 1 had no input")

    def test_a_mean_is_never_taken_over_the_worst_inputs(self):
        _, text = self.check_function("abs", "f64", "peaked", "--standard",
                                      "cann")
        self.assertIn("a random sample", text)
        row = self.row(f'''op = "abs", type = "f64", {function("peaked")},
            standard = "cann", inputs = gen.search(999)''', status=2)
        self.check(row, verdict="skip")

    def test_jobs_and_shards_do_not_move_it_and_a_seed_does(self):
        self.suite(f'''lb.case {{ name = "x", op = "erfc", type = "f64",
            {function("erfc", "libm.so.6")}, max_ulp = 9,
            inputs = gen.search(30000) }}''')
        run = ["run", "mine.lua", "--no-charts", "--out"]
        self.lastbit(*run, "one", "--jobs", "1")
        self.lastbit(*run, "three", "--jobs", "3")
        self.lastbit(*run, "other", "--seed", "2")
        for shard in ("0/2", "1/2"):
            self.lastbit(*run, "parts", "--shard", shard)
        self.lastbit("merge", "parts", "--out", "merged", "--no-charts")
        self.same_results("one", "three")
        self.same_results("one", "merged")
        self.assertNotEqual(self.table("worst.csv", "one"),
                            self.table("worst.csv", "other"))
        worst = self.table("worst.csv", "one")[0]
        replayed = self.lastbit(*worst["replay"].split()[1:]).stdout
        self.assertIn(worst["ulp"], replayed)

    def test_coverage_is_all_only_for_every_input(self):
        rows = self.rows('''for name, inputs in pairs { all = gen.all(),
            halves = gen.concat(gen.bit_range(0x8000, 0xffff),
                                gen.bit_range(0, 0x7fff)),
            as_many = gen.random_bits(65536),
            one_short = gen.concat(gen.bit_range(1, 0xffff), gen.bits { 1 }),
            } do lb.case { name = name, op = "asin", type = "f16",
                kernel = "tuned", inputs = inputs } end''')
        self.assertEqual({it["case"]: it["coverage"] for it in rows}, {
            "all": "all", "halves": "all", "as_many": "sample",
            "one_short": "sample"})

    def test_a_range_that_fits_is_swept(self):
        row, _ = self.check_function("sqrt", "f32", "root", "--range", "1:2")
        self.check(row, inputs=2**23 + 1, coverage="range")

    def test_faulty_flags_name_their_cause(self):
        for flags, message in [(["--range", "1"], "LO:HI"),
                               (["--range", "2:1"], "--range 2:1"),
                               (["--samples", "0"], "--samples")]:
            done = self.lastbit("check", "sqrt", "--type", "f32", "--lib",
                                SPECS, "--symbol", "root", *flags, status=2)
            self.assertIn(message, done.stderr)
