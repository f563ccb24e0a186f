"""What passes, and what is said, where a type is small, a bool or complex."""
import shutil

import numpy as np

from support import ROOT, python
from test_small import Small, model


def filling(byte):
    """A program that gives one byte for each f32."""
    return python("import os\nn = os.path.getsize(sys.argv[1]) // 4\n"
                  f"open(sys.argv[2], 'wb').write(bytes([{byte}]) * n)",
                  "{in0}", "{out}")


class Clauses(Small):
    def test_each_choice_of_a_vendor_needs_its_clause(self):
        for clause, to, x, got, *flags in [
            ("nan=zero", "e4m3fn", "nan", "0x00", "--sat"),
            ("nan=zero", "e2m1", "nan", "0x8"),
            ("nan=nan", "hifloat8", "nan", "0x80", "--sat"),
            ("nan=largest", "e3m2", "nan", "0x1f"),
            ("overflow=largest", "e4m3fn", "-inf", "0xfe"),
            ("overflow=largest", "e8m0", "1e39", "0xfe"),
            ("overflow=inf", "e4m3fn", "-1000", "0xff", "--mode", "trunc"),
            ("infinity=nan", "e5m2fnuz", "inf", "0x80", "--sat"),
            ("zero=least", "e8m0", "-0", "0x00"),
            ("negative=abs", "e8m0", "-2", "0x80"),
            ("negative=any", "e8m0", "-2", "0x33"),
            ("underflow=nan", "e8m0", "1e-39", "0xff"),
            ("ties=even_code", "e8m0", "3", "0x80"),
            ("least_binade=up", "e8m0", "0x1.1p-127", "0x01"),
            ("underflow=zero", "hifloat8", "0x1.7p-23", "0x00",
             "--mode", "round"),
            ("sat=partial", "hifloat8", "45000", "0x6f", "--sat"),
            ("through=f32", "e4m3fn", "-431.99999999999994", "0xfe"),
            ("through=bf16", "e2m1", "0.2500001", "0x0"),
        ]:
            with self.subTest(clause):
                flags += ["--to", to]
                self.judge("cast", "f64", x, got, *flags, status=1)
                flags += ["--contract", clause]
                self.check(self.judge("cast", "f64", x, got, *flags, status=2),
                           allowed=1, verdict="skip")
                self.judge("cast", "f64", "1", got, *flags, status=1)

    def test_a_sweep_counts_exactly_what_a_clause_allows(self):
        row = self.row(
            'op = "cast", type = "f32", to = "e8m0", mode = "rint", '
            'contract = { least_binade = "up", ties = "even_code" }, '
            'inputs = gen.bit_range(0x3f0000, 0x60ffff), ' + python(
                "import numpy as n\nx = n.fromfile(sys.argv[1], 'u4')\n"
                "n.ones(len(x), 'u1').tofile(sys.argv[2])", "{in0}", "{out}"),
            status=1)
        self.check(row, allowed=0x1fffff, misrounded=0x10001)

    def test_a_clause_holds_only_where_its_vendor_differs(self):
        for clause, to, x, got, *flags in [
            ("nan=zero", "e4m3fn", "nan", "0x00"),
            ("nan=zero", "e4m3fnuz", "nan", "0x00", "--sat"),
            ("nan=largest", "e5m2", "nan", "0x7b"),
            ("overflow=largest", "e5m2", "inf", "0x7b"),
            ("infinity=nan", "e5m2", "inf", "0x7e"),
            ("infinity=nan", "e4m3fn", "inf", "0x7f", "--sat"),
            ("underflow=nan", "e8m0", "1e-39", "0xff", "--sat"),
            ("ties=even_code", "e8m0", "3", "0x80", "--mode", "round"),
            ("least_binade=up", "e8m0", "0x1.1p-127", "0x01",
             "--mode", "floor"),
            ("underflow=zero", "e2m1", "0.3", "0x0", "--mode", "round"),
            ("underflow=zero", "hifloat8", "0x1.7p-23", "0x00",
             "--mode", "ceil"),
            ("sat=partial", "e5m2", "inf", "0x7c", "--sat"),
        ]:
            with self.subTest(clause, to=to):
                self.judge("cast", "f64", x, got, "--to", to, "--contract",
                           clause, *flags, status=1)

    def test_a_dropped_sign_combines_with_other_clauses(self):
        words = "cast", "f32", "-3", "0x80", "--to", "e8m0", "--contract"
        self.judge(*words, "ties=even_code", status=1)
        self.judge(*words, "ties=even_code,negative=abs", status=2)
        self.check(self.table()[0], allowed=1)

    def test_each_part_of_a_complex_cast_may_overflow(self):
        words = "--to", "c32", "--mode", "trunc", "--contract", "overflow=inf"
        self.check(self.judge("cast", "c64", "1e9:1 2:-1e9 1e9:1e9 1:1",
                              "inf:1 2:-inf 65504:inf 1:1", *words), allowed=3)
        for x, got in [("1e9:1", "inf:2"), ("1e9:1", "-inf:1"),
                       ("65535:1e9", "inf:inf")]:
            self.judge("cast", "c64", x, got, *words, status=1)
        self.judge("cast", "c64", "1e9:1", "inf:1", "--sat", *words, status=1)


class Specials(Small):
    def test_no_budget_covers_a_number_that_the_type_cannot_hold(self):
        for to, x, got, special, *flags in [
            ("e2m1", "100", "4", 1), ("e2m1", "-inf", "-4", 1),
            ("e2m1", "nan", "0.5", 1), ("e2m1", "7", "4", 1),
            ("e2m1", "6.5", "4", 0),
            ("e4m3fn", "1000", "416", 1, "--sat"),
            ("e4m3fn", "1000", "416", 1, "--mode", "trunc"),
            ("hifloat8", "nan", "0x01", 1, "--sat"),
            ("e8m0", "0x1p-130", "0x01", 1), ("e8m0", "0x1p-127", "0x01", 0),
        ]:
            for oracle in "auto", "mpfr":
                self.check(self.judge(
                    "cast", "f32", x, got, "--to", to, "--max-ulp", "9",
                    "--oracle", oracle, *flags, status=special),
                    special=special, misrounded=1)

    def test_a_sweep_finds_where_those_numbers_start(self):
        for to, start, code in ("e2m1", 0x40e00000, 6), ("e8m0", 0x400000, 1):
            row = self.row(
                f'op = "cast", type = "f32", to = "{to}", sat = true, '
                f'max_ulp = 9, {filling(code)}, '
                f'inputs = gen.bit_range({start - 99999}, {start + 99998})',
                status=1)
            self.check(row, special=99999, misrounded=199998)

    def test_stray_bits_in_results_fail_whatever_the_budget(self):
        for to, byte in ("e2m1", 0x12), ("e3m2", 0x4c):
            self.write("y.bin", bytes([byte]) * 50000)
            self.write("y.txt", f"{byte:#04x}\n" * 50000)
            for kernel in ('kernel = lb.dump("y.bin", { format = "raw" })',
                           'kernel = lb.dump "y.txt"', filling(byte)):
                self.check(self.row(
                    f'op = "cast", type = "f32", to = "{to}", max_ulp = 999, '
                    f'inputs = gen.uniform(1, 1.1, 50000), {kernel}',
                    status=1), special=50000)
                self.check(self.table("worst.csv")[0], got=f"{byte:#04x}")

    def test_stray_bits_in_inputs_are_refused(self):
        self.write("x.bin", b"\1\x12")
        self.assertRegex(self.lastbit(
            "check", "cast", "--type", "e2m1", "--to", "u8", "--input",
            "x.bin", "--output", "x.bin", status=2).stderr,
            "element 1 is 0x12.*set `packed`")

    def test_any_set_bit_makes_a_bool_true(self):
        self.lastbit("check", "cast", "--type", "bool", "--to", "u8",
                     "--input", self.write("x.bin", b"\0\1\x12"),
                     "--output", self.write("y.bin", b"\0\1\1"))
        self.write("y.bin", b"\xfe" * 50000)
        for kernel in ('kernel = lb.dump("y.bin", { format = "raw" })',
                       filling(0xfe)):
            self.check(self.row(
                f'op = "cast", type = "f32", to = "bool", {kernel}, '
                'inputs = gen.bit_range(0, 49999)', status=1), misrounded=1)

    def test_stray_bits_in_a_layout(self):
        for type_, size in ("e2m1", 16 * 64), ("bool", 16 * 32):
            words = ("check", "layout", "--type", type_, "--pattern", "nz",
                     "--input", self.write("x.bin", b"\1"), "--shape", "1x1",
                     "--output", "y.bin", "--no-charts")
            self.write("y.bin", b"\1".ljust(size, b"\xf0"))
            self.lastbit(*words, status=1)
            self.check(self.table()[0], misrounded=size - 1)
            self.lastbit(*words, "--contract", "padding=any")
            self.write("y.bin", b"\xf1".ljust(size, b"\0"))
            self.lastbit(*words, status=int(type_ != "bool"))


class Text(Small):
    def test_a_result_is_not_rounded_for_the_kernel(self):
        for to, x in [("e2m1", "1.3"), ("e2m1", "1.5001"), ("e2m1", "1e-9"),
                      ("e4m3fn", "0.31"), ("e4m3fnuz", "-0"),
                      ("e5m2", "1e-99999"), ("e5m2", "0x1.01p0")]:
            self.write("a.csv", f"x,y\n{x},{x}\n")
            self.assertIn(f"a.csv:2: {x} is not a value of {to}", self.lastbit(
                "check", "cast", "--type", "f32", "--to", to, "--input",
                "a.csv", "--output", "a.csv", status=2).stderr)

    def test_six_digits_name_any_value(self):
        values = [2.0**e for e in range(-127, 128)]
        self.check(self.judge("cast", "f64", " ".join(map(repr, values)),
                              " ".join(f"{v:g}" for v in values),
                              "--to", "e8m0"), inputs=255)
        self.judge("cast", "f32", "-0 1 0.5", "-0.0 0x1p0 0x1", "--to", "e2m1")


class Messages(Small):
    def test_explain_past_the_range(self):
        for to, x, below, above in [
            ("e2m1", "9", "0x07  6", "no value of e2m1"),
            ("e4m3fn", "-460", "no value of e4m3fn", "0xfe  -448"),
            ("e8m0", "1e-40", "no value of e8m0", "0x00"),
            ("e8m0", "-1", "no value of e8m0", "0x00"),
        ]:
            self.assertRegex(self.lastbit(
                "explain", "cast", "--type", "f32", "--to", to, x).stdout,
                f"below +{below}\nabove +{above}")

    def test_a_kernel_that_cannot_serve_says_why(self):
        for words, cause in [
            ("--to e4m3fn --mode floor",
             'does not round by "floor", only by rint'),
            ("--to e2m3", 'there is no "3510" cast from f32 to e2m3'),
            ("--to e2m1 --packed --lib libc.so.6 --symbol abs", "--abi array"),
        ]:
            self.assertIn(cause, self.lastbit(
                "explain", "cast", "--type", "f32", *words.split(),
                "1").stdout)
        done = self.lastbit("explain", "layout", "--type", "e2m1", "--pattern",
                            "nn", "--shape", "4x4", "1,1", status=2)
        self.assertIn("of 8 bits, such as e8m0 or u8, and not e2m1",
                      done.stderr)

    def test_one_byte(self):
        self.assertIn("1 e5m2 element (1 byte), but 2 (2 bytes)", self.lastbit(
            "check", "abs", "--type", "e5m2", "--input",
            self.write("x.bin", b"\1\1"), "--output",
            self.write("y.bin", b"\1"), status=2).stderr)


class Suites(Small):
    def test_booleans_are_values_of_bool(self):
        [call] = self.export('op = "cast", type = "bool", to = "u8", '
                             'inputs = gen.values { true, false, 1 }')
        self.assertEqual((call / "in0.bin").read_bytes(), b"\1\0\1")

    def test_the_foreign_cases_catch_a_cast_through_f32(self):
        self.lastbit("export", ROOT / "suites/small.lua", "-D", "foreign=true",
                     "--filter", "small/foreign/*", "--out", "t")
        calls = {call["case"].split("/", 2)[2]: self.dir / "t" / call["id"]
                 for call in self.table("manifest.csv", "t")}
        for call in calls.values():
            shutil.copy(call / "golden.bin", call / "out.bin")
        with np.errstate(all="ignore"):
            call = calls["f32-bool/rint"]
            (np.fromfile(call / "in0.bin", "f4") != 0).tofile(call / "out.bin")
            call = calls["c64-c32/rint"]
            np.fromfile(call / "in0.bin", "f4").astype("f2").tofile(
                call / "out.bin")
            call = calls["f64-e2m1/rint"]
            x = np.fromfile(call / "in0.bin").astype("f4")
        (call / "out.bin").write_bytes(bytes(
            model("e2m1", float(np.clip(v, -6, 6)), "rint") if v == v else 0
            for v in x))
        self.lastbit("check", "t", "--no-charts", status=1)
        self.assertEqual([row["case"] for row in self.table()
                          if row["verdict"] != "pass"],
                         ["small/foreign/f64-e2m1/rint"])
