"""A baseline hides nothing, and no earlier pass stands for a broken run."""
import csv
import os
import subprocess
import xml.etree.ElementTree

from support import BUILD, ROOT, STALLS, Case

# Each square root is whole, and its result is -Da or -Db steps too high.
SUITE = '''
local function case(name, first, second)
  local file = assert(io.open(name .. ".txt", "w"))
  file:write(("0x%08x\\n0x%08x\\n"):format(0x40000000 + first,
                                           0x41000000 + second))
  file:close()
  lb.case { name = name, op = "sqrt", type = "f32",
    kernel = lb.dump(name .. ".txt"),
    inputs = gen.values { 4, 64 },
    spec = { { where = lb.param("where", "x > 9"), max_ulp = 64 },
             { max_ulp = 50 } } }
end
case("a", lb.param("a", 3), 60)
case("b", lb.param("b", 3), 60)
'''
SEEDED = '''lb.case { name = "fixed", op = "rint", type = "f32",
  inputs = gen.values { 1 } }
lb.case { name = "drawn", op = "rint", type = "f32",
  inputs = gen.uniform(1, 9, 9) }'''
NOTE = "LASTBIT-UNFINISHED.txt"


class Folders(Case):
    def junit(self, out="lastbit-out"):
        return xml.etree.ElementTree.parse(
            self.dir / out / "junit.xml").getroot()

    def is_green(self, out="lastbit-out"):
        root = self.junit(out)
        return root.get("failures") == root.get("errors") == "0"

    def go(self, *words, status=0):
        return self.lastbit("run", "mine.lua", "--no-charts", *words,
                            status=status)

    def changes(self, out="lastbit-out"):
        return [(row["change"], row["case"])
                for row in self.table("changes.csv", out)]

    def rewrite(self, name, out, edit):
        rows = [edit(row) for row in self.table(name, out)]
        with open(self.dir / out / name, "w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)


class Baselines(Folders):
    def setUp(self):
        super().setUp()
        self.suite(SUITE)

    def test_each_region_is_compared(self):
        self.go("--out=old")
        done = self.go("--baseline=old", "-Da=40", "-Db=2", status=1)
        self.assertIn("region 2: max_ulp 3.000000 to 40.000000", done.stdout)
        self.assertEqual(self.changes(), [("worse", "a"), ("better", "b")])
        self.lastbit("diff", "old", "lastbit-out", status=1)
        self.lastbit("report", "old", "lastbit-out", "--no-charts")
        self.assertEqual(self.table("nights.csv")[1]["worse"], "1")

    def test_a_region_that_cannot_be_compared_is_named(self):
        self.go("--out=old")
        self.go("--baseline=old", "--strict", "-Dwhere=x>9")
        words = "--baseline=old", "-Dwhere=x > 1", "--filter=a"
        named = "region 2 of the baseline (the rest) is not compared"
        self.assertIn(named, self.go(*words).stdout)
        self.assertIn(named, self.junit().find(".//system-out").text)
        self.rewrite("regions.csv", "old", lambda row: {
            key.replace("_", " "): cell for key, cell in row.items()})
        self.go("--baseline=old", "--strict", status=1)
        (self.dir / "old/regions.csv").unlink()
        self.assertIn("regions.csv", self.go(
            "--baseline=old", "--strict", status=1).stdout)

    def test_a_row_with_other_inputs_is_named(self):
        self.suite(SEEDED)
        self.go("--out=old")
        for flags in [], ["--strict"]:
            done = self.go("--baseline=old", "--seed=2", *flags,
                           status=len(flags))
            self.assertIn("other inputs drawn  [3510]", done.stdout)
            self.assertRegex((self.dir / "lastbit-out/index.html").read_text(),
                             r"other inputs</span> <a[^>]*>drawn<")
            [said] = self.junit().find(".//*[@name='drawn [3510]']")
            self.assertEqual(said.tag, "failure" if flags else "system-out")
            self.assertIn("the inputs differ", said.text)
            self.assertIn("drawn", self.lastbit(
                "diff", "old", "lastbit-out", *flags,
                status=len(flags)).stdout)

    def test_what_differs_is_said_and_not_guessed(self):
        def check(*words, status=2):
            return self.lastbit(
                "check", "sqrt", "--type=f32", "--lib=libm.so.6",
                "--symbol=sqrtf", "--no-charts", *words, status=status)
        check("--samples=50", "--out=old", status=0)
        for flags, words in [
                (["--samples=50", "--seed=2"], r"differ \(seed 1 to 2\)"),
                (["--samples=60"], r"differ \(inputs \d+ to \d+\)"),
                (["--samples=50", "--mode=ceil"], r"op differs .*mode=ceil")]:
            for done in (check(*flags, "--baseline=old"), self.lastbit(
                    "diff", "old", "lastbit-out", status=2)):
                self.assertRegex(done.stdout, words)
                self.assertIn("each row has other inputs", done.stderr)
                self.assertNotIn("seed", done.stderr)
        self.assertIn("each row is new",
                      check("--range=1:1", "--baseline=old").stderr)

    def test_a_mended_row_with_other_inputs_is_not_compared_either(self):
        self.suite(SEEDED)
        self.go("--out=old")
        self.rewrite("summary.csv", "old", lambda row: {**row,
                                                        "verdict": "fail"})
        self.go("--baseline=old", "--seed=2", "--strict", status=1)
        self.assertIn(("other inputs", "drawn"), self.changes())

    def test_worse_stays_worse_until_it_is_accepted(self):
        self.go("--out=n")
        (self.dir / "link").symlink_to("n")
        for path in "n", "./n/", "link", self.dir / "n":
            done = self.go("--out=n", "--baseline", path, "-Da=40", status=1)
            self.assertIn("To accept", done.stdout)
            self.assertEqual(self.table("regions.csv", "n")[1]["max_ulp"],
                             "40.000000")
            self.assertFalse(self.is_green("n"))
        self.lastbit("report", "n", "--no-charts")
        self.go("--baseline=n", "-Da=40", status=1)
        self.lastbit("diff", "n", "lastbit-out", status=1)
        self.go("--out=n", "-Da=40")
        self.assertEqual(list(self.dir.glob("n/accepted*")), [])
        self.go("--out=n", "--baseline=n", "-Da=40")

    def test_the_other_rows_move_on_and_a_mended_one_is_released(self):
        own = "--baseline=lastbit-out"
        self.go()
        self.go(own, "-Da=40", "-Db=1", status=1)
        self.go(own, status=1)
        self.assertEqual(self.changes(), [("worse", "b")])
        self.go(own, "-Db=1", "--strict")
        self.assertEqual(list(self.dir.glob("*/accepted*")), [])

    def test_a_missing_or_uncompared_row_keeps_its_figures(self):
        own = "--baseline=lastbit-out"
        self.go()
        for flag in "--filter=b", "-Dwhere=x > 1":
            self.go(own, flag)
            self.go(own, flag, "--strict", status=1)
            self.go(own, "-Da=40", status=1)
            self.assertEqual(self.changes(), [("worse", "a")])

    def test_a_merge_keeps_its_baseline_too(self):
        self.go("--out=n")
        self.go("--shard=0/1", "--out=n", "-Da=40")
        for _ in range(2):
            self.lastbit("merge", "n", "--out=n", "--baseline=n",
                         "--no-charts", status=1)

    def test_the_baseline_outlives_a_run_that_died_while_writing(self):
        self.go("--out=n")
        self.go("--out=n", "--baseline=n", "-Da=40", status=1)
        (self.dir / "n").rename(self.dir / "ready")
        (self.dir / "n").mkdir()
        (self.dir / "ready").rename(self.dir / "n/.lastbit-ready")
        self.go("--out=n", "--baseline=n", "-Da=40", status=1)

    def test_a_stored_pass_that_judged_nothing_is_a_skip(self):
        self.go("--out=old")
        self.go("--out=new")
        self.rewrite("summary.csv", "new", lambda row: {**row,
                                                        "verdict": "skip"})
        for cells, status in [({}, 1), ({"allowed": 2}, 1), ({"free": ""}, 0),
                              ({"verdict": "fixed"}, 0),
                              ({"verdict": "pass", "status": "ok"}, 1)]:
            self.rewrite("summary.csv", "old", lambda row: {**row, **cells})
            self.lastbit("diff", "old", "new", status=status)

    def test_a_standard_may_gain_a_clause(self):
        self.go("--out=old")
        self.go("--out=new")
        for old, new, allowed, status in [
                ("s", "s", 1, 0), ("s", "s", 2, 1), ("s", "st", 1, 1)]:
            self.rewrite("summary.csv", "old", lambda row: {
                **row, "budget": f"standard={old} spec=max_ulp=64"})
            self.rewrite("summary.csv", "new", lambda row: {
                **row, "budget": f"standard={new} spec=max_ulp=64",
                "contract": "flush=both", "misrounded": 1, "allowed": allowed})
            self.lastbit("diff", "old", "new", status=status)

    def test_a_trend_needs_a_row_in_common(self):
        self.go("--out=a", "--filter=a")
        self.go("--out=b", "--filter=b")
        self.assertIn("no trend", self.lastbit(
            "report", "a", "b", "--out=all", status=2).stderr)
        self.assertFalse((self.dir / "all").exists())
        self.go("--out=c", "--filter=b")
        self.assertIn("a has no row in common", self.lastbit(
            "report", "a", "b", "c", "--no-charts").stderr)

    def test_the_nightly_script_does_not_accept_lost_rows(self):
        good = []
        for flags in [], ["--filter=a", "--level", "quick"]:
            subprocess.run(
                [ROOT / "examples/nightly/nightly.sh", "r", "mine.lua",
                 "--no-charts", *flags], cwd=self.dir, check=True,
                env={**os.environ, "LASTBIT": BUILD / "lastbit"},
                capture_output=True)
            good.append(os.readlink(self.dir / "r/last-good"))
        self.assertEqual(good[0], good[1])


class BrokenRuns(Folders):
    def setUp(self):
        super().setUp()
        self.suite(SEEDED)

    def test_a_refused_command_takes_the_pass_back(self):
        self.write("faulty.lua", "error 'no'")
        for words in [
                ("run", "mine.lua", "-Dtypo=1", "--out=n"),
                ("run", "--typo", "--out", "n"),
                ("run", "--jobs", "--out", "n"),
                ("run", "--out", "other", "--out", "n"),
                ("run", "faulty.lua", "--out=n"),
                ("run", "faulty.lua", "--out=n", "--shard=0/2"),
                ("run", "mine.lua", "--out=n", "--baseline=absent"),
                ("check", "sin", "--type=f33", "--out=n"),
                ("merge", "absent", "--out=n")]:
            with self.subTest(words):
                self.go("--out=n")
                self.assertTrue(self.is_green("n"))
                self.assertFalse((self.dir / "n" / NOTE).exists())
                before = self.lasting("n")
                self.lastbit(*words, status=2)
                self.assertEqual(self.junit("n").get("errors"), "1")
                self.assertEqual(self.lasting("n"), before)

    def test_only_a_new_report_brings_a_pass_back(self):
        self.go("--out=good")
        self.go()
        self.go("--typo", status=2)
        for flags in [], ["--out=./lastbit-out/"]:
            self.lastbit("report", "lastbit-out", "--no-charts", *flags)
            self.assertFalse(self.is_green())
        self.assertIn("refused", self.lastbit(
            "diff", "good", "lastbit-out", status=2).stderr)
        self.lastbit("diff", "lastbit-out", "good")
        self.lastbit("report", "good", "--out=lastbit-out", "--no-charts")
        self.assertTrue(self.is_green())
        self.lastbit("diff", "good", "lastbit-out")

    def test_a_killed_run_leaves_no_pass_and_keeps_the_baseline(self):
        self.go()
        self.suite(f'''lb.case {{ name = "x", op = "rint", type = "f32",
            kernel = {STALLS}, inputs = gen.bits {{ 0x3f000001 }} }}''')
        run = self.stall("run", "mine.lua", "--baseline=lastbit-out",
                         at="0x3f000001")
        junit = self.dir / "lastbit-out/junit.xml"
        held = junit.stat().st_mtime_ns
        self.go("--typo", status=2)
        self.assertEqual(junit.stat().st_mtime_ns, held)
        run.kill()
        run.wait()
        self.assertFalse(self.is_green())
        self.suite(SEEDED)
        self.go("--baseline=lastbit-out", "--strict")

    def test_a_failed_write_to_the_console_leaves_no_pass(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run(
                [BUILD / "lastbit", "run", "mine.lua", "--no-charts"],
                cwd=self.dir, stdout=full, stderr=subprocess.DEVNULL)
        self.assertEqual(done.returncode, 2)
        self.assertFalse(self.is_green())

    def test_a_refused_shard_is_not_merged_as_it_was_before(self):
        shard = "--shard=0/1", "--out=parts"
        self.go(*shard)
        self.go(*shard, "-Dtypo=1", status=2)
        self.assertIn("unfinished",
                      self.lastbit("merge", "parts", status=2).stderr)
        self.go(*shard, "--resume")
        self.lastbit("merge", "parts", "--no-charts")

    def test_files_of_the_user_are_left_alone(self):
        self.write("junit.xml", "mine")
        for _ in range(2):
            before = sorted(os.listdir(self.dir))
            self.go("--out=.", "--typo", status=2)
            self.go("--out=.", status=2)
            self.assertEqual(sorted(os.listdir(self.dir)), before)
            self.assertEqual((self.dir / "junit.xml").read_text(), "mine")
            self.write("contents.csv", "report_file\njunit.xml\nnotes.txt\n")
