"""In each instruction set, the screens and the judge agree with MPFR alone."""
from decimal import Decimal
from pathlib import Path

from support import BUILD, RESULT_FILES, Case

MEANS = {"mean_ulp": Decimal("1e-5"), "mean_rel": 0, "rmse": 0}
MOVED = ("inputs_id", "position", "replay")  # by the order of the inputs


class Screens(Case):
    def instruction_sets(self):
        listed = self.lastbit("list", "--ops").stdout
        names = listed.split("instruction sets on this CPU:")[1].split()
        self.assertIn("generic", names)
        return names

    def run_suite(self, suite, out, *flags):
        library = "pairs" if suite == "pairs.lua" else "kernels"
        self.lastbit("run", Path(__file__).with_name(suite), "-D",
                     f"kernels={BUILD}/tests/lib{library}.so", "--out", out,
                     "--no-charts", *flags, status=1)

    def same_as_mpfr(self, out):
        for name in RESULT_FILES:
            screened, exact = (self.table(name, o) for o in (out, "mpfr"))
            self.assertEqual(len(screened), len(exact), name)
            for ours, theirs in zip(screened, exact):
                for column in MEANS.keys() & ours.keys():
                    a, b = Decimal(ours.pop(column)), Decimal(theirs[column])
                    # One unit of the sixth digit, for figures that have six.
                    self.assertLessEqual(abs(a - b), MEANS[column] + b / 10**5,
                                         theirs)
                    del theirs[column]
                self.assertEqual(ours, theirs)

    def compare(self, suite, *flags):
        """Returns each row's name, and its MPFR calls under each oracle."""
        self.run_suite(suite, "mpfr", "--oracle", "mpfr", *flags)
        calls = []
        for isa in self.instruction_sets():
            with self.subTest(isa=isa):
                self.run_suite(suite, isa, "--isa", isa, *flags)
                self.assertEqual(self.facts(isa)["isa"], isa)
                self.same_as_mpfr(isa)
                self.same_results(isa, "generic")
                calls += [(ours["case"], int(ours["mpfr_calls"]),
                           int(theirs["mpfr_calls"]))
                          for ours, theirs
                          in zip(self.table("timing.csv", isa),
                                 self.table("timing.csv", "mpfr"))]
        return calls

    # A comparison means something only if the screens did the work.

    def test_both_oracles_agree(self):
        for case, ours, theirs in self.compare("screens.lua"):
            self.assertLess(2 * ours, theirs, case)

    def test_both_oracles_agree_on_pieces_of_sweeps(self):
        for case, ours, theirs in self.compare("pieces.lua"):
            if "flushed" not in case:  # there, MPFR is asked about zeros
                self.assertLess(10 * ours, theirs, case)

    def test_both_oracles_agree_on_the_catalogue(self):
        for case, ours, theirs in self.compare("catalogue.lua"):
            if not case.startswith("unscreened/"):
                self.assertLess(10 * ours, theirs, case)

    def test_both_oracles_agree_on_strips_of_pairs(self):
        for case, ours, theirs in self.compare("pairs.lua", "-D", "few=1"):
            self.assertLess(10 * ours, theirs, case)

    def test_strips_change_no_result(self):
        self.run_suite("pairs.lua", "strips")
        self.run_suite("pairs.lua", "blocks", "-D", "skewed=1")
        for name in RESULT_FILES:
            ours, theirs = ([{key: cell for key, cell in row.items()
                              if not key.endswith(MOVED)}
                             for row in self.table(name, out)]
                            for out in ("strips", "blocks"))
            for one, other in zip(ours, theirs, strict=True):
                self.assertEqual(one, other, name)
        rows = {row["case"]: row for row in self.table(out="strips")}
        self.check(rows["planted"], misrounded=1, worst_input="0x4155 0x3abc")

    def test_both_oracles_agree_in_f64(self):
        for case, ours, theirs in self.compare("doubles.lua"):
            if not case.startswith("blunt/"):
                self.assertLess(4 * ours, theirs, case)

    def test_both_oracles_agree_on_formulas(self):
        for case, ours, theirs in self.compare("formulas.lua"):
            self.assertLess(4 * ours, theirs, case)
