"""The shipped suites, the README's example, list and explain."""
import re
import xml.etree.ElementTree

from support import ROOT, Case


class Shipped(Case):
    def test_the_quick_run_finds_the_3510s_flaws_and_charts_them(self):
        self.quick_run()
        rows = self.table()
        for op, figure, bits in [("asin", 936.84, "0x3f350"),
                                 ("ndtri", 134.34, "0x3d999")]:
            worst = max((r for r in rows if r["op"] == op),
                        key=lambda r: float(r["max_ulp"]))
            self.assertEqual(round(float(worst["max_ulp"]), 2), figure)
            self.assertEqual(worst["worst_input"][:7], bits)
            [chart] = self.dir.glob(f"*/charts/{op}-f32-domain-3510-error*svg")
            self.assertIn(worst["max_ulp"] + " ULP", chart.read_text())
        casts = {(r["type"], r["params"]) for r in rows
                 if r["suite"] == "cast" and r["inputs"] != "0"}
        self.assertEqual(len(casts), 250)
        self.assertEqual(len({r["note"] for r in rows
                              if r["verdict"] == "known"}), 7)
        self.assertEqual(len({r["op"] for r in rows}), 18)
        banded = [r for r in rows if r["suite"] == "rows"]
        self.assertEqual([r["kernel"] for r in banded
                          if not 0 < float(r["band_used"]) <= 1], ["no-tail"])
        self.assertEqual(self.table("maps.csv")[0]["words"],
                         "the failures are the last 5 columns")
        charts = self.dir / "lastbit-out" / "charts"
        for script in charts.glob("*.gp"):
            xml.etree.ElementTree.parse(script.with_suffix(".svg"))
        for name in ("overview", "cast-matrix", "layouts"):
            self.assertTrue((charts / f"{name}.svg").exists())

    def test_the_readmes_suite_passes(self):
        text = re.search(r"```lua\n(.*?)```", (ROOT / "README.md").read_text(),
                         re.S)[1]
        self.assertEqual({r["verdict"] for r in self.rows(text)}, {"pass"})

    def test_list(self):
        self.assertRegex(self.lastbit("list", "--filter", "asin/*").stdout,
                         r"asin/f32/all +nightly +4,294,967,296")

    def test_explain(self):
        for words, patterns in {
            "asin --type float32 -0.5": [
                "-0.523598775598298873077107230547", r"tuned +0xbf060a92"],
            "ndtri --type f64 0.975": ["1.95996398454005", "not run"],
            "cast --type f32 --to f16 --mode even 0x387fe000": [
                r"below +0x03ff", r"above +0x0400", r"  a tie",
                r"3510 +0x0000 .*1024 steps"],
            "round --type f16 -2.5": [r"want +0xc200", "  a tie"],
            "div --type i8 -7 2 -128 -1": [
                r"want +0xfc", "not a tie", "status inner"],
            "div --type c64 1 2 3 4": [r"\(re\) +0.44", r"\(im\) +0.08"],
            "layout --type f16 --pattern nz --shape 16x31 1,16": [
                r"stride +\(\(16, 256\), \(1, 256\)\)", "offset 272"],
        }.items():
            text = self.lastbit("explain", *words.split()).stdout
            for pattern in patterns:
                self.assertRegex(text, pattern)
