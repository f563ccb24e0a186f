"""A file's rows are all read, or it is refused with the place and cause."""
import gzip
import io
import os
import shutil

import numpy
from support import ROOT, Case

X = numpy.array([4, 9, 0.25], "f4")
PAIRS = numpy.c_[X, numpy.sqrt(X)]


def saved(array, **options):
    text = io.StringIO()
    numpy.savetxt(text, array, **options)
    return text.getvalue()


class TextFiles(Case):
    def sqrt(self, given, got=None, *flags, status=0):
        source = (["--output", got] if got
                  else ["--lib", "libm.so.6", "--symbol", "sqrtf"])
        return self.lastbit("check", "sqrt", "--type", "f32", "--input", given,
                            *source, "--no-charts", *flags, status=status)

    def test_ordinary_files_are_read_whole(self):
        self.sqrt(self.write("a.csv", "x,y\n4,2\n9,3\n0.25,0.5\n"), "a.csv")
        clean = self.table()[0]["inputs_id"]
        for text in [
            saved(PAIRS), saved(PAIRS, header="x y"),
            saved(PAIRS, header="A test of x\nx y\na note", footer="end"),
            saved(PAIRS, newline=",\n", delimiter=","),
            saved(PAIRS, delimiter=","), saved(PAIRS, delimiter="\t"),
            saved(PAIRS[:, ::-1], header="output,input", delimiter=","),
            "Results for x\n  x  y\n  4 \t 2 \n  9   3\n.25  .5",
            '# "a\nx,y\n4,2 # it\'s "so", yes\n#\n#9,4\n9,3\n # x\n.25,.5\n',
            "id,x,y\n#1,4,2\nno #2,9,3\n# a, b\n#4,.25,.5\n",
            "=== sqrt ===\n2026-01-05\nÜbersicht\nx;y\n4;2\n9;3\n0,25;0,5\n",
            "# x, y\n4 2#a\n9 3\n.25 .5\n", "# x sqrt(x)\n4 2\n9 3\n.25 .5\n",
            "bf16\n3510 results\nx,y\n4,2\n9,3\n.25,.5\n",
            "40800000 40000000 00\n41100000 40400000 00\n"
            "3E800000 3F000000 00\n",
        ]:
            with self.subTest(text):
                self.sqrt(self.write("a.txt", text), "a.txt")
                self.check(self.table()[0], inputs=3, inputs_id=clean)

    def test_core_maths_worst_cases(self):
        self.sqrt(self.write("a.wc", "# hard\n0x1.8p-1 # a\n\n+snan\n-inf\n"))
        self.check(self.table()[0], inputs=3, worst_input="0x3f400000")

    def test_a_typeset_minus_is_a_minus(self):
        self.sqrt(self.write("x.csv", "\u22124\n1\n4\n"),
                  self.write("y.csv", "\u22122\n1\n2\n"), status=1)
        self.check(self.table()[0], inputs=3, special=1)

    def test_a_row_that_may_be_data_is_never_a_title_or_a_comment(self):
        for first in ("NA", "#N/A", "#NUM!", "null", '""', "\u221e", "-", "?",
                      "\u20134", "np.float32(4.0)", "[4.0]", "<NA>", "4.0f",
                      "BF800000", "-nan(ind)x", "1.#INF",
                      "\uff14", "about 4", "x=4",
                      "1.000.000", "#I/T", "#\u00a1NUM!"):
            with self.subTest(first):
                done = self.sqrt(self.write("a.csv", f"x4\n{first}\n4\n"),
                                 status=2)
                self.assertIn("a.csv:2: ", done.stderr)
        for text in ("9,5\nx,y\n4,2\n", "9\nx,y\n4,2\n", "9 5\nx y\n4 2\n",
                     "one,9,5\nid,x,y\ntwo,4,2\n", ",9,5\nx,y\n4,2\n"):
            done = self.sqrt(self.write("a.csv", text), "a.csv", status=2)
            self.assertIn("a.csv:1: this line may be data", done.stderr)

    def test_no_column_goes_unread_or_slips(self):
        self.write("b.txt", saved(PAIRS))
        for text, got, cause in [
            (saved(PAIRS), None, "a.txt:1: the header has no column"),
            (saved(PAIRS), "b.txt", "b.txt:1: the header has no column"),
            ("4 2 2\n", "a.txt", "a.txt:1: the header has no column"),
            ("# y z\n2 4\n", "a.txt", "a.txt:2: the header has no column"),
            ("id,x,y\na,4,2\n# 2,9,5\n", "a.txt", "a.txt:3: .*a comment"),
            ("y;x\n2;4\n#####;9\n", "a.txt", "a.txt:3: .*a comment"),
            ("0,1\n4.0,2.0\n", "a.txt", "pandas"),
            ("4\n1 234\n", None, "a.txt:2: "),
            ("x z y\n4 0 2\n9 3\n", "a.txt", "a.txt:3: 2 cells"),
            ("00000001\n40800000\n", None, "a.txt:1: .*decimal or bits"),
        ]:
            self.assertRegex(self.sqrt(self.write("a.txt", text), got,
                                       status=2).stderr, cause)

    def test_only_raw_elements_are_read_as_raw(self):
        for name, data, cause in [
            ("a.dat", b"4.0\n9.0\n", "--format"),
            ("a", "# é\n1\n".encode("utf-16"), "--format"),
            ("a.bin", b"# x\n4.0\n9.0\n", "--format"),
            ("a.log", b"# \xe9\n\x1b[1m4.0\n", "--format"),
            ("a.out", "4.0\n".encode("utf-16-le"), "--format"),
            ("a.pt", b"\x80\x02}.", "PyTorch"),
            ("a.out", gzip.compress(X.tobytes()), "compressed"),
        ]:
            self.write(name, data)
            self.assertIn(cause, self.sqrt(name, status=2).stderr, name)
        self.sqrt(self.write("a.out", X.tobytes()))

    def test_a_format_overrides_the_name(self):
        self.write("a.dat", "4.0\n9.0\n0.5\n1.0\n")
        for name in ("text", "raw"):
            self.sqrt("a.dat", None, "--format", name)
            self.assertEqual(self.table()[0]["worst_input"] == "0x3f000000",
                             name == "text")
        self.write("x.dat", saved(X))
        self.write("y.txt", numpy.sqrt(X).tobytes())
        self.lastbit("check", "sqrt", "--type", "f32", "--input", "x.dat",
                     "--format", "text", "--output", "y.txt", "--format=raw")
        self.check(self.row('''op = "sqrt", type = "f32",
            inputs = gen.file("x.dat", { format = "text" }),
            kernel = lb.dump("y.txt", { format = "raw" })'''), inputs=3)

    def test_a_stray_leading_zero_is_ambiguous(self):
        self.write("a.csv", "x,y\n4,2.5\n")
        self.assertIn("ambiguous", self.sqrt("a.csv", "a.csv", "--tolerance",
                                             "0,001", status=2).stderr)
        self.sqrt("a.csv", "a.csv", "--tolerance", "0,0.5")

    def test_a_table_is_not_read_as_less_than_it_says(self):
        head, row, *_ = (ROOT / "examples/table.csv").read_text().splitlines()
        for lines, cause in [
            ([head.replace("_ranges", "_range"), row],
             't.csv:1: .*did you mean "input_data_ranges"'),
            ([head.replace("is_enabled", "Is Enabled"), row], '"is_enabled"'),
            ([head.replace("_data", ""), row], '"input_data_ranges"'),
            ([head + ",op_name", row], "stands twice"),
            ([row, head, row], "t.csv:1: this line may be data"),
            ([head, row.replace("(0.0001", "(0,0001),(0")], "ambiguous"),
        ]:
            self.assertRegex(self.lastbit("run", self.write(
                "t.csv", "\n".join(lines)), status=2).stderr, cause)
        self.lastbit("run", self.write("t.csv", "\n".join(
            [head + ",output_shapes,input_data_range", row])))

    def test_a_manifest_needs_each_column_that_is_read(self):
        shutil.copytree(ROOT / "tests/data/format-1/export", self.dir / "t")
        text = (self.dir / "t/manifest.csv").read_text()
        for column in ("contract", "rtol", "in1_crc32"):
            self.write("t/manifest.csv", text.replace(column, "other", 1))
            self.assertIn(f'manifest.csv:1: the column "{column}" is missing',
                          self.lastbit("check", "t", status=2).stderr)

    def test_names_must_be_utf_8(self):
        bad = os.fsdecode(b"caf\xe9")
        case = ('lb.case {{ name = "{}", op = "rint", type = "f16", '
                'inputs = gen.edges(), {} }}')
        for fields in (("\\xe9", ""), ("x", 'known = "\\xe9"'),
                       ("x", 'kernel = lb.dump("a", { label = "\\xe9" })')):
            self.assertRegex(
                self.lastbit("run", self.suite(case.format(*fields)),
                             status=2).stderr, "mine.lua:2: .*not UTF-8")
        (self.dir / self.suite(case.format("x", ""))).rename(
            self.dir / f"{bad}.lua")
        table = (ROOT / "examples/table.csv").read_bytes()
        self.write("t.csv", table.replace(b"asin_seam", b"\xe9"))
        for place in (".", f"{bad}.lua", "t.csv"):
            self.assertIn("not UTF-8",
                          self.lastbit("run", place, status=2).stderr)
