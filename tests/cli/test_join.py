"""lastbit join, and baselines that are one file."""
import re
import shutil
import xml.etree.ElementTree as ET

from support import RESULT_FILES, ROOT, Case, python

CASES = f'''
local function asin(name, kernel, more)
  more.name, more.op, more.type, more.kernel = name, "asin", "f16", kernel
  more.inputs = gen.uniform(-1, 1, 3000)
  lb.case(more)
end
local spec = {{ {{ where = "x < 0", max_ulp = 9 }}, {{ max_ulp = 9 }} }}
asin("a/spec", "3510", {{ spec = spec }})
asin("a/-1,\\"", "tuned", {{}})
lb.case {{ name = "b/div", op = "div", type = "f32",
          kernel = lb.symbol("libm.so.6", "fmodf"), max_ulp = 1e20,
          inputs = {{ gen.uniform(1, 9, 99), gen.uniform(-9, -1, 99) }} }}
lb.case {{ name = "b/sum", op = "sum", type = "f32", families = "normal",
          sizes = {{ n = 8 }}, {python(
              "import os; open(sys.argv[1], 'wb').write(bytes(4 * (os.path."
              "getsize(sys.argv[2]) // 32)))", "{out}", "{in0}")} }}
'''


class Join(Case):
    def part(self, out, pattern, *more, status=0):
        self.lastbit("run", self.suite(CASES), "--filter", pattern, "--out",
                     out, "--no-charts", *more, status=status)

    def join(self, *words, status=0):
        return self.lastbit("join", *words, "--no-charts", status=status)

    def junit(self, out):
        return ET.parse(self.dir / out / "junit.xml").getroot()

    def test_parts_give_the_files_of_the_whole(self):
        self.part("whole", "*", status=1)
        self.part("a", "a/*")
        self.part("b", "b/*", status=1)
        done = self.join("a", "b", "--out", "all", status=1)
        self.assertIn("FAIL  b/sum", done.stdout)
        self.assertIn("3 pass, 1 fail", done.stdout)
        self.same_results("whole", "all")
        whole, joined = self.snapshot("whole"), self.snapshot("all")
        self.assertEqual(set(whole), set(joined))
        [call] = [it for it in whole if it.startswith("calls/")]
        self.assertEqual(whole[call], joined[call])
        self.assertTrue(all(self.table(it, "all") for it in RESULT_FILES
                            if it != "ranges.csv"))
        self.assertEqual(self.table("timing.csv", "all"),
                         self.table("timing.csv", "a")
                         + self.table("timing.csv", "b"))
        self.assertEqual(self.facts("all")["command"], "; ".join(
            self.facts(it)["command"] for it in "ab"))

    def test_a_case_s_kernels_come_together_and_keep_their_commands(self):
        words = ["check", "asin", "--type", "f16", "--no-charts", "--out"]
        self.lastbit(*words, "a", "--kernel", "tuned")
        self.part("b", "a/spec")
        self.lastbit(*words, "c", "--kernel", "3510", "--known", "no",
                     "--max-ulp", "9", status=1)
        self.lastbit("join", "a", "b", "c", "--out", "all", status=1)
        self.assertEqual([(it["case"], it["kernel"])
                          for it in self.table(out="all")],
                         [("asin/f16/all", "tuned"), ("asin/f16/all", "3510"),
                          ("a/spec", "3510")])
        self.assertTrue(list(self.dir.glob("all/charts/asin*-kernels*svg")))
        self.assertNotIn("rerun", self.facts("all"))
        self.assertEqual([it["rerun"]
                          for it in self.table("timing.csv", "all")],
                         [self.facts(it)["rerun"] for it in "acb"])

    def test_a_refusal_leaves_no_pass_and_harms_no_input(self):
        self.part("a", "a/*")
        self.part("b", "a/spec")
        self.part("c", "b/div")
        self.join("a", "c", "--out", "all")
        before = self.snapshot("a")
        for out in "all", "a":
            done = self.join("a", "b", "--out", out, status=2)
            self.assertIn('a and b both have the case "a/spec"', done.stderr)
        self.assertEqual(self.junit("all").get("errors"), "1")
        self.join("a", "absent", "--out", "./a/", status=2)
        self.join("a", "--out", "a", "--misspelt", status=2)
        self.assertEqual(self.snapshot("a"), before)
        self.assertIn("unfinished", self.join("all", "--out", "new",
                                              status=2).stderr)
        self.assertIn("--out", self.join("a", status=2).stderr)
        self.join("a", "c", "--out", "a")
        self.same_results("a", "all")

    def test_what_got_worse_stays_so(self):
        self.part("old", "a/*")
        path = self.dir / "old/summary.csv"
        path.write_text(re.sub("(3510,pass,3000),[0-9]+", r"\1,0",
                               path.read_text()))
        self.part("a", "a/spec", "--baseline", "old", status=1)
        self.part("b", "a/-1*", "--baseline", "old")
        self.part("c", "b/div")
        self.join("a", "b", "c", "--out", "all", status=1)
        self.assertEqual([(it["case"], it["change"])
                          for it in self.table("changes.csv", "all")],
                         [("a/spec", "worse"), ("b/div", "new")])
        self.join("a", "b", "--out", "again", "--baseline", "all")
        shutil.copy(self.dir / "old/summary.csv", self.dir / "pinned.txt")
        self.assertIn("WORSE a/spec", self.join(
            "again", "--out", "file", "--baseline", "pinned.txt",
            status=1).stdout)
        self.join("again", "--out", "old", "--baseline", "old", status=1)
        self.join("old", "c", "--out", "old", status=1)
        self.join("again", "--out", "last", "--baseline", "old", status=1)

    def test_trends_keep_their_nights(self):
        for name, pattern in ("a", "a/spec"), ("b", "b/div"):
            self.part(name + "1", pattern)
            self.part(name, pattern)
            self.lastbit("report", name + "1", name, "--no-charts")
        self.join("a", "b", "--out", "all")
        nights = {it["night"]: it["report"]
                  for it in self.table("nights.csv", "all")}
        self.assertEqual([nights[it["night"]]
                          for it in self.table("trend.csv", "all")
                          if it["case"] == "a/spec"], ["a1", "a"])
        self.assertEqual(list(nights.items())[2:], [("3", "b1"), ("4", "b")])

    def test_reports_of_earlier_releases(self):
        self.part("a", "a/*")
        for release in "format-1", "release-6c6607b":
            old = ROOT / "tests/data" / release / "report"
            rows = self.table(out=old)
            status = max(2 * (it["verdict"] == "error") + (
                it["verdict"] == "fail") for it in rows)
            self.join(old, "a", "--out", "all", status=status)
            for before, now in zip(rows + self.table(out="a"),
                                   self.table(out="all"), strict=True):
                self.assertLessEqual(before.items(), now.items())
            self.assertIn(": 2 new\n", self.lastbit("diff", old, "all").stdout)
