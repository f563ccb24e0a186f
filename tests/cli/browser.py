"""Opens a report's page in headless Chromium."""
import base64
import os
import shutil
import subprocess
import unittest

from support import Case

SUITE = '''
lb.case { name = "asin/f32", op = "asin", type = "f32",
  inputs = gen.concat(gen.edges(), gen.bits { 0x3f3505c7 },
                      gen.uniform(-1, 1, 5000)),
  kernel = { { "3510", max_ulp = 937 }, "tuned",
             { bad("planted", { at = lb.param("at", 3) }), max_ulp = 2 } } }
lb.case { name = lb.param("name", "lost"), op = "cast", type = "f32",
  to = "f16", mode = "even", inputs = gen.bit_range(0x387f0000, 0x387fffff),
  known = lb.param("known") }
for i = 1, lb.param("more", 0) do lb.case { name = "a/" .. i, op = "rint",
  type = "f16", kernel = { "3510", "tuned" },
  inputs = lb.tensor({ i }, gen.all()) } end'''
HEIGHT = 900


@unittest.skipUnless(shutil.which("chromedriver"), "Chromium is missing")
class BrowserCase(Case):
    @classmethod
    def setUpClass(cls):
        from selenium import webdriver
        from selenium.webdriver.chrome.service import Service
        options = webdriver.ChromeOptions()
        for flag in ["--headless=new", "--disable-gpu",
                     "--disable-dev-shm-usage",
                     "--disable-background-networking",
                     "--host-resolver-rules=MAP * ~NOTFOUND"]:
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        cls.browser = webdriver.Chrome(
            service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)
        cls.keys = webdriver.Keys

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, path="lastbit-out/index.html", width=1400, place=""):
        self.browser.get("about:blank")
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": HEIGHT, "deviceScaleFactor": 1,
            "mobile": False})
        self.browser.get((self.dir / path).as_uri() + place)

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def each(self, selector, value="it.textContent"):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            f".map(it => {value})", selector)

    def actions(self):
        from selenium.webdriver import ActionChains
        return ActionChains(self.browser, duration=0)

    def press(self, *keys):
        self.actions().send_keys(*keys).perform()

    def wait_for(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait
        WebDriverWait(self.browser, 30, 0.02).until(lambda _: condition())

    def in_view(self, selector):
        """Whether the first such element is whole on the screen."""
        box = self.each(selector, "it.getBoundingClientRect().toJSON()")[0]
        return box["height"] > 0 and -1 <= box["top"] < box["bottom"] <= HEIGHT

    def sheets(self):
        pdf = self.browser.execute_cdp_cmd("Page.printToPDF", {})["data"]
        return subprocess.run(
            ["pdftotext", "-", "-"], input=base64.b64decode(pdf), check=True,
            capture_output=True).stdout.decode().split("\f")[:-1]

    def image_widths(self):
        return self.browser.execute_async_script(
            "Promise.all([...document.images].map(it => it.decode()"
            ".then(() => it.naturalWidth, () => 0))).then(arguments[0])")

    def column(self, name):
        place = self.each("#table th").index(name) + 1
        return self.each(f"#table td:nth-child({place})")
