"""Nothing that a kernel or a suite leaves behind changes a reference."""
import os
import subprocess

import numpy
from support import Case, needs_cpu, python, untidy

SQRT = 'op = "sqrt", type = "f32", '
# sqrt(2) is 1.41421356237..., and its nearest f32 1.41421353816...
RIGHT = {"misrounded": 0, "max_ulp": "0.203031", "worst_want": "0x3fb504f3"}


def case(name, kernel, inputs="gen.values { 2, 4 }"):
    return (f'lb.case {{ name = "{name}", {SQRT} inputs = {inputs}, '
            f"kernel = {untidy(kernel)} }}\n")


class Leftovers(Case):
    def test_mpfrs_range_is_not_the_references(self):
        for values, wrong in (("1e12, 1e30", 2), ("4, 1e12", 1)):
            [row] = self.rows(case("x", "sqrt_narrow",
                                   f"gen.values {{ {values} }}"), status=1)
            self.check(row, verdict="fail", misrounded=wrong)

    def test_a_later_kernel_inherits_nothing(self):
        for first, later in (("sqrt_narrow", "sqrt_by_mpfr"),
                             ("sqrt_alarm", "sqrt_slow")):
            rows = self.rows(
                case("a", first) + case("b", later, "gen.values { 1e30 }"),
                "--jobs", "1")
            self.assertEqual([row["verdict"] for row in rows], ["pass"] * 2)

    def test_gmps_allocators_are_not_the_references(self):
        self.check(self.rows(case("x", "sqrt_allocator"))[0], **RIGHT)

    @needs_cpu("mmx")
    def test_a_missing_emms_is_named_and_changes_no_figure(self):
        [row] = self.rows(case("x", "sqrt_mmx"), status=1)
        self.check(row, broken="true", **RIGHT)
        self.assertIn("MMX", row["note"])

    def test_the_locale_changes_no_file(self):
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8",
                        self.dir / "de_DE.UTF-8"], check=True)
        german = {**os.environ, "LOCPATH": str(self.dir),
                  "LSAN_OPTIONS": "detect_leaks=0"}  # glibc keeps the path
        self.lastbit("run", self.suite(case("x", "sqrt_by_mpfr")), "--out",
                     "plain", "--no-charts")
        self.suite('assert(os.setlocale "de_DE.UTF-8")\n'
                   + case("x", "sqrt_by_mpfr"))
        self.lastbit("run", "mine.lua", "--no-charts", env=german)
        self.same_results("plain", "lastbit-out")
        self.suite(case("x", "sqrt_locale"))
        self.lastbit("run", "mine.lua", "--no-charts", env=german)
        [row] = self.table("worst.csv")
        self.assertIn(" 0.203031 ULP", self.lastbit(
            *row["replay"].split()[1:], env=german).stdout)

    def test_the_working_folder_changes_no_input(self):
        (self.dir / "elsewhere").mkdir()
        (self.dir / "elsewhere/here").touch()
        numpy.full(9000, 2, "f4").tofile(self.dir / "x.bin")
        numpy.full(9000, 4, "f4").tofile(self.dir / "elsewhere/x.bin")
        [row] = self.rows(case("x", "sqrt_elsewhere", 'gen.file "x.bin"'),
                          "--jobs", "1")
        self.check(row, mean_ulp="0.203031", **RIGHT)

    def test_an_ignored_sigchld_hides_no_failing_program(self):
        program = python("open(sys.argv[1], 'wb').write(bytes(4)); exit(3)",
                         "{out}").removeprefix("kernel = ")
        rows = self.rows(f"""lb.case {{ name = "x", {SQRT}
            inputs = gen.values {{ 0 }},
            kernel = {{ {untidy("sqrt_no_children")}, {program} }} }}""",
                         status=1)
        self.assertEqual([row["verdict"] for row in rows], ["pass", "crash"])

    def test_a_kernel_that_always_dies_has_no_guilty_input(self):
        program = python("open('calls', 'a').write('.'); import absent",
                         "{out}")
        for kernel in (program, "kernel = " + untidy("sqrt_aborts")):
            row = self.row(SQRT + "inputs = gen.uniform(0, 1, 4000), "
                           + kernel, status=1)
            self.check(row, verdict="crash")
            self.assertIn("fails whatever its input", row["note"])
            self.assertNotIn("guilty", row["note"])
        self.assertEqual((self.dir / "calls").read_text(), "." * 5)

    def test_a_kernel_that_works_on_anything_has_a_guilty_input(self):
        for values in ("0.5, 4", "4, 0.5", "0.5, 0.25"):
            [row] = self.rows(case("x", "sqrt_not_small",
                                   f"gen.values {{ {values} }}"), status=1)
            self.assertIn("guilty input 0x3f000000", row["note"])
