"""The quick run does not depend on the workers or the instruction set."""
from support import Case


class Repeatable(Case):
    def test_result_files_are_byte_identical(self):
        self.quick_run()
        listed = self.lastbit("list", "--ops").stdout.splitlines()[-1]
        sets = listed.split(":")[1].split()
        self.assertIn("generic", sets)
        # The quick run had the last set, and a job for each core.
        for jobs, isa in enumerate(sets[:-1] or sets, 1):
            with self.subTest(isa=isa, jobs=jobs):
                self.lastbit("run", "--no-charts", "--jobs", str(jobs),
                             "--isa", isa, "--out", isa)
                self.same_results("lastbit-out", isa)
