"""Files and tables are read as their makers mean them, and read whole."""
import csv
import json
import math
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np

from support import BUILD, ROOT, Case

ONES = np.ones(2, "f4")


class Tables(Case):
    def judge(self, *lines, flags=(), status=0):
        """Each line is its cells, with `x` and `y` for the files of a dump."""
        shutil.rmtree(self.dir / "d", ignore_errors=True)
        (self.dir / "d").mkdir()
        rows = []
        for i, line in enumerate(lines):
            row = {"testcase_name": f"c{i}", "op_name": "abs",
                   "input_dtypes": "f32", "input_shapes": "(2,)",
                   "x": [ONES], "y": ONES, "files": {}, **line}
            files = {f"_dyn_input_{k}.bin": x
                     for k, x in enumerate(row.pop("x"))}
            files.update({"_dyn_output_0.bin": row.pop("y")},
                         **row.pop("files"))
            for name, array in files.items():
                if array is not None:
                    (self.dir / f"d/c{i}{name}").parent.mkdir(exist_ok=True)
                    array.tofile(self.dir / f"d/c{i}{name}")
            rows.append(row)
        with open(self.dir / "t.csv", "w", newline="") as file:
            table = csv.DictWriter(file, list({key: 0 for row in rows
                                               for key in row}))
            table.writeheader()
            table.writerows(rows)
        self.lastbit("check", "t.csv", "d", "--no-charts", *flags,
                     status=status)
        return self.table()

    def verdicts(self, *lines, **options):
        return " ".join(row["verdict"]
                        for row in self.judge(*lines, **options))

    def test_absent_results_break_the_run(self):
        replay = {"/input_0_f32.bin": ONES, "/golden_0_f32__shape_2.bin": ONES}
        for line, cause in [
            ({"y": None}, "no results"), ({"x": [], "y": None}, "no results"),
            ({"x": []}, "not its input 0"), ({"y": ONES[:1]}, "holds 1"),
            ({"y": None, "files": {"_dyn_output_0.pt": ONES}}, "pickle"),
            ({"x": [], "files": {"_dyn_input_0.pt": ONES}}, "pickle"),
            ({"y": None, "files": replay}, "no results"),
            ({"precision_tolerances": "(a, 0)"}, "not a number"),
            ({"attributes": "0.2"}, "must be a dict"),
        ]:
            with self.subTest(line):
                good, bad = self.judge({}, line, status=2)
                self.assertEqual((good["verdict"], bad["verdict"]),
                                 ("pass", "error"))
                self.assertIn(cause, bad["note"])
                self.judge({}, line, flags=["--filter", "c0"])

    def test_a_faulty_build_costs_only_its_row(self):
        self.assertEqual(self.verdicts(
            {"files": {"_cst_output_0.bin": ONES[:1]}}, status=2),
            "pass error")

    def test_an_unknown_attribute_skips_the_line_by_name(self):
        two = {"input_shapes": "(((2,), (2,)),)", "x": [ONES, ONES * 0]}
        rows = self.judge(
            {"op_name": "leaky_relu", "attributes": {"alpha": 0.2}},
            {"attributes1": {"scale": 2}},
            {"op_name": "cast", "attributes": {"dst_type": 1}},
            {"op_name": "add_n", "attributes": {"N": 3}, **two},
            {"op_name": "add_n", "attributes": {"N": 2}, **two},
            {"op_name": "cast", "attributes": {"dst_type": 0}},
            {"attributes": {"is_contiguous": 1, "alpha": None}},
            {"op_name": "muls", "attributes": "{'value': 3, 'value': 1}"},
            {"op_name": "muls", "attributes": {"value": 3},
             "attributes2": {"value": 1}})
        for row, key in zip(rows, ["alpha", "scale", "dst_type", "N"]):
            self.check(row, verdict="skip")
            self.assertIn(f'"{key}"', row["note"])
        self.assertEqual([row["verdict"] for row in rows[4:]], ["pass"] * 5)

    def test_what_is_not_acted_on_is_named(self):
        rows = self.judge({"soc_series": "('a',)", "rtol": 1, "remark": "x"},
                          {"output_shapes": "((3,),)"},
                          {"output_shapes": "ELEWISE", "soc_series": "()"})
        self.assertIn("not read: soc_series, rtol", rows[0]["note"])
        self.assertNotIn("remark", rows[0]["note"])
        self.assertIn("output_shapes", rows[1]["note"])
        self.check(rows[2], note="")
        self.judge({"op_name": "floor", "manual_input_binaries": "('a',)"},
                   {"op_name": "floor"})
        self.lastbit("run", "t.csv", "--no-charts")
        self.assertEqual([row["verdict"] for row in self.table()],
                         ["skip", "pass"])

    def test_an_integer_quotient_is_exact(self):
        x = np.int32([900000, 600000])
        [row] = self.judge({
            "op_name": "div", "input_dtypes": "i32", "x": [x, x * 0 + 3],
            "input_shapes": "((2,), (2,))", "y": x // 3 + 40,
            "precision_tolerances": "((0.001, 0.001),)"}, status=1)
        self.assertIn("must be equal", row["note"])

    def test_each_figure_of_a_tolerance_counts_alone(self):
        self.assertEqual(self.verdicts(
            {"absolute_precision": 0.1, "y": ONES + 0.09},
            {"absolute_precision": 0.1, "y": ONES + 0.11},
            {"absolute_precision": 1e-6, "y": ONES + 5e-5},
            {"precision_tolerances": "((None, 0.5),)", "y": ONES.cumsum()},
            {"precision_tolerances": "((0.1, None),)", "y": ONES + 0.09},
            {"absolute_precision": 1e-8, "x": [ONES * 1e-9], "y": ONES * 0},
            status=1), "pass fail fail pass pass fail")
        self.assertEqual(self.verdicts(
            {"absolute_precision": 0.1, "y": ONES + 0.09},
            {"absolute_precision": 1e-6, "y": ONES + 5e-5},
            flags=["--compare", "close"]), "pass pass")


class Exports(Case):
    def test_a_bad_result_costs_its_own_row(self):
        for name, data in [("out.bin", None), ("out.bin", b"1"),
                           ("status", b"perhaps")]:
            shutil.rmtree(self.dir / "t", ignore_errors=True)
            shutil.copytree(ROOT / "tests/data/format-1/export",
                            self.dir / "t")
            (self.dir / "t/000002/out.bin").unlink()
            if data:
                self.write(f"t/000002/{name}", data)
            calls = [call["case"] for call in self.table("manifest.csv", "t")]
            self.lastbit("check", "t", "--no-charts", status=2)
            rows = {row["case"]: row for row in self.table()}
            self.assertEqual([rows[call]["verdict"] for call in calls],
                             ["pass", "error", "pass"])
            self.assertIn(f"000002/{name}", rows[calls[1]]["note"])
            self.lastbit("check", "t", "--no-charts", "--filter", calls[0])


class Files(Case):
    def sqrt(self, name, type_="f64", status=0):
        symbol = "sqrt" if type_ == "f64" else "sqrtf"
        return self.lastbit("check", "sqrt", "--type", type_, "--input", name,
                            "--lib", "libm.so.6", "--symbol", symbol,
                            "--no-charts", status=status).stderr

    def inputs(self, op, type_, text, count=1):
        """The bytes of each input, as they are read from a .wc file."""
        shutil.rmtree(self.dir / "t", ignore_errors=True)
        files = ", ".join([f'gen.file "{self.write("a.wc", text)}"'] * count)
        self.lastbit("export", self.suite(
            f'lb.case {{ name = "x", op = "{op}", type = "{type_}", '
            f'inputs = {files if count == 1 else "{" + files + "}"} }}'),
            "--out", "t")
        return [(self.dir / f"t/000001/in{i}.bin").read_bytes()
                for i in range(count)]

    def test_a_wc_value_is_what_strtod_reads(self):
        text = ("\ufeff# a, b\n0x1\r\n0x1.8p+1 53\r0x0p+0, it's \"ERANGE\n\n"
                "#FLT_MAX!\n-0x0 # c\n+0x10\n010\n-inf\n")
        for type_, dtype in ("f64", "f8"), ("f32", "f4"), ("f16", "f2"):
            self.assertEqual(self.inputs("sqrt", type_, text), [np.array(
                [1, 3, 0, -0.0, 16, 10, -math.inf], dtype).tobytes()])
        [data] = self.inputs("sqrt", "f32", "-qnan\n+snan\n0x1p128\n")
        quiet, signalling, huge = np.frombuffer(data, "u4")
        self.assertEqual((quiet, signalling >> 22, huge),
                         (0xffc00000, 0x1fe, 0x7f800000))
        self.assertEqual(
            self.inputs("pow", "f64", "0x2,-0x3\n+0, 0x1p-1, EDOM\n", 2),
            [struct.pack("<2d", 2, 0), struct.pack("<2d", -3, 0.5)])

    def test_no_part_of_a_wc_file_is_lost(self):
        for text, cause in [("1\nabout 4\n", "a.wc:2: .*no number"),
                            ("1,2\n3,4\n", "a.wc:1: "),
                            ("1\0\n", "a.wc:1: a zero byte")]:
            self.assertRegex(self.sqrt(self.write("a.wc", text), status=2),
                             cause)
        self.assertIn("a.wc:2: value 2", self.lastbit(
            "check", "pow", "--type", "f64", "--lib", "libm.so.6", "--symbol",
            "pow", *["--input", self.write("a.wc", "1,2\n3\n")] * 2,
            status=2).stderr)

    def test_a_dtype_picks_the_lines(self):
        text = ("dtype,input,output,ulperrortol\n## +/-0.0f, 1 ##\n"
                "np.float32,0x40800000,0x40000000,1\n#np.float32,0x1,0x1,1\n"
                "np.float64,0x4022000000000000,0x4008000000000000,1\n")
        self.write("a.csv", text)
        for type_ in "f32", "f64":
            self.lastbit("check", "sqrt", "--type", type_, "--input", "a.csv",
                         "--output", "a.csv", "--no-charts")
            self.check(self.table()[0], inputs=1, misrounded=0)
        self.write("b.csv", "x,y,dtype\n1.5,1,f32\n2.5,9,f64\n7,7,i32\n")
        self.lastbit("check", "cast", "--type", "f32", "--to", "i32", "--mode",
                     "floor", "--input", "b.csv", "--output", "b.csv")
        self.check(self.table()[0], inputs=1)
        for more, cause in [("flaot32,1,1,1\n", "a.csv:6: dtype: .*flaot32"),
                            ("", "no line has the dtype f64")]:
            self.write("a.csv", text.replace("float64", "float16") + more)
            self.assertRegex(self.sqrt("a.csv", status=2), cause)

    def test_numpys_own_validation_set(self):
        found = list(Path(np.__file__).parent.glob(
            "*core/tests/data/umath-validation-set-exp.csv"))
        if not found:
            self.skipTest("this NumPy comes without its tests")
        for bits in "32", "64":
            self.lastbit("check", "exp", "--type", f"f{bits}", "--max-ulp",
                         "4", "--input", found[0], "--output", found[0],
                         "--no-charts")
            self.check(self.table()[0],
                       inputs=found[0].read_text().count(f"\nnp.float{bits}"))

    def test_each_byte_of_a_safetensors_file_is_in_one_tensor(self):
        for places, cause in [([(8, 16), (8, 8), (0, 8)], ""),
                              ([(0, 8), (0, 8)], "overlap"),
                              ([(0, 16), (8, 8)], "overlap"),
                              ([(0, 8), (16, 24)], "hole"),
                              ([(8, 16)], "hole")]:
            header = json.dumps({
                f"t{i}": {"dtype": "F64", "shape": [(end - start) // 8],
                          "data_offsets": [start, end]}
                for i, (start, end) in enumerate(places)}).encode()
            self.write("a.safetensors", struct.pack("<Q", len(header)) + header
                       + bytes(max(end for _, end in places)))
            self.assertIn(cause, self.sqrt("a.safetensors:t0",
                                           status=2 if cause else 0))

    def test_the_limit_on_columns_is_named(self):
        names = [f"c{i}" for i in range(5001)]
        for mark in ",;\t ":
            for head in ["input", *names], [*names, "input"], []:
                self.write("a.csv", mark.join(head) + "\n"
                           + mark.join(["4"] * 5002) + "\n")
                self.assertIn("4096 columns", self.sqrt("a.csv", status=2))
        self.write("t.csv", ",".join([*names, "testcase_name"]) + "\n")
        self.assertIn("4096 columns",
                      self.lastbit("run", "t.csv", status=2).stderr)

    def test_no_message_is_cut_inside_a_character(self):
        for letter in "é", "\uff14", "\U0001d7dc":
            for lead in range(4):
                text = "1" * lead + letter * 1100
                self.write("a.csv", f"input\n{text[:900]}\n")
                for words in [
                    ["check", "sqrt", "--type", "f32", "--input", "a.csv",
                     "--output", "a.csv"],
                    ["check", "sqrt", "--type", text], ["run", text],
                    ["explain", f"x+{text}", "--type", "f32", "1"],
                    ["run", self.suite(f'error "{text}"')],
                ]:
                    done = subprocess.run([BUILD / "lastbit", *words],
                                          cwd=self.dir, capture_output=True)
                    self.assertEqual(done.returncode, 2)
                    self.assertIn(letter, done.stderr.decode())
