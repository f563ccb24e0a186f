"""The page of a failure over rows."""
from browser import BrowserCase
from support import BUILD

SUITE = f'''lb.case {{ name = "<b>&'x", op = "matmul", type = "f32",
  inputs = gen.families(), families = "normal",
  sizes = {{ k = 3, m = 40, n = {{ 3, 21 }} }},
  kernel = lb.plugin([[{BUILD}/tests/libfailures.so]],
                     {{ options = {{ tail = 8 }} }}) }}'''
REDS = ("Array.from(it.getContext('2d').getImageData(0, 0, it.width, 1).data)"
        ".filter((_, i) => i % 4 == 1).map(green => Number(green < 128))")


class Maps(BrowserCase):
    def test_a_dropped_tail_is_drawn(self):
        self.lastbit("run", self.suite(SUITE), status=1)
        [chart] = self.dir.glob("*/charts/*-map-*.svg")
        self.assertIn("the last 5 columns", chart.read_text())
        self.assertIn("rgb(163,  35,  27)' points", chart.read_text())
        for width in 1280, 390:
            self.open(width=width)
            self.assertEqual(self.each(".map canvas", REDS),
                             [[0] * 16 + [1] * 5] * 2 + [[1] * 3])
            self.assertLessEqual(self.each("html", "it.scrollWidth")[0], width)
        self.assertIn("200 of 840 results fail", self.one("#featured").text)
        self.assertIn("of the band", self.one("#accuracy").text)
        self.assertEqual(
            self.each("a[href^=calls]", "it.getAttribute('href')"),
            [self.table()[0]["call_file"]])
