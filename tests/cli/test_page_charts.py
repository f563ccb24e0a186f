"""The charts that index.html draws."""
from browser import SUITE, BrowserCase
from support import function

AREA = "#featured .area"
# How many pixels of the chart have a colour, and their least and greatest x,
# as shares of its width.
PIXELS = '''const canvas = document.querySelector(arguments[0] + " canvas");
const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
copy.drawImage(canvas, 0, 0);
const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
const found = [];
for (let i = 0; i < data.length; i += 4)
  if ((data[i] << 16 | data[i + 1] << 8 | data[i + 2]) === arguments[1])
    found.push(i / 4 % canvas.width / canvas.width);
found.sort((a, b) => a - b);
return [found.length, found[0], found.at(-1)];'''
FIRST, FAILING = 0x1f6fb2, 0xf4c1bb


class Charts(BrowserCase):
    def pixels(self, colour):
        return self.browser.execute_script(PIXELS, AREA, colour)

    def tics(self):
        return self.each(f"{AREA} .dygraph-axis-label-x")

    def readout(self):
        return self.one("#featured .readout").text

    def asin(self, *flags, width=1400):
        self.lastbit("run", self.suite(SUITE), "-Dknown=x", *flags)
        self.open(width=width)

    def test_the_width_goes_to_where_the_error_is(self):
        self.asin()
        _, left, right = self.pixels(FIRST)
        self.assertGreater(right - left, 0.7)
        self.assertNotIn("e3", " ".join(self.tics()))

    def test_it_is_drawn_without_gnuplot(self):
        self.lastbit("run", self.suite(SUITE), "-Dknown=x",
                     env={"PATH": "/absent"})
        self.open()
        self.assertGreater(self.pixels(FIRST)[0], 100)

    def test_dragging_zooms_and_the_button_undoes_it(self):
        self.asin()
        whole = self.tics()
        self.actions().move_to_element_with_offset(
            self.one(AREA), 100, 0).click_and_hold().move_by_offset(
            40, 0).move_by_offset(60, 0).release().perform()
        self.assertTrue(all(0 < float(it) < 1 for it in self.tics()))
        self.assertGreater(len(self.tics()), 1)
        self.one("#featured .tools button").click()
        self.assertEqual(self.tics(), whole)

    def test_the_pointer_and_the_keys_read_it_out(self):
        self.asin()
        whole = self.tics()
        self.one(AREA).send_keys(self.keys.RIGHT)
        worst = self.readout()
        self.assertRegex(worst, r"^3510: 936\.837859 ULP at input -?0\.70711")
        spot = self.one(f"{AREA} .cursor").rect
        self.press(self.keys.RIGHT)
        self.assertNotEqual(self.readout(), worst)
        self.press("+", "+")
        self.assertNotEqual(self.tics(), whole)
        self.press("0")
        self.assertEqual(self.tics(), whole)
        area = self.one(AREA)
        self.actions().move_to_element_with_offset(area, *(
            round(spot[at] + spot[size] / 2 - area.rect[at]
                  - area.rect[size] / 2)
            for at, size in [("x", "width"), ("y", "height")])).perform()
        self.assertRegex(self.readout(), r"^3510: 93\d\.\d+ ULP at input")

    def test_the_kernels_and_the_baseline_lie_over_each_other(self):
        self.lastbit("run", self.suite(SUITE), "-Dknown=x", "--out", "old")
        self.asin("--baseline", "old")
        names = [it[2:] for it in self.each("#featured .legend label")]
        self.assertLessEqual({"3510", "tuned", "3510 in the baseline"},
                             set(names))
        self.assertGreater(self.pixels(FIRST)[0], 100)
        for box in self.browser.find_elements(
                "css selector", "#featured .legend input")[:2]:
            box.click()
        self.assertEqual(self.pixels(FIRST)[0], 0)

    def test_a_failing_range_is_marked_and_read_out(self):
        self.lastbit("run", self.suite(f'''lb.case {{ name = "x", op = "tanh",
            type = "f32", {function("tanh_nan_from_50")}, max_ulp = 1,
            inputs = gen.uniform(1, 99, 9999) }}'''), status=1)
        self.open()
        count, left, right = self.pixels(FAILING)
        self.assertGreater(count, 1000)
        self.assertGreater(left, self.pixels(FIRST)[1])
        area = self.one(AREA)
        self.actions().move_to_element_with_offset(area, round(
            ((left + right) / 2 - 0.5) * area.rect["width"]), -40).perform()
        self.assertRegex(self.readout(), r": NaN for all .* from 50\.0")

    def test_on_a_phone_no_text_is_small(self):
        self.asin(width=390)
        self.assertGreaterEqual(len(self.tics()), 3)
        self.assertGreaterEqual(min(self.each(
            ".dygraph-axis-label, .dygraph-label, .legend, .readout",
            "parseFloat(getComputedStyle(it).fontSize)")), 12)
        self.assertLessEqual(self.each(AREA, "it.offsetWidth"), [390])
        self.image_widths()
        self.assertGreater(min(self.each(
            "img", "it.offsetWidth / it.naturalWidth")), 0.9)

    def test_several_kernels_get_a_chart_of_error_against_time(self):
        self.asin()
        self.assertEqual(len([it for it in self.each("#cases img", "it.alt")
                              if "time" in it]), 1)
        self.assertRegex(self.one("#cases").text, r"took [\d.]+ ns")
