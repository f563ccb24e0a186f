"""What each release stored opens whole, and keeps its meaning."""
import csv
import json
import re
import shutil

from support import ROOT, Case

FIRST = ROOT / "tests/data/format-1"
SECOND = ROOT / "tests/data/release-6c6607b"


class Releases(Case):
    def keep(self, release, cases=None, **cells):
        """Copies its report to old/, with only these cases, and edited."""
        shutil.rmtree(self.dir / "old", ignore_errors=True)
        shutil.copytree(release / "report", self.dir / "old")
        rows = [{**row, **cells} for row in self.table(out="old")
                if not cases or row["case"] in cases]
        with open(self.dir / "old/summary.csv", "w", newline="") as file:
            csv.writer(file).writerows([rows[0], *map(dict.values, rows)])

    def redrawn(self):
        self.assertEqual(self.lastbit("report", "old").stderr, "")
        return (self.dir / "old/index.html").read_text()

    def changes(self, out="lastbit-out"):
        return {(row["case"], row["change"])
                for row in self.table("changes.csv", out)}

    def test_each_cell_on_the_page_is_the_stored_one(self):
        for release, word in (FIRST, "PASS"), (SECOND, "FAIL"):
            self.keep(release)
            page = self.redrawn()
            self.assertIn(f"<h1>{word}", page)
            rows = json.loads(re.search('(?s)id="data".*?>(.*?)</', page)[1])
            for name, shown in [
                    ("summary.csv", rows),
                    ("worst.csv", [it for r in rows for it in r["worst"]])]:
                stored = self.table(name, release / "report")
                self.assertEqual(len(shown), len(stored))
                for line, cells in zip(shown, stored):
                    self.assertGreater(len(line.keys() & cells), 8)
                    self.check(line, **{key: cells[key]
                                        for key in line.keys() & cells})

    def test_terms_that_were_not_stored_are_not_made_up(self):
        self.keep(FIRST)
        page = self.redrawn()
        self.assertIn("allowed too: not recorded", page)
        self.assertIn("does not say which rows were judged on all", page)

    def test_a_run_that_judged_nothing_keeps_its_releases_verdict(self):
        self.keep(FIRST, ["asin"], allowed=4)
        self.assertIn("<h1>PASS", self.redrawn())
        self.keep(SECOND, ["idle"])
        self.assertIn("<h1>BROKEN", self.redrawn())

    def test_a_baseline_shows_only_real_regressions(self):
        run = "run", SECOND / "stored.lua", "--no-charts", "--baseline=old"
        self.keep(SECOND)
        self.lastbit(*run, status=1)  # for the case that fails
        self.assertEqual(self.changes(), {("standard", "loosened")})
        self.keep(SECOND, ["regions"], max_ulp=936)
        self.lastbit(*run, "--filter=regions", status=1)
        self.assertEqual(self.changes(), {("regions", "worse")})

    def test_a_row_that_awaits_acceptance_keeps_its_meaning(self):
        self.keep(FIRST, ["asin"], max_ulp=936)
        self.suite('''lb.case { name = "asin", op = "asin", type = "f32",
            max_ulp = 937, contract = { zero_sign = "any" },
            inputs = gen.values { 0.25, "0x3f3505c7", -1, "nan" } }''')
        (self.dir / "mine.lua").rename(self.dir / "stored.lua")
        for _ in range(2):
            self.lastbit("run", "stored.lua", "--no-charts", "--baseline=old",
                         "--out=old", status=1)
            [change] = self.table("changes.csv", "old")
            self.assertRegex(change["what"], r"^max_ulp 936 to [^;]*$")

    def test_an_export_is_judged(self):
        shutil.copytree(SECOND / "export", self.dir / "calls")
        for golden in self.dir.glob("calls/*/golden.bin"):
            shutil.copy(golden, golden.with_name("out.bin"))
        last = self.table("manifest.csv", "calls")[-1]
        self.write(f"calls/{last['out']}", bytes(20))
        self.lastbit("check", "calls", "--no-charts", status=1)
        self.assertEqual({row["case"]: row["verdict"] for row in self.table()},
                         {"fails": "pass", "idle": "skip", "known": "pass",
                          "pairs": "pass", "regions": "pass",
                          "standard": "fail"})
