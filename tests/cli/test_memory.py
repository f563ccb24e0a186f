"""What a case costs in memory, and how many a run may have."""
import os
import subprocess

from support import BUILD, Case

# The batch spares each case its long call, whose arrays no case keeps.
MANY = f'''local kernel = lb.symbol("{BUILD}/tests/libshapes.so", "right",
    "array", {{ batch = 128 }})
for i = 1, lb.param("n", 0) do lb.case {{ name = "case/" .. i, op = "sqrt",
    type = "f32", max_ulp = 1, kernel = kernel,
    inputs = gen.values {{ 0.5 }} }} end'''


class Memory(Case):
    def peak(self, cases):
        with subprocess.Popen(
                [BUILD / "lastbit", "run", "mine.lua", f"-Dn={cases}",
                 "--no-charts"], cwd=self.dir, stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL) as run:
            _, status, usage = os.wait4(run.pid, 0)
        self.assertEqual(status, 0)
        return usage.ru_maxrss * 1024

    def test_a_case_takes_under_2_kb(self):
        self.suite(MANY)
        one, some, twice = map(self.peak, (1, 5000, 10000))
        self.assertGreater(some, 1.1 * one)  # so the cases set both peaks
        self.assertLess(twice - some, 5000 * 2000)

    def test_too_many_cases_are_refused_before_any_runs(self):
        done = self.lastbit("run", self.suite(MANY), "-Dn=1000001", status=2)
        self.assertIn("limit of 1,000,000 cases", done.stderr)
        self.assertFalse((self.dir / "lastbit-out").exists())
