"""--baseline, diff, junit.xml, and the script that runs them each night."""
import csv
import os
import shlex
import subprocess
import xml.etree.ElementTree

from support import BUILD, ROOT, Case

PLANTED = '''lb.case { name = "x", op = "asin", type = "f32", max_ulp = 2,
  kernel = bad("planted", { at = lb.param("at", 0) }),
  inputs = gen.concat(gen.around(0.5, 20000), gen.uniform(0.1, 0.2, 9)) }'''
COLUMNS = "suite case kernel verdict max_ulp misrounded special inputs_id"


class Regressions(Case):
    def junit(self, out="lastbit-out"):
        """Its root, once every count in it is checked."""
        root = xml.etree.ElementTree.parse(self.dir / out / "junit.xml")
        for group in [root.getroot(), *root.iter("testsuite")]:
            for count, tag in [("tests", "testcase"), ("failures", "failure"),
                               ("errors", "error"), ("skipped", "skipped")]:
                self.assertEqual(int(group.get(count)),
                                 len(list(group.iter(tag))))
        return root.getroot()

    def summary(self, name, *rows):
        (self.dir / name).mkdir(exist_ok=True)
        with open(self.dir / name / "summary.csv", "w", newline="") as file:
            csv.writer(file).writerows([COLUMNS.split(), *(
                ["s", case, "k", *cells[:4], f"0x{cells[4]:016x}"]
                for case, *cells in rows)])

    def test_one_ulp_on_one_input_within_the_budget(self):
        self.lastbit("run", self.suite(PLANTED), "--out", "old")
        self.assertIn("no change", self.lastbit(
            "run", "mine.lua", "--baseline", "old").stdout)
        done = self.lastbit("run", "mine.lua", "--baseline", "old",
                            "-Dat=0x3f000123", status=1)
        self.check(self.table()[0], verdict="pass", misrounded=1)
        [change] = self.table("changes.csv")
        self.check(change, change="worse", case="x", kernel="planted")
        self.assertRegex(change["where"], r"^at 0\.500017345 \(at most 0\.")
        self.assertIn("misrounded 0 to 1", change["what"])
        self.assertTrue(change["replay"].endswith(" 0x3f000123"))
        self.lastbit(*shlex.split(change["replay"])[1:])
        self.assertIn(change["replay"], done.stdout)
        self.assertIn(change["replay"], self.junit().find(".//failure").text)
        self.assertIn("WORSE x  [planted]", self.lastbit(
            "diff", "old", "lastbit-out", status=1).stdout)
        self.assertIn("better x  [planted]",
                      self.lastbit("diff", "lastbit-out", "old").stdout)
        self.assertIn("no comparable row", self.lastbit(
            "run", "mine.lua", "--baseline", "old", "--seed", "2",
            status=2).stderr)

    def test_a_mean_that_moves_alone_is_listed(self):
        self.lastbit("run", self.suite(PLANTED), "--out", "old")
        path, mean = self.dir / "old/summary.csv", self.table(out="old")[0]
        path.write_text(path.read_text().replace(mean["mean_ulp"], "0.1"))
        self.assertIn("drifted x  [planted]  mean_ulp 0.1 to", self.lastbit(
            "run", "mine.lua", "--baseline", "old").stdout)

    def test_a_crash_or_a_broken_call_is_replayed_by_running_its_case(self):
        self.rows('''lb.case { name = "it's", op = "asin", type = "f32",
            max_ulp = 1, inputs = gen.values { 0.5 }, kernel = { bad "stray",
            bad("dies", { at = 0x3f000000, give = lb.param("give", 2) }) } }
            lb.case { name = "y", op = "rint", type = "f16",
            inputs = gen.all() }''', "-Dgive=11", "--filter=*", status=1)
        [command] = {it.text.split("replay: ")[1]
                     for it in self.junit().iter("failure")}
        self.lastbit(*shlex.split(command)[1:], status=1)
        self.assertEqual([row["verdict"] for row in self.table(
            out="lastbit-replay")], ["fail", "crash"])

    def test_the_baseline_may_be_the_folder_itself(self):
        self.lastbit("run", self.suite(PLANTED))
        self.lastbit("run", "mine.lua", "--baseline", "lastbit-out",
                     "-Dat=0x3f000123", status=1)

    def test_each_kind_of_change(self):
        good, none = ("0.5", 0, 0, 1), ("", 0, 0, 1)
        for before, now, word in [
                (("pass", *good), ("pass", "0.500001", 0, 0, 1), "WORSE"),
                (("pass", *good), ("pass", "0.4", 1, 0, 1), "WORSE"),
                (("known", *good), ("known", "0.5", 0, 1, 1), "WORSE"),
                (("fail", *good), ("pass", "0.6", 0, 0, 1), "WORSE"),
                (("fail", "1e+400", 9, 0, 1), ("fail", "2e+400", 9, 0, 1),
                 "WORSE"),
                (("pass", *good), ("fail", "0.1", 0, 0, 2), "WORSE"),
                (("pass", *good), ("known", *good), "WORSE"),
                (("pass", *good), ("skip", *none), "WORSE"),
                (("skip", *none), ("crash", *none), "WORSE"),
                (("fail", *good), ("crash", *none), "WORSE"),
                (("fixed", *good), ("known", *good), "WORSE"),
                (("fail", *good), ("skip", *none), "missing"),
                (("crash", *none), ("pass", *good), "mended"),
                (("known", "9", 9, 0, 1), ("fixed", *good), "mended"),
                (("crash", *none), ("fail", *good), "better"),
                (("skip", *none), ("pass", *good), "better"),
                (("pass", "0.6", 1, 0, 1), ("pass", *good), "better"),
                (("pass", *good), ("pass", "0.9", 9, 0, 2), "other"),
                (("fail", *good), ("fail", "0.500000", 0, 0, 1), "against"),
                (("fail", "1.23457E+20", "1.09951E+12", 0, 1),
                 ("fail", "1.23457123e+20", 2**40, 0, 1), "against")]:
            with self.subTest(before=before, now=now):
                self.summary("old", ("x", *before), ("y", "pass", *good))
                self.summary("new", ("x", *now), ("y", "pass", *good))
                done = self.lastbit("diff", "old", "new",
                                    status=int(word == "WORSE"))
                self.assertEqual(done.stdout.split()[0], word)

    def test_changes_csv_calls_a_mended_row_fixed(self):
        case = 'op = "rint", type = "f32", inputs = gen.values { 1 }'
        self.row(case)
        old = (self.dir / "lastbit-out").rename(self.dir / "old")
        self.write("old/summary.csv", (old / "summary.csv").read_text()
                   .replace(",pass,", ",fail,"))
        self.row(case, "--baseline=old")
        self.assertEqual(self.table("changes.csv")[0]["change"], "fixed")
        page = (self.dir / "lastbit-out/index.html").read_text()
        self.assertIn("<b>1 mended</b>", page)
        self.assertIn('"change":"mended"', page)

    def test_new_and_missing_rows(self):
        both = '''for name in lb.param("names", ""):gmatch "." do lb.case {
            name = name, op = "rint", type = "f16", inputs = gen.edges() }
            end'''
        self.lastbit("run", self.suite(both), "-Dnames=ab", "--out", "old")
        run = ("run", "mine.lua", "--baseline", "old")
        self.lastbit(*run, "-Dnames=bc")
        self.assertEqual([(row["change"], row["case"]) for row in
                          self.table("changes.csv")],
                         [("missing", "a"), ("new", "c")])
        self.assertEqual(self.junit().get("skipped"), "1")
        self.lastbit("diff", "old", "lastbit-out", "--strict", status=1)
        self.lastbit(*run, "-Dnames=bc", "--strict", status=1)
        self.assertEqual(self.junit().get("failures"), "1")
        self.assertIn("no comparable row",
                      self.lastbit(*run, "-Dnames=z", status=2).stderr)
        self.assertEqual(self.junit().get("errors"), "1")
        self.lastbit("diff", "old", "lastbit-out", status=2)

    def test_junit_has_each_verdict(self):
        self.rows('''lb.case { name = "x", op = "rint", type = "f32",
            inputs = gen.values { 1, 1.5 }, kernel = { "3510", bad "one-step",
            { bad "constant", known = "zeros" }, bad("picky", { at = 9 }),
            { "tuned", known = "no" }, lb.symbol("libabsent.so", "f"),
            bad("dies", { at = 0x3f800000, give = 11 }) } }''', status=2)
        self.assertEqual(
            [[(it.tag, it.get("type")) for it in case]
             for case in self.junit().iter("testcase")],
            [[], [("failure", "fail")], [("system-out", None)],
             [("skipped", None)], [("failure", "fixed")], [("error", "error")],
             [("failure", "crash")]])

    def test_a_faulty_baseline_is_refused_before_the_run(self):
        row = ("x", "pass", "0.5", 0, 0, 1)
        for rows, message in [
                ([row, row], 'summary.csv:3: case "x" has the kernel "k"'),
                ([("x", "ok", *row[2:])], ':2: "ok" is not a verdict'),
                ([("x", "pass", "", 0, 0, 1)], ":2: max_ulp is empty"),
                ([("x", "pass", "nan", 0, 0, 1)], ':2: max_ulp is "nan"'),
                ([("x", "pass", "1,234", 0, 0, 1)], "not plainly a number")]:
            self.summary("old", *rows)
            done = self.lastbit("run", self.suite(PLANTED), "--baseline",
                                "old", status=2)
            self.assertIn(message, done.stderr)
            self.assertFalse((self.dir / "lastbit-out").exists())
        (self.dir / "old/summary.csv").write_text("suite,case,kernel\n")
        self.assertIn('no column "verdict"',
                      self.lastbit("diff", "old", "old", status=2).stderr)
        self.assertIn("absent is not a report folder",
                      self.lastbit("diff", "absent", "old", status=2).stderr)

    def test_the_nightly_script_compares_with_the_last_good_report(self):
        reports = self.dir / "my reports"
        nights = []
        for at, status in [(0, 0), (0x3f000123, 1), (0x3f000123, 1), (0, 0)]:
            done = subprocess.run(
                [ROOT / "examples/nightly/nightly.sh", reports.name,
                 self.suite(PLANTED), f"-Dat={at}"], cwd=self.dir, text=True,
                env={**os.environ, "LASTBIT": BUILD / "lastbit"},
                capture_output=True)
            self.assertEqual(done.returncode, status, done.stderr)
            nights.append(os.readlink(reports / "latest"))
            self.assertEqual(os.readlink(reports / "last-good"),
                             nights[0 if status else -1])
        self.assertEqual(len(set(nights)), 4)
        self.assertEqual(
            [(row["worse"], row["better"]) for row in
             self.table("nights.csv", reports / "latest")],
            [("0", "0"), ("1", "0"), ("0", "0"), ("0", "1")])
