"""The notices of an installed tree, and the way to relink that they give."""
import os
import re
import shutil
import subprocess
from pathlib import Path

from support import BUILD, ROOT, Case

CHECK = ("check", "asin", "--type", "f32", "--kernel", "3510", "--max-ulp",
         "937", "--samples", "1000")
CACHE = dict(re.findall(r"^(\w+):FILEPATH=(.*)",
                        (BUILD / "CMakeCache.txt").read_text(), re.M))


class Notices(Case):
    def call(self, *words, **options):
        done = subprocess.run(words, cwd=self.dir, capture_output=True,
                              text=True, **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def install(self):
        self.call("cmake", "--install", BUILD, "--prefix", self.dir)
        return (self.dir / "share/doc/lastbit/notices/README.md").read_text()

    def test_all_that_is_built_in_has_its_notice_and_its_source(self):
        text = self.install()
        folder = self.dir / "share/doc/lastbit/notices"
        static = re.findall(r"\blib\w+\.a\b",
                            (ROOT / "cmake/dependencies.cmake").read_text())
        self.assertIn("libmpfr.a", static)
        for name in [*static, "dygraph.min.js"]:
            self.assertRegex(text, rf"\| `{name}` .*\.txt\) \| `\S+=\d\S+` of")
        for name in re.findall(r"\]\(([^#)]+)\)", text):
            notice = (folder / name).read_text()
            self.assertIn("copyright", notice.lower())
            for licence in re.findall(r"common-licenses/([-\w.]*\w)", notice):
                self.assertTrue((folder / licence).exists(), (name, licence))

    def test_a_file_of_no_package_is_marked(self):
        self.call(ROOT / "tools/notices", ".", "bin/x", self.write("a.a", ""))
        self.assertIn("| `a.a` | `bin/x` | unknown |",
                      (self.dir / "README.md").read_text())

    def test_the_command_links_a_changed_mpfr(self):
        [command] = re.findall("```sh\n(.*?)```", self.install(), re.S)
        shutil.copy(CACHE["mpfr_FILE"], self.dir / "mine.a")
        self.call("cc", "-c", self.write("version.c", """
            const char *mpfr_get_version(void) { return "my own"; }"""))
        self.call("ar", "rs", "mine.a", "version.o")
        self.call("sh", "-c", command, env={
            **os.environ, "MPFR": "mine.a", "MPFI": CACHE["mpfi_FILE"],
            "GMP": CACHE["gmp_FILE"]})
        self.call("bin/lastbit", *CHECK, "--no-charts", "--out", "relinked")
        self.assertEqual(self.facts("relinked")["mpfr"], "my own")
        self.lastbit(*CHECK, "--no-charts")
        self.same_results("relinked", "lastbit-out")

    def test_a_page_carries_the_licence_of_dygraphs(self):
        self.lastbit(*CHECK, env={"PATH": "/absent"})
        page = (self.dir / "lastbit-out/index.html").read_text("utf-8")
        comment = re.search(r"<script>\n/\*!\n(.*?)\n\*/", page, re.S)[1]
        self.assertIn("Dan Vanderkam", comment)
        self.assertIn("this permission notice shall be", comment)
        self.assertEqual(comment,
                         Path(CACHE["DYGRAPHS_LICENSE"]).read_text("utf-8"))
