"""A case on which MPFR will spend hours says so at its start."""
import re
import subprocess

from support import BUILD, Case


class Forecast(Case):
    def test_a_formula_that_cancels_says_why_it_is_slow(self):
        with subprocess.Popen(
                [BUILD / "lastbit", "check", "log(1 - sigmoid(x))", "--type",
                 "f32", "--lib", "libm.so.6", "--symbol", "logf", "--jobs",
                 "1"], cwd=self.dir, stderr=subprocess.PIPE, text=True) as run:
            try:
                # Progress has a line at the start, and one every ten seconds.
                lines = (run.stderr.readline() for _ in range(6))
                said = next((it for it in lines if "MPFR" in it), "")
            finally:
                run.terminate()
        found = re.search(r"will take about \d+ (hours|minutes) or more: MPFR "
                          r"must judge (.+)% of its inputs, such as (\S+)\. "
                          r"The formula probably cancels", said)
        self.assertTrue(found, said)
        # From 16 to 2^30 are 26 of the 512 binades, and the rest above are
        # past MPFR's range.
        self.assertTrue(1 < float(found[2]) < 15, said)
        self.assertTrue(16 < float(found[3]) < 2**30, said)
        self.assertIn("cannot be decided", said)
