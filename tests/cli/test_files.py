"""Dumps as people have them, the round trip, and the vendor's tables."""
import csv
import shutil
import zlib

import numpy
from support import ROOT, Case

H100 = ROOT / "tests" / "data" / "h100"
X, Y = (numpy.fromfile(H100 / name, "<f4")
        for name in ("in_unit_f32.bin", "asin.bin"))
PAIRS = [(f"{x:.9g}", f"{y:.9g}") for x, y in zip(X, Y)]


class Dumps(Case):
    def asin(self, given, got, status=0):
        return self.lastbit("check", "asin", "--type", "f32", "--max-ulp", "2",
                            "--input", given, "--output", got, "--no-charts",
                            status=status)

    def has_the_figures(self, given, got):
        self.asin(given, got)
        self.check(self.table()[0], inputs=2048, misrounded=525,
                   max_ulp="1.211862", worst_input="0x3dfb9203")

    def test_npy(self):
        for version in (1, 2, 3):
            for y in (Y, Y.astype(">f4"),
                      numpy.asfortranarray(Y.reshape(8, 16, 16))):
                with open(self.dir / "é y.npy", "wb") as file:
                    numpy.lib.format.write_array(file, y, (version, 0))
                self.has_the_figures(H100 / "in_unit_f32.bin", "é y.npy")

    def test_bf16_as_void_or_uint16(self):
        for dtype in ("V2", "<u2"):
            numpy.save(self.dir / "y.npy", numpy.fromfile(
                H100 / "cast_f32_bf16_rint.bin", dtype))
            self.lastbit("check", "cast", "--type", "f32", "--to", "bf16",
                         "--input", H100 / "in_wide_f32.bin", "--output",
                         "y.npy", "--no-charts")

    def test_csv(self):
        plain = "input,output\n" + "".join(f"{x},{y}\n" for x, y in PAIRS)
        bits = "".join(f"{y:#x},,{x:#x}\n"
                       for x, y in zip(X.view("<u4"), Y.view("<u4")))
        for text in (plain, "\ufeff" + plain.replace("\n", "\r\n"),
                     plain.replace(",", ";").replace(".", ","),
                     "# " + plain,
                     plain.replace(",", "\t").upper(), "Y,note,X\n" + bits,
                     "Run 7, night\n\n" + plain.replace("\n", "\n,\n\n")):
            (self.dir / "a.csv").write_bytes(text.encode())
            self.has_the_figures("a.csv", "a.csv")

    def test_special_spellings(self):
        (self.dir / "x.csv").write_text("NaN\n-Inf\nINFINITY\n-0\n")
        (self.dir / "y.csv").write_text("device\nnan\nNAN\n-nan\n-0.0\n")
        self.asin("x.csv", "y.csv")
        self.check(self.table()[0], inputs=4)

    def test_a_faulty_dump_is_never_a_pass(self):
        numpy.save(self.dir / "f64.npy", Y.astype("f8"))
        numpy.save(self.dir / "good.npy", Y)
        good = (self.dir / "good.npy").read_bytes()
        for name, data, cause in [
            ("a.bin", Y[:-1].tobytes(), "2047 f32 elements.*but 2048"),
            ("a.bin", Y.astype("f8").tobytes(), "16384 bytes.*8192 bytes"),
            ("a.bin", b"", "holds 0 f32.*but 2048"),
            ("a.bin", b"12345", "5 bytes"),
            ("f64.npy", None, "'<f8'.*'f4'"),
            ("a.npy", good[:-4], "8192 bytes.*8188"),
            ("a.npy", b"\x93NUMPY\2\0\xff\xff\xff\x7f", "past the limit"),
            ("a.csv", b"1,5\n", "a.csv:1: the header has no column"),
            ("a.csv", b"input\n1\n", 'no column "output"'),
            ("a.csv", b"result,got\n1,2\n", "could be the column"),
            ("a.csv", b"y\n0x3c00\n", "2 bytes, but f32 has 4"),
            ("a.npz", b"PK", "archive"),
            ("a.csv", b"y;z\r\n\r\n1,5\r\n1.5\r\n", "a.csv:4.*both decimal"),
            ("a.csv", b'y\n"1\n', "never closed"),
            ("a.csv", b"y\n" + b"1" * 2**21, "past the limit"),
        ]:
            if data is not None:
                (self.dir / name).write_bytes(data)
            self.assertRegex(self.asin(H100 / "in_unit_f32.bin", name,
                                       status=2).stderr, cause)

    def test_a_broadcast_and_a_suite(self):
        a, b = X[:6].reshape(6, 1), X[6:11]
        for name, array in {"a": a, "b": b, "y": a / b}.items():
            array.tofile(self.dir / f"{name}.bin")
        self.lastbit("check", "div", "--type", "f32", "--input", "a.bin",
                     "--shape", "6x1", "--input", "b.bin", "--output", "y.bin")
        self.check(self.table()[0], inputs=30, misrounded=0)
        self.check(self.row(
            f'op = "ndtri", type = "f32", max_ulp = 3, inputs = gen.file '
            f'"{H100}/in_prob_f32.bin", kernel = lb.dump "{H100}/ndtri.bin"'),
            max_ulp="2.624173", misrounded=1045, kernel="ndtri.bin")


class RoundTrip(Case):
    def test_goldens_pass_and_nothing_else_does(self):
        patterns = ["div/i8/hard", "div/i32/status/zero-*", "div/c64/broad*",
                    "div/f32/broadcast/*", "cast/f32-f16/odd*", "ndtri/*dges",
                    "layout/nn/u8/1*", "layout/zn/f16/18x50*"]
        words = [w for pattern in patterns for w in ("--filter", pattern)]
        self.lastbit("export", "--out", "t", *words)
        self.lastbit("export", "--out", "t", *words, status=2)
        trip, calls = self.dir / "t", self.table("manifest.csv", "t")
        self.assertIn("out.bin", self.lastbit("check", "t", status=2).stdout)
        for call in calls:
            self.assertEqual(int(call["in0_crc32"], 16),
                             zlib.crc32((trip / call["in0"]).read_bytes()))
            if call["golden"]:
                shutil.copy(trip / call["golden"], trip / call["out"])
            else:
                (trip / call["id"] / "status").write_text(call["want_status"])
        self.lastbit("check", "t", "--no-charts")
        self.assertEqual([(r["verdict"], r["misrounded"]) for r in
                          self.table()], [("pass", "0")] * len(calls))

        refused = next(c for c in calls if c["want_status"] == "inner")
        (trip / refused["id"] / "status").unlink()
        (trip / refused["out"]).write_bytes(b"\0")
        for path, status in [(calls[-1]["out"], 1), (calls[-1]["in0"], 2)]:
            data = bytearray((trip / path).read_bytes())
            data[3] ^= 0x40
            (trip / path).write_bytes(data)
            done = self.lastbit("check", "t", "--no-charts", status=status)
        self.assertIn("has changed", done.stderr)
        self.assertEqual([r["case"] for r in self.table() if r["verdict"]
                          == "fail"], [refused["case"], calls[-1]["case"]])

        self.lastbit("check", "t", "--tolerance", "0", status=2)
        lines = (trip / "manifest.csv").read_text().splitlines(True)
        (trip / "manifest.csv").write_text("".join(lines[:2]))
        self.assertIn("lists 1", self.lastbit("check", "t", status=2).stderr)


class Tables(Case):
    def verdicts(self, table, *flags):
        self.lastbit("run", table, "--no-charts", *flags)
        return {r["case"]: (r["verdict"], int(r["inputs"]), r["inputs_id"])
                for r in self.table()}

    def test_the_example_however_it_is_saved(self):
        path = ROOT / "examples" / "table.csv"
        clean = self.verdicts(path)
        self.assertEqual({name: row[:2] for name, row in clean.items()}, {
            "asin_seam": ("pass", 1000), "div_specials": ("pass", 81),
            "div_integers": ("pass", 1000), "div_scalar": ("pass", 7),
            "round_whole": ("pass", 64), "div_bf16": ("pass", 4),
            "muls_full": ("skip", 0),
            "round_tenths": ("skip", 0), "turned_off": ("skip", 0)})
        self.assertGreater(float(self.table()[0]["max_ulp"]), 900)
        with open(path) as source, open(self.dir / "t.csv", "w",
                                        encoding="utf-8-sig") as copy:
            rows = [row[::-1] for row in csv.reader(source)]
            rows[0] = [name.upper() for name in rows[0]]
            csv.writer(copy, delimiter=";").writerows([["Cases"], [], *rows])
        self.assertEqual(self.verdicts("t.csv", "--kernel", "tuned"), clean)

    def test_the_rows_own_tolerance_decides_and_cells_are_not_code(self):
        text = (ROOT / "examples" / "table.csv").read_text()
        (self.dir / "t.csv").write_text(text.replace("((0.0001", "((0.00001"))
        self.lastbit("run", "t.csv", "--no-charts", status=1)
        (self.dir / "t.csv").write_text(text.replace("40, 25", "exit(0),"))
        self.assertIn('t.csv:2: case "asin_seam": input_shapes',
                      self.lastbit("run", "t.csv", status=2).stderr)

    def test_a_row_never_passes_as_something_else(self):
        for dtypes, shapes, more, cause in [
            ("int32,", "(4,),(3,)", ",", "do not broadcast"),
            ("int32,", "(4,),(4,)", '"[[1,2],[0,0]]",', "must be refused"),
            ("int32,float32", "(4,),(4,)", ",", "must have one type"),
            ("float32,", "(),()", ",{'rounding_mode':'floor'}", "no rounding"),
        ]:
            (self.dir / "t.csv").write_text(
                "testcase_name,op_name,input_dtypes,output_dtypes,"
                "input_shapes,input_data_ranges,attributes\n"
                f'x,div,{dtypes},"({shapes})",{more}\n')
            done = self.lastbit("run", "t.csv", "--no-charts", status=2)
            self.assertIn(cause, done.stdout + done.stderr)
