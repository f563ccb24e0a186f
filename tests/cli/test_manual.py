"""Runs the worked examples of the pages about outside kernels."""
import os
import platform
import re
import subprocess
import sys

from support import BUILD, ROOT, Case


class Manual(Case):
    def test_every_command_passes(self):
        (self.dir / "build").symlink_to(BUILD)
        for name in ("examples", "include", "tests"):
            (self.dir / name).symlink_to(ROOT / name)
        path = os.path.dirname(sys.executable) + ":" + os.environ["PATH"]
        blocks = [block for page in ("kernels", "devices", "tables") for block
                  in re.findall(r"```sh\n(.*?)```",
                                (ROOT / f"docs/{page}.md").read_text(), re.S)]
        self.assertEqual(len(blocks), 7)
        for block in blocks:
            if "libmvec" in block and platform.machine() != "x86_64":
                continue
            with self.subTest(block):
                done = subprocess.run(["sh", "-ec", block], cwd=self.dir,
                                      env={**os.environ, "PATH": path},
                                      capture_output=True, text=True)
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
                self.assertIn(" ULP", done.stdout)
