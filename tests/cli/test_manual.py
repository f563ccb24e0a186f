"""Runs the manual's examples, and follows its links."""
import os
import platform
import re
import subprocess
import sys

from support import ASINF_SWEEP, BUILD, LIBM_SURVEY, ROOT, Case

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These take minutes, run the tests, or are sweeps like those of test_sweeps.
TOO_LONG = re.compile(r"tools/|--level nightly|check (exp|tanh|gelu) "
                      r"--type f32")
# test_libm.py and test_sweeps.py run these, word for word.
RUN_ELSEWHERE = {f"build/lastbit {words}\n"
                 for words in (LIBM_SURVEY, ASINF_SWEEP)}


def examples(language):
    return [(page.name, block) for page in PAGES for block in re.findall(
        f"```{language}\n(.*?)```", page.read_text(), re.S)]


class Manual(Case):
    def test_every_command_passes(self):
        (self.dir / "build").symlink_to(BUILD)
        for name in ("examples", "include", "tests"):
            (self.dir / name).symlink_to(ROOT / name)
        path = os.path.dirname(sys.executable) + ":" + os.environ["PATH"]
        blocks = [(page, rest) for page, block in examples("sh")
                  if not TOO_LONG.search(block) and (rest := "".join(
                      line for line in block.splitlines(keepends=True)
                      if line not in RUN_ELSEWHERE))]
        self.assertGreaterEqual(len(blocks), 12)
        for page, block in blocks:
            with self.subTest(page=page, block=block):
                if "libmvec" in block and platform.machine() != "x86_64":
                    self.skipTest("this CPU lacks sse2")
                done = subprocess.run(["sh", "-ec", block], cwd=self.dir,
                                      env={**os.environ, "PATH": path},
                                      capture_output=True, text=True)
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
                self.assertRegex(done.stdout,
                                 r" ULP|\nexact |\d pass|: no change")

    def test_every_suite_passes(self):
        self.assertGreaterEqual(len(examples("lua")), 4)
        for page, block in examples("lua"):
            with self.subTest(page=page, block=block):
                self.assertEqual({row["verdict"] for row in self.rows(block)},
                                 {"pass"})

    def test_the_python_tests_pass_but_for_the_readmes(self):
        self.assertGreaterEqual(len(examples("python")), 3)
        for page, block in examples("python"):
            (self.dir / "test_it.py").write_text(block)
            done = subprocess.run(
                [sys.executable, "-B", "-m", "pytest", "test_it.py"],
                cwd=self.dir, capture_output=True, text=True, env={
                    **os.environ, "PYTHONPATH": ROOT / "python",
                    "LASTBIT_PROGRAM": BUILD / "lastbit"})
            self.assertIn("lastbit.AccuracyError" if page == "README.md" else
                          " 1 passed", done.stdout)

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for name, part in re.findall(r"\]\(([^)#]*)#?([^)]*)\)",
                                         page.read_text()):
                target = page.parent / name if name else page
                self.assertTrue(target.exists(), (page, name))
                if part:
                    self.assertIn(part, [
                        re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
                        for title in re.findall(r"^#+ (.*)",
                                                target.read_text(), re.M)],
                                  (page, name))
