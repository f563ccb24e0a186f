"""What is said and kept of a failure over rows, and the term `invariant`."""
import re
import shutil
import sys
import zipfile

import numpy as np
from support import BUILD, STALLS, Case

RANDOM = np.random.default_rng(1)
SHORT = "sizes = { k = { 1, 2, 3, 7, 32, 33, 100, 256 } }"


def faulty(options, more=""):
    return (f"{{ lb.plugin([[{BUILD}/tests/libfailures.so]], "
            f'{{ label = "k", options = {{ {options} }} }}), {more} }}')


def case(op, options, more="", name="x"):
    return (f'lb.case {{ name = "{name}", op = "{op}", type = "f32", '
            f"inputs = gen.families(), kernel = {{ {faulty(options)} }}, "
            f"{more} }}\n")


class Failures(Case):
    def run_one(self, op, options, more="", status=1):
        [row] = self.rows(case(op, options, more), status=status)
        return row

    def given(self, op, got, *inputs, flags=(), type="f32", status=1):
        words = []
        for i, array in enumerate(inputs):
            np.save(self.dir / f"{i}.npy", array)
            words += ["--input", f"{i}.npy"]
        np.save(self.dir / "got.npy", got)
        self.lastbit("check", op, "--type", type, *words, "--output",
                     "got.npy", "--no-charts", *flags, status=status)
        return self.table()[0]


class Places(Failures):
    def spoil(self, shape, where, *flags):
        """The note on a cumsum of ones that is wrong just there."""
        x = np.ones(shape, "f4")
        got = x.cumsum(0 if "--axis" in flags else -1)
        got[where] += 5
        note = self.given("cumsum", got, x, flags=flags)["note"]
        lines = self.table("maps.csv")
        self.assertLessEqual(len(lines), 64)
        self.assertEqual(sum(int(it["failed"]) for it in lines),
                         got[where].size)
        self.assertIn(lines[0]["words"], note)
        return lines[0]["words"]

    def test_patterns(self):
        s = np.s_
        for where, words in [
                (s[..., -3:], "the last 3 columns"),
                (s[:, 0], "the first row"),
                (s[:, 5], "row 5"),
                (s[:, 3::16], "one row in 16 (3, 19, ...)"),
                (s[..., 1::2], "every other column (1, 3, ...)"),
                (s[1], "leading item 1"),
                (s[2, 8:12, -1], "the last column of rows 8 to 11 of the "
                                 "last leading item")]:
            self.assertEqual(self.spoil((3, 40, 21), where),
                             "the failures are " + words)
        self.assertEqual(self.spoil((3, 40, 21), s[:]), "every result fails")
        self.assertEqual(self.spoil((40, 21), ~np.eye(40, 21, 19, bool)),
                         "99% or more of the results fail")

    def test_a_pattern_with_gaps(self):
        where = RANDOM.random((40, 21)) < 0.8
        where[:, :-4] = False
        self.assertEqual(self.spoil((40, 21), where),
                         "the failures all lie in the last 4 columns")

    def test_no_pattern_where_there_is_none(self):
        for share in 0.005, 0.05, 0.5, 0.95:
            self.assertEqual(
                self.spoil((40, 21), RANDOM.random((40, 21)) < share), "")
        for where in np.s_[3, 5], np.s_[[3, 26], :], np.s_[[0, 16, 33], :]:
            self.assertEqual(self.spoil((40, 21), where), "")
        stray = np.zeros((40, 21), bool)
        stray[:, -2:] = stray[7, 2] = True
        self.assertEqual(self.spoil((40, 21), stray), "")

    def test_the_map_is_of_the_output_along_any_axis(self):
        self.assertEqual(self.spoil((4, 6), np.s_[:, 4:], "--axis", "0"),
                         "the failures are the last 2 columns")
        self.assertEqual([it["cells"] for it in self.table("maps.csv")],
                         ["....##"] * 4)

    def test_a_call_of_several_chunks(self):
        self.assertEqual(self.spoil((1024, 1030), np.s_[15::16]),
                         "the failures are one row in 16 (15, 31, ...)")
        self.assertEqual({it["cells"] for it in self.table("maps.csv")},
                         {":" * 61})
        row = self.table()[0]
        self.assertIn("past the limit of 8 MiB, so it was not kept",
                      row["note"])
        self.assertEqual(row["call_file"], "")

    def test_under_another_budget(self):
        self.assertEqual(self.spoil((9, 9), np.s_[-1], "--max-ulp", "3"),
                         "the failures are the last row")

    def test_across_calls(self):
        note = self.run_one("sum", "terms = 32")["note"]
        self.assertIn("in that call, every result fails; it fails only "
                      "where n is no multiple of 32", note)
        self.assertNotIn("would pass", note)
        self.assertIn("it fails only where there are leading axes",
                      self.run_one("matmul", "batched = 1",
                                   'families = "normal"')["note"])

    def test_only_some_lengths_and_families(self):
        self.write("k.py", "import sys, numpy as np\n"
                   "x = np.load(sys.argv[1])\n"
                   "add = np.nansum if x.shape[1] > 2 else np.sum\n"
                   "np.save(sys.argv[2], add(x, -1))")
        note = self.row(
            'op = "sum", type = "f32", inputs = gen.families(), sizes = { n = '
            '{ 2, 3, 4 } }, families = { "normal", "tiny", "specials" }, '
            f'kernel = lb.command {{ "{sys.executable}", "k.py", "{{in0}}", '
            '"{out}", format = "npy" }', status=1)["note"]
        self.assertIn("it fails only where n is 3 or more, and only in the "
                      "family specials", note)

    def test_lengths_that_the_calls_do_not_tell_apart(self):
        row = self.run_one("matmul", "tail = 8", 'families = "normal"')
        self.assertIn("k is no multiple of 32, which is also where n is no "
                      "multiple of 16", row["note"])

    def test_a_tail_only_past_the_first_tile(self):
        for tile in 32, 128:
            row = self.run_one("sum", f"terms = {tile}, whole = {tile}",
                               'families = "normal"')
            self.assertIn(f"n is no multiple of {tile}", row["note"])

    def test_a_tail_that_is_everything_at_first(self):
        note = self.run_one("matmul", "tail = 8", "sizes = { k = 5, m = 9, "
                            "n = { 3, 16, 21, 24 } }")["note"]
        self.assertIn("in that call, every result fails; in the family normal "
                      "with m=9 k=5 n=21, the failures are the last 5 columns;"
                      " it fails only where n is no multiple of 8", note)
        self.assertEqual(
            {(it["map"], it["cells"]) for it in self.table("maps.csv")},
            {("1", "###"), ("2", "." * 16 + "#" * 5)})

    def test_a_row_that_passes_has_none_of_it(self):
        self.check(self.run_one("sum", "", status=0), call_file="")
        self.assertEqual(self.table("maps.csv"), [])
        self.assertFalse((self.dir / "lastbit-out/calls").exists())


class Models(Failures):
    def claims(self, op, options, more):
        """Each claim must pass when it is made, as the note gives it."""
        note = self.run_one(op, options, more)["note"]
        found = re.findall(r"as if ([^(]*) \(([^)]*)\)", note)
        for _, fields in found:
            self.run_one(op, options, more + "," + re.sub(
                r"=(\w+)", r'="\1"', fields), status=0)
        return [words for words, _ in found]

    def test_inputs_that_were_rounded(self):
        for bits, name in (11, "tf32"), (8, "bf16"):
            self.assertEqual(
                self.claims("matmul", f"inputs = {bits}", SHORT)[0],
                "computed in " + name)

    def test_the_most_bits_that_pass(self):
        more = 'families = { "normal", "positive" }'
        self.assertEqual(self.claims("sum", "sums = -14", more),
                         ["summed in 14 bits"])
        self.run_one("sum", "sums = -14", more + ", accumulate = 15")

    def test_a_type_has_its_name(self):
        self.assertIn("summed in bf16",
                      self.claims("sum", "sums = 8", 'families = "positive"'))

    def test_f64_in_f32(self):
        x = RANDOM.normal(size=(50, 40))
        row = self.given("softmax", (
            np.exp(x, dtype="f4") / np.exp(x, dtype="f4").sum(-1)[:, None]
        ).astype("f8"), x, type="f64")
        self.assertIn("as if computed in f32 (compute=f32)", row["note"])

    def test_one_other_result_takes_the_claim_away(self):
        x = RANDOM.random((300000, 2), "f4") + 1
        got = x.astype("f2").astype("f4").sum(-1)
        self.assertIn("computed in tf32", self.given("sum", got, x)["note"])
        got[-1] *= 1.5
        self.assertNotIn("would pass", self.given("sum", got, x)["note"])

    def test_a_band_that_says_little_is_no_reason(self):
        x = RANDOM.normal(size=(20, 2000)).astype("f4")
        zeros = np.zeros(20, "f4")
        self.assertNotIn("would pass", self.given("sum", zeros, x)["note"])
        self.given("sum", zeros, x, flags=["--accumulate", "bf16"], status=2)


class Calls(Failures):
    def test_it_is_the_smallest_and_check_takes_it(self):
        row = self.run_one("matmul", "terms = 2",
                           "sizes = { k = { 2, 3, 5 }, m = 4, n = 6 }")
        path = f"lastbit-out/{row['call_file']}"
        with np.load(self.dir / path) as call:
            self.assertEqual({it: call[it].shape for it in call},
                             {"a": (4, 3), "b": (3, 6), "got": (4, 6)})
            np.testing.assert_allclose(
                call["got"], call["a"][:, :2] @ call["b"][:2], atol=1e-5)
        self.lastbit("check", "matmul", "--type", "f32", "--input",
                     path + ":a", "--input", path + ":b", "--output",
                     path + ":got", "--out", "again", "--no-charts", status=1)
        self.assertEqual(self.table(out="again")[0]["note"].split("; ")[1],
                         row["note"].split("; ")[1])

    def test_names_and_types(self):
        ones = np.full((2, 3), 0x3f80, "u2")
        row = self.given("(got, w) -> sum(got*w)", ones[:, 0], ones, ones,
                         type="bf16")
        self.assertRegex(row["call_file"], r"^calls/[a-z0-9-]+\.npz$")
        path = self.dir / "lastbit-out" / row["call_file"]
        self.assertIsNone(zipfile.ZipFile(path).testzip())
        with np.load(path) as call:
            self.assertEqual(list(call), ["got", "w", "got_"])
            np.testing.assert_array_equal(call["got"], ones)

    def test_it_is_one_of_the_reports_files(self):
        name = self.run_one("sum", "terms = 2", "sizes = { n = 3 }")[
            "call_file"]
        kept = self.snapshot()[name]
        for flags in [], ["--out", "copy"]:
            self.lastbit("report", "lastbit-out", "--no-charts", *flags)
        self.assertEqual(self.snapshot()[name], kept)
        self.assertEqual(self.snapshot("copy")[name], kept)
        self.write("lastbit-out/calls/mine.npz", "mine")
        self.run_one("sum", "", "sizes = { n = 3 }", status=0)
        self.assertEqual(
            [it.name for it in (self.dir / "lastbit-out/calls").iterdir()],
            ["mine.npz"])

    def test_jobs_shards_and_resuming_change_nothing(self):
        suite = self.suite(
            case("matmul", "inputs = 11", SHORT, "a")
            + case("sum", "sums = -14", "", "b")
            + case("matmul", "every = 16", 'families = "normal", sizes = '
                   "{ k = 2, m = { 20, 1100 }, n = 500 }", "c")
            + case("matmul", "tail = 8", 'families = "normal", sizes = '
                   "{ k = 2, m = 1100, n = 500 }", "d")
            + 'lb.case { name = "e", op = "asin", type = "f32", max_ulp = 1, '
            f"inputs = gen.bits {{ 7 }}, kernel = {STALLS} }}")
        words = "run", suite, "--no-charts"
        self.lastbit(*words, "--jobs", "3", "--out", "whole", status=1)
        for i in range(3):
            self.lastbit(*words, "--shard", f"{i}/3", "--out", "shards")
        self.lastbit("merge", "shards", "--no-charts", "--out", "merged",
                     status=1)
        run = self.stall(*words, "--out", "resumed", at="7")
        run.terminate()
        run.wait()
        self.lastbit(*words, "--out", "resumed", "--resume", status=1)
        calls = {name: data for name, data in self.snapshot("whole").items()
                 if name.startswith("calls/")}
        self.assertEqual(len(calls), 4)
        for out in "merged", "resumed":
            self.same_results("whole", out)
            self.assertLessEqual(calls.items(), self.snapshot(out).items())


class Invariance(Failures):
    SIZES = ('families = "normal", '
             "sizes = { k = 33, m = 5, n = 4, lead = { 2 } }")

    def note(self, order):
        self.run_one("matmul", order, self.SIZES, status=0)
        row = self.run_one("matmul", order, self.SIZES + ", invariant = true")
        self.check(row, broken="true", invariant="true", failed=0)
        self.assertTrue(row["call_file"])
        return row["note"]

    def test_each_way_to_vary(self):
        call = r"is \S+ in the call on 2x5x33 and 2x33x4, and \S+ "
        self.assertRegex(self.note("order = 1"),
                         r"row \[0, 0\] is not invariant: the result at \[0, "
                         rf"0, \d\] {call}alone, in a call on 1x1x33 and "
                         "1x33x4, in the family normal")
        self.assertRegex(self.note("order = 2"), r"row \[0, 4\] is not")
        self.assertRegex(self.note("order = 3"),
                         call + "when that is repeated")
        self.assertIn("declined a call on 1x1x33 and 1x33x4 (too few rows)",
                      self.note("fixed = 1"))

    def numpy_kernel(self, op, code, *fields):
        """Passes a kernel that works in f64. The shapes come first."""
        self.write("k.py", "import sys, numpy as np\n"
                   "x = [np.load(it).astype('f8') for it in sys.argv[2:]]\n"
                   f"np.save(sys.argv[1], np.float32({code}))")
        words = ", ".join(f'"{{in{i}}}"' for i in range(len(fields[0])))
        inputs = ", ".join(f"lb.tensor({{ {shape} }}, gen.uniform(0, 1, "
                           f"{np.prod(np.int_(shape.split(',')))}))"
                           for shape in fields[0])
        types = '"f32", ' * len(fields[0])
        return self.row(
            f'op = "{op}", type = {{ {types} }}, invariant = true, inputs = '
            f'{{ {inputs} }}, {"".join(fields[1:])} kernel = lb.command {{ '
            f'"{sys.executable}", "k.py", "{{out}}", {words}, '
            'format = "npy" }')

    def test_rows_are_cut_out_as_the_op_has_them(self):
        attend = ("(lambda s: s / s.sum(-1, keepdims=True) @ x[2])(np.exp("
                  "x[0] @ x[1].swapaxes(-1, -2) / 2 + %s))")
        for op, code, *fields in [
                ("cumsum", "x[0].cumsum(1)", ["2, 5, 3"], "axis = 1,"),
                ("dot", "(x[0] * x[1]).sum(-1)", ["2, 1, 5", "3, 5"]),
                ("(a, b) -> transpose(a) @ b", "x[0].swapaxes(-1, -2) @ x[1]",
                 ["2, 3, 3", "3, 3"]),
                ("attention", attend % "x[3]",
                 ["2, 3, 4", "2, 5, 4", "5, 2", "3, 5"]),
                ("attention", attend % "np.triu(np.full((3, 3), -1e9), 1)",
                 ["2, 3, 4", "2, 3, 4", "3, 2"], "is_causal = true,")]:
            with self.subTest(op):
                self.numpy_kernel(op, code, *fields)

    def test_the_shipped_kernels_are_invariant(self):
        rows = self.rows('''for _, op in ipairs { "sum", "rms_norm", "matmul",
          "attention" } do lb.case { name = op, op = op, type = "bf16",
            kernel = lb.plugin("liblastbit_rows.so", "plain"),
            inputs = gen.families(), families = "specials", invariant = true,
            sizes = op == "attention" and { s = 9, lead = { 2 } } or nil }
          end''')
        self.assertEqual([it["verdict"] for it in rows], ["pass"] * 4)

    def test_refusals(self):
        x = np.ones((2, 2), "f4")
        np.save(self.dir / "x.npy", x)
        for op, cause in [("cumsum", "is a dump, which has the results of"),
                          ("exp", "exp works element by element")]:
            self.assertIn(cause, self.lastbit(
                "check", op, "--type", "f32", "--input", "x.npy", "--output",
                "x.npy", "--invariant", status=2).stderr)

    def test_dropping_it_is_a_loosening(self):
        self.run_one("matmul", "", self.SIZES + ", invariant = true", 0)
        shutil.move(self.dir / "lastbit-out", self.dir / "before")
        self.run_one("matmul", "", self.SIZES, 0)
        self.assertIn("invariant loosened",
                      self.lastbit("diff", "before", "lastbit-out").stdout)
