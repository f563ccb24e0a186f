"""The quick run does not depend on the workers or the instruction set."""
from support import RESULT_FILES, Case


class Repeatable(Case):
    def results(self, *flags):
        self.lastbit("run", "--no-charts", *flags)
        return [(self.dir / "lastbit-out" / name).read_bytes()
                for name in RESULT_FILES]

    def test_result_files_are_byte_identical(self):
        first = self.results("--jobs", "1")
        listed = self.lastbit("list", "--ops").stdout.splitlines()[-1]
        sets = listed.split(":")[1].split()
        self.assertIn("generic", sets)
        for isa in sets:
            self.assertTrue(self.results("--jobs", "2", "--isa", isa) == first,
                            isa)
