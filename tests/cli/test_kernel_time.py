"""What counts as a kernel's time."""
from support import Case, python


class KernelTime(Case):
    def test_a_program_that_was_only_started_has_no_time(self):
        kernel = python("import shutil; shutil.copy(*sys.argv[1:])",
                        "{in0}", "{out}")
        self.row(f'''op = "rint", type = "f32", repeats = false, {kernel},
            inputs = gen.values {{ 1, 2, 3 }}''')
        [timing] = self.table("timing.csv")
        self.check(timing, kernel_ns="", warm_calls=0)
        self.assertGreater(float(timing["kernel_seconds"]), 0)
