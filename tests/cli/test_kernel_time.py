"""What counts as a kernel's time, and when it is slower."""
import csv
import shutil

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


class Slower(Case):
    """On a report of a million inputs, with times that are written here."""
    OLD = dict(seconds="0.110", kernel_seconds="0.010", kernel_ns="10.000",
               warm_calls=200)

    def setUp(self):
        super().setUp()
        self.lastbit("check", "rint", "--type=f32", "--kernel=tuned",
                     "--samples=1000000", "--out=old", "--no-charts")
        shutil.copytree(self.dir / "old", self.dir / "new")

    def edit(self, out, name, change):
        lines = [{**it, **change(it)} for it in self.table(name, out)]
        with open(self.dir / out / name, "w", newline="") as file:
            csv.writer(file).writerows(
                [lines[0], *(it.values() for it in lines)])

    def diff(self, old=None, **new):
        self.edit("old", "timing.csv", lambda _: {**self.OLD, **(old or {})})
        self.edit("new", "timing.csv", lambda _: {**self.OLD, **new})
        return self.lastbit("diff", "old", "new", "--strict").stdout

    def test_twice_the_time_is_listed_and_fails_nothing(self):
        self.assertIn("kernel_ns 10 to 20, which is 2.0 times as long",
                      self.diff(kernel_ns=20))
        self.assertIn("1 slower", self.diff(kernel_ns=3000, warm_calls=0))
        self.lastbit("join", "new", "--baseline=old", "--strict", "--out=all")
        [change] = self.table("changes.csv", "all")
        self.check(change, change="slower")
        self.assertIn("1 slower", (self.dir / "all/index.html").read_text())
        self.assertNotIn("<failure", (self.dir / "all/junit.xml").read_text())

    def test_it_is_listed_beside_another_change(self):
        self.edit("old", "summary.csv", lambda _: dict(misrounded=1))
        self.assertIn("1 better, 1 slower", self.diff(kernel_ns=20))

    def test_what_may_be_noise_is_not(self):
        for old, new in [
                ({}, dict(kernel_ns=19.9)),
                (dict(kernel_ns=1), dict(kernel_ns=9)),  # too little work
                ({}, dict(kernel_ns=900, warm_calls=0)),  # in too few calls
                ({}, dict(kernel_ns=30, seconds=0.33)),  # on a busy machine
                (dict(kernel_ns=""), dict(kernel_ns=300))]:
            self.assertIn("no change", self.diff(old, **new), new)

    def test_the_time_on_another_cpu_is_not(self):
        for key in "cpu", "isa":
            kept = (self.dir / "new/run.csv").read_bytes()
            self.edit("new", "run.csv",
                      lambda it: dict(value="x") if it["key"] == key else {})
            self.assertIn("no change", self.diff(kernel_ns=300))
            self.write("new/run.csv", kept)
