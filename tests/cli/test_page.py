"""index.html, in headless Chromium."""
import shutil
import unittest

from support import Case

NASTY = ('</script><img src=x onerror="document.title=1"> &amp; \'é\' '
         '<!-- \\ \u2028')
SUITE = '''
lb.case { name = "asin/f32", op = "asin", type = "f32",
  inputs = gen.concat(gen.edges(), gen.bits { 0x3f3505c7 }),
  kernel = { { "3510", max_ulp = 937 }, "tuned",
             { bad("planted", { at = lb.param("at", 3) }), max_ulp = 2 } } }
lb.case { name = lb.param("name", "lost"), op = "cast", type = "f32",
  to = "f16", mode = "even", inputs = gen.bit_range(0x387f0000, 0x387fffff),
  known = lb.param("known") }
for i = 1, lb.param("more", 0) do lb.case { name = "rint/" .. i, op = "rint",
  type = "f16", kernel = { "3510", "tuned" },
  inputs = lb.tensor({ i }, gen.all()) } end'''


@unittest.skipUnless(shutil.which("chromedriver"), "Chromium is missing")
class Page(Case):
    @classmethod
    def setUpClass(cls):
        from selenium import webdriver
        from selenium.webdriver.chrome.service import Service
        options = webdriver.ChromeOptions()
        for flag in ["--headless=new", "--no-sandbox", "--disable-gpu",
                     "--disable-dev-shm-usage",
                     "--disable-background-networking",
                     "--host-resolver-rules=MAP * ~NOTFOUND"]:
            options.add_argument(flag)
        cls.browser = webdriver.Chrome(
            service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, path="lastbit-out/index.html", width=1400):
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": 900, "deviceScaleFactor": 1,
            "mobile": False})
        self.browser.get((self.dir / path).as_uri())

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def each(self, selector, value="it.textContent"):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            f".map(it => {value})", selector)

    def image_widths(self):
        return self.browser.execute_async_script(
            "Promise.all([...document.images].map(it => it.decode()"
            ".then(() => it.naturalWidth, () => 0))).then(arguments[0])")

    def sort(self, column):
        self.browser.find_element("xpath", f"//button[.='{column}']").click()

    def column(self, name):
        place = self.each("#table th").index(name) + 1
        return self.each(f"#table td:nth-child({place})")

    def test_the_morning_view_works_from_the_one_file(self):
        self.lastbit("run", self.suite(SUITE), "--out", "old", status=1)
        self.lastbit("run", "mine.lua", "--baseline", "old",
                     "-Dat=0x3f800000", status=1)
        shutil.move(self.dir / "lastbit-out/index.html", self.dir)
        for width in (1400, 360):
            self.open("index.html", width)
            self.assertLessEqual(self.each("html", "it.scrollWidth"), [width])
            self.assertLess(self.one("#changes code").rect["y"], 600)
        self.assertEqual(self.one("h1").text, "FAIL")
        self.assertEqual(self.each("section", "it.id"), [
            "changes", "failures", "rows", "cases", "accuracy", "cast-matrix",
            "overview", "run"])
        self.assertRegex(self.one("#changes li").text,
                         r"worse asin/f32 \[planted\] .*\n.* 0x3f800000$")
        self.assertIn("--mode even 0x387fe000", self.one("#failures").text)
        self.assertIn(self.facts()["host"], self.one("#run").text)
        self.assertEqual(len(self.each("details[open]")), 2)
        self.assertEqual(len(self.image_widths()), 9)
        self.assertGreater(min(self.image_widths()), 0)
        for row in self.table("worst.csv"):
            self.assertIn(row["replay"], self.each("#cases code"))

    def test_thousands_of_rows_sort_and_filter_with_few_elements(self):
        self.lastbit("run", self.suite(SUITE), "-Dmore=2000", "-Dknown=x")
        self.open()
        self.assertEqual(self.one("h1").text, "PASS")
        self.assertEqual(self.one("#count").text, "25 of 4,004 rows")
        self.assertLess(len(self.each("*")), 1500)
        self.sort("inputs")
        self.assertEqual(self.column("inputs")[:4],
                         ["65,536", "2,000", "2,000", "1,999"])
        self.sort("max_ulp")
        self.assertEqual(self.column("max_ulp")[:2],
                         ["1024.00000", "936.837859"])
        self.sort("case")
        self.sort("case")
        self.assertEqual(self.column("case")[0], "rint/2000")
        self.one("#search").send_keys("RINT/19*9 tuned")
        self.assertEqual(self.one("#count").text,
                         "20 of 20 rows that match, of 4,004")
        self.one("#table a").click()
        self.assertEqual(self.each("details[open] summary"),
                         ["rint/1999 pass "])
        self.assertLess(self.each("details[open]",
                                  "it.getBoundingClientRect().top"), [900])
        self.open()
        self.one("#more").click()
        self.assertEqual(len(self.column("case")), 100)
        self.one("select[aria-label=verdict] [value=known]").click()
        self.assertEqual(self.column("case"), ["lost"])

    def test_charts_past_the_limit_are_linked_and_still_show(self):
        self.lastbit("run", self.suite('''for i = 1, 130 do lb.case {
            name = "x" .. i, op = "asin", type = "f16", max_ulp = 1,
            inputs = gen.uniform(-1, 1, 900) } end'''))
        self.open()
        self.browser.get(self.browser.current_url + "#row-129")
        self.assertRegex(self.one("details[open] img").get_attribute("src"),
                         "/charts/x130-")
        self.assertGreater(min(self.image_widths()), 0)

    def test_users_text_stays_text(self):
        self.lastbit("run", self.suite(SUITE), "--out", "<b>", status=1)
        self.lastbit("run", "mine.lua", "-Dname=" + NASTY, "-Dknown=" + NASTY,
                     "--baseline", "<b>")
        self.open(width=360)
        self.assertRegex(self.browser.title, "^PASS")
        self.assertEqual(self.each("img[src=x]"), [])
        self.assertIn(NASTY, self.column("case"))
        self.assertIn(NASTY, self.each("#changes a"))
        self.assertIn(NASTY, self.each("#cases p"))
        self.assertIn("<b>", self.each("dd"))
        self.assertGreater(min(self.image_widths()), 0)
        self.assertLessEqual(self.each("html", "it.scrollWidth"), [360])
