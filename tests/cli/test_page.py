"""index.html: what it says, and how one gets about it."""
import hashlib
import shutil

from browser import SUITE, BrowserCase
from support import BUILD, function

NASTY = ('</script><img src=x onerror="document.title=1"> &amp; \'é\' '
         '<!-- \\ \u2028')
OPEN = "details[open] > summary"


class Page(BrowserCase):
    def sort(self, column):
        self.browser.find_element("xpath", f"//button[.='{column}']").click()

    def failing_night(self, *flags):
        self.lastbit("run", self.suite(SUITE), "--out", "old", status=1)
        self.lastbit("run", "mine.lua", "--baseline", "old",
                     "-Dat=0x3f800000", *flags, status=1)

    def test_a_failing_night_answers_first_from_the_one_file(self):
        self.failing_night()
        shutil.move(self.dir / "lastbit-out/index.html", self.dir)
        for width in (390, 1400):
            self.open("index.html", width)
            self.assertLessEqual(self.each("html", "it.scrollWidth"), [width])
            self.assertTrue(self.in_view("#failures code"))
        for part in ("h1", "#coverage", "#changed", "#changes code",
                     "#featured .area"):
            self.assertTrue(self.in_view(part), part)
        self.assertEqual(self.one("h1").text, "FAIL")
        self.assertIn("a sample", self.one("#coverage").text)
        self.assertRegex(self.one("#changes li").text,
                         r"(?s)worse asin/f32 \[planted\] .* 0x3f800000$")
        self.assertIn("--mode even 0x387fe000", self.one("#failures").text)
        self.assertLessEqual({it["words"] for it in self.table("ranges.csv")},
                             set(self.each("#failures .range")))
        self.assertIn(self.facts()["host"], self.each("#run")[0])
        self.assertGreater(min(self.image_widths()), 0)
        for row in self.table("worst.csv"):
            self.assertIn(row["replay"], self.each("#cases code"))

    def test_a_passing_night_shows_accuracy_first_and_prints_for_signing(self):
        self.quick_run()
        self.open()
        self.assertEqual(self.one("h1").text, "PASS")
        self.assertTrue(self.in_view("#accuracy tbody tr"))
        self.assertTrue(self.in_view("#featured .area"))
        self.assertRegex(self.one("#accuracy").text, r"\d\s+of the band")
        self.assertRegex(self.one("#accuracy").text,
                         r"936\.837859[\s\d.%]+sample")
        self.assertRegex(self.one("#accuracy").text,
                         r"0\.589335[\s\d.%]+all inputs")
        known = [it["note"] for it in self.table() if it["verdict"] == "known"]
        self.assertIn(known[0], self.one("#known").text)
        sheets = self.sheets()
        self.assertIn(len(sheets), (1, 2))
        program = hashlib.sha256((BUILD / "lastbit").read_bytes()).hexdigest()
        for words in ("PASS", "at most 937 ULP", "all inputs", "936.837859",
                      "Signature", program + " lastbit", "of asin in",
                      "lastbit run", "seed 1"):
            self.assertIn(words.replace(" ", ""),
                          "".join("".join(sheets).split()))

    def test_a_row_of_only_specials_shows_no_error_and_prints_its_range(self):
        self.lastbit("run", self.suite(f'''lb.case {{ name = "x", op = "tanh",
            type = "f32", {function("tanh_by_exp")}, max_ulp = 1,
            inputs = gen.values {{ 60, 70 }} }}'''), status=1)
        self.open()
        self.assertRegex(self.one("#accuracy td.number").text,
                         r"^none\s+0%\s+0%\s+fail")
        self.assertIn("from 60 to 70", self.sheets()[0])

    def test_each_command_can_be_copied(self):
        self.failing_night()
        self.open()
        self.assertEqual(len(self.each(".command .copy")),
                         len(self.each(".command")))
        for part in ("#failures", "#cases td"):
            self.one(f"{part} .copy").click()
            self.one("#search").clear()
            self.one("#search").send_keys(self.keys.CONTROL, "v")
            pasted = self.one("#search").get_attribute("value")
            self.one("#search").send_keys(self.keys.CONTROL, "a")
            self.press(self.keys.DELETE)
            self.assertEqual(pasted, self.each(f"{part} code")[0])

    def test_a_link_holds_in_the_next_report_and_opens_in_a_tab(self):
        self.lastbit("run", self.suite(SUITE), "-Dknown=x", "-Dmore=3")
        self.open()
        link = self.browser.find_element("link text", "lost")
        place = link.get_dom_attribute("href")
        here = self.browser.current_window_handle
        self.actions().key_down(self.keys.CONTROL).click(link).key_up(
            self.keys.CONTROL).perform()
        self.wait_for(lambda: len(self.browser.window_handles) == 2)
        self.assertNotIn("#", self.browser.current_url)
        self.browser.switch_to.window(
            next(it for it in self.browser.window_handles if it != here))
        self.wait_for(lambda: self.each(OPEN) == ["lost known "])
        self.browser.close()
        self.browser.switch_to.window(here)

        self.lastbit("run", "mine.lua", "-Dknown=x", "-Dmore=60")
        self.open(place=place)
        self.assertEqual(self.each(OPEN), ["lost known "])
        self.assertTrue(self.in_view(OPEN))
        self.open(place="#case=gone")
        self.assertIn("no case named gone", self.one("#missing").text)

    def test_back_restores_the_filter_and_what_it_shows(self):
        self.lastbit("run", self.suite(SUITE), "-Dknown=x", "-Dmore=60")
        self.open()
        self.one("#search").send_keys("a/5")
        self.one("select[name=kernel] [value=tuned]").click()
        shown = self.column("case")
        self.assertEqual(len(shown), 11)
        self.one("#table a").click()
        self.one("#search").send_keys("9")
        self.assertEqual(self.column("case"), ["a/59"])
        self.browser.back()
        self.wait_for(lambda: self.column("case") == shown)
        self.assertEqual(self.each(OPEN), [])
        self.browser.get("about:blank")
        self.browser.back()
        self.assertEqual(self.each("#search, select[name=kernel]", "it.value"),
                         ["a/5", "tuned"])
        self.assertEqual(self.column("case"), shown)

    def test_the_keyboard_reaches_every_control_and_shows_its_focus(self):
        self.failing_night("-Dmore=2")
        self.open()
        controls = self.browser.execute_script(
            "return [...document.querySelectorAll('a[href], button, input, "
            "select, summary, .area')].filter(it => it.checkVisibility())")
        reached = []
        while len(reached) < 2 * len(controls):
            self.press(self.keys.TAB)
            if not (outline := self.each(
                    ":focus", "getComputedStyle(it).outlineStyle")):
                break
            self.assertNotEqual(outline, ["none"])
            reached.append(self.browser.switch_to.active_element)
        self.assertEqual([it.text for it in controls if it not in reached], [])
        self.browser.find_element("link text", "a/2").send_keys(
            self.keys.ENTER)
        self.wait_for(lambda: self.each(":focus") == ["a/2 pass new"])
        self.assertIn("a/2 pass new", self.each(OPEN))
        self.press(self.keys.ENTER)
        self.assertNotIn("a/2 pass new", self.each(OPEN))

    def test_thousands_of_rows_sort_and_filter_with_few_elements(self):
        self.lastbit("run", self.suite(SUITE), "-Dmore=2000", "-Dknown=x")
        self.open()
        self.assertEqual(self.one("#count").text, "25 of 4,004 rows")
        self.assertLess(len(self.each("*")), 1500)
        self.sort("inputs")
        self.assertEqual(self.column("inputs")[0], "65,536")
        self.assertEqual(self.column("inputs")[4:7],
                         ["2,000", "2,000", "1,999"])
        self.sort("worst ULP")
        self.assertEqual(self.column("worst ULP")[:2],
                         ["1024.00000", "936.837859"])
        self.one("#search").send_keys("A/19*9 tuned")
        self.assertEqual(self.one("#count").text,
                         "20 of 20 rows that match, of 4,004")
        self.sort("case")
        self.sort("case")
        self.one("#table a").click()
        self.wait_for(lambda: self.each(OPEN) == ["a/1999 pass "])
        self.assertTrue(self.in_view(":focus"))
        self.open()
        self.one("#more").click()
        self.assertEqual(len(self.column("case")), 100)
        self.one("select[name=verdict] [value=known]").click()
        self.assertEqual(self.column("case"), ["lost"])

    def test_charts_past_the_limit_are_linked_and_still_show(self):
        self.lastbit("run", self.suite('''for i = 1, 520 do lb.case {
            name = "x" .. i, op = "asin", type = "f16", max_ulp = 1,
            inputs = gen.uniform(-1, 1, 900) } end'''))
        self.open(place="#case=x520")
        self.assertRegex(self.one("details[open] img").get_attribute("src"),
                         "/charts/x520-")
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
        self.assertIn(f"Reason: {NASTY}; to pin it",
                      "\n".join(self.each("#cases p")))
        self.assertIn("<b>", self.each("dd"))
        self.assertGreater(min(self.image_widths()), 0)
        self.assertLessEqual(self.each("html", "it.scrollWidth"), [360])
        self.one("#known a").click()
        self.wait_for(lambda: NASTY in "".join(self.each(":focus")))
