"""The small floats, bool and c32, against a model in exact fractions."""
import bisect
import csv
import math
import shlex
import shutil
from fractions import Fraction

import numpy as np

from support import ROOT, Case, python

MODES = ["rint", "round", "floor", "ceil", "trunc"]


def regular(fraction, bias, codes):
    return {code: Fraction(2)**(max(code >> fraction, 1) - bias - fraction)
            * (code % 2**fraction + 2**fraction * (code >= 2**fraction))
            for code in range(codes)}


def hifloat8():
    with open(ROOT / "tests/data/vectors/hifloat8.csv") as file:
        return {int(row["bits"], 16): Fraction(row["value"])
                for row in list(csv.DictReader(file))[:128]
                if row["value"] != "inf"}


# The values by their codes, the sign's bit, the value past the largest, and
# what an overflow gives: a code, NaN, or the largest value.
FORMATS = {
    "e4m3fn": (regular(3, 7, 127), 0x80, 480, "nan"),
    "e5m2": (regular(2, 15, 124), 0x80, 65536, 0x7c),
    "e4m3fnuz": (regular(3, 8, 128), 0x80, 256, "nan"),
    "e5m2fnuz": (regular(2, 16, 128), 0x80, 65536, "nan"),
    "e2m1": (regular(1, 1, 8), 8, 8, None),
    "e1m2": (regular(2, 1, 8), 8, 2, None),
    "e2m3": (regular(3, 1, 32), 32, 8, None),
    "e3m2": (regular(2, 3, 32), 32, 32, None),
    "hifloat8": (hifloat8(), 0x80, 49152, 0x6f)}
NANS = {"e4m3fn": (0x7f, 0xff), "e4m3fnuz": (0x80,), "e5m2fnuz": (0x80,)}


def model(name, x, mode):
    """The code of a finite x, or "nan"."""
    values, sign, past, overflow = FORMATS[name]
    codes = sorted(values, key=values.get)
    grid = [values[code] for code in codes] + [past]
    size = abs(Fraction(x))
    i = min(bisect.bisect_right(grid, size), len(codes)) - 1
    gap = grid[i + 1] - grid[i]
    share = (size - grid[i]) / gap
    i += {"rint": share > 0.5 or share == 0.5 and grid[i] / gap % 2 == 1,
          "round": share >= 0.5, "trunc": False,
          "floor": x < 0 < share, "ceil": x > 0 < share}[mode]
    code = codes[i] if i < len(codes) else overflow or codes[-1]
    if code == "nan" or (code == 0 and ("uz" in name or name == "hifloat8")):
        return code
    return code | sign * (math.copysign(1, x) < 0)


class Small(Case):
    def export(self, *cases):
        shutil.rmtree(self.dir / "c", ignore_errors=True)
        self.lastbit("export", self.suite("".join(
            f'lb.case {{ name = "x{i}", {fields} }}\n'
            for i, fields in enumerate(cases))), "--out", "c")
        return sorted((self.dir / "c").glob("0*"))

    def judge(self, op, type_, inputs, outputs, *flags, status=0):
        self.write("x.txt", "\n".join(inputs.split()).replace(":", " "))
        self.write("y.txt", "\n".join(outputs.split()).replace(":", " "))
        self.lastbit("check", op, "--type", type_, "--input", "x.txt",
                     "--output", "y.txt", "--no-charts", *flags, status=status)
        return self.table()[0]

    def want(self, *words):
        lines = self.lastbit("explain", *words).stdout.splitlines()
        return [line.split("  ")[-2].strip() for line in lines
                if line.startswith("want")]


class Casts(Small):
    def test_every_format_rounds_as_the_model_does(self):
        cases = [(name, mode) for name in FORMATS for mode in MODES]
        calls = self.export(*(
            f'op = "cast", type = "f64", to = "{name}", mode = "{mode}", '
            'inputs = gen.concat(gen.edges(), gen.ties(400))'
            for name, mode in cases))
        for (name, mode), call in zip(cases, calls):
            for x, code in zip(np.fromfile(call / "in0.bin"),
                               (call / "golden.bin").read_bytes()):
                if math.isfinite(x):
                    self.assertEqual(
                        "nan" if code in NANS.get(name, ()) else code,
                        model(name, float(x), mode), (name, mode, x))

    def test_the_faults_of_other_libraries_are_not_ours(self):
        self.assertEqual(self.want("cast", "--type", "f64", "--to", "e4m3fn",
                                   "0xc07affffffffffff"), ["0xfd"])
        self.assertEqual(self.want("cast", "--type", "f32", "--to", "e2m1",
                                   "0x3e800002"), ["0x01"])

    def test_bool_and_complex(self):
        for words, wants in [
            ("f32 --to bool -0 nan 1e-45", ["0x00", "0x01", "0x01"]),
            ("bool --to e4m3fn true false", ["0x38", "0x00"]),
            ("c64 --to bool 0 -0 0 2", ["0x00", "0x01"]),
            ("f16 --to c32 -2", ["0xc000 0x0000"]),
            ("c32 --to f16 -2 3", ["0xc000"]),
            ("c64 --to c32 2049 1e9", ["0x6800 0x7c00"]),
            ("c64 --to c32 --sat --mode ceil 2049 1e9", ["0x6801 0x7bff"]),
        ]:
            self.assertEqual(self.want("cast", "--type", *words.split()),
                             wants)
        for got, status in ("inf:1", 0), ("inf:2", 1):
            self.judge("cast", "c64", "inf:1", got, "--to", "c32",
                       status=status)
        self.judge("cast", "f16", "1", "1:-0", "--to", "c32", status=1)
        self.assertEqual(self.want("div", "--type", "c32", *"1 2 0 1".split()),
                         ["0x4000 0xbc00"])


class Values(Small):
    def test_other_spellings(self):
        for name, spelling in [
            ("e4m3fn", "torch.float8_e4m3fn"), ("e5m2", "DT_FLOAT8_E5M2"),
            ("e8m0", "ml_dtypes.float8_e8m0fnu"), ("e1m2", "fp4x2_e1m2_t"),
            ("hifloat8", "ACL_HIFLOAT8"), ("e3m2", "float6_e3m2fn"),
        ]:
            self.check(self.judge("abs", spelling, "1", "1"), type=name)
        self.lastbit("explain", "abs", "--type", "float8_e4m3", "1", status=2)

    def test_a_value_that_the_type_lacks_is_refused(self):
        for type_, text in [("e4m3fn", "inf"), ("e4m3fn", "465"),
                            ("e2m1", "nan"), ("e2m1", "0x12"), ("e2m1", "7"),
                            ("e8m0", "0"), ("e8m0", "-1")]:
            self.assertIn(f"fit {type_}", self.lastbit(
                "explain", "abs", "--type", type_, text, status=2).stderr)

    def test_generators_go_by_value(self):
        for name, (values, sign, *_) in FORMATS.items():
            most = float(max(values.values()))
            ordered, *others = (
                (call / "in0.bin").read_bytes() for call in self.export(*(
                    f'op = "abs", type = "{name}", inputs = gen.{generator}'
                    for generator in (f"range(-{most}, {most})",
                                      "uniform(-1, 1, 99)", "per_binade(9)"))))
            self.assertEqual(
                [values[code & ~sign] * (-1 if code & sign else 1)
                 for code in ordered if code != sign],
                sorted({s * v for v in values.values() for s in (1, -1)}))
            self.assertLessEqual(set(b"".join(others)), set(ordered))


class Errors(Small):
    def test_the_unit_is_the_gap_where_the_exact_value_lies(self):
        for to, x, got, ulps in [
            ("e4m3fn", "17.5", "16", "0.750000"),
            ("e2m1", "0.125", "0.5", "0.750000"),
            ("e4m3fnuz", "-0x1p-12", "0x1p-10", "1.250000"),
            ("e8m0", "5", "8", "0.750000"),
            ("hifloat8", "15.5", "20", "4.500000"),
            ("hifloat8", "17", "20", "0.750000"),
            ("hifloat8", "0x1.4p-20", "0x1p-19", "0.750000"),
            ("hifloat8", "36864", "inf", "0.750000"),
        ]:
            for oracle in "auto", "mpfr":
                self.check(self.judge("x", "f32", x, got, "--to", to,
                                      "--oracle", oracle, status=1),
                           max_ulp=ulps)

    def test_past_a_range_with_no_infinity_there_is_one_right_result(self):
        self.check(self.judge("exp", "e2m1", "6 2", "6 6"), max_ulp="0.000000")
        words = "exp", "e4m3fn", "8 0", "448 1", "--max-ulp", "99"
        self.check(self.judge(*words, status=1), special=1)
        self.check(self.judge(*words, "--contract", "overflow=largest"),
                   allowed=1)

    def test_the_screen_and_mpfr_agree(self):
        code = ("x = memoryview(open(sys.argv[1], 'rb').read()).cast('H')\n"
                "open(sys.argv[2], 'wb').write(bytes(i % 13 for i in x))")
        for name in *FORMATS, "e8m0":
            self.suite('lb.case { name = "x", op = "x*y - tanh(y)", '
                       f'type = {{ "bf16", "{name}" }}, to = "{name}", '
                       'inputs = { gen.uniform(-20, 20, 17000), '
                       'gen.random_bits(17000) }, '
                       + python(code, "{in0}", "{out}") + "}")
            for oracle in "auto", "mpfr":
                self.lastbit("run", "mine.lua", "--oracle", oracle, "--out",
                             oracle, "--no-charts", status=1)
            self.same_results("auto", "mpfr")


class Files(Small):
    def check_file(self, name, *flags, type_="e2m1", status=0):
        self.write("x.txt", "0.5\n1\n6\n")
        return self.lastbit("check", "cast", "--type", "f32", "--to", type_,
                            "--input", "x.txt", "--output", name,
                            "--no-charts", *flags, status=status)

    def test_two_values_in_a_byte(self):
        self.check_file(self.write("y.bin", b"\x21\x07"), "--packed")
        self.check_file(self.write("y.bin", b"\x12\x70"), "--packed", status=1)
        words = shlex.split(self.table("worst.csv")[0]["replay"])
        self.assertIn("misrounded", self.lastbit(*words[1:]).stdout)
        self.check_file(self.write("y.bin", b"\1\2\7"))
        self.check_file("y.bin", "--packed", status=2)
        self.assertIn("4 bits", self.check_file(
            "y.bin", "--packed", type_="e5m2", status=2).stderr)

    def test_a_packed_export_comes_back(self):
        values = 'packed = true, inputs = gen.values { 0.5, 1, 6 }'
        calls = self.export(
            f'op = "cast", type = "f32", to = "e2m1", {values}',
            f'op = "cast", type = "e2m1", to = "f16", {values}',
            'op = "layout", type = "e2m1", pattern = "zn", packed = true, '
            'direction = "unpack", '
            'inputs = lb.tensor({ 3, 3, 5 }, gen.random_bits(45))')
        self.assertEqual((calls[0] / "golden.bin").read_bytes(), b"\x21\x07")
        self.assertEqual((calls[1] / "in0.bin").read_bytes(), b"\x21\x07")
        for call in calls:
            shutil.copy(call / "golden.bin", call / "out.bin")
        self.lastbit("check", "c", "--no-charts")
        self.assertEqual([row["inputs"] for row in self.table()],
                         ["3", "3", "45"])

    def test_a_command_gets_and_gives_packed_values(self):
        self.check(self.row(
            'op = "neg", type = "e1m2", packed = true, '
            'inputs = gen.random_bits(99), ' + python(
                "import numpy as n\n"
                "n.save(sys.argv[2], n.load(sys.argv[1]) ^ 0x88)", "{in0}",
                "{out}", more='format = "npy", batch = 7')), inputs=99)

    def test_npy_files_as_other_libraries_write_them(self):
        np.save(self.dir / "y.npy", np.uint8([0x38, 0x3c, 0x46]))
        data = (self.dir / "y.npy").read_bytes()
        for code in b"|u1", b"|i1", b"<V1", b"<f1":
            self.write("y.npy", data.replace(b"|u1", code))
            self.check_file("y.npy", type_="e5m2")
        np.save(self.dir / "y.npy", np.float16([[0.5, 0], [1, 0], [6, 0]]))
        self.check_file("y.npy", type_="c32")

    def test_a_stray_bit_from_a_kernel_is_a_failure(self):
        row = self.row('op = "abs", type = "e2m1", max_ulp = 99, kernel = '
                       'lb.symbol("libc.so.6", "toupper"), '
                       'inputs = gen.bits { 7 }')
        self.check(row, verdict="pass")
        row = self.row('op = "cast", type = "i32", to = "e2m1", kernel = '
                       'lb.symbol("libc.so.6", "abs"), max_ulp = 99, '
                       'inputs = gen.values { 0x17 }', status=1)
        self.check(self.table("worst.csv")[0], got="0x17", kind="special")

    def test_explain_places_an_element_of_a_batch(self):
        self.assertIn("(1, 19, 2, 4) is at offset 947", self.lastbit(
            "explain", "layout", "--type", "f16", "--pattern", "nc1hwc0",
            "--shape", "2x20x3x5", "1,19,2,4").stdout)

    def test_explain_follows_the_swizzle(self):
        words = ("explain layout --type e8m0 --pattern swizzle_128x4 "
                 "--shape 34x6").split()
        self.assertIn("(32, 4) is at offset 516,",
                      self.lastbit(*words, "--position", "516").stdout)
        self.assertIn(" 499 1008 1009\n", self.lastbit(*words).stdout)
