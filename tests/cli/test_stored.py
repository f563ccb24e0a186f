"""What users have stored: old formats, spreadsheets, redrawing and trends."""
import csv
import re
import shutil
import xml.etree.ElementTree

from support import ROOT, Case

STORED = ROOT / "tests/data/format-1"


class Stored(Case):
    def copy(self, name, to, date=None):
        shutil.copytree(STORED / name, self.dir / to)
        if date:
            self.edit(f"{to}/run.csv", "\ndate,.*", f"\ndate,{date}T01:30:00Z")

    def edit(self, name, pattern, replacement):
        path = self.dir / name
        text, count = re.subn(pattern, replacement, path.read_text())
        self.assertTrue(count)
        path.write_text(text)

    def drawn(self, out):
        return {name: data for name, data in self.snapshot(out).items()
                if not name.endswith(".csv")}

    def test_version_1_reports_redraw_whole_and_stay_as_they_are(self):
        for name, texts in [("report", ["<h1>PASS", "936.837859"]),
                            ("compared", ["<h1>WORSE", "Trend over nights"])]:
            self.copy(name, name)
            done = self.lastbit("report", name)
            self.assertEqual(done.stderr, "")
            page = (self.dir / name / "index.html").read_text()
            for text in texts + [row["replay"] for row in
                                 self.table("worst.csv", name)]:
                self.assertIn(text, page)
            for path in (STORED / name).glob("*.csv"):
                if path.name != "contents.csv":
                    self.assertEqual(self.snapshot(name)[path.name],
                                     path.read_bytes())

    def test_a_version_1_report_is_a_baseline_for_its_suite(self):
        done = self.lastbit("run", STORED / "stored.lua", "--baseline",
                            STORED / "report", "--strict")
        self.assertIn("no change", done.stdout)

    def test_a_version_1_export_is_judged(self):
        self.lastbit("check", STORED / "export")
        self.assertEqual(
            [(row["verdict"], row["inputs"]) for row in self.table()],
            [("pass", "4"), ("pass", "3"), ("pass", "6")])

    def test_a_newer_version_is_refused(self):
        self.copy("report", "new")
        self.edit("new/run.csv", "format_version,1", "format_version,3")
        for words in [("report", "new"), ("diff", STORED / "report", "new"),
                      ("run", STORED / "stored.lua", "--baseline", "new")]:
            self.assertIn("new has report format version 3, and this lastbit "
                          "reads up to version 2",
                          self.lastbit(*words, status=2).stderr)

    def through_a_spreadsheet(self, folder):
        def cell(text, name):
            if name == "inputs" and text.isdigit():
                return f"{int(text):,}".replace(",", ".")
            if text == "3510":
                return "3510,00"
            if re.fullmatch(r"-?\d+\.\d+", text):
                return f"{float(text):.15g}".replace(".", ",")
            return "TRUE" if text == "true" else text
        for path in (self.dir / folder).glob("*.csv"):
            head, *rows = csv.reader(path.read_text().splitlines())
            if path.name == "summary.csv":
                rows.reverse()
            with open(path, "w", newline="", encoding="utf-8-sig") as file:
                csv.writer(file, delimiter=";").writerows(
                    [[*map(cell, row, head)][::-1] for row in [head, *rows]])

    def test_a_baseline_from_a_spreadsheet_still_compares(self):
        self.copy("report", "sheet")
        self.through_a_spreadsheet("sheet")
        self.assertIn(b";936,837859;",
                      (self.dir / "sheet/summary.csv").read_bytes())
        run = ("run", STORED / "stored.lua", "--baseline", "sheet")
        self.assertIn("no change", self.lastbit(*run, "--strict").stdout)
        self.edit("sheet/summary.csv", "936,837859", "936,837858")
        self.assertIn("1 worse", self.lastbit(*run, status=1).stdout)
        self.lastbit("report", "sheet")
        self.assertIn("936.837858",
                      (self.dir / "sheet/index.html").read_text())

    def test_redrawing_from_the_csv_alone_gives_the_same_files(self):
        self.lastbit("run", STORED / "stored.lua", "--baseline",
                     STORED / "report", "--out", "whole")
        (self.dir / "bare").mkdir()
        for path in (self.dir / "whole").glob("*.csv"):
            if path.name != "contents.csv":
                shutil.copy(path, self.dir / "bare")
        self.lastbit("report", "bare", "--out", "elsewhere")
        self.assertFalse((self.dir / "bare/index.html").exists())
        self.lastbit("report", "bare")
        self.assertGreater(len(self.drawn("whole")), 8)
        self.assertEqual(self.drawn("bare"), self.drawn("whole"))
        self.assertEqual(self.drawn("elsewhere"), self.drawn("whole"))
        (self.dir / "bare/changes.csv").unlink()
        self.assertIn("changes.csv",
                      self.lastbit("report", "bare", status=2).stderr)

    def test_several_reports_give_the_newest_a_trend(self):
        for name, day in [("a", 3), ("b", 1), ("c", 2), ("cut", 4)]:
            self.copy("report", name, f"2026-03-0{day}")
        self.edit("c/summary.csv", "936.837859", "12.5")
        self.edit("cut/run.csv", "complete,true", "complete,false")
        (self.dir / "link").symlink_to("b")
        done = self.lastbit("report", "a", "b", "c", "cut", "link")
        self.assertEqual(done.stderr,
                         "cut holds no finished report, and is left out\n")
        self.assertEqual([(row["report"], row["worse"], row["better"]) for row
                          in self.table("nights.csv", "a")],
                         [("b", "0", "0"), ("c", "0", "1"), ("a", "1", "0")])
        self.assertEqual([row["max_ulp"] for row
                          in self.table("trend.csv", "a")
                          if row["case"] == "asin"],
                         ["936.837859", "12.5", "936.837859"])
        for pattern in ("trend.svg", "asin-3510-trend-*.svg"):
            [chart] = (self.dir / "a/charts").glob(pattern)
            self.assertIn("03-02", "".join(
                xml.etree.ElementTree.parse(chart).getroot().itertext()))
        self.assertFalse((self.dir / "b/index.html").exists())
        self.lastbit("report", "a", "b", "--out", "link", status=2)
        (self.dir / "c/trend.csv").write_text("case,mine")
        self.lastbit("report", "b", "c", status=2)
        self.assertEqual((self.dir / "c/trend.csv").read_text(), "case,mine")
