"""index.html at 1280 pixels, on a phone, and in print."""
import re
import shutil
from statistics import NormalDist
from urllib.parse import unquote

import numpy as np

from browser import SUITE, BrowserCase
from support import BUILD

# The elements that hide or scroll some of what they hold.
CLIPPING = '''return [...document.querySelectorAll(arguments[0])].filter(it =>
    it.scrollWidth > it.clientWidth + 1 && it.clientWidth ||
    getComputedStyle(it).overflowY != "visible" &&
    it.scrollHeight > it.clientHeight + 1).map(it => it.outerHTML.slice(0, 99))
    '''
FIRST = ":is(header, #failures, #changes, #accuracy, #known) *"
FLAWS = (r"(?=.*\b40\.\d+ ULP)(?=.*\b9000\d\.\d+ ULP)"
         r".*0\.125.* to 0\.1875.* 0\.875"
         r".*keeps 40\.\d ULP where 0\.12\d* <= x < 0\.\d+, "
         r"90100 ULP where 0\.8\d+ <= x < 0\.9\d+, and the right result else")
POW = ["check", "pow", "--type=f32", "--lib=libm.so.6", "--symbol=fmodf",
       "--max-ulp=1", "--range=0.5:4", "--samples=2000"]


class Layout(BrowserCase):
    def box(self, selector):
        return self.each(selector, "it.getBoundingClientRect().toJSON()")[0]

    def assert_whole(self, width, selector=FIRST):
        self.assertEqual(self.browser.execute_script(CLIPPING, selector), [])
        self.assertLessEqual(self.each("html", "it.scrollWidth"), [width])

    def test_two_flaws_are_told_on_the_first_screen(self):
        x = np.float32(np.arange(1, 4000) / 4000)
        got = np.float32([NormalDist().inv_cdf(float(it)) for it in x])
        got.view("i4")[(x >= 0.125) & (x <= 0.1875)] += 40
        got.view("i4")[(x >= 0.875) & (x <= 0.9375)] += 90000
        np.save(self.dir / "x.npy", x)
        np.save(self.dir / "mine.npy", got)
        self.lastbit("check", "ndtri", "--type=f32", "--input=x.npy",
                     "--output=mine.npy", "--max-ulp=2", status=1)
        for width in 1280, 390:
            self.open(width=width)
            self.assert_whole(width)
            self.assertTrue(self.in_view("#failures"))
            self.assertLess(self.box("#failures")["bottom"],
                            self.box("#accuracy")["top"])
        for text in self.one("#failures").text, self.sheets()[0]:
            self.assertRegex(" ".join(text.split()), FLAWS)

    def test_a_clause_is_shown_as_it_is_typed(self):
        self.lastbit("check", "exp", "--type=f32", "--range=-90:-89.99",
                     f"--lib={BUILD}/tests/libnaive.so",
                     "--symbol=flushing_exp", "--no-charts", status=1)
        self.open()
        self.assertIn("flush=outputs would", self.sheets()[0])

    def test_many_failures_fold_and_none_is_cut(self):
        suite = self.suite('''for i = 1, 9 do lb.case { op = "asin",
            name = "a/rather/long/name/of/a/case/" .. i, type = "f32",
            max_ulp = lb.param("ulp", 2), kernel = { "3510", "tuned" },
            inputs = gen.uniform(-1, 1, 3000) } end''')
        self.lastbit("run", suite, "-Dulp=999", "--out=old", "--no-charts")
        self.lastbit("run", suite, "--baseline=old", "--no-charts", status=1)
        shown = "it.checkVisibility()"
        for width in 1280, 390:
            self.open(width=width)
            self.assertEqual(sum(self.each("#failures li", shown)), 5)
            self.one("#failures > button").click()
            self.assertEqual(self.each("#failures .copy", shown), [True] * 9)
            self.assert_whole(width)
        self.open(width=1280)
        self.assert_whole(1280, "#rows .wide")
        self.assertIn("The rest are in summary.csv", "".join(self.sheets()))

    def test_a_wide_and_long_table_is_whole_everywhere(self):
        suite = self.suite('''local kernels = {}
            for k = 1, 6 do kernels[k] = lb.symbol("libm.so.6", "fabsf",
              "scalar", { label = "a_library_with_a_long_name_" .. k }) end
            for i = 1, 60 do lb.case { name = "x" .. i, type = "f32",
              op = "abs(x) * (1 + " .. i .. " * 1e-7)", max_ulp = 1e9,
              kernel = kernels, inputs = gen.values { 1, 1e30 } } end''')
        self.lastbit("run", suite, "--no-charts")
        for width in 1280, 800, 390:
            self.open(width=width)
            self.assert_whole(width)
        sheets = self.sheets()
        self.assertEqual("".join(sheets).count("budget"), 360)
        for sheet in sheets:
            self.assertEqual("budget" in sheet, "worst ULP" in sheet)

    def test_an_op_of_two_inputs_leads_with_its_heat_map(self):
        self.lastbit(*POW, status=1, env={"PATH": str(BUILD)})  # no gnuplot
        for width in 390, 1280:
            self.open(width=width)
            self.assert_whole(width)
            self.assertLess(self.box("#cases .heat")["top"],
                            self.box("#cases .plot")["top"])
        self.assertTrue(self.in_view("#featured .heat"))
        for axis, side, order in ("x", "left", 1), ("y", "top", -1):
            tics = self.each(
                f"#featured .{axis} span",
                f"[Number(it.textContent), it.getBoundingClientRect().{side}]")
            self.assertLessEqual({1, 4}, {it[0] for it in tics})
            self.assertEqual(tics, sorted(tics, key=lambda it: order * it[1]))
        failing = [it["fails"] for it in self.table("heat.csv")].count("true")
        self.assertEqual(self.each("#featured path.fails",
                                   "it.getAttribute('d').split('z').length"),
                         [failing + 1])

    def test_on_a_phone_every_chart_fits_and_can_be_read(self):
        self.quick_run()
        self.lastbit("run", self.suite(SUITE), "-Dknown=x", "--out=old")
        shutil.copytree(self.dir / "old", self.dir / "new")
        self.lastbit("report", "old", "new")
        for path, case in (("lastbit-out", "asin/f32/domain"),
                           ("new", "asin/f32")):
            for width in 1280, 390:
                self.open(f"{path}/index.html", width, f"#case={case}")
                self.assertGreater(min(self.image_widths()), 0)
                self.assert_whole(width, f"{FIRST}, :has(> picture)")
            charts = self.each(
                "img", "[it.currentSrc, it.offsetWidth / it.naturalWidth]")
            self.assertGreaterEqual(len(charts), 6)
            for svg, scale in charts:
                sizes = re.findall("font-size=.([0-9.]+)", unquote(svg))
                self.assertGreater(min(map(float, sizes)) * scale, 10)

    def test_rows_without_inputs_or_bands_are_not_said_to_have_them(self):
        self.quick_run()
        charts = self.dir / "lastbit-out/charts"
        self.assertEqual({it["band_used"] for it in self.table()
                          if it["op"] == "mx_quantize"}, {""})
        self.assertNotIn("contract", (charts / "overview.svg").read_text())
        for op, word in ("softmax", "results"), ("asin", "inputs"):
            chart = min(charts.glob(f"{op}-*-error-*.svg"))
            self.assertRegex(chart.read_text(), rf": \d+ {word}, ")
